#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "effects/catalogue.hpp"
#include "effects/value.hpp"

namespace effects {

struct Option {
  std::string name;        // As typed, without its value.
  std::string_view names;  // All its spellings, "-f|--force"; empty if no entry lists it.
  std::optional<Value> value;
  Role role = Role::none;
  bool guessed = false;  // A letter of a word that may be one long option.
};

struct Positional {
  std::string text;
  bool doubtful;  // It follows an unlisted option, and may be its value.
};

// A command's words, sorted by what the rule packs say about its program.
struct Invocation {
  std::string program;
  const Program* entry = nullptr;  // The most specific one; null if there is none.
  bool described = false;          // Some entry names the program.
  std::vector<std::string> subcommand;
  std::vector<Option> options;
  std::vector<Option>
      leading;      // Those that only count before the subcommand: git -C is not branch -C.
  Values operands;  // After the subcommand.
  std::optional<size_t> separator;      // The operands before "--".
  Role rest_role = Role::none;          // run, line or script,
  Values rest;                          // and the words that it takes.
  std::vector<Positional> positionals;  // The subcommand and the operands, for rules.
  std::vector<std::string> unlisted;
  bool unlisted_leading = false;   // One of them is the program's own, not the subcommand's.
  bool hidden_subcommand = false;  // It is not known, and the program has several.

  // Whether one of the space-separated options is present, in any of its spellings. An unlisted
  // long option counts if it is the start of one, since many programs accept that.
  bool has(std::string_view names) const;

  // The same for an option that makes a call safer: spelled out, and not turned off again.
  bool surely_has(std::string_view names) const;

  Values values_of(std::string_view names) const;
  bool does(Trait trait) const;
  std::string title() const;  // "git stash drop"

  // The role of each operand; `none` for one that the entry has no place for.
  std::vector<Role> operand_roles() const;
};

// `own` are the entries of the user's own file.
Invocation read_invocation(std::span<const Program> own, std::string program, const Values& words);

}  // namespace effects
