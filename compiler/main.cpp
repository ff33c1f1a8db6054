// compile-packs FOLDER programs|rules FILE...: turns YAML packs into C++ tables, and their words
// into enums. A word is emitted as its enumerator, so the C++ compiler refuses a misspelt one.
#include <iostream>
#include <span>
#include <vector>

#include "compiler/tables.hpp"
#include "os/file.hpp"

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  std::vector<yaml::Reader> packs;
  for (const std::string& path : std::span(arguments).subspan(std::min(argc - 1, 2)))
    packs.emplace_back(path, os::read_file(path, yaml::kMaxBytes).value());
  const bool programs = arguments.at(1) == "programs";
  const compiler::Code code =
      programs ? compiler::compile_programs(packs) : compiler::compile_rules(packs);
  const std::string stem = arguments[0] + (programs ? "/effects/vocabulary" : "/policy/rule_ids");
  // An unchanged header is left alone, so that editing a pack does not rebuild everything.
  const bool same = os::read_file(stem + ".hpp", yaml::kMaxBytes) == code.header;
  return (same || os::replace_file(stem + ".hpp", code.header, 0644)) &&
                 os::replace_file(stem + ".cpp", code.source, 0644)
             ? 0
             : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
