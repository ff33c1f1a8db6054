#pragma once

#include <string_view>

#include "browser/server/visit.hpp"

// Runs a browser tool for a person at a terminal, who has approved it by typing it.
namespace cli {

// Prints a line per round and the result last. Gives the exit status. The screenshot of a look goes
// to the file `picture`.
int call_tool(browser::Tool tool, Json arguments, const std::string& picture = "");

browser::Setup browser_setup();
void log_browser_event(std::string_view event, Json fields);

}  // namespace cli
