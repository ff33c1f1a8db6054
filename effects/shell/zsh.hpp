#pragma once

#include <optional>
#include <string_view>

#include "effects/value.hpp"
#include "shell/syntax.hpp"

// Text that bash's grammar accepts, and to which zsh gives another meaning. What only zsh's grammar
// accepts is a syntax error to the parser, and so is never followed.
namespace effects::zsh {

// Whether the word has a form that is not followed, and that could name other files or run code:
// a glob qualifier, $=name, =program, or a range such as {1..$n}.
bool is_unreadable(const shell::Word& word);

// The same for `>!`, and for <1-9>, which is a pattern for numbers.
bool is_unreadable(const shell::Redirect& redirect);

// Whether zsh takes the start of `after` as part of the $name before it, as in $file:h or $list[1].
bool continues_parameter(const shell::Part& parameter, std::string_view after);

// Applies the :h, :t, :r and :e that `after` starts with, and takes them off it. Any other modifier
// or subscript makes the value unknown.
Value modified(Value value, std::string_view& after);

}  // namespace effects::zsh
