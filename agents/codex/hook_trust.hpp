#pragma once

#include <string>
#include <vector>

#include "agents/registration/registration.hpp"

// Codex skips a hook unless config.toml holds its digest, filed under the hook's place in its file.
namespace agents {

std::string trust_key(const std::string& hooks_path, const ListedHook& hook);
std::string trust_digest(const ListedHook& hook);

// A missing file is an empty table. Throws std::runtime_error.
Json read_codex_config(const std::string& path);

// The text of config.toml once the hooks in `hooks_path` have changed from `before` to `after`:
// ours are trusted, and the user's keep their state if they moved. Every other byte stays.
std::string with_trust(std::string config, const std::string& hooks_path,
                       const std::vector<ListedHook>& before, const std::vector<ListedHook>& after);

}  // namespace agents
