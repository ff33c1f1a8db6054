#include "cli/completion.hpp"

#include <iostream>

#include "cli/commands.hpp"
#include "cli/completion_scripts.hpp"
#include "text/strings.hpp"

namespace cli {
namespace {

// CLI11 tells an option's choices only in its type name, as in "TEXT:{user,project}".
std::vector<std::string> choices_of(const CLI::Option& option) {
  const std::string type = option.get_type_name();
  const size_t open = type.find('{');
  if (open == std::string::npos) return {};
  const std::string listed = type.substr(open + 1, type.find('}') - open - 1);
  const std::vector<std::string_view> choices = text::split(listed, ",");
  return {choices.begin(), choices.end()};
}

}  // namespace

std::string completions(const CLI::App& app, std::span<char* const> words) {
  if (words.empty()) return "";
  const CLI::App* command = &app;
  const CLI::Option* awaiting = nullptr;  // The option whose value comes next.
  for (const std::string word : words.first(words.size() - 1)) {
    if (word == "--") return "";
    if (word == "=") continue;  // bash splits --scope=user into three words.
    const bool is_value = std::exchange(awaiting, nullptr) != nullptr;
    if (is_value) continue;
    const auto named = command->get_subcommands([&](auto* sub) { return sub->check_name(word); });
    const CLI::Option* option = command->get_option_no_throw(word);
    if (!named.empty()) command = named[0];
    if (word.starts_with('-') && option != nullptr && option->get_items_expected_min() > 0)
      awaiting = option;
  }

  const std::string_view typed = words.back();
  std::string lines;
  const auto offer = [&](const std::string& candidate, const std::string& description) {
    if (candidate.starts_with(typed)) lines += candidate + '\t' + description + '\n';
  };
  const auto offer_choices = [&](const CLI::Option& option) {
    const std::string listed(typed.substr(0, typed.rfind(',') + 1));  // As in --trust code,web.
    for (const std::string& choice : choices_of(option)) offer(listed + choice, "");
  };
  if (awaiting != nullptr) {
    offer_choices(*awaiting);
    return lines;
  }
  for (const CLI::App* sub : command->get_subcommands([](const CLI::App*) { return true; })) {
    if (!sub->get_group().empty()) offer(sub->get_name(), sub->get_description());
  }
  for (const CLI::Option* option : command->get_options()) {
    if (option->get_positional()) offer_choices(*option);
    if (!typed.starts_with('-') || option->get_group().empty()) continue;
    for (const std::string& name : option->get_lnames())
      offer("--" + name, option->get_description());
  }
  return lines;
}

void add_completion(CLI::App& app, Action& action) {
  auto* command = app.add_subcommand("completion", "Print a shell's completion script");
  const auto choose = [&action](const std::string& shell) {
    action = [shell] {
      std::cout << (shell == "bash"  ? kBashCompletion
                    : shell == "zsh" ? kZshCompletion
                                     : kFishCompletion);
      return 0;
    };
  };
  command->add_option_function<std::string>("SHELL", choose, "The shell that you use")
      ->required()
      ->transform(CLI::IsMember({"bash", "zsh", "fish"}, CLI::ignore_case));
  command->footer(
      "Examples, each a line for that shell's start-up file:\n"
      "  eval \"$(jev-autopilot completion bash)\"\n  eval \"$(jev-autopilot completion zsh)\"\n"
      "  jev-autopilot completion fish | source");
}

}  // namespace cli
