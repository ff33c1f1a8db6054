#include "os/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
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

// Sends the input, and returns what the child wrote meanwhile. A child such as `git cat-file
// --batch` stops reading while its output waits, so sending all before reading any would hang.
std::string feed(const Descriptor& to_child, const Descriptor& from_child, const Launch& launch,
                 Deadline deadline) {
  constexpr int kSliceMs = 10;
  std::string output;
  std::string_view rest = launch.input;
  std::array<pollfd, 2> watched{{{to_child.get(), POLLOUT, 0}, {from_child.get(), POLLIN, 0}}};
  while (send_what_fits(to_child, rest) && !rest.empty() && output.size() <= launch.output_limit &&
         Clock::now() < deadline) {
    if (::poll(watched.data(), watched.size(), kSliceMs) <= 0 || watched[1].revents == 0) continue;
    std::array<char, 65536> bytes;
    const ssize_t count = ::read(from_child.get(), bytes.data(), bytes.size());
    if (count > 0) output.append(bytes.data(), static_cast<size_t>(count));
    if (count == 0) watched[1].fd = -1;
  }
  // A child must not take a part of its input for all of it.
  if (rest.empty()) send_and_finish(to_child, "", deadline);
  return output;
}

}  // namespace

void become(const std::string& path, const std::vector<std::string>& arguments) {
  ::execv(path.c_str(), pointers_to(arguments).data());
}

void in_background(const std::function<void()>& job) {
  if (::fork() != 0) return;
  ::setsid();
  const int nothing = ::open("/dev/null", O_RDWR);
  for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) ::dup2(nothing, standard);
  for (int inherited = STDERR_FILENO + 1; inherited < 256; ++inherited) ::close(inherited);
  job();
  ::_exit(0);
}

std::optional<pid_t> start(const Launch& launch, const std::vector<int>& descriptors) {
  const int count = static_cast<int>(descriptors.size());
  std::vector<Descriptor> copies;  // Above every target, so that no move overwrites a later source.
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int target = 0; target < count; ++target) {
    if (descriptors[target] < 0) {
      posix_spawn_file_actions_addopen(&actions, target, "/dev/null", O_RDWR, 0);
    } else {
      copies.emplace_back(::fcntl(descriptors[target], F_DUPFD_CLOEXEC, count));
      posix_spawn_file_actions_adddup2(&actions, copies.back().get(), target);
    }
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

std::optional<Exit> run(const Launch& launch, Deadline deadline) {
  // Sockets rather than pipes: sending to a child that has gone then raises no SIGPIPE.
  auto [to_child, child_input] = socket_pair();
  auto [from_child, child_output] = socket_pair();
  if (!to_child || !from_child) return std::nullopt;
  const int errors = launch.with_errors ? child_output.get() : -1;
  const auto child = start(launch, {child_input.get(), child_output.get(), errors});
  if (!child) return std::nullopt;
  child_input = Descriptor();
  child_output = Descriptor();
  const std::string early = feed(to_child, from_child, launch, deadline);
  errno = EFBIG;
  auto output = early.size() > launch.output_limit
                    ? std::nullopt
                    : read_all(from_child.get(), launch.output_limit - early.size(), deadline);
  if (const auto status = output ? await_exit(*child, deadline) : std::nullopt) {
    return Exit{*status, std::move(output->insert(0, early))};
  }
  ::kill(-*child, SIGKILL);
  await_exit(*child, Clock::now() + std::chrono::milliseconds(100));
  return std::nullopt;
}

}  // namespace os
