#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "agents/json_text.hpp"
#include "agents/registration/registration.hpp"

// Our entries in Claude Code's files: how they are written, and how they are told from the user's.
namespace agents::claude {

// The hooks that run this program as the guard, also those written by hand or by another copy.
std::vector<ListedHook> guard_hooks(const Json& settings);

// Whether a hook or server is just what `install` would have this program run.
bool is_own_entry(const Json& entry);

// Whether the entry is one that a team shares, which looks for the program instead of naming it.
bool is_shared_entry(const Json& entry);

// An empty `program` gives shared entries. An event that is already registered in just this way is
// left alone.
void add_hooks(JsonText& settings, const std::string& program, bool observe);
void remove_hooks(JsonText& settings);

void add_server(JsonText& file, JsonPath list, const std::string& program);
void remove_server(JsonText& file, JsonPath list);

}  // namespace agents::claude
