#pragma once

#include <string>
#include <vector>

#include "browser/visit.hpp"

// Runs a browser tool for a person at a terminal, who has approved it by typing it.
namespace cli {

// Prints a line per round and the result last. Gives the exit status.
int call_tool(browser::Tool tool, Json arguments);

// As one line, or indented on a terminal if `may_indent`. Nothing in it can steer the terminal.
void print_json(const Json& value, bool may_indent);

browser::Setup browser_setup();
void log_browser_event(std::string_view event, Json fields);

}  // namespace cli
