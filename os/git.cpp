#include "os/git.hpp"

#include <cerrno>

#include "os/environment.hpp"
#include "text/strings.hpp"

namespace os {
namespace {

constexpr size_t kMostInheritedSettings = 100;

std::vector<std::string> git_environment(std::string_view protocols, std::string_view passed_on) {
  std::vector<std::string> environment{"LC_ALL=C",
                                       "GIT_OPTIONAL_LOCKS=0",
                                       "GIT_TERMINAL_PROMPT=0",
                                       "GIT_NO_LAZY_FETCH=1",
                                       "GIT_NO_REPLACE_OBJECTS=1",
                                       "NOTHING=",  // For --config-env.
                                       std::string("GIT_ALLOW_PROTOCOL=").append(protocols)};
  for (const std::string_view names :
       {passed_on,
        {"HOME XDG_CONFIG_HOME PATH GIT_CONFIG_GLOBAL GIT_CONFIG_SYSTEM GIT_CONFIG_NOSYSTEM"}}) {
    for (const std::string_view name : text::split(names)) {
      const std::string_view value = variable(std::string(name).c_str());
      if (!value.empty()) environment.push_back(std::string(name).append("=").append(value));
    }
  }
  // Of the settings in our environment only safe.directory is passed on: others may name a program.
  const double inherited = text::parse_number(variable("GIT_CONFIG_COUNT")).value_or(0);
  size_t kept = 0;
  for (size_t i = 0; static_cast<double>(i) < inherited && i < kMostInheritedSettings; ++i) {
    const std::string from = std::to_string(i);
    if (text::lower(variable(("GIT_CONFIG_KEY_" + from).c_str())) != "safe.directory") continue;
    const std::string to = std::to_string(kept++) + '=';
    environment.push_back("GIT_CONFIG_KEY_" + to + "safe.directory");
    environment.push_back(
        ("GIT_CONFIG_VALUE_" + to).append(variable(("GIT_CONFIG_VALUE_" + from).c_str())));
  }
  environment.push_back("GIT_CONFIG_COUNT=" + std::to_string(kept));
  return environment;
}

}  // namespace

Git::Git(const std::string& project, const std::vector<std::string>& place, Deadline deadline)
    : start_{find_program_outside("git", project), "--no-pager"}, deadline_(deadline) {
  for (const char* setting :
       {"core.fsmonitor=", "core.hooksPath=/dev/null", "log.showSignature=false"})
    start_.insert(start_.end(), {"-c", setting});
  start_.insert(start_.end(), place.begin(), place.end());
}

std::optional<std::string> Git::output_of(Launch launch) const {
  launch.arguments.insert(launch.arguments.begin(), start_.begin(), start_.end());
  errno = ETIMEDOUT;
  auto exit = is_late() ? std::nullopt : os::run(launch, deadline_);
  if (exit) errno = 0;
  if (!exit || exit->status != 0) return std::nullopt;
  return std::move(exit->output);
}

std::optional<std::string> Git::run(std::vector<std::string> arguments, std::string input,
                                    size_t output_limit) const {
  return output_of(
      {std::move(arguments), git_environment("none", ""), std::move(input), output_limit});
}

std::optional<std::string> Git::run_unfiltered(std::vector<std::string> arguments,
                                               std::string input) const {
  const auto keys = run({"config", "--list", "--name-only", "-z"});
  if (!keys) return std::nullopt;
  for (const std::string_view key : split_at_nul(*keys)) {
    if (key.starts_with("filter."))
      arguments.insert(arguments.begin(), "--config-env=" + std::string(key) + "=NOTHING");
  }
  return run(std::move(arguments), std::move(input));
}

std::optional<std::string> Git::run_online(std::vector<std::string> arguments) const {
  auto environment =
      git_environment("file:git:http:https:ssh",
                      "XDG_RUNTIME_DIR SSH_AUTH_SOCK GIT_SSH_COMMAND DBUS_SESSION_BUS_ADDRESS "
                      "HTTPS_PROXY https_proxy NO_PROXY no_proxy");
  // It runs apart from the terminal, where a question from ssh would stop it for good.
  environment.insert(environment.end(), {"SSH_ASKPASS=false", "SSH_ASKPASS_REQUIRE=force"});
  return output_of({std::move(arguments), std::move(environment)});
}

std::vector<std::string_view> split_at_nul(std::string_view output) {
  return text::split(output, {"\0", 1});
}

}  // namespace os
