#include "browser/page/operation.hpp"
#include "cli/browse_call.hpp"
#include "cli/browse_options.hpp"
#include "text/strings.hpp"

namespace cli {
namespace {

using browser::Tool;

// After --require, a word that is no NAME=VALUE is one more state.
void read_values_and_states(const CLI::App& command, Json& arguments) {
  std::map<const CLI::Option*, size_t> taken;
  for (const CLI::Option* option : command.parse_order()) {
    const bool is_state = option->check_name("--require");
    if (!is_state && !option->check_name("values")) continue;
    const std::string& word = option->results().at(taken[option]++);
    const bool is_prose =
        !is_assignment(word) || text::contains(word.substr(0, word.find('=')), " ");
    if (is_state || (is_prose && arguments.contains("require"))) {
      arguments["require"].push_back(word);
    } else {
      add_value(arguments, word);
    }
  }
}

// The index may be left out, so it is told from a value by being a number.
void read_index_and_values(const std::vector<std::string>& words, Json& arguments) {
  for (const std::string& word : words) {
    if (&word == words.data() && text::all_digits(word) && word.size() < 10) {
      arguments["index"] = std::stoi(word);
    } else {
      add_value(arguments, word);
    }
  }
}

}  // namespace

void add_browse(CLI::App& app, Action& action) {
  const auto arguments = std::make_shared<Json>(Json::object());
  CLI::App* browse = app.add_subcommand("browse", "Have Jev drive a browser, or drive it yourself");
  browse->require_subcommand(0, 1);
  browse->footer(
      "Exit status: 0 done, 3 likely_done, 4 needs_confirmation, 5 needs_login, 6 blocked,\n"
      "7 ambiguous, 8 stuck, 9 error, 10 max_actions, 11 delegate; 1 for a wrong command line.\n\n"
      "Example:\n  jev-autopilot browse check 'Is the form shown?' --url http://127.0.0.1:3000");
  add_page_options(*browse, arguments);

  CLI::App* task = browse->add_subcommand("do", "Carry out a task");
  add_text_option(*task, "goal", "goal", arguments, "The outcome wanted")->required();
  task->add_option("values", "NAME=VALUE for each text, option, URL or file")
      ->expected(0, -1)
      ->allow_extra_args();
  task->add_option("--require", "A state to pass through; several are reached in order")
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  add_action_options(*task, arguments);

  CLI::App* check = browse->add_subcommand("check", "Give the probability that the answer is yes");
  add_text_option(*check, "question", "question", arguments, "A yes/no question")->required();

  CLI::App* read = browse->add_subcommand("read", "Give the page's relevant text, word for word");
  add_text_option(*read, "question", "question", arguments, "Leave it out for all the text");
  add_read_options(*read, arguments);

  CLI::App* look =
      browse->add_subcommand("look", "List the page's controls by number, and keep its tab");
  add_look_options(*look, arguments);
  const auto picture = std::make_shared<std::string>();
  look->add_option("--screenshot", *picture, "Also save the window to this PNG file");

  CLI::App* act = browse->add_subcommand("act", "Do one operation on an element that look listed");
  add_text_option(*act, "operation", "operation", arguments,
                  text::join(browser::input_names(), ", "))
      ->required();
  const auto words = std::make_shared<std::vector<std::string>>();
  act->add_option("index", *words,
                  "The element's number, then NAME=VALUE for a text, option, URL or file");
  add_step_options(*act, arguments);
  add_space_options(*act, arguments);

  for (CLI::App* command : {task, check, read, look}) add_page_options(*command, arguments);
  browse->callback([=, &action] {
    action = [=] {
      read_values_and_states(*task, *arguments);
      read_index_and_values(*words, *arguments);
      if (look->parsed()) return call_tool(Tool::browse_look, *arguments, *picture);
      if (act->parsed()) return call_tool(Tool::browse_act, *arguments);
      if (!browse->get_subcommands().empty()) {
        return call_tool(task->parsed()    ? Tool::browse_do
                         : check->parsed() ? Tool::browse_check
                                           : Tool::browse_read,
                         *arguments);
      }
      if (arguments->erase("finish") == 0 || !arguments->contains("space")) {
        throw std::runtime_error(
            "browse needs do, check, read, look or act, or else --space N --finish");
      }
      return call_tool(Tool::browse_finish, *arguments);
    };
  });
}

}  // namespace cli
