#include <unistd.h>

#include "agents/claude/setup/client.hpp"
#include "os/environment.hpp"
#include "os/file.hpp"
#include "os/process.hpp"
#include "os/temporary_folder.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace agents::claude {

// Confines a shell as the client would, and has it try to write a file.
std::string why_sandbox_fails() {
#ifdef __APPLE__
  std::vector<std::string> command{"/usr/bin/sandbox-exec", "-p",
                                   "(version 1)(allow default)(deny file-write*)"};
#else
  std::vector<std::string> missing;
  if (os::find_program("bwrap").empty()) missing.emplace_back("bubblewrap");
  if (os::find_program("socat").empty()) missing.emplace_back("socat");
  if (!missing.empty()) return "it needs " + text::join(missing, " and ") + " on PATH";
  std::vector<std::string> command{
      os::find_program("bwrap"), "--ro-bind",     "/",      "/",    "--dev", "/dev",
      "--unshare-net",           "--unshare-pid", "--proc", "/proc"};
#endif
  const os::TemporaryFolder folder;
  const std::string mark = folder.path() + "/written";
  command.insert(command.end(), {"/bin/sh", "-c", R"((: >"$0"); exit 0)", mark});
  const auto done = os::run({.arguments = command, .with_errors = true},
                            os::Clock::now() + std::chrono::seconds(10));
  if (!done) return command[0] + " does not run";
  if (done->status != 0) return "a trial ended with: " + text::clip(text::trim(done->output), 200);
  return access(mark.c_str(), F_OK) == 0 ? "a trial could write outside its folder" : "";
}

void check_sandbox(const Examination& exam, const SettingsFiles& files) {
  const SettingsFile* enabling = nullptr;
  for (const SettingsFile& file : files) {
    const Json& enabled = text::field(text::field(file.content, "sandbox"), "enabled");
    if (enabled.is_boolean()) enabling = enabled == true ? &file : nullptr;
  }
  if (enabling == nullptr) {
    return exam.ok("sandbox",
                   "Claude Code's sandbox is off. Unlike the fence, it also limits the network: "
                   "jev-autopilot install --sandbox");
  }
  if (const std::string why = why_sandbox_fails(); !why.empty()) {
    return exam.warn("sandbox", enabling->path + " turns the sandbox on, but " + why + '.',
                     "Install bubblewrap and socat, and allow unprivileged user namespaces. Until "
                     "then commands are not confined.");
  }
  exam.ok("sandbox", "It is on, and a trial was kept from writing outside its folder.");
}

}  // namespace agents::claude
