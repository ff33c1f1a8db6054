#pragma once

#include <algorithm>

#include <optional>
#include <string_view>

#include "effects/enum_set.hpp"
#include "effects/vocabulary.hpp"

namespace effects {

// How a program or subcommand reads its arguments; docs/packs.md gives the format. Every text is a
// view, so the built-in entries are constant data that cost nothing at start-up.
struct Program {
  std::string_view command;
  std::string_view options;   // "-[abc] -n= -o|--output=write"; subcommands inherit them
  std::string_view leading;   // Options valid only before the subcommand
  std::string_view operands;  // Roles: "text read..."
  std::string_view instead;   // Options that take the place of the first operand
  std::string_view edits;     // Options that turn its `read` operands into `edit`
  std::string_view prints;    // "lines -l:paths": what it prints, and options that change that
  std::string_view only;      // The programs a wrapper can be trusted to start
  EnumSet<Trait> traits;
  Handler handler = Handler::none;  // Code for what roles cannot say
  bool open_ended = false;          // `class: unknown`: it may do more than its arguments show
};

// The role, trait, output, handler or list that packs call `name`.
template <typename Word>
constexpr std::optional<Word> word_named(std::string_view name) {
  const auto& names = kNames<Word>;
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Word>(found - names.begin());
}

constexpr std::string_view name_of(Output output) {
  return kNames<Output>.at(static_cast<size_t>(output));
}

template <typename... Others>
constexpr bool is_one_of(Role role, Others... others) {
  return ((role == others) || ...);
}

}  // namespace effects
