#pragma once

#include "effects/programs/call.hpp"

// What the roles of a program's entry mean; docs/packs.md lists them.
namespace effects {

// The shell leaves the tilde in --out=~/x and '~/x', but wget, pytest and many more expand it. Such
// a path is taken for the home folder's, unless a folder here has that name.
void expand_tildes(ProgramCall& call, Invocation& invocation);

// Follows options such as `git -C`, from which all other paths are taken.
void enter_folders(ProgramCall& call);

// Adds the effect of each option's value, each operand, and any command that the program starts.
void apply_roles(ProgramCall& call);

// In output.cpp.
Value output_of(ProgramCall& call);

// A program that no pack lists is taken to write over an existing file that follows -o or the like.
void guess_outputs(ProgramCall& call, std::span<const Value> words);

}  // namespace effects
