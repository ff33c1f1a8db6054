// What can be told by reading Claude Code's settings.
#include <algorithm>

#include "os/environment.hpp"
#include "os/file.hpp"
#include "setup/doctor.hpp"
#include "text/strings.hpp"

namespace setup {
namespace {

// Why a hook does not get to decide every call; empty if it does.
std::string gap_in(const ActiveHook& hook) {
  if (!hook.matcher.empty() && !text::one_of(hook.matcher, "* .*"))
    return "sees only the tools that match '" + hook.matcher + "'";
  if (hook.handler.contains("if")) return "has an 'if' that lets other calls by";
  if (text::string_field(hook.handler, "type") != "command") return "is not of type 'command'";
  for (const char* flag : {"async", "asyncRewake", "once"}) {
    if (text::flag_field(hook.handler, flag))
      return std::string("has '") + flag + "' set, so calls do not wait for it";
  }
  return "";
}

void check_call_hooks(const Examination& exam, const std::vector<const ActiveHook*>& hooks) {
  const auto whole = std::ranges::find_if(hooks, [](auto* hook) { return gap_in(*hook).empty(); });
  const ActiveHook& hook = whole == hooks.end() ? *hooks[0] : **whole;
  const std::string named = "The PreToolUse hook in " + hook.file->path + ' ';
  const std::string fix = "Run: " + install_command(hook.file->scope);
  if (whole == hooks.end()) return exam.fail("hooks", named + gap_in(hook) + '.', fix);
  exam.ok("hooks", "Registered in " + hook.file->path + '.');
  if (text::string_field(hook.handler, "onFailure") != "block" &&
      !text::contains(text::dump(hook.handler), "--observe")) {
    exam.warn("hooks", named + "lacks onFailure: block, so a call runs if the hook fails.", fix);
  }
  if (text::number_field(hook.handler, "timeout").value_or(kHookTimeout) <= 5)
    exam.warn("hooks", named + "times out before Jev's deadline of 5 s.", fix);
  for (const ActiveHook* other : hooks) {
    if (other->handler == hook.handler) continue;
    exam.warn("hooks", "A different copy is registered in " + other->file->path + ", so both run.",
              "Remove one with: jev-autopilot uninstall --scope " +
                  std::string(name_of(other->file->scope)));
  }
}

void check_managed_switches(const Examination& exam) {
  for (const SettingsFile& file : exam.files) {
    if (file.scope != Scope::managed) continue;
    for (const char* key : {"allowManagedHooksOnly", "strictPluginOnlyCustomization"}) {
      if (text::flag_field(file.content, key) ||
          std::ranges::count(text::strings_field(file.content, key), "hooks") > 0) {
        exam.fail("switches", file.path + " sets " + key + ", which drops your hooks.",
                  "Ask your administrator to register the guard in that file.");
      }
    }
  }
}

void check_aliases(const Examination& exam) {
  for (const char* name : {"/.bashrc", "/.bash_aliases", "/.bash_profile", "/.profile", "/.zshrc",
                           "/.config/fish/config.fish"}) {
    const std::string path = os::home_directory() + name;
    const std::string source = os::read_file(path, size_t{1} << 20).value_or("");
    for (const std::string_view line : text::lines(source)) {
      const auto words = text::split(line, " \t='\"");
      if (words.size() < 3 || words[0] != "alias" || words[1] != "claude") continue;
      for (const std::string_view word : words) {
        if (!text::one_of(word, "--bare --safe-mode --restricted")) continue;
        exam.fail("switches",
                  path + " makes claude start with " + std::string(word) + ", which skips hooks.",
                  "Take the flag out of the alias.");
      }
    }
  }
}

}  // namespace

void check_registration(const Examination& exam) {
  for (const SettingsFile& file : exam.files) {
    if (file.fault.empty()) continue;
    exam.warn("settings", file.fault + ". Claude Code ignores the file and the hooks in it.",
              "Correct the file; JSON allows no comments and no trailing commas.");
  }
  std::vector<const ActiveHook*> on_calls;
  for (const ActiveHook& hook : exam.hooks) {
    if (hook.event == "PreToolUse") on_calls.push_back(&hook);
  }
  if (on_calls.empty()) {
    return exam.fail("hooks",
                     "The guard has no PreToolUse hook for a session started in " + exam.folder +
                         (exam.folder == exam.project
                              ? "."
                              : ". A project's settings.json counts only in its own folder."),
                     "Run: jev-autopilot install");
  }
  check_call_hooks(exam, on_calls);
  std::vector<std::string> missing;
  for (const std::string_view event : kHookEvents) {
    if (std::ranges::count(exam.hooks, event, &ActiveHook::event) == 0) missing.emplace_back(event);
  }
  if (missing.empty()) return;
  exam.warn("hooks", "The guard does not hear of " + text::join(missing, ", ") + '.',
            "Run: " + install_command(on_calls[0]->file->scope));
}

void check_switches(const Examination& exam) {
  const bool managed = std::ranges::any_of(
      exam.hooks, [](const ActiveHook& hook) { return hook.file->scope == Scope::managed; });
  const SettingsFile* off = file_that_sets(exam.files, "disableAllHooks");
  if (off != nullptr && text::flag_field(off->content, "disableAllHooks") &&
      (!managed || off->scope == Scope::managed)) {
    exam.fail("switches", off->path + " sets disableAllHooks.", "Remove that setting.");
  }
  if (managed) return;
  check_managed_switches(exam);
  check_aliases(exam);
  const Environment environment = exam.environment(true);
  for (const char* name : {"CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"}) {
    const auto found = environment.find(name);
    if (found == environment.end() ||
        !text::one_of(text::lower(text::trim(found->second)), "1 true yes on"))
      continue;
    exam.fail("switches", std::string(name) + " is set, which makes Claude Code skip hooks.",
              "Unset it in your shell, or take it out of 'env' in the settings.");
  }
}

void check_mode(const Examination& exam) {
  std::string mode;
  for (const SettingsFile& file : exam.files) {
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
              "For approvals, set permissions.defaultMode to \"default\" or \"acceptEdits\" in " +
                  exam.files[0].path + '.');
  }
  exam.ok("mode",
          "Under claude -p an ask is a refusal. For unattended runs, mark calls routine with rules "
          "in config.yaml; jev-autopilot audit suggests them.");
}

}  // namespace setup
