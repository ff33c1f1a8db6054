#include "agents/copilot/registration.hpp"

#include <set>

#include "agents/registration/hook_groups.hpp"
#include "os/path.hpp"
#include "text/json.hpp"

namespace agents {
namespace {

class CopilotRegistration final : public Registration {
 public:
  const Agent& agent() const override { return copilot(); }
  // Under these spellings, unlike the camelCase ones, each event carries its name.
  ClientTraits traits() const override {
    return {{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure",
             "Stop"},
            "PreToolUse",
            "Bash",
            "A risky call asks you first, and under copilot -p it is refused. If the guard "
            "crashes, the call is blocked.",
            "Code is fenced only under --yolo. What you allow at a prompt or in the settings runs "
            "outside the fence."};
  }

  // Copilot loads every file in the folder, so this one is wholly ours.
  std::vector<RegistrationFile> files(const Installation& guard) const override {
    // It blocks a call whose hook fails, which an observer must not do.
    const Json handler{{"type", "command"},
                       {"command", line_for(guard) + (guard.observe ? " || true" : "")},
                       {"timeoutSec", kHookTimeout}};
    Json file{{"version", 1}};
    for (const std::string& event : traits().events) file["hooks"][event] = Json::array({handler});
    return {{hooks_path(), "hooks",
             [whole = text::dump(file, 2) + '\n'](const std::string&) { return whole; },
             [](const std::string&) { return std::string(); }}};
  }

  void read_settings(Examination& exam) const override {
    add_hooks_of(hooks_path(), guard_hooks(), exam);
  }

  std::vector<ListedHook> guard_hooks() const {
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

  void check_switches(Examination& exam) const override {
    std::set<std::string> paths{folder() + "/settings.json", folder() + "/config.json",
                                hooks_path()};
    for (const std::string& start : {exam.folder, exam.project}) {
      for (const char* name :
           {".github/copilot/settings.json", ".claude/settings.json",
            ".github/copilot/settings.local.json", ".claude/settings.local.json"})
        paths.insert(os::join_path(start, name));
    }
    for (const std::string& path : paths) {
      try {
        if (text::flag_field(read_agent_settings(path, Comments::allowed), "disableAllHooks"))
          exam.fail("switches", path + " sets disableAllHooks.", "Remove that.");
      } catch (const std::runtime_error& error) {
        exam.warn("switches", error.what() + std::string("."), "Correct the file.");
      }
    }
  }

 private:
  std::string hooks_path() const { return folder() + "/hooks/jev-autopilot.json"; }
};

}  // namespace

const Registration& copilot_registration() {
  static constexpr CopilotRegistration kRegistration;
  return kRegistration;
}

}  // namespace agents
