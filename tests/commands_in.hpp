#pragma once

#include "shell/syntax.hpp"

namespace shell {

inline void gather(const Node& node, std::vector<const Node*>& found);

inline void gather(const Word& word, std::vector<const Node*>& found) {
  for (const Part& part : word.parts) {
    for (const Word& inner : part.words) gather(inner, found);
    if (part.body) gather(*part.body, found);
  }
}

inline void gather(const Node& node, std::vector<const Node*>& found) {
  const bool command = node.kind == Node::Kind::simple || node.kind == Node::Kind::declaration;
  if (command && !node.words.empty()) found.push_back(&node);
  for (const Assignment& assignment : node.assignments) {
    for (const Word& word : assignment.values) gather(word, found);
  }
  for (const Word& word : node.words) gather(word, found);
  for (const Redirect& redirect : node.redirects) gather(*redirect.target, found);
  for (const Node& child : node.children) gather(child, found);
}

// Every simple command and declaration in the tree, those in substitutions and heredocs included.
inline std::vector<const Node*> commands_in(const Node& root) {
  std::vector<const Node*> found;
  gather(root, found);
  return found;
}

}  // namespace shell
