#ifdef __APPLE__

#include "fence/kernel.hpp"

#include <algorithm>

#include "os/file.hpp"
#include "os/process.hpp"

namespace fence {

std::string become_fenced(const Policy& policy, const std::vector<std::string>& command) {
  // The last rule that matches decides, so inner places come after outer ones.
  std::vector<std::pair<std::string, const char*>> rules;
  for (const std::string& path : policy.read_only) rules.emplace_back(path, "deny file-write*");
  for (const std::string& path : policy.writable) rules.emplace_back(path, "allow file-write*");
  for (const std::string& path : policy.hidden) rules.emplace_back(path, "deny file-read-data");
  std::ranges::stable_sort(rules, {}, [](const auto& rule) { return rule.first.size(); });
  // Paths are parameters, and so stay text.
  std::vector<std::string> arguments{"/usr/bin/sandbox-exec"};
  std::string profile = "(version 1)(allow default)(deny file-write*)";
  for (const auto& [path, rule] : rules) {
    const std::string name = 'P' + std::to_string(arguments.size());
    arguments.insert(arguments.end(), {"-D", name + '=' + path});
    profile.append("(").append(rule).append(" (subpath (param \"").append(name).append("\")))");
  }
  arguments.insert(arguments.end(), {"-p", profile});
  arguments.insert(arguments.end(), command.begin(), command.end());
  os::become(arguments[0], arguments);
  return "sandbox-exec does not start: " + os::last_error();
}

}  // namespace fence

#endif
