#include <algorithm>
#include <filesystem>
#include <iostream>

#include "cli/commands.hpp"
#include "cli/own_rules.hpp"
#include "cli/terminal.hpp"
#include "hook/config.hpp"
#include "os/environment.hpp"
#include "os/file.hpp"
#include "policy/rules/built_in.hpp"
#include "replay/examples.hpp"
#include "text/digest.hpp"
#include "text/strings.hpp"

namespace cli {
namespace {

int run_policy_check() {
  const std::string project = hook::project_of(os::working_directory());
  const hook::Config config = hook::load_config(project);
  const std::vector<std::string> idle = idle_path_rules(config, project);
  const replay::ExampleResults results = replay::run_examples(config.settings);
  for (const auto* messages :
       {&config.errors, &results.failures, &results.warnings, &config.warnings, &idle}) {
    for (const std::string& message : *messages) std::cout << text::printable(message) << '\n';
  }
  const size_t problems = config.errors.size() + results.failures.size();
  std::cout << text::count_of(config.settings.rules.all_rules().size(), "rule") << " ("
            << config.settings.rules.added.rules.size() << " from your files), "
            << text::count_of(results.examples, "example") << ", "
            << text::count_of(problems, "problem") << '\n';
  return problems == 0 ? 0 : 1;
}

int run_policy_list(bool json) {
  const hook::Config config = hook::load_config(hook::project_of(os::working_directory()));
  for (const std::string& error : config.errors) std::cerr << text::printable(error) << '\n';
  const policy::Rulebook& rules = config.settings.rules;
  std::vector<const policy::Rule*> all = rules.all_rules();
  std::ranges::stable_sort(all, {}, &policy::Rule::id);
  for (const policy::Rule* rule : all) {
    const bool built_in = policy::is_built_in(*rule);
    const std::string origin = !built_in                     ? "yours"
                               : rules.is_disabled(rule->id) ? "disabled"
                                                             : "built-in";
    if (json) {
      print_json({{"id", rule->id},
                  {"class", name_of(rule->level)},
                  {"origin", origin},
                  {"reason", rule->reason},
                  {"safer", rule->safer}},
                 false);
    } else {
      std::cout << std::left << std::setw(27) << text::printable(rule->id) << ' ' << std::setw(10)
                << name_of(rule->level) << std::setw(9) << origin << text::printable(rule->reason)
                << '\n';
    }
  }
  return config.errors.empty() ? 0 : 1;
}

int run_policy_accept(bool revoke) {
  const hook::ConfigFile file =
      hook::project_config_file(hook::project_of(os::working_directory()));
  const std::string record = hook::acceptance_path(file.path);
  const std::string named = text::printable(file.path);
  if (revoke) {
    std::cout << named
              << (std::filesystem::remove(record) ? " is no longer accepted.\n"
                                                  : " was not accepted.\n");
    return 0;
  }
  if (file.text == "")
    throw std::runtime_error(file.path + " is missing or empty, so there is nothing to accept.");
  const hook::Config alone = hook::make_config({}, file, os::variable);
  if (!alone.errors.empty()) throw std::runtime_error(text::join(alone.errors, " "));
  if (alone.loosenings.empty()) {
    std::cout << named << " only tightens, which needs no accepting.\n";
    return 0;
  }
  std::cout << named << " makes these routine:\n";
  for (const std::string& line : alone.loosenings)
    std::cout << "  " << text::printable(line) << '\n';
  if (is_terminal() && !file.accepted && !agrees("Accept it?", false)) return 1;
  if (!os::replace_file(record, text::digest(file.text.value_or(""))))
    throw std::runtime_error(record + " cannot be written: " + os::last_error());
  std::cout << "Accepted, until the file changes.\n";
  if (const std::string why = hook::why_nothing_is_approved(hook::load_config(file.project));
      !why.empty())
    std::cout << wrapped(why) << '\n';
  return 0;
}

}  // namespace

void add_policy(CLI::App& app, Action& action) {
  auto* policy =
      app.add_subcommand("policy", "Check or list the rules in force here, or accept a project's")
          ->require_subcommand(1);
  policy->footer(
      "Examples:\n  jev-autopilot policy check\n  jev-autopilot policy list | grep loss");
  policy
      ->add_subcommand(
          "check", "Validate your configuration and run every rule's examples. Exit 1 on a problem")
      ->footer("Example:\n  jev-autopilot policy check")
      ->callback([&action] { action = run_policy_check; });
  auto* accept =
      policy
          ->add_subcommand("accept",
                           "Let the project's .jev-autopilot.yaml loosen too, until it changes")
          ->footer("Example:\n  jev-autopilot policy accept");
  const auto* revoke = accept->add_flag("--revoke")->description("Take that back");
  accept->callback(
      [revoke, &action] { action = [revoke] { return run_policy_accept(revoke->count() > 0); }; });
  auto* list = policy->add_subcommand("list", "List each rule's id, class, origin and reason")
                   ->footer("Example:\n  jev-autopilot policy list --json");
  const auto* json = list->add_flag("--json")->description("One JSON object per rule");
  list->callback(
      [json, &action] { action = [json] { return run_policy_list(json->count() > 0); }; });
}

}  // namespace cli
