#pragma once

#include <optional>
#include <string_view>

#include "text/json.hpp"

// The tools and their arguments. The command line builds the same calls that an MCP client sends.
namespace browser {

enum class Tool {
  browse_do,
  browse_check,
  browse_read,
  browse_look,
  browse_act,
  browse_finish,
  site_recall,
  site_learn,
  site_run,
  site_forget,
};

std::string_view name_of(Tool tool);
std::optional<Tool> tool_named(std::string_view name);

// The result of MCP's tools/list.
Json list_tools();

// Throws Failure for an argument that is unknown, missing or of the wrong type.
void check_arguments(Tool tool, const Json& arguments);

}  // namespace browser
