// Redacts each line of its input, a JSON string, for bench/redaction.py.
#include <iostream>

#include "text/redact.hpp"

int main() {
  for (std::string line; std::getline(std::cin, line);)
    std::cout << text::dump(text::redact_json(text::parse_json(line).value_or(Json()))) << '\n';
}
