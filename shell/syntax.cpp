#include "shell/syntax.hpp"

namespace shell {

std::optional<std::string> Word::literal() const {
  std::string text;
  for (const Part& part : parts) {
    if (part.kind != Part::Kind::literal) return std::nullopt;
    text += part.text;
  }
  return text;
}

}  // namespace shell
