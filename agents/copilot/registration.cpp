#include "agents/copilot/registration.hpp"

#include <set>

#include "agents/claude/setup/registration.hpp"
#include "effects/path.hpp"

namespace agents {
namespace {

class CopilotRegistration final : public Registration {
 public:
  // Under these spellings, unlike the camelCase ones, each event carries its name.
  ClientTraits traits() const override {
    return {"copilot",
            "Copilot CLI",
            {"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure",
             "Stop"},
            "PreToolUse",
            "Bash",
            "A risky call asks you first, and under copilot -p it is refused. If the guard "
            "crashes, the call is blocked."};
  }

  std::string hooks_path() const override { return folder() + "/hooks/jev-autopilot.json"; }

  // Copilot loads every file in the folder, so this one is wholly ours.
  std::vector<RegistrationFile> files(const GuardCommand& guard) const override {
    // It blocks a call whose hook fails, which an observer must not do.
    const Json handler{{"type", "command"},
                       {"command", line_for(guard) + (guard.observe ? " || true" : "")},
                       {"timeoutSec", claude::kHookTimeout}};
    Json file{{"version", 1}};
    for (const std::string& event : traits().events) file["hooks"][event] = Json::array({handler});
    return {{hooks_path(), "hooks",
             [whole = text::dump(file, 2) + '\n'](const std::string&) { return whole; },
             [](const std::string&) { return std::string(); }}};
  }

  std::vector<ListedHook> guard_hooks() const override {
    std::vector<ListedHook> found;
    const Json file = read_agent_settings(hooks_path(), Comments::refused);
    for (const auto& [event, handlers] : text::field(file, "hooks").items()) {
      for (const Json& handler : handlers) {
        ListedHook hook{event, text::string_field(handler, "matcher"), handler};
        if (hook.runs_guard()) found.push_back(std::move(hook));
      }
    }
    return found;
  }

  std::vector<Obstacle> obstacles(const SessionPlace& place) const override {
    std::set<std::string> paths{folder() + "/settings.json", folder() + "/config.json",
                                hooks_path()};
    for (const std::string& start : {place.folder, place.project}) {
      for (const char* name :
           {".github/copilot/settings.json", ".claude/settings.json",
            ".github/copilot/settings.local.json", ".claude/settings.local.json"})
        paths.insert(effects::join_path(start, name));
    }
    std::vector<Obstacle> found;
    for (const std::string& path : paths) {
      try {
        if (text::flag_field(read_agent_settings(path, Comments::allowed), "disableAllHooks"))
          found.push_back({true, path + " sets disableAllHooks.", "Remove that."});
      } catch (const std::runtime_error& error) {
        found.push_back({false, error.what() + std::string("."), "Correct the file."});
      }
    }
    return found;
  }
};

}  // namespace

const Registration& copilot_registration() {
  static const CopilotRegistration registration;
  return registration;
}

}  // namespace agents
