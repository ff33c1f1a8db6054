// One invalid value makes Claude Code drop a whole settings file without a word, and what is valid
// changes with every release. So we keep no schema, and ask the installed client.
#include <unistd.h>

#include <algorithm>
#include <array>

#include "agents/claude/setup/client.hpp"
#include "agents/claude/setup/plugin.hpp"
#include "agents/claude/setup/registration.hpp"
#include "os/environment.hpp"
#include "os/file.hpp"
#include "os/process.hpp"
#include "os/temporary_folder.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace agents::claude {
namespace {

constexpr std::array kFirstWithOnFailure{2, 1, 295};
constexpr std::chrono::seconds kClientTime{30};

// The settings without anything that would run, fetch or switch hooks off.
Json inert(Json settings) {
  for (const char* key : {"apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh",
                          "otelHeadersHelper", "proxyAuthHelper", "processWrapper"}) {
    if (text::field(settings, key).is_string()) settings.erase(key);
  }
  for (const char* key : {"env", "extraKnownMarketplaces"}) {
    if (text::field(settings, key).is_object()) settings.erase(key);
  }
  if (text::field(settings, "disableAllHooks").is_boolean()) settings.erase("disableAllHooks");
  if (text::field(settings, "enabledPlugins").is_object()) {
    for (Json& enabled : settings["enabledPlugins"]) {
      const bool valid =
          enabled.is_boolean() ||
          (enabled.is_array() && std::all_of(enabled.begin(), enabled.end(),
                                             [](const Json& item) { return item.is_string(); }));
      if (valid) enabled = false;
    }
  }
  // Hooks on these events cannot fire without a prompt, and one bad entry there drops them all.
  Json hooks = Json::object();
  for (const auto& [event, groups] : text::field(settings, "hooks").items()) {
    if (text::contains(event, "ToolUse") ||
        text::one_of(event, "PreSkillShellCommand PermissionRequest UserPromptSubmit Stop"))
      hooks[event] = groups;
  }
  settings["hooks"] = hooks;
  return settings;
}

// Starts the client in an empty home with these settings and one hook, which leaves a mark.
// --init-only runs the start-up hooks and ends, with no session and no request to a model.
bool runs_hooks_with(const std::string& client, Json settings) {
  const os::TemporaryFolder home;
  const Json handler{{"type", "command"}, {"command", ": > \"$HOME/ran\""}};
  settings["hooks"]["SessionStart"] = Json::array({{{"hooks", Json::array({handler})}}});
  os::replace_file(home.path() + "/.claude/settings.json", text::dump(settings));
  const Environment environment{{"HOME", home.path()},
                                {"TMPDIR", home.path()},
                                {"PATH", std::string(os::variable("PATH"))},
                                {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"},
                                {"DISABLE_AUTOUPDATER", "1"}};
  os::run({{"/bin/sh", "-c", R"(cd && exec "$0" --init-only)", client},
           os::assignments_of(environment)},
          os::Clock::now() + kClientTime);
  return access((home.path() + "/ran").c_str(), F_OK) == 0;
}

// One of the keys of rejected settings that is enough to have them rejected.
std::string rejected_key(const std::string& client, Json settings) {
  while (settings.size() > 1) {
    Json half = Json::object();
    while (half.size() < settings.size()) {
      half[settings.begin().key()] = settings.front();
      settings.erase(settings.begin());
    }
    if (!runs_hooks_with(client, half)) settings = half;
  }
  return settings.empty() ? "" : settings.begin().key();
}

// Whether hooks are on only because this file overrules another one's disableAllHooks.
bool keeps_hooks_on(const SettingsFiles& files, const SettingsFile& file) {
  std::vector<SettingsFile> others = files;
  std::erase_if(others, [&](const SettingsFile& other) { return other.path == file.path; });
  return file_that_disables_hooks(files) == nullptr && file_that_disables_hooks(others) != nullptr;
}

void check_files(Examination& exam, const SettingsFiles& files, const std::string& client) {
  std::vector<const SettingsFile*> rejected;
  for (const SettingsFile& file : files) {
    const bool enables_plugin = enabled_plugin({file}).has_value();
    const bool matters =
        enables_plugin || !guard_hooks(file.content).empty() || keeps_hooks_on(files, file);
    if (!matters || !file.plugin.empty()) continue;
    if (file.scope != Scope::managed && !runs_hooks_with(client, inert(file.content))) {
      rejected.push_back(&file);
    } else {
      exam.ok("client", "It accepts " + file.path + '.');
    }
  }
  if (!rejected.empty() && !runs_hooks_with(client, Json::object())) {
    return exam.warn("client",
                     "It ran no hook in a trial start, so the settings could not be validated.",
                     "Look for the guard under /hooks in a session; a managed policy may drop it.");
  }
  for (const SettingsFile* file : rejected) {
    const bool all_off = keeps_hooks_on(files, *file);
    const Check::Level level = exam.lose([&](const ActiveHook& hook) {
      return hook.file == file->path || (!hook.plugin.empty() && enabled_plugin({*file})) ||
             (all_off && hook.scope != Scope::managed);
    });
    exam.report({level, "client",
                 "It rejects the value of '" + rejected_key(client, inert(file->content)) +
                     "' in " + file->path +
                     (all_off ? ", so another file's disableAllHooks holds."
                              : ", and drops that file's hooks."),
                 "Correct or remove that setting."});
  }
}

}  // namespace

void check_acceptance(Examination& exam, const SettingsFiles& files) {
  const std::string client = os::find_program("claude");
  if (client.empty()) {
    return exam.warn("client", "claude is not on PATH, so it could not validate the settings.",
                     "Install Claude Code, or add its folder to PATH.");
  }
  const auto done = os::run({{client, "--version"}}, os::Clock::now() + kClientTime);
  const std::string printed = done ? done->output : "";
  const std::vector<std::string_view> words = text::split(printed, " .\r\n");
  std::array<int, 3> version{};
  for (size_t i = 0; i < version.size(); ++i) {
    if (i >= words.size() || !text::all_digits(words[i]) || words[i].size() > 6)
      return exam.warn("client", client + " does not tell its version.", "Reinstall Claude Code.");
    version.at(i) = std::stoi(std::string(words[i]));
  }
  const std::string named = "Claude Code " + std::string(text::split(printed)[0]);
  if (version < kFirstWithOnFailure) {
    exam.warn("client", named + " ignores onFailure, so a call runs if the hook fails.",
              "Get 2.1.295 or later with: claude update");
  } else {
    exam.ok("client", named + '.');
  }
  check_files(exam, files, client);
}

}  // namespace agents::claude
