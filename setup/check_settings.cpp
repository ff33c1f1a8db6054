// What can be told by reading Claude Code's settings.
#include <algorithm>

#include "agents/claude/setup/plugin.hpp"
#include "os/environment.hpp"
#include "os/file.hpp"
#include "setup/doctor.hpp"
#include "text/strings.hpp"

namespace setup {
namespace {

void check_call_hooks(const Examination& exam, const std::vector<const ActiveHook*>& hooks) {
  const auto whole = std::ranges::find_if(hooks, &ActiveHook::decides);
  const ActiveHook& hook = whole == hooks.end() ? *hooks[0] : **whole;
  const std::string named = "The PreToolUse hook in " + hook.file->path + ' ';
  const std::string fix = "Run: " + install_command(hook.file->scope);
  if (whole == hooks.end()) return exam.fail("hooks", named + hook.gap() + '.', fix);
  exam.ok("hooks", "Registered in " + hook.file->path + '.');
  if (text::string_field(hook.handler, "onFailure") != "block" && !hook.observes()) {
    exam.warn("hooks", named + "lacks onFailure: block, so a call runs if the hook fails.", fix);
  }
  if (text::number_field(hook.handler, "timeout").value_or(claude::kHookTimeout) <= 5)
    exam.warn("hooks", named + "times out before Jev's deadline of 5 s.", fix);
  for (const ActiveHook* other : hooks) {
    const auto is_indirect = [](const ActiveHook& one) {
      return claude::is_shared_entry(one.handler) || !one.file->plugin.empty();
    };
    if (other->handler == hook.handler || is_indirect(hook) || is_indirect(*other)) continue;
    exam.warn("hooks",
              "A different copy is registered in " + other->file->path +
                  ", so both run, and the quicker one decides.",
              "Remove one with: jev-autopilot uninstall --scope " +
                  std::string(name_of(other->file->scope == claude::Scope::managed
                                          ? hook.file->scope
                                          : other->file->scope)));
  }
}

// Reports a switch that drops the hooks of each scope up to `strongest`.
void switch_off(Examination& exam, claude::Scope strongest, const std::string& finding,
                const std::string& fix, bool spares_plugins = false) {
  const auto affected = [&](const ActiveHook& hook) {
    return hook.file->scope <= strongest && (!spares_plugins || hook.file->plugin.empty());
  };
  const Check::Level level = exam.lose(affected);
  if (level == Check::Level::failure || std::ranges::any_of(exam.hooks, affected))
    exam.report({level, "switches", finding, fix});
}

void check_aliases(Examination& exam) {
  for (const char* name : {"/.bashrc", "/.bash_aliases", "/.bash_profile", "/.profile", "/.zshrc",
                           "/.config/fish/config.fish"}) {
    const std::string path = os::home_directory() + name;
    const std::string source = os::read_file(path, size_t{1} << 20).value_or("");
    for (const std::string_view line : text::lines(source)) {
      const auto words = text::split(line, " \t='\"");
      if (words.size() < 3 || words[0] != "alias" || words[1] != "claude") continue;
      for (const std::string_view word : words) {
        if (!text::one_of(word, "--bare --safe-mode --restricted")) continue;
        switch_off(exam, word == "--bare" ? claude::Scope::managed : claude::Scope::local,
                   path + " makes claude start with " + std::string(word) + ", which skips hooks.",
                   "Take the flag out of the alias.");
      }
    }
  }
}

}  // namespace

void check_registration(const Examination& exam) {
  for (const claude::SettingsFile& file : exam.files) {
    if (file.fault.empty()) continue;
    exam.warn(
        "settings",
        file.fault + (file.scope == claude::Scope::managed
                          ? ". Claude Code does not start with a managed file that it cannot parse."
                          : ". Claude Code ignores the file and the hooks in it."),
        "Correct the file; JSON allows no comments and no trailing commas.");
  }
  std::vector<const ActiveHook*> on_calls;
  for (const ActiveHook& hook : exam.hooks) {
    if (hook.event == "PreToolUse") on_calls.push_back(&hook);
  }
  if (on_calls.empty()) {
    for (const claude::SettingsFile& file : exam.files) {
      for (const auto& [id, enabled] : text::field(file.content, "enabledPlugins").items()) {
        if (claude::is_our_plugin(id) && enabled == false)
          return exam.fail("hooks", file.path + " turns off the plugin " + id + '.',
                           "Remove that entry, or run: claude plugin enable " + id);
      }
    }
    return exam.fail("hooks",
                     "The guard has no PreToolUse hook for a session started in " + exam.folder +
                         (exam.folder == exam.project
                              ? "."
                              : ". A project's settings.json counts only in its own folder."),
                     "Run: jev-autopilot install");
  }
  check_call_hooks(exam, on_calls);
  std::vector<std::string> missing;
  for (const std::string_view event : claude::kHookEvents) {
    if (std::ranges::count(exam.hooks, event, &ActiveHook::event) == 0) missing.emplace_back(event);
  }
  if (missing.empty()) return;
  exam.warn("hooks", "The guard does not hear of " + text::join(missing, ", ") + '.',
            "Run: " + install_command(on_calls[0]->file->scope));
}

void check_switches(Examination& exam) {
  if (const std::string why = claude::why_user_settings_go_unread(); !why.empty())
    switch_off(exam, claude::Scope::user, why,
               "Set CLAUDE_CONFIG_DIR to a plain absolute path, and run: jev-autopilot install");
  if (const claude::SettingsFile* file = claude::file_that_disables_hooks(exam.files)) {
    switch_off(exam, std::max(file->scope, claude::Scope::local),
               file->path + " sets disableAllHooks.", "Remove that setting.");
  }
  for (const char* key : {"allowManagedHooksOnly", "strictPluginOnlyCustomization"}) {
    if (const claude::SettingsFile* file = claude::file_that_restricts(exam.files, key)) {
      const bool spares_plugins = std::string_view(key) == "strictPluginOnlyCustomization";
      switch_off(exam, claude::Scope::local,
                 file->path + " sets " + key + ", which drops your hooks.",
                 "Ask your administrator to register the guard in that file.", spares_plugins);
    }
  }
  check_aliases(exam);
  const claude::Environment environment = exam.environment(true);
  for (const auto& [name, strongest] : {std::pair{"CLAUDE_CODE_SIMPLE", claude::Scope::managed},
                                        {"CLAUDE_CODE_SAFE_MODE", claude::Scope::local},
                                        {"CLAUDE_CODE_RESTRICTED", claude::Scope::local}}) {
    if (!claude::is_switched_on(environment, name)) continue;
    switch_off(exam, strongest, std::string(name) + " is set, which makes Claude Code skip hooks.",
               "Unset it in your shell, or take it out of 'env' in the settings.");
  }
}

void check_mode(const Examination& exam) {
  std::string mode;
  for (const claude::SettingsFile& file : exam.files) {
    const auto& named = text::string_field(text::field(file.content, "permissions"), "defaultMode");
    if (!named.empty()) mode = named;
  }
  if (text::one_of(mode, "default manual acceptEdits")) {
    exam.ok("mode", "Sessions start in " + mode + " mode, where the guard can approve.");
  } else {
    exam.warn("mode",
              (mode.empty() ? "No mode is set, and fresh installs start in auto mode"
                            : "Sessions start in " + mode + " mode") +
                  ": there the guard denies and asks, but never approves.",
              "For approvals, run: jev-autopilot install --mode default");
  }
  exam.ok("mode",
          "Under claude -p an ask is a refusal. For other unattended runs, set 'asks: refuse' in "
          "config.yaml.");
}

}  // namespace setup
