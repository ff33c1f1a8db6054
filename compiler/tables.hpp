#pragma once

#include <span>
#include <string>

#include "yaml/reader.hpp"

namespace compiler {

struct Code {
  std::string header;  // The enums.
  std::string source;  // The tables.
};

// For effects/catalogue.hpp and policy/rules/built_in.hpp. Both throw yaml::Error.
Code compile_programs(std::span<const yaml::Reader> packs);
Code compile_rules(std::span<const yaml::Reader> packs);

}  // namespace compiler
