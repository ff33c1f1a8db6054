#include "setup/install.hpp"

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <set>

#include "agents/all/registrations.hpp"
#include "cli/agent_option.hpp"
#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "hook/config.hpp"
#include "os/environment.hpp"
#include "os/path.hpp"
#include "setup/doctor.hpp"
#include "text/redact.hpp"
#include "text/strings.hpp"
#include "undo/store/store.hpp"

namespace cli {
namespace {

struct InstallOptions {
  const agents::Agent* agent = nullptr;
  std::string scope = "user";
  bool dry_run = false;
  bool no_browser = false;
  agents::Installation wanted;
  setup::OwnSettings own;
};

agents::Installation installation_of(const InstallOptions& options) {
  agents::Installation wanted = options.wanted;
  wanted.program = os::executable_path();
  wanted.project = hook::project_of(os::working_directory());
  wanted.scope = options.scope == "user"      ? agents::Scope::user
                 : options.scope == "project" ? agents::Scope::project
                                              : agents::Scope::local;
  wanted.browser = !options.no_browser;
  if (!agents::registration_of(*options.agent).traits().has_options &&
      (options.scope != "user" || !wanted.mode.empty() || wanted.sandbox)) {
    throw std::runtime_error("--scope, --mode and --sandbox are only for " +
                             std::string(agents::usual_agent().title()) + ". " +
                             std::string(options.agent->title()) +
                             " is guarded in all your projects, and keeps its own mode.");
  }
  return wanted;
}

void say(const std::string& paragraph) {
  std::cout << '\n' << wrapped(paragraph) << '\n';
}

// The lines from the first that differs to the last, clipped, since a line may hold other settings.
void print_difference(const setup::FileEdit& edit) {
  const std::string before = edit.before.value_or("");
  const std::string after = edit.after.value_or("");
  std::vector<std::string_view> removed = text::lines(before);
  std::vector<std::string_view> added = text::lines(after);
  const auto bare = [](std::string_view line) { return text::trim(line, " \t,"); };
  while (!removed.empty() && !added.empty() && removed.back() == added.back()) {
    removed.pop_back();
    added.pop_back();
  }
  const auto [old_start, new_start] = std::ranges::mismatch(removed, added, {}, bare, bare);
  const auto print = [](auto from, auto to, const char* sign, Colour colour) {
    for (; from != to; ++from) {
      const std::string line = text::redact(text::replace_all(*from, "\t", "  "));
      std::cout << painted(sign + text::printable(text::clip(line, 2000)), colour) << '\n';
    }
  };
  print(old_start, removed.end(), "- ", Colour::red);
  print(new_start, added.end(), "+ ", Colour::green);
}

// False if there was nothing to change.
bool carry_out(const std::vector<setup::FileEdit>& edits, bool dry_run) {
  for (const setup::FileEdit& edit : edits) {
    if (!dry_run) setup::apply(edit);
    if (edit.subject.empty()) continue;
    const char* verb = !edit.changes() ? "Unchanged"
                       : dry_run       ? "Would change"
                       : edit.after    ? "Wrote"
                                       : "Removed";
    std::cout << verb << ' ' << text::printable(edit.path) << " (" << edit.subject << ")\n";
    if (edit.changes() && dry_run) print_difference(edit);
    if (edit.changes() && !dry_run && edit.back_up)
      std::cout << "  backup: " << text::printable(setup::backup_path(edit.path)) << '\n';
  }
  return std::ranges::any_of(edits, &setup::FileEdit::changes);
}

// Our hooks in an agent's settings; none if those cannot be read.
std::vector<agents::ActiveHook> hooks_in(const agents::Registration& agent) {
  try {
    return setup::read_settings(agent, [](const setup::Check&) {}).hooks;
  } catch (const std::runtime_error&) {
    return {};
  }
}

void say_what_keeps_it_off(const agents::Registration& agent) {
  try {
    setup::Examination exam = setup::read_settings(agent, [](const setup::Check&) {});
    exam.report = [](const setup::Check& check) {
      say((check.level == setup::Check::Level::failure ? "It is not in force here yet: " : "") +
          check.finding + ' ' + check.fix);
    };
    agent.check_switches(exam);
  } catch (const std::runtime_error& error) {
    say("It may not be in force here: " + std::string(error.what()) + '.');
  }
}

void say_what_works(const agents::Registration& agent, const agents::Installation& installed,
                    const setup::OwnSettings& own) {
  const hook::Config config = hook::load_config(installed.project);
  const bool local = config.settings.approvals == policy::Approvals::local;
  const std::string session = "from the next " + std::string(agent.agent().title()) + " session";
  say(installed.observe ? "Registered to observe: " + session +
                              " it logs what it would do, and stops nothing. See that with "
                              "jev-autopilot log and jev-autopilot report."
                        : "Registered: " + session + ", forbidden calls are denied. " +
                              std::string(agent.traits().notes));
  say_what_keeps_it_off(agent);
  for (const std::string& error : config.errors) say("Nothing is approved until you fix " + error);
  if (!config.endpoint.usable()) {
    say(std::string("There is no Jev key. The deny list and the asks work without one") +
        (local
             ? ", and so does approving routine calls. Judging unknown calls and nudging need it. "
             : "; approvals and nudges need it, though install --approvals local lets code "
               "approve routine calls alone. ") +
        setup::key_advice(config.endpoint));
  }
  if (!own.trust.empty()) {
    if (const std::string why = hook::why_nothing_is_approved(config); !why.empty()) say(why);
  }
  for (const std::string& note : agent.advice(installed)) say(note);
  if (installed.scope == agents::Scope::project) {
    say("You can commit these files: they name no path of this machine. A teammate who lacks the "
        "program is told how to get it when a session starts, and works unguarded until then.");
  }
  if (text::contains_any(installed.program, "/_npx/ /plugins/cache/")) {
    say("This copy of the program lies in a cache. Once that is cleared, every call is blocked "
        "until you run install again, so install from a copy that stays.");
  }
  for (const agents::Agent* other : agents::all_agents()) {
    const agents::Registration& registration = agents::registration_of(*other);
    const bool is_here =
        std::filesystem::exists(registration.folder()) || !os::find_program(other->name()).empty();
    if (other != &agent.agent() && is_here && hooks_in(registration).empty())
      say("Found " + std::string(other->title()) +
          ". To guard it too: " + registration.command("install"));
  }
  if (os::find_program("jev-autopilot").empty())
    say("The program is not on your PATH. To put it there, add this to your shell's profile: "
        "export PATH=" +
        text::shell_quoted(os::parent_of(installed.program)) + ":$PATH");
  say("Check that it is in force with: " + agent.command("doctor"));
}

// Only on a terminal.
void offer_trust(const std::string& project, setup::OwnSettings& own) {
  if (!own.trust.empty() || !hook::load_config(project).settings.trust.empty()) return;
  std::cout
      << painted("Trust", Colour::bold) << '\n'
      << wrapped(
             "With everyday trust, code approves ordinary work and needs no key: the project's own "
             "code, installs, pushing a branch, local services and reading the web.")
      << '\n'
      << wrapped(
             "Cost: code and packages that the guard has not read run unasked, inside the fence. "
             "Undo "
             "restores the project's files and local database, but nothing that was sent.")
      << '\n';
  if (agrees("Trust everyday work?", true)) own.trust = {"everyday"};
  std::cout << '\n';
}

int run_install(const InstallOptions& options) {
  const agents::Registration& agent = agents::registration_of(*options.agent);
  const agents::Installation wanted = installation_of(options);
  setup::OwnSettings own = options.own;
  if (is_terminal() && !wanted.observe && !options.dry_run) offer_trust(wanted.project, own);
  // Without a key, the usual `approvals: jev` would approve nothing.
  if (const hook::Config config = hook::load_config(wanted.project);
      own.approvals.empty() && own.trust.empty() && !wanted.observe && config.errors.empty() &&
      !config.names_approver && !config.endpoint.usable())
    own.approvals = "local";
  carry_out(setup::plan_install(agent, wanted, own), options.dry_run);
  if (options.dry_run) return 0;
  if (const std::error_code error =
          agent.traits().has_options ? setup::link_programs(wanted.program) : std::error_code()) {
    say(agents::programs_link() + " cannot be made: " + error.message() +
        ". A project's shared settings will find the program only on PATH.");
  }
  say_what_works(agent, wanted, own);
  return 0;
}

int run_uninstall(const InstallOptions& options) {
  const agents::Registration& agent = agents::registration_of(*options.agent);
  const std::vector<setup::FileEdit> edits = setup::plan_uninstall(agent, installation_of(options));
  const bool changed = carry_out(edits, options.dry_run);
  if (options.dry_run) return 0;
  setup::remove_made_folders(edits);
  const std::string place =
      "the " + options.scope + " settings of " + std::string(options.agent->title());
  say(changed ? "Removed from " + place +
                    "; restart running sessions. Your log and your own settings are kept."
              : "The guard was not in " + place + '.');
  std::set<std::string> said;
  for (const agents::ActiveHook& hook : hooks_in(agent)) {
    const std::string remover =
        !hook.plugin.empty()
            ? std::string(options.agent->name()) + " plugin uninstall jev-autopilot"
        : hook.scope == agents::Scope::managed ? "ask your administrator"
                                               : "--scope " + std::string(name_of(hook.scope));
    if (said.insert(hook.file).second)
      say("It is still registered in " + hook.file + " (" + remover + ").");
  }
  if (const std::string store = undo::store_folder(os::state_directory());
      std::filesystem::exists(store))
    say("Checkpoints of your work stay in " + store +
        ". To remove them: jev-autopilot undo --clear");
  return 0;
}

void add_shared_options(CLI::App& command, InstallOptions& options) {
  add_agent_option(command, options.agent);
  auto* scope = command
                    .add_option("-s,--scope", options.scope,
                                "All your projects, this one for everyone, or this one for you")
                    ->transform(CLI::IsMember({"user", "project", "local"}, CLI::ignore_case))
                    ->capture_default_str();
  std::vector<CLI::Option*> scopes{scope};
  for (const std::string name : {"user", "project", "local"}) {
    auto* flag = command.add_flag_callback("--" + name, [&options, name] { options.scope = name; });
    for (CLI::Option* other : scopes) flag->excludes(other);
    scope->remove_excludes(flag);  // Help would list it without a name. The flag still objects.
    scopes.push_back(flag->group(""));
  }
  command.add_flag("--dry-run", options.dry_run, "Show the changes and write nothing");
}

}  // namespace

void add_install(CLI::App& app, Action& action) {
  const auto options = std::make_shared<InstallOptions>();
  auto* install = app.add_subcommand("install", "Register the guard in an agent's settings");
  add_shared_options(*install, *options);
  install->add_flag("--observe", options->wanted.observe, "Only log what the guard would do");
  install->add_flag("--no-browser", options->no_browser, "Leave out the browser tools' MCP server");
  install
      ->add_option("--approvals", options->own.approvals,
                   "Who approves; with local, code approves routine calls without a key")
      ->transform(CLI::IsMember({"jev", "local", "off"}, CLI::ignore_case));
  const std::vector<std::string_view> names = text::split(policy::kTrustWords);
  install->add_option("--trust", options->own.trust, "Make these kinds of work routine")
      ->delimiter(',')
      ->transform(
          CLI::IsMember(std::vector<std::string>(names.begin(), names.end()), CLI::ignore_case));
  install
      ->add_option("--mode", options->wanted.mode,
                   "The mode that sessions start in; the first two let the guard approve")
      ->transform(
          CLI::IsMember({"default", "acceptEdits", "auto", "plan", "dontAsk"}, CLI::ignore_case));
  install->add_flag("--sandbox", options->wanted.sandbox, "Turn on the agent's own sandbox");
  install->footer(
      "On a terminal it asks about trust.\n"
      "Examples:\n  jev-autopilot install\n  jev-autopilot install --observe\n"
      "  jev-autopilot install --mode default --trust everyday\n"
      "  jev-autopilot install --scope local --approvals local --dry-run");
  install->callback([options, &action] { action = [options] { return run_install(*options); }; });

  auto* uninstall = app.add_subcommand("uninstall", "Take the guard out of an agent's settings");
  add_shared_options(*uninstall, *options);
  uninstall->footer(
      "Examples:\n  jev-autopilot uninstall\n  jev-autopilot uninstall --scope project --dry-run");
  uninstall->callback(
      [options, &action] { action = [options] { return run_uninstall(*options); }; });
}

}  // namespace cli
