// For comparison with shfmt. Reads one JSON string of shell per line, and prints for each the first
// word and the word count of every command, or the syntax error.
#include <iostream>

#include "shell/parse.hpp"
#include "tests/commands_in.hpp"
#include "text/json.hpp"

int main() try {
  for (std::string line; std::getline(std::cin, line);) {
    const auto parsed = shell::parse(Json::parse(line).get<std::string>());
    Json result = Json::array();
    if (const auto* script = std::get_if<shell::Script>(&parsed)) {
      for (const shell::Node* node : shell::commands_in(script->root)) {
        const bool simple = node->kind == shell::Node::Kind::simple;
        result.push_back(
            Json::array({node->words[0].literal().value_or("?"), simple ? node->words.size() : 0}));
      }
    } else {
      result = std::get<shell::SyntaxError>(parsed).message;
    }
    std::cout << text::dump(result) << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
