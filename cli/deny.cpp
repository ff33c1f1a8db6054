#include <algorithm>
#include <filesystem>
#include <iostream>
#include <tuple>

#include "cli/commands.hpp"
#include "cli/own_rules.hpp"
#include "cli/terminal.hpp"
#include "hook/dry_run.hpp"
#include "os/environment.hpp"
#include "os/path.hpp"
#include "project/disk.hpp"
#include "text/json.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"
#include "text/url.hpp"

namespace cli {
namespace {

struct DenyOptions {
  std::vector<std::string> words;
  std::string path;
  bool ask = false;
  bool here = false;
};

// A pattern of .gitignore as the patterns of a rule.
std::vector<std::string> patterns_for(std::string_view typed, const std::string& project) {
  std::string pattern(text::trim(typed));
  if (pattern.starts_with('!') || text::trim(pattern, "./").empty() ||
      text::contains(pattern, '\n'))
    throw std::runtime_error(
        "give a pattern as in .gitignore, such as migrations/ or '*.lock'. It cannot start with "
        "'!'.");
  if (pattern.starts_with("../")) pattern = os::normal_path(os::working_directory(), pattern);
  // In .gitignore a slash in front stands for the project's top, and in a rule for the root.
  project::Disk& disk = project::real_disk();
  const std::string first = pattern.substr(0, pattern.find('/', 1));
  if (pattern[0] == '/' && !os::is_within(pattern, project) &&
      (disk.exists(project + first) || !disk.exists(first)))
    pattern.insert(0, ".");
  if (pattern.starts_with("**/")) pattern.insert(0, "./");
  // What a wildcard matches may be a folder.
  if (!pattern.ends_with('/') && !pattern.ends_with("**") &&
      text::has_wildcard(os::base_name(pattern)))
    return {pattern, pattern + '/'};
  return {pattern};
}

// The rule's `command` or other subject. It is tried on what was typed, since a rule that does not
// even stop that would be a false assurance.
std::pair<std::string, policy::Event> subject_for(const std::string& typed) {
  const bool one_word = !text::contains(typed, ' ');
  const auto sample = [&](const std::string& tool) {
    return agents::usual_agent().sample_call(tool, typed, os::working_directory());
  };
  if (one_word && (typed.starts_with("mcp__") || text::one_of(typed, "WebSearch WebFetch")))
    return {"tool: " + text::dump(typed), sample(typed)};
  if (one_word && text::matches_any("http://?* https://?*", typed))
    return {"host: [" + text::dump(text::host_of(typed)) + ", " +
                text::dump("*." + text::host_of(typed)) + ']',
            sample("WebFetch")};
  const bool is_path =
      typed.ends_with('/') || typed.starts_with("*.") || std::filesystem::is_directory(typed) ||
      (std::filesystem::exists(typed) &&
       !project::real_disk().entry(os::normal_path(os::working_directory(), typed)).executable);
  if (one_word && is_path && os::find_program(typed).empty())
    throw std::runtime_error(
        "that is no program. To keep a path from being changed, run: jev-autopilot deny --path " +
        text::shell_quoted(typed));
  return {"command: " + text::dump(typed), sample("Bash")};
}

bool stops(const hook::Config& config, const std::string& project, const policy::Event& call,
           const policy::Rule& rule) {
  hook::DryRun run(project, config);
  const hook::Outcome outcome = run.handle(call);
  return std::ranges::any_of(outcome.call.judgement.findings, [&](const policy::Finding& finding) {
    return finding.rule->id == rule.id;
  });
}

int run_deny(const DenyOptions& options) {
  const std::string project = project_for_rule(options.here);
  const std::string typed(text::trim(text::join(options.words, " ")));
  if (typed.empty() && options.path.empty())
    throw std::runtime_error(
        "say what to deny, as in: jev-autopilot deny 'git push', or: jev-autopilot deny --path "
        "migrations/");
  const std::string start = options.ask
                                ? "class: risky, reason: The user wants to be asked about this., "
                                : "class: forbidden, reason: The user has forbidden this., ";
  setup::ConfigEdit file(project);
  if (typed.empty()) {
    const std::string paths =
        text::replace_all(text::dump(patterns_for(options.path, project)), "\",\"", "\", \"");
    file.add_rule(options.path, start + "path: " + paths + ", effect: [write, delete, chmod]",
                  options.here);
  } else {
    const auto [subject, call] = subject_for(typed);
    file.add_rule(typed, start + subject, options.here);
    const hook::Config config = file.config();
    if (!stops(config, project, call, config.settings.rules.added.rules.front()))
      throw std::runtime_error(
          "no rule was written, as it would not stop that very line. Give one command's first "
          "words, without quotes, pipes or variables in them, as in 'git push --force'.");
  }
  hook::Config alone = file.config();
  const std::vector<policy::Rule>& rules = alone.settings.rules.added.rules;
  const auto terms = [](const policy::Rule& rule) {
    return std::tie(rule.level, rule.reason, rule.commands, rule.paths, rule.hosts, rule.tools);
  };
  // A rule for everywhere is not made needless by one for this project.
  const hook::Config before = hook::make_config(
      hook::user_config_file(), {.project = options.here ? project : ""}, os::variable);
  for (const policy::Rule& rule : before.settings.rules.added.rules) {
    if (terms(rule) != terms(rules.front())) continue;
    std::cout << "The rule " << text::printable(rule.id) << " says so already.\n";
    return 0;
  }
  save(file);
  alone.settings.rules.added.rules.resize(1);
  for (const std::string& note : idle_path_rules(alone, project))
    std::cout << wrapped(note) << '\n';
  return 0;
}

}  // namespace

void add_deny(CLI::App& app, Action& action) {
  const auto options = std::make_shared<DenyOptions>();
  auto* command = app.add_subcommand("deny", "Forbid a command, or changes to a path");
  command->add_option("COMMAND", options->words,
                      "A command's first words in quotes, a site's address, or an MCP tool");
  command
      ->add_option("--path", options->path,
                   "A pattern as in .gitignore. What it matches can still be read")
      ->type_name("PATTERN")
      ->excludes("COMMAND");
  command->add_flag("--ask", options->ask, "Ask each time, instead of denying");
  command->add_flag("--here", options->here, "Only in this project");
  command->footer(
      "Examples:\n  jev-autopilot deny 'git push'\n  jev-autopilot deny --here --path "
      "migrations/\n  jev-autopilot deny --ask --path '*.lock'");
  command->callback([options, &action] { action = [options] { return run_deny(*options); }; });
}

}  // namespace cli
