#include <algorithm>
#include <filesystem>

#include "os/file.hpp"
#include "os/path.hpp"
#include "os/process.hpp"
#include "project/disk.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace project {
namespace {

constexpr std::string_view kForwarders =
    "ssh autossh sshd* kubectl oc k9s kubefwd cloud?sql?proxy* alloydb-auth-proxy socat fly flyctl "
    "tsh boundary cloudflared "
    "session-manager-plugin pscale gcloud aws az stunnel* sdm telepresence tailscale*";

#ifndef __APPLE__
// Each as a link in /proc/PID/fd would name it.
std::vector<std::string> sockets_listening_on(int port) {
  std::vector<std::string> sockets;
  for (const char* table : {"/proc/net/tcp", "/proc/net/tcp6"}) {
    const std::string rows = os::read_file(table, size_t{64} << 20).value_or("");
    for (const std::string_view row : text::lines(rows)) {
      const auto fields = text::split(row);
      if (fields.size() > 9 && fields[3] == "0A" &&
          std::stoi(std::string(fields[1].substr(fields[1].find(':') + 1)), nullptr, 16) == port)
        sockets.push_back("socket:[" + std::string(fields[9]) + ']');
    }
  }
  return sockets;
}

bool listens(const std::string& process, std::string_view command, int port) {
  const std::vector<std::string> sockets = sockets_listening_on(port);
  const auto descriptors = os::list_directory(process + "/fd", SIZE_MAX);
  // Another user's process shows only its words.
  if (!descriptors) return !sockets.empty() && text::contains_word(command, std::to_string(port));
  return std::ranges::any_of(*descriptors, [&](const std::string& number) {
    std::error_code closed;
    return std::ranges::count(
               sockets, std::filesystem::read_symlink(process + "/fd/" + number, closed).string()) >
           0;
  });
}
#endif

// The forwarder that a command runs, itself or as a script. Lima and Colima use ssh to reach the
// containers in their own virtual machine, which is no other machine.
std::string forwarder_in(std::string_view command, std::string_view separator) {
  const auto words = text::split(command, separator);
  for (size_t i = 0; i < std::min<size_t>(words.size(), 2) && !text::contains(command, "lima/");
       ++i) {
    const std::string_view name = os::base_name(words[i].substr(0, words[i].find(' ')));
    if (text::matches_any(kForwarders, name)) return std::string(name);
  }
  return "";
}

}  // namespace

std::string Disk::forwarder_of(int port) {
#ifdef __APPLE__
  const auto listed = os::run(
      {{"/bin/sh", "-c",
        R"(for p in $(/usr/sbin/lsof -nP -t -iTCP:"$0" -sTCP:LISTEN); do /bin/ps -o command= -p "$p"; done)",
        std::to_string(port)}},
      os::Clock::now() + std::chrono::seconds(2));
  return listed ? forwarder_in(listed->output, " \n") : "";
#else
  for (const std::string& name :
       os::list_directory("/proc", SIZE_MAX).value_or(std::vector<std::string>())) {
    if (!text::all_digits(name)) continue;
    const std::string command = os::read_file("/proc/" + name + "/cmdline", 1 << 20).value_or("");
    std::string forwarder = forwarder_in(command, {"\0", 1});
    if (!forwarder.empty() && listens("/proc/" + name, command, port)) return forwarder;
  }
  return "";
#endif
}

}  // namespace project
