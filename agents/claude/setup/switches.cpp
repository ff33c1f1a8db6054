// What can be told by reading Claude Code's settings.
#include <algorithm>

#include "agents/claude/setup/client.hpp"
#include "agents/claude/setup/plugin.hpp"
#include "agents/claude/setup/registration.hpp"
#include "os/environment.hpp"
#include "os/file.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace agents::claude {
namespace {

// Reports a switch that drops the hooks of each scope up to `strongest`.
void switch_off(Examination& exam, Scope strongest, const std::string& finding,
                const std::string& fix, bool spares_plugins = false) {
  const auto affected = [&](const ActiveHook& hook) {
    return hook.scope <= strongest && (!spares_plugins || hook.plugin.empty());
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
        switch_off(exam, word == "--bare" ? Scope::managed : Scope::local,
                   path + " makes claude start with " + std::string(word) + ", which skips hooks.",
                   "Take the flag out of the alias.");
      }
    }
  }
}

}  // namespace

void check_hook_entries(const Examination& exam) {
  const auto deciding = std::ranges::find_if(exam.hooks, &ActiveHook::decides);
  if (deciding == exam.hooks.end()) return;
  const ActiveHook& hook = *deciding;
  const std::string named = "The PreToolUse hook in " + hook.file + ' ';
  const std::string fix = "Run: " + registration().command("install", hook.scope);
  if (text::string_field(hook.handler, "onFailure") != "block" && !hook.observes())
    exam.warn("hooks", named + "lacks onFailure: block, so a call runs if the hook fails.", fix);
  if (text::number_field(hook.handler, "timeout").value_or(kHookTimeout) <= 5)
    exam.warn("hooks", named + "times out before Jev's deadline of 5 s.", fix);
  const auto is_indirect = [](const ActiveHook& one) {
    return is_shared_entry(one.handler) || !one.plugin.empty();
  };
  for (const ActiveHook& other : exam.hooks) {
    if (other.event != hook.event || other.handler == hook.handler || is_indirect(hook) ||
        is_indirect(other))
      continue;
    exam.warn("hooks",
              "A different copy is registered in " + other.file +
                  ", so both run, and the quicker one decides.",
              "Remove one with: jev-autopilot uninstall --scope " +
                  std::string(name_of(other.scope == Scope::managed ? hook.scope : other.scope)));
  }
}

void check_switches(Examination& exam, const SettingsFiles& files) {
  for (const SettingsFile& file : files) {
    for (const auto& [id, enabled] : text::field(file.content, "enabledPlugins").items()) {
      if (exam.hooks.empty() && is_our_plugin(id) && enabled == false)
        exam.fail("hooks", file.path + " turns off the plugin " + id + '.',
                  "Remove that entry, or run: claude plugin enable " + id);
    }
  }
  if (const std::string why = why_user_settings_go_unread(); !why.empty())
    switch_off(exam, Scope::user, why,
               "Set CLAUDE_CONFIG_DIR to a plain absolute path, and run: jev-autopilot install");
  if (const SettingsFile* file = file_that_disables_hooks(files)) {
    switch_off(exam, std::max(file->scope, Scope::local), file->path + " sets disableAllHooks.",
               "Remove that setting.");
  }
  for (const char* key : {"allowManagedHooksOnly", "strictPluginOnlyCustomization"}) {
    if (const SettingsFile* file = file_that_restricts(files, key)) {
      const bool spares_plugins = std::string_view(key) == "strictPluginOnlyCustomization";
      switch_off(exam, Scope::local, file->path + " sets " + key + ", which drops your hooks.",
                 "Ask your administrator to register the guard in that file.", spares_plugins);
    }
  }
  check_aliases(exam);

  for (const auto& [name, strongest] : {std::pair{"CLAUDE_CODE_SIMPLE", Scope::managed},
                                        {"CLAUDE_CODE_SAFE_MODE", Scope::local},
                                        {"CLAUDE_CODE_RESTRICTED", Scope::local}}) {
    if (!is_switched_on(exam.environment, name)) continue;
    switch_off(exam, strongest, std::string(name) + " is set, which makes Claude Code skip hooks.",
               "Unset it in your shell, or take it out of 'env' in the settings.");
  }
}

void check_mode(const Examination& exam, const SettingsFiles& files) {
  std::string mode;
  for (const SettingsFile& file : files) {
    const auto& named = text::string_field(text::field(file.content, "permissions"), "defaultMode");
    if (!named.empty()) mode = named;
  }
  if (text::one_of(mode, "default manual acceptEdits")) {
    exam.ok("mode", "Sessions start in " + mode + " mode, where the guard can approve.");
  } else {
    exam.ok("mode", (mode.empty() ? "No mode is set, and fresh installs start in auto mode"
                                  : "Sessions start in " + mode + " mode") +
                        ": there the guard denies, asks, saves and fences, and leaves approving to "
                        "Claude Code.");
  }
  exam.ok("mode",
          "Under claude -p an ask is a refusal. For other unattended runs, set 'asks: refuse' in "
          "config.yaml.");
}

}  // namespace agents::claude
