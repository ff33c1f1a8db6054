#include "undo/capture/git.hpp"

#include <cerrno>

#include "os/environment.hpp"
#include "os/process.hpp"
#include "text/strings.hpp"

namespace undo {
namespace {

std::vector<std::string> git_environment(std::string_view passed_on, std::string_view protocols) {
  std::vector<std::string> environment{"LC_ALL=C",
                                       "GIT_OPTIONAL_LOCKS=0",
                                       "GIT_TERMINAL_PROMPT=0",
                                       "GIT_NO_LAZY_FETCH=1",
                                       "GIT_NO_REPLACE_OBJECTS=1",
                                       "GIT_LITERAL_PATHSPECS=1",
                                       "NOTHING=",  // For --config-env.
                                       std::string("GIT_ALLOW_PROTOCOL=").append(protocols)};
  for (const std::string_view name : text::split(passed_on)) {
    const std::string_view value = os::variable(std::string(name).c_str());
    if (!value.empty()) environment.push_back(std::string(name).append("=").append(value));
  }
  return environment;
}

}  // namespace

Git::Git(const Store& store, const Repository& repository, os::Deadline deadline)
    : start_{os::find_program_outside("git", store.project()),
             "--git-dir=" + repository.folder,
             "--no-pager",
             "-c",
             "core.fsmonitor=",
             "-c",
             "core.hooksPath=/dev/null",
             "-c",
             "log.showSignature=false"},
      deadline_(deadline) {
  const bool has_tree = state_of(repository.tree).kind == Kind::folder;
  start_.insert(start_.end(), {"-C", has_tree ? repository.tree : "/"});
  if (!repository.tree.empty()) start_.push_back("--work-tree=" + repository.tree);
}

std::optional<std::string> Git::run(std::vector<std::string> arguments, std::string input,
                                    size_t output_limit) const {
  arguments.insert(arguments.begin(), start_.begin(), start_.end());
  errno = ETIMEDOUT;
  if (is_late()) return std::nullopt;
  auto exit = os::run({std::move(arguments), git_environment("HOME XDG_CONFIG_HOME PATH", "none"),
                       std::move(input), output_limit},
                      deadline_);
  if (exit) errno = 0;
  if (!exit || exit->status != 0) return std::nullopt;
  return std::move(exit->output);
}

bool Git::fetch(const std::string& address) const {
  os::Launch launch{start_,
                    git_environment("HOME XDG_CONFIG_HOME XDG_RUNTIME_DIR PATH SSH_AUTH_SOCK "
                                    "GIT_SSH_COMMAND DBUS_SESSION_BUS_ADDRESS HTTPS_PROXY "
                                    "https_proxy NO_PROXY no_proxy",
                                    "file:git:http:https:ssh")};
  // It runs apart from the terminal, where a question from ssh would stop it for good.
  launch.environment->insert(launch.environment->end(),
                             {"SSH_ASKPASS=false", "SSH_ASKPASS_REQUIRE=force"});
  launch.arguments.insert(launch.arguments.end(),
                          {"-c", "fetch.unpackLimit=1", "fetch", "--quiet", "--no-auto-gc", "--",
                           address, "+refs/heads/*:refs/fetched/*", "+refs/tags/*:refs/tags/*"});
  const auto exit = os::run(launch, deadline_);
  return exit && exit->status == 0;
}

std::vector<std::string_view> split_at_nul(std::string_view output) {
  return text::split(output, {"\0", 1});
}

}  // namespace undo
