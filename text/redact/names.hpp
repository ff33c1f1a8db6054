#pragma once

#include <array>

#include "text/redact/shapes.hpp"
#include "text/redact/source.hpp"

namespace text::redaction {

// In a record of two fields, such as `name: DB_PASSWORD` and `value: …`.
bool is_name_field(std::string_view field);
bool is_value_field(std::string_view field);

// Hides the values that a secret's name introduces, in code, data files, headers and prose.
class NameReader {
 public:
  explicit NameReader(Source& source) : source_(source) {}

  void read(Span word);  // Takes every word of the text, in order.

 private:
  struct Name {
    Span span;
    Secrecy secrecy;
  };

  std::string_view earlier(size_t back) const { return source_.of(earlier_[back]); }
  Secrecy secrecy_here(Span word) const;
  void read_record(Span word, Secrecy secrecy);
  void read_after(const Name& name);
  bool read_declaration(const Name& name, size_t at);
  void read_assigned(const Name& name, size_t sign, size_t value);
  void read_bare(const Name& name, size_t sign, size_t value);
  void read_header(const Name& name, size_t value);
  void read_lines_below(const Name& name, size_t line_end, bool block);
  void read_brackets(size_t open, bool last_is_secret);
  void read_phrase(const Name& name, size_t value);
  void hide_if_secret(Secrecy secrecy, size_t value);

  Source& source_;
  std::array<Span, 3> earlier_{};  // The words before this one, nearest first.
  size_t value_expected_until_ = 0;
  Span last_value_field_;
};

}  // namespace text::redaction
