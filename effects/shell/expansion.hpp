#pragma once

#include "effects/shell/interpreter.hpp"

namespace effects {

// Turns words into values in one world: braces, ~, substitutions, splitting and globs. Commands in
// substitutions are followed. `scope` changes when an expansion assigns.
class Expander {
 public:
  Expander(Interpreter& shell, Scope& scope, const Value* input)
      : shell_(shell), scope_(scope), input_(input) {}

  Values fields(const shell::Word& word);
  Values fields(const std::vector<shell::Word>& words);

  // As in an assignment or a heredoc: no braces, splitting or globs.
  Value single(const shell::Word& word);

  // The text that a pattern is matched with: what is quoted in it is escaped.
  Value pattern(const shell::Word& word);

  // Variables that `expression` assigns to become some number.
  void arithmetic(const Value& expression);

 private:
  class Fields;

  void check_dialect(const shell::Word& word);
  void add_substituted(const shell::Part& part, const Values& items, Fields& fields);
  void add_word(const shell::Word& word, Fields& fields);
  Values substitute(const shell::Part& part);
  Value home_of(std::string_view user);

  // In parameter.cpp.
  Values parameter(const shell::Part& part);
  std::optional<Values> lookup(const std::string& name) const;
  Values with_default(const shell::Part& part, std::string_view operation,
                      const std::optional<Values>& stored);

  Interpreter& shell_;
  Scope& scope_;
  const Value* input_;
};

}  // namespace effects
