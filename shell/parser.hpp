#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "shell/parse.hpp"

// Internal to shell/. There is no separate lexer, because what a character means depends on the
// grammar around it. commands.cpp holds the grammar and words.cpp the quoting.
namespace shell {

class Parser {
 public:
  struct Budget {
    int depth = 0;
    size_t pieces = 0;
  };

  // Thrown inside the parser only; parse() turns it into a SyntaxError.
  struct Stop {
    std::string message;
  };

  Parser(std::string_view source, Budget& budget) : source_(source), budget_(budget) {}

  Node read_program();
  std::string without_comments() const;
  size_t line() const;

 private:
  enum class Context {
    word,
    regex,
    double_quotes,
    heredoc,
    operand,
    quoted_operand,
    subscript,
    parentheses
  };

  struct Heredoc {
    std::string delimiter;
    bool quoted;
    bool strip_tabs;
    std::shared_ptr<Word> text;
  };

  class Nested {
   public:
    explicit Nested(Parser& parser);
    Nested(const Nested&) = delete;
    ~Nested() { --budget_.depth; }

   private:
    Budget& budget_;
  };

  // parser.cpp
  [[noreturn]] void fail(const std::string& expected) const;
  void count_piece();
  char peek(size_t ahead = 0) const;
  bool at_end() const { return at_ >= source_.size(); }
  bool looking_at(std::string_view text) const { return source_.substr(at_).starts_with(text); }
  bool take(std::string_view text);
  bool at_keyword(std::string_view word) const;
  bool take_keyword(std::string_view word);
  void expect(std::string_view text);
  void expect_keyword(std::string_view word);
  void skip_continuations();
  void skip_blanks();
  void skip_newlines();
  void read_heredoc(const Heredoc& heredoc);

  // commands.cpp
  bool at_list_end() const;
  Node read_list();
  Node read_body();
  Node read_pipeline();
  Node read_command();
  bool read_compound(Node& node);
  void read_if(Node& node);
  void read_for(Node& node);
  void read_case(Node& node);
  void read_test(Node& node);
  void read_function(Node& node, std::string name);
  void read_simple(Node& node);
  bool read_assignment(Node& node);
  bool read_redirect(Node& node);

  // words.cpp
  bool at_word() const;
  std::string read_name();
  Word read_word(Context context = Context::word);
  void read_parts(Word& word, Context context);
  void add_text(Word& word, std::string_view text, bool quoted);
  void add_part(Word& word, Part part);
  void read_backslash(Word& word, Context context);
  void read_single_quotes(Word& word, Context context);
  void read_double_quotes(Word& word);
  void read_dollar(Word& word, Context context);
  Part read_braced_parameter(bool quoted);
  Part read_backquotes(Context context);
  Part read_substitution(Part::Kind kind, bool quoted);
  Part read_pattern();
  // Text that was looked through to choose between two readings must not: shells differ on whether
  // a comment counts there.
  static bool may_hold_comment(std::string_view text);
  bool read_arithmetic(Word& expression);
  Word read_enclosed_text(std::string_view text);

  std::string_view source_;
  Budget& budget_;
  size_t at_ = 0;
  int substitutions_ = 0;
  std::vector<Heredoc> heredocs_;  // Those whose text starts after the next newline.
  std::vector<std::string_view> comments_;
};

}  // namespace shell
