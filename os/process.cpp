#include "os/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "os/socket.hpp"

extern char** environ;

namespace os {
namespace {

std::vector<char*> pointers_to(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& string : strings) pointers.push_back(const_cast<char*>(string.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::optional<pid_t> spawn(const Launch& launch, int input, int output) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  if (launch.with_errors) {
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  } else {
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const auto arguments = pointers_to(launch.arguments);
  const auto variables =
      launch.environment ? pointers_to(*launch.environment) : std::vector<char*>();
  pid_t child = 0;
  const int error = ::posix_spawn(&child, arguments[0], &actions, &attributes, arguments.data(),
                                  launch.environment ? variables.data() : environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  errno = error;
  return error == 0 ? std::optional(child) : std::nullopt;
}

std::optional<int> await_exit(pid_t child, Deadline deadline) {
  int status = 0;
  for (pid_t ended = 0; (ended = ::waitpid(child, &status, WNOHANG)) != child; ::usleep(100)) {
    if (ended < 0 || Clock::now() >= deadline) return std::nullopt;
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace

std::optional<Exit> run(const Launch& launch, Deadline deadline) {
  // Sockets rather than pipes: sending to a child that has gone then raises no SIGPIPE.
  auto [to_child, child_input] = socket_pair();
  auto [from_child, child_output] = socket_pair();
  if (!to_child || !from_child) return std::nullopt;
  const auto child = spawn(launch, child_input.get(), child_output.get());
  if (!child) return std::nullopt;
  child_input = Descriptor();
  child_output = Descriptor();
  send_and_finish(to_child, launch.input, deadline);
  auto output = read_all(from_child.get(), launch.output_limit, deadline);
  if (const auto status = output ? await_exit(*child, deadline) : std::nullopt) {
    return Exit{*status, std::move(*output)};
  }
  ::kill(-*child, SIGKILL);
  await_exit(*child, Clock::now() + std::chrono::milliseconds(100));
  return std::nullopt;
}

}  // namespace os
