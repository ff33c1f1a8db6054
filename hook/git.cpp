#include "hook/git.hpp"

#include "os/environment.hpp"
#include "os/process.hpp"
#include "text/strings.hpp"

namespace hook {
namespace {

constexpr std::chrono::milliseconds kGitDeadline{2000};

constexpr size_t kMostInheritedSettings = 100;

using Setting = std::pair<std::string, std::string>;

// Of the settings in our environment, only these are passed on: others could name a program.
std::vector<Setting> safe_directories() {
  std::vector<Setting> settings;
  const double count = text::parse_number(os::variable("GIT_CONFIG_COUNT")).value_or(0);
  for (size_t i = 0; static_cast<double>(i) < count && i < kMostInheritedSettings; ++i) {
    const auto variable = [&](const char* stem) {
      return os::variable((stem + std::to_string(i)).c_str());
    };
    if (text::lower(variable("GIT_CONFIG_KEY_")) == "safe.directory")
      settings.emplace_back("safe.directory", variable("GIT_CONFIG_VALUE_"));
  }
  return settings;
}

std::optional<std::string> output_of(const os::Launch& launch, os::Deadline deadline) {
  auto exit = os::run(launch, deadline);
  if (!exit || exit->status != 0) return std::nullopt;
  return std::move(exit->output);
}

}  // namespace

os::Launch Git::launch_of(const std::string& repository, std::vector<std::string> arguments,
                          const std::vector<std::string>& blanked) {
  if (deadline_ == os::Deadline::max()) deadline_ = os::Clock::now() + kGitDeadline;
  std::vector<Setting> settings = safe_directories();
  for (const std::string& key : blanked) settings.emplace_back(key, "");
  std::vector<std::string> environment{"LC_ALL=C",
                                       "GIT_OPTIONAL_LOCKS=0",
                                       "GIT_TERMINAL_PROMPT=0",
                                       "GIT_NO_LAZY_FETCH=1",
                                       "GIT_ALLOW_PROTOCOL=none",
                                       "GIT_CONFIG_COUNT=" + std::to_string(settings.size())};
  for (const char* name : {"HOME", "XDG_CONFIG_HOME", "PATH", "GIT_CONFIG_GLOBAL",
                           "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM"}) {
    if (!os::variable(name).empty())
      environment.push_back(std::string(name).append("=").append(os::variable(name)));
  }
  for (size_t i = 0; i < settings.size(); ++i) {
    environment.push_back("GIT_CONFIG_KEY_" + std::to_string(i) + '=' + settings[i].first);
    environment.push_back("GIT_CONFIG_VALUE_" + std::to_string(i) + '=' + settings[i].second);
  }
  arguments.insert(
      arguments.begin(),
      {os::find_program_outside("git", project_), "-C", repository, "--no-pager", "-c",
       "core.fsmonitor=", "-c", "core.hooksPath=/dev/null", "-c", "log.showSignature=false"});
  return {std::move(arguments), std::move(environment)};
}

std::optional<std::string> Git::ask(const std::string& repository,
                                    std::vector<std::string> arguments) {
  const os::Launch launch = launch_of(repository, std::move(arguments), {});
  return output_of(launch, deadline_);
}

Git::Running Git::start(const std::string& repository, std::vector<std::string> arguments) {
  os::Launch launch = launch_of(repository, std::move(arguments), {});
  return std::async(output_of, std::move(launch), deadline_);
}

std::optional<std::string> Git::ask_unfiltered(const std::string& repository,
                                               std::vector<std::string> arguments) {
  const auto keys = ask(repository, {"config", "--list", "--name-only", "-z"});
  if (!keys) return std::nullopt;
  std::vector<std::string> blanked;
  for (const std::string_view key : text::split(*keys, {"\0", 1})) {
    // With another work tree, the answer would be about other files than the ones we name.
    if (key == "core.worktree" &&
        ask(repository, {"rev-parse", "--show-toplevel"}) != repository + '\n')
      return std::nullopt;
    if (key.starts_with("filter.")) blanked.emplace_back(key);
  }
  return output_of(launch_of(repository, std::move(arguments), blanked), deadline_);
}

}  // namespace hook
