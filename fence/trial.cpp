#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>

#include "fence/kernel.hpp"
#include "os/file.hpp"
#include "os/process.hpp"

namespace fence {

std::string why_trial_fails() {
  constexpr int kRefused = 7;
  std::array<int, 2> ends{};
  if (::pipe(ends.data()) != 0) return os::last_error();
  const os::Descriptor reader(ends[0]);
  const pid_t child = ::fork();
  if (child == 0) {
    ::dup2(ends[1], STDERR_FILENO);
    os::write_all(ends[1],
                  become_fenced({}, {"/bin/sh", "-c",
                                     "true 2>&- >/dev/null || exit " + std::to_string(kRefused)}));
    ::_exit(1);
  }
  ::close(ends[1]);
  const os::Deadline deadline = os::Clock::now() + std::chrono::seconds(3);
  const std::string said = os::read_all(reader.get(), 1 << 12, deadline).value_or("");
  const auto status = child < 0 ? std::nullopt : os::await_exit(child, deadline);
  if (status == kRefused) return "";
  return status == 0    ? "a trial write was not refused"
         : said.empty() ? "a trial did not run"
                        : said.substr(0, said.find('\n'));
}

}  // namespace fence
