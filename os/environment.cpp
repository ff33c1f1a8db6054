#include "os/environment.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <filesystem>

#include "os/path.hpp"
#include "text/strings.hpp"
#ifdef __APPLE__
#include <mach-o/dyld.h>

#endif

extern char** environ;

namespace os {
namespace {

// The XDG specification says to ignore a relative path.
std::string directory_from(const char* name, std::string_view below_home) {
  const std::string_view value = variable(name);
  return value.starts_with('/') ? std::string(value) : home_directory().append(below_home);
}

}  // namespace

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

Environment whole_environment() {
  Environment variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view assignment = *entry;
    if (const size_t sign = assignment.find('='); sign != std::string_view::npos)
      variables.emplace(assignment.substr(0, sign), assignment.substr(sign + 1));
  }
  return variables;
}

std::vector<std::string> assignments_of(const Environment& environment) {
  std::vector<std::string> assignments;
  for (const auto& [name, value] : environment)
    assignments.push_back(std::string(name).append("=").append(value));
  return assignments;
}

std::string home_directory() {
  const std::string_view home = variable("HOME");
  return std::string(home.starts_with('/') ? home : "/nonexistent");
}

std::string config_directory() {
  return directory_from("XDG_CONFIG_HOME", "/.config") + "/jev-autopilot";
}

std::string state_directory() {
  return directory_from("XDG_STATE_HOME", "/.local/state") + "/jev-autopilot";
}

std::string data_directory() {
  return directory_from("XDG_DATA_HOME", "/.local/share") + "/jev-autopilot";
}

std::string working_directory() {
  std::array<char, PATH_MAX> path{};
  return ::getcwd(path.data(), path.size()) == nullptr ? "/" : path.data();
}

std::string executable_path() {
  std::array<char, PATH_MAX> path{};
#ifdef __APPLE__
  std::array<char, PATH_MAX> started{};
  uint32_t size = started.size();
  const bool found = _NSGetExecutablePath(started.data(), &size) == 0 &&
                     ::realpath(started.data(), path.data()) != nullptr;
#else
  const bool found = ::readlink("/proc/self/exe", path.data(), path.size() - 1) > 0;
#endif
  return found ? path.data() : "";
}

std::string find_program(std::string_view name, std::string_view search_path) {
  while (!search_path.empty()) {
    const std::string_view folder = search_path.substr(0, search_path.find(':'));
    search_path.remove_prefix(std::min(folder.size() + 1, search_path.size()));
    std::string path = std::string(folder).append("/").append(name);
    std::error_code absent;
    if (folder.starts_with('/') && ::access(path.c_str(), X_OK) == 0 &&
        std::filesystem::is_regular_file(path, absent))
      return path;
  }
  return "";
}

std::string find_program_outside(std::string_view name, const std::string& project) {
  const bool is_home = is_within(home_directory(), project);
  std::string folders;
  for (const std::string_view folder : text::split(variable("PATH"), ":")) {
    if (is_home || !is_within(folder, project)) folders.append(folder).append(":");
  }
  return find_program(name, folders + "/usr/bin");
}

}  // namespace os
