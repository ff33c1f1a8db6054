#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hook/config.hpp"
#include "setup/file_edit.hpp"

namespace setup {

// Changes the user's config.yaml as text, which keeps their comments and layout. Each change is
// checked by the real reader. Throws std::runtime_error if the file is broken, or is laid out in a
// way that cannot be edited.
class ConfigEdit {
 public:
  // It starts from the file as it is, unless another `source` is given.
  explicit ConfigEdit(std::string project, const std::optional<std::string>& source = {});

  hook::Config config() const;  // With the changes so far.
  void set_approvals(const std::string& word);
  void set_trust(const std::vector<std::string>& words);              // No words removes the key.
  void add_to_list(const std::string& key, const std::string& item);  // For `services` and `write`.
  // `fields` are those after the id, which is made from `name`.
  void add_rule(std::string_view name, const std::string& fields, bool here_only);
  void add_call(const policy::AllowedCall& call);  // For this project.

  const FileEdit& edit() const { return edit_; }

 private:
  void set(const std::string& key, const std::string& value);
  void add_entry(const std::string& list, const std::string& entry);
  void require(bool worked, const std::string& wanted) const;

  std::string project_;
  FileEdit edit_;
  std::string source_;
  std::string newline_;
};

// The names in a set of trust, with `everyday` where it stands for them.
std::vector<std::string> trust_words(policy::TrustSet trust);

}  // namespace setup
