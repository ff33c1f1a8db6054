#pragma once

#include <yaml-cpp/yaml.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

// Strict reading on top of yaml-cpp, which accepts duplicate keys and knows no schema. A misspelt
// key that was silently ignored would be a rule that silently does not hold.
namespace yaml {

inline constexpr size_t kMaxBytes = size_t{1} << 20;

// what() is "file:line: message".
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Reader {
 public:
  Reader(std::string file, std::string_view source);

  const YAML::Node& root() const { return root_; }
  [[noreturn]] void fail(const YAML::Node& node, const std::string& message) const;

  // `node` must be empty, or a map with each of the space-separated `keys` at most once.
  void expect_keys(const YAML::Node& node, std::string_view keys) const;

  // An absent node is empty. For `strings`, one value is a list of one.
  std::string string(const YAML::Node& node) const;
  std::vector<std::string> strings(const YAML::Node& node) const;
  std::vector<YAML::Node> items(const YAML::Node& node) const;

  // One of the space-separated `words`, in any letter case; empty when absent.
  std::string word(const YAML::Node& node, std::string_view words) const;
  int integer(const YAML::Node& node, int lowest, int highest, int absent) const;

 private:
  std::string file_;
  YAML::Node root_;
};

// The value of `key`, or an empty node. Unlike operator[], it can be chained on an empty node.
YAML::Node child(const YAML::Node& map, const char* key);

}  // namespace yaml
