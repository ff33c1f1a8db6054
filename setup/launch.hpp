#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hook/config.hpp"
#include "jev/answer.hpp"

// Hooks cannot change effort or tools once a session runs, so one request chooses both before it
// starts. Each choice is made only if Jev is sure of it, and never against the user's own flag.
namespace setup {

inline constexpr double kLaunchConfidence = 0.7;

struct LaunchChoice {
  std::string effort;           // Empty: Claude Code's own.
  std::optional<Json> servers;  // Those to keep, by name; nothing leaves them all.
  std::vector<std::string> notes;
};

// `arguments` are the user's own for claude. Any trouble is a note, and chooses nothing.
LaunchChoice choose_launch(const std::string& prompt, const std::vector<std::string>& arguments,
                           const hook::Config& config, jev::Service& jev);

// A private file for --mcp-config: definitions hold tokens, and arguments are public.
std::string server_file_path(const Json& servers);
bool write_server_file(const Json& servers);

}  // namespace setup
