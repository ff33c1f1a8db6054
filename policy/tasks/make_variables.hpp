#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "policy/workspace.hpp"

namespace policy {

// The first of `marks` that is outside parentheses and braces.
size_t find_outside(std::string_view text, std::string_view marks);

// What the % of `pattern` stands for in `word`; nothing if it does not match.
std::optional<std::string> stem_of(std::string_view pattern, std::string_view word);

// Make's variables and functions. A function that is not implemented gives unknown text, and so
// does a variable of the environment, whose value may be a secret.
//
// Under a condition that cannot be decided, a variable gets several values, and text is expanded
// once for each. Calling it unknown would ask about every `$(CC)` that depends on the platform.
class MakeVariables {
 public:
  struct Definition {
    std::vector<std::string> texts;
    bool doubtful = false;   // It may be undefined, or lack some of its words.
    bool immediate = false;  // What += adds may be expanded at once,
    bool deferred = false;   // or when it is used.
    bool overrides = false;
    bool exported = false;
  };
  using Definitions = std::map<std::string, Definition, std::less<>>;

  // How $(shell), $(eval) and $(wildcard) reach the world.
  struct Host {
    std::function<std::string(const std::string& command)> shell;
    std::function<void(const std::string& source)> evaluate;
    std::function<std::vector<std::string>(const std::string& pattern)> wildcard;
  };

  MakeVariables(Workspace& workspace, Host host) : workspace_(workspace), host_(std::move(host)) {}

  void set(const std::string& name, std::string_view plain_text);
  void set_unseen(const std::string& name);  // To a value that we do not look at.
  // `operation` is the character before the "=". Unless `sure`, the old values stay possible.
  void assign(const std::string& name, char operation, std::string_view value, bool sure);

  std::vector<std::string> expansions(std::string_view text);  // At least one.
  std::string expand(std::string_view text);                   // All of them, as one list of words.

  std::optional<std::string> exact(std::string_view text);  // Nothing if there is any doubt.

  Definitions definitions;

 private:
  struct Choice {
    std::string name;
    size_t index;
    size_t count;
  };

  void append(Definition& definition, std::string_view value);
  std::string substitute(std::string_view text);
  std::string value_of(const std::string& name);
  std::string reference(std::string_view inside);
  std::string for_each(const std::vector<std::string_view>& arguments);
  std::string call_function(std::string_view name, const std::vector<std::string_view>& arguments);

  Workspace& workspace_;
  Host host_;
  std::vector<Choice>
      choices_;        // The value that each variable with several takes in this expansion.
  size_t doubts_ = 0;  // How often a doubtful variable was used.
  int depth_ = 0;
};

}  // namespace policy
