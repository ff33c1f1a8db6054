#include "cli/browse_options.hpp"

#include "text/strings.hpp"

namespace cli {
namespace {

template <typename Type>
CLI::Option* add_argument(CLI::App& command, const std::string& option, const char* argument,
                          const ToolArguments& arguments, const std::string& help) {
  return command.add_option_function<Type>(
      option, [=](const Type& value) { (*arguments)[argument] = value; }, help);
}

void add_switch(CLI::App& command, const std::string& option, const char* argument,
                const ToolArguments& arguments, const std::string& help) {
  command.add_flag_callback(
      option, [=] { (*arguments)[argument] = true; }, help);
}

void add_query_options(CLI::App& command, const ToolArguments& arguments) {
  add_text_option(command, "--text", "text", arguments, "The element with this visible text");
  add_text_option(command, "--selector", "selector", arguments,
                  "The element that this CSS selector finds");
}

void add_permissions(CLI::App& command, const ToolArguments& arguments) {
  add_text_option(command, "--confirm", "confirm", arguments,
                  "Allow one irreversible step: the `pending` text of an earlier result");
  add_text_option(command, "--downloads", "downloads", arguments, "A folder to save downloads in");
}

}  // namespace

CLI::Option* add_text_option(CLI::App& command, const std::string& option, const char* argument,
                             const ToolArguments& arguments, const std::string& help) {
  return add_argument<std::string>(command, option, argument, arguments, help);
}

void add_space_options(CLI::App& command, const ToolArguments& arguments) {
  add_argument<std::vector<std::string>>(command, "--origin,--origins", "origins", arguments,
                                         "An origin the task may visit besides that of --url")
      ->allow_extra_args(false);
  add_argument<int>(command, "--space", "space", arguments,
                    "Keep the tab under this number, or go on in it");
  add_switch(command, "--finish", "finish", arguments, "Close the space");
  add_switch(command, "--attach", "attach", arguments, "Work in a new tab of your running Chrome");
  add_text_option(command, "--chrome-folder", "chrome_folder", arguments,
                  "Attach to the Chrome with this user data folder");
  add_text_option(command, "--window", "window", arguments, "The window's size, such as 375x667");
  add_switch(command, "--console", "console", arguments, "Also list every console message");
  add_switch(command, "--network", "network", arguments, "Also list every request");
}

void add_page_options(CLI::App& command, const ToolArguments& arguments) {
  add_text_option(command, "--url", "url", arguments, "The page to open first");
  add_space_options(command, arguments);
  add_text_option(command, "--profile", "profile", arguments, "A profile that keeps its logins");
  add_switch(command, "--headed", "headed", arguments, "Show the browser's window");
  add_switch(command, "--hand-off", "hand_off", arguments, "Use the window yourself first");
}

void add_action_options(CLI::App& command, const ToolArguments& arguments) {
  add_argument<int>(command, "--max", "max", arguments, "The most actions to take (25)");
  add_switch(command, "--allow-irreversible", "allow_irreversible", arguments,
             "Allow every step that pays, orders, sends or deletes");
  add_permissions(command, arguments);
}

void add_look_options(CLI::App& command, const ToolArguments& arguments) {
  add_text_option(command, "--find", "find", arguments, "List only the rows that hold this text");
  add_argument<int>(command, "--skip", "skip", arguments, "Leave out this many rows");
  add_argument<int>(command, "--index", "index", arguments, "Measure the element with this number");
  add_query_options(command, arguments);
  add_argument<std::vector<std::string>>(command, "--style,--styles", "styles", arguments,
                                         "A computed style to give for that element")
      ->delimiter(',')
      ->allow_extra_args(false);
}

void add_read_options(CLI::App& command, const ToolArguments& arguments) {
  add_argument<int>(command, "--skip", "skip", arguments, "Go on from the `next_skip` of a result");
}

void add_step_options(CLI::App& command, const ToolArguments& arguments) {
  add_text_option(command, "--key", "key", arguments,
                  "The key, such as Control+a, or the modifiers of a click");
  add_argument<int>(command, "--to", "to", arguments, "The element that a drag ends on");
  add_query_options(command, arguments);
  add_permissions(command, arguments);
}

bool is_assignment(std::string_view word) {
  const size_t sign = word.find('=');
  return sign != std::string_view::npos && sign > 0;
}

void add_value(Json& arguments, std::string_view word) {
  // The word is not repeated in the message: it may be the second half of an unquoted password.
  if (!is_assignment(word)) {
    throw std::runtime_error("write each value as NAME=VALUE, and quote text that has spaces");
  }
  const size_t sign = word.find('=');
  Json& held = arguments["values"][word.substr(0, sign)];
  if (held.is_string()) held = Json::array({held});
  if (held.is_array()) {
    held.push_back(word.substr(sign + 1));
  } else {
    held = word.substr(sign + 1);
  }
}

}  // namespace cli
