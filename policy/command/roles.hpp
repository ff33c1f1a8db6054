#pragma once

#include "policy/command/call.hpp"

// What the roles of a program's entry mean; docs/architecture.md lists them.
namespace policy {

// Follows options such as `git -C`, from which all other paths are taken.
void enter_folders(Call& call);

// Reports the effect of each option's value, each operand, and any command that the program starts.
void apply_roles(Call& call);

// In output.cpp.
Value output_of(Call& call);

// A program that no pack lists is taken to write over an existing file that follows -o or the like.
void guess_outputs(Call& call, std::span<const Value> words);

}  // namespace policy
