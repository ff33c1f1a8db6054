#pragma once

#include "effects/shell/scope.hpp"

// What echo and printf print, which matters when a shell or a file receives it.
namespace effects {

Value joined(const Values& words);

// What `which` prints: the name, in a folder that is not known.
Value place_on_path(const Value& name);
Value echo_output(const Values& words);
Value printf_output(const Values& words);

// For shell text. Even a plain word is quoted, since it may be a keyword or an alias.
std::string single_quoted(std::string_view text);

}  // namespace effects
