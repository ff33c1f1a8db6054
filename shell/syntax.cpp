#include "shell/syntax.hpp"

namespace shell {
namespace {

void gather(const Node& node, std::vector<const Node*>& found);

void gather(const Word& word, std::vector<const Node*>& found) {
  for (const Part& part : word.parts) {
    for (const Word& inner : part.words) gather(inner, found);
    if (part.body) gather(*part.body, found);
  }
}

void gather(const Node& node, std::vector<const Node*>& found) {
  const bool command = node.kind == Node::Kind::simple || node.kind == Node::Kind::declaration;
  if (command && !node.words.empty()) found.push_back(&node);
  for (const Assignment& assignment : node.assignments) {
    for (const Word& word : assignment.values) gather(word, found);
  }
  for (const Word& word : node.words) gather(word, found);
  for (const Redirect& redirect : node.redirects) gather(*redirect.target, found);
  for (const Node& child : node.children) gather(child, found);
}

}  // namespace

std::optional<std::string> Word::literal() const {
  std::string text;
  for (const Part& part : parts) {
    if (part.kind != Part::Kind::literal) return std::nullopt;
    text += part.text;
  }
  return text;
}

std::vector<const Node*> commands_in(const Node& root) {
  std::vector<const Node*> found;
  gather(root, found);
  return found;
}

}  // namespace shell
