#pragma once

#include <string>
#include <string_view>
#include <variant>

#include "shell/syntax.hpp"

// A parser for bash, written here because tree-sitter-bash recovers from what it cannot read, and
// in doing so can hide a command. This one reads everything or reports an error.
namespace shell {

inline constexpr size_t kMaxSourceBytes = size_t{4} << 20;
inline constexpr int kMaxNesting = 64;
inline constexpr size_t kMaxPieces = 500'000;  // Commands and parts of words together.

struct Script {
  Node root;
  std::string without_comments;
};

struct SyntaxError {
  size_t line = 1;
  std::string message;
};

std::variant<Script, SyntaxError> parse(std::string_view source);

}  // namespace shell
