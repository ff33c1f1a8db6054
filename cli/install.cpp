#include "setup/install.hpp"

#include <algorithm>
#include <iostream>

#include "cli/agent_option.hpp"
#include "cli/commands.hpp"
#include "cli/interview.hpp"
#include "cli/terminal.hpp"
#include "hook/config.hpp"
#include "os/environment.hpp"
#include "setup/agent_install.hpp"
#include "setup/doctor.hpp"
#include "setup/sandbox.hpp"
#include "text/redact.hpp"
#include "text/strings.hpp"
#include "undo/store/store.hpp"

namespace cli {
namespace {

struct InstallOptions {
  const agents::Registration* agent = nullptr;  // Null for Claude Code.
  std::string scope = "user";
  bool dry_run = false;
  bool observe = false;
  bool no_browser = false;
  std::string approvals;
  std::vector<std::string> trust;
  std::string mode;
  bool sandbox = false;

  agents::claude::Scope chosen_scope() const {
    return scope == "user"      ? agents::claude::Scope::user
           : scope == "project" ? agents::claude::Scope::project
                                : agents::claude::Scope::local;
  }
};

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

void say_what_works(const setup::Installation& installed) {
  const hook::Config config = hook::load_config(installed.project);
  const bool local = config.settings.approvals == policy::Approvals::local;
  say(installed.observe
          ? "Registered to observe: from the next Claude Code session it logs what it would do, "
            "and stops nothing. See that with jev-autopilot log and jev-autopilot report."
          : "Registered: from the next Claude Code session, forbidden calls are denied and risky "
            "ones ask you first.");
  if (const std::string why = agents::claude::why_user_settings_go_unread();
      !why.empty() && installed.scope == agents::claude::Scope::user) {
    say("It is not in force yet: " + why);
  }
  for (const std::string& error : config.errors) say("Nothing is approved until you fix " + error);
  if (!config.endpoint.usable()) {
    say(std::string("There is no Jev key. The deny list and the asks work without one") +
        (local
             ? ", and so does approving routine calls. Judging unknown calls and nudging need it. "
             : "; approvals and nudges need it, though install --approvals local lets code "
               "approve routine calls alone. ") +
        setup::key_advice(config.endpoint));
  }
  if (!installed.trust.empty()) {
    if (const std::string why = hook::why_nothing_is_approved(config); !why.empty()) say(why);
  }
  if (const std::string why = installed.sandbox ? setup::why_sandbox_fails() : ""; !why.empty())
    say("The sandbox is turned on but does not work yet: " + why + '.');
  if (installed.mode.empty() && !installed.observe && !is_terminal()) {
    const bool is_users = installed.scope == agents::claude::Scope::user;
    say("The guard approves only in the default and acceptEdits modes, and a fresh Claude Code "
        "starts in auto mode. For a day with few prompts, run: jev-autopilot install --mode "
        "default --trust everyday --sandbox" +
        (is_users ? "" : " --scope " + std::string(name_of(installed.scope))) +
        (installed.browser ? "" : " --no-browser"));
  }
  if (installed.scope == agents::claude::Scope::project) {
    say("You can commit these files: they name no path of this machine. A teammate who lacks the "
        "program is told how to get it when a session starts, and works unguarded until then.");
  }
  if (text::contains_any(installed.program, "/_npx/ /plugins/cache/")) {
    say("This copy of the program lies in a cache. Once that is cleared, every call is blocked "
        "until you run install again, so install from a copy that stays.");
  }
  for (const std::string& note : setup::notes_on_unguarded_agents()) say(note);
  say("Check that it is in force with: jev-autopilot doctor");
}

void refuse_options_of_claude(const InstallOptions& options) {
  if (options.scope == "user" && options.mode.empty() && !options.sandbox) return;
  throw std::runtime_error("--scope, --mode and --sandbox are only for Claude Code. " +
                           std::string(options.agent->traits().title) +
                           " is guarded in all your projects, and keeps its own mode.");
}

int install_in_agent(const InstallOptions& options, const setup::Installation& wanted) {
  refuse_options_of_claude(options);
  carry_out(setup::plan_agent_install(*options.agent, wanted), options.dry_run);
  if (options.dry_run) return 0;
  for (const std::string& note : setup::notes_on_install(*options.agent, wanted.observe)) say(note);
  return 0;
}

void say_where_checkpoints_stay() {
  if (const std::string store = undo::store_folder(os::state_directory());
      undo::state_of(store).exists())
    say("Checkpoints of your work stay in " + store +
        ". To remove them: jev-autopilot undo --clear");
}

int uninstall_from_agent(const InstallOptions& options) {
  refuse_options_of_claude(options);
  const std::vector<setup::FileEdit> edits = setup::plan_agent_uninstall(*options.agent);
  const bool changed = carry_out(edits, options.dry_run);
  if (options.dry_run) return 0;
  setup::remove_made_folders(edits);
  const std::string title(options.agent->traits().title);
  say(changed ? "Removed from " + title +
                    "; restart running sessions. Your configuration and log are kept."
              : "The guard was not registered in " + title + '.');
  say_where_checkpoints_stay();
  return 0;
}

int run_install(const InstallOptions& options) {
  setup::Installation wanted{options.chosen_scope(), hook::project_of(os::working_directory()),
                             os::executable_path(),  options.observe,
                             !options.no_browser,    options.approvals,
                             options.trust,          options.mode,
                             options.sandbox};
  if (options.agent != nullptr) return install_in_agent(options, wanted);
  if (is_terminal() && !options.observe && !options.dry_run) interview(wanted);
  carry_out(setup::plan_install(wanted), options.dry_run);
  if (options.dry_run) return 0;
  if (const std::error_code error = setup::link_programs(wanted.program)) {
    say(agents::claude::programs_link() + " cannot be made: " + error.message() +
        ". A project's shared settings will find the program only on PATH.");
  }
  say_what_works(wanted);
  return 0;
}

int run_uninstall(const InstallOptions& options) {
  if (options.agent != nullptr) return uninstall_from_agent(options);
  const std::string project = hook::project_of(os::working_directory());
  const bool changed =
      carry_out(setup::plan_uninstall(options.chosen_scope(), project), options.dry_run);
  if (options.dry_run) return 0;
  say(changed ? "Removed from the " + options.scope +
                    " settings; restart running sessions. Your configuration and log are kept."
              : "The guard was not in the " + options.scope + " settings.");
  for (const agents::claude::SettingsFile& file :
       agents::claude::settings_files(project, project)) {
    if (agents::claude::guard_hooks(file.content).empty()) continue;
    const std::string remover = !file.plugin.empty() ? "claude plugin uninstall jev-autopilot"
                                : file.scope == agents::claude::Scope::managed
                                    ? "ask your administrator"
                                    : "--scope " + std::string(name_of(file.scope));
    say("It is still registered in " + file.path + " (" + remover + ").");
  }
  say_where_checkpoints_stay();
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
  install->add_flag("--observe", options->observe, "Only log what the guard would do");
  install->add_flag("--no-browser", options->no_browser, "Leave out the browser tools' MCP server");
  install
      ->add_option("--approvals", options->approvals,
                   "Who approves; with local, code approves routine calls without a key")
      ->transform(CLI::IsMember({"jev", "local", "off"}, CLI::ignore_case));
  const std::vector<std::string_view> names = text::split(policy::kTrustWords);
  install->add_option("--trust", options->trust, "Make these kinds of work routine")
      ->delimiter(',')
      ->transform(
          CLI::IsMember(std::vector<std::string>(names.begin(), names.end()), CLI::ignore_case));
  install
      ->add_option("--mode", options->mode,
                   "The mode that sessions start in; the first two let the guard approve")
      ->transform(
          CLI::IsMember({"default", "acceptEdits", "auto", "plan", "dontAsk"}, CLI::ignore_case));
  install->add_flag("--sandbox", options->sandbox, "Turn on Claude Code's sandbox (recommended)");
  install->footer(
      "On a terminal it asks about the mode, trust and the sandbox.\n"
      "Examples:\n  jev-autopilot install\n  jev-autopilot install --observe\n"
      "  jev-autopilot install --agent codex\n"
      "  jev-autopilot install --mode default --trust everyday --sandbox\n"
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
