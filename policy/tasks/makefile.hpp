#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "policy/workspace.hpp"

namespace policy {

// As much of make as it takes to see which commands a target runs. A function that is not
// implemented gives unknown text. Recipes on both sides of a conditional count.
class Makefile {
 public:
  struct Target {
    std::vector<std::string> prerequisites;
    std::vector<std::string> recipe;
  };

  // How $(shell), include and $(wildcard) reach the world.
  struct Host {
    std::function<std::string(const std::string& command)> shell;
    std::function<std::optional<std::string>(const std::string& file)> include;
    std::function<std::vector<std::string>(const std::string& pattern)> wildcard;
  };

  Makefile(Workspace& workspace, Host host) : workspace_(workspace), host_(std::move(host)) {}

  void set(const std::string& name, std::string value, bool overrides = false);
  void read(std::string_view source);
  std::string expand(std::string_view text);

  std::string default_goal();

  // By name or by a pattern, whose stem is put in its prerequisites.
  std::optional<Target> find(const std::string& name) const;

 private:
  struct Definition {
    std::string text;
    bool overrides = false;
  };

  void read_line(std::string_view line);
  void read_rule(std::string_view line, size_t colon);
  void assign(std::string_view name, char operation, std::string_view value);
  std::string reference(std::string_view inside);
  std::string call_function(std::string_view name, const std::vector<std::string_view>& arguments);

  Workspace& workspace_;
  Host host_;
  std::map<std::string, Definition, std::less<>> variables_;
  std::map<std::string, Target> targets_;
  std::vector<std::string> open_;  // The targets that the next recipe line belongs to.
  std::string first_;
  int depth_ = 0;
};

}  // namespace policy
