// Rules, fixtures and the log use one set of tool names for every agent: Bash, Read, Write, Edit,
// Grep and so on. This is what each of them takes.
#pragma once

#include <string>
#include <string_view>

#include "policy/event/event.hpp"

namespace agents {

// Under which keys an agent passes a tool's arguments. Each is a list, and the first that is there
// counts.
struct ArgumentKeys {
  std::string_view command = "command";
  std::string_view file = "file_path notebook_path filePath";
  std::string_view places = "path";  // Where a search looks: one path, or a list of them.
  std::string_view globs = "glob";   // Which files it reads there.
};

// `tool` is the guard's name for it.
policy::Call call_of(const std::string& tool, Json input, const ArgumentKeys& keys = {});

// An Edit of the files that a patch between "*** Begin Patch" and "*** End Patch" adds, changes,
// moves and deletes. Codex and Copilot share the format.
policy::Call call_of_patch(std::string_view patch);

// `output` is what the tool returned, or its error.
policy::Result result_of(policy::Call call, const Json& output, bool failed);

// `pairs` is a list such as "view=Read create=Write". A name that it lacks stays as it is.
std::string reworded(const std::string& name, std::string_view pairs);

}  // namespace agents
