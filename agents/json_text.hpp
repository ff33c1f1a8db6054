#pragma once

#include <string>
#include <vector>

#include "text/json.hpp"

// Edits JSON as text. Parsing and dumping would reorder and reformat a file that someone keeps by
// hand or in git; here every byte outside the edit stays, and new lines follow the file's layout.
namespace agents {

using JsonPath = std::vector<std::string>;  // Keys; in an array, a decimal index.

// What JSON keeps of these bytes: those that are not UTF-8 become U+FFFD.
std::string as_valid_utf8(const std::string& bytes);

// Some agents take // and /* */ comments in their settings. An edit never removes one.
enum class Comments { refused, allowed };

class JsonText {
 public:
  // Blank text is an empty object. Throws std::runtime_error, naming the place, for anything else
  // that is not one JSON object.
  explicit JsonText(std::string source, Comments comments = Comments::refused);

  const std::string& source() const { return source_; }
  const Json& root() const { return root_; }
  const Json& at(const JsonPath& path) const;  // Null if it is missing.

  // These create missing objects on the way, and throw if a value there has another type.
  void set(const JsonPath& path, const Json& value);
  void append(const JsonPath& array, const Json& value);

  // Also removes each object or array that this leaves empty, down to a path of `kept` keys.
  void erase(JsonPath path, size_t kept = 0);

 private:
  void insert(const JsonPath& container, const std::string& label, const Json& value);
  void splice(size_t from, size_t to, const std::string& text);
  std::string rendered(const Json& value, const std::string& line_start) const;

  std::string source_;
  Comments comments_;
  std::string plain_;  // The source, with blanks in place of its comments.
  Json root_;
  std::string newline_;
  std::string indent_;
};

}  // namespace agents
