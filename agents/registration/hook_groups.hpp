#pragma once

#include <functional>
#include <string>
#include <vector>

#include "agents/registration/registration.hpp"

// Hooks as Claude Code, Codex and Gemini CLI list them:
// {"hooks": {EVENT: [{"matcher": …, "hooks": […]}]}}.
namespace agents {

// Within an event, in the order of the file.
std::vector<ListedHook> grouped_hooks(const Json& settings);
std::vector<ListedHook> grouped_guard_hooks(const Json& settings);
// Adds them to what `doctor` knows of.
void add_hooks_of(const std::string& file, const std::vector<ListedHook>& hooks, Examination& exam);

// Adding gives each event one hook of ours, in the place of an earlier one if it can.
RegistrationFile grouped_hooks_file(std::string path, Comments comments,
                                    const std::vector<std::string>& events,
                                    const std::function<Json(const std::string&)>& handler_for);

}  // namespace agents
