#pragma once

#include <memory>

#include "cli/commands.hpp"
#include "text/json.hpp"

// The options that `browse` and `site run` share. Each writes the tool argument of its name.
namespace cli {

using ToolArguments = std::shared_ptr<Json>;

CLI::Option* add_text_option(CLI::App& command, const std::string& option, const char* argument,
                             const ToolArguments& arguments, const std::string& help);
void add_page_options(CLI::App& command, const ToolArguments& arguments);
void add_space_options(CLI::App& command, const ToolArguments& arguments);  // Some of those.
void add_look_options(CLI::App& command, const ToolArguments& arguments);
void add_read_options(CLI::App& command, const ToolArguments& arguments);
void add_step_options(CLI::App& command, const ToolArguments& arguments);
void add_action_options(CLI::App& command, const ToolArguments& arguments);

// Whether `word` is NAME=VALUE.
bool is_assignment(std::string_view word);

// Adds NAME=VALUE to `values`. A name given again makes a list.
void add_value(Json& arguments, std::string_view word);

}  // namespace cli
