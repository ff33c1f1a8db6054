#include "hook/git.hpp"

#include "effects/path.hpp"
#include "os/environment.hpp"
#include "os/process.hpp"
#include "text/strings.hpp"

namespace hook {
namespace {

constexpr std::chrono::milliseconds kGitDeadline{2000};

std::string git_outside(const std::string& project) {
  std::string folders;
  const bool is_home = effects::is_within(os::home_directory(), project);
  for (const std::string_view folder : text::split(os::variable("PATH"), ":")) {
    if (is_home || !effects::is_within(folder, project)) folders.append(folder).append(":");
  }
  return os::find_program("git", folders + "/usr/bin");
}

}  // namespace

std::optional<std::string> Git::run(const std::string& repository,
                                    std::vector<std::string> arguments,
                                    const std::vector<std::string>& blanked) {
  if (!deadline_) deadline_ = os::Clock::now() + kGitDeadline;
  std::vector<std::string> environment{"LC_ALL=C",
                                       "GIT_OPTIONAL_LOCKS=0",
                                       "GIT_TERMINAL_PROMPT=0",
                                       "GIT_NO_LAZY_FETCH=1",
                                       "GIT_ALLOW_PROTOCOL=none",
                                       "GIT_CONFIG_COUNT=" + std::to_string(blanked.size())};
  for (const char* name : {"HOME", "XDG_CONFIG_HOME", "PATH"}) {
    if (!os::variable(name).empty())
      environment.push_back(std::string(name).append("=").append(os::variable(name)));
  }
  for (size_t i = 0; i < blanked.size(); ++i) {
    environment.push_back("GIT_CONFIG_KEY_" + std::to_string(i) + '=' + blanked[i]);
    environment.push_back("GIT_CONFIG_VALUE_" + std::to_string(i) + '=');
  }
  arguments.insert(arguments.begin(), {git_outside(project_), "-C", repository, "--no-pager", "-c",
                                       "core.fsmonitor=", "-c", "core.hooksPath=/dev/null", "-c",
                                       "log.showSignature=false"});
  auto exit = os::run({std::move(arguments), std::move(environment)}, *deadline_);
  if (!exit || exit->status != 0) return std::nullopt;
  return std::move(exit->output);
}

std::optional<std::string> Git::ask(const std::string& repository,
                                    std::vector<std::string> arguments) {
  return run(repository, std::move(arguments), {});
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
  return run(repository, std::move(arguments), blanked);
}

}  // namespace hook
