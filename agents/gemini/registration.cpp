#include "agents/gemini/registration.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>

#include "agents/claude/settings.hpp"
#include "agents/registration/hook_groups.hpp"
#include "agents/registration/settings_file.hpp"
#include "os/environment.hpp"
#include "os/path.hpp"
#include "project/services/variables.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace agents {
namespace {

#ifdef __APPLE__
constexpr const char* kSystemSettings = "/Library/Application Support/GeminiCli/settings.json";
#else
constexpr const char* kSystemSettings = "/etc/gemini-cli/settings.json";
#endif

// Gemini CLI goes on after status 1 or silence, and blocks on any other status that comes with
// text. So a failure before a call is made to block. Elsewhere it is made not to, or a missing
// program would refuse every prompt and continue every turn.
constexpr std::string_view kBlockOnFailure =
    " || { echo 'The jev-autopilot guard failed, so the call was blocked. "
    "Ask the user to run: jev-autopilot doctor --agent gemini' >&2; exit 2; }";
constexpr std::string_view kWarnOnFailure = " || exit 1";

struct SettingsLayer {
  std::string path;
  Json content;

  const Json& hook_switch(std::string_view key) const {
    return text::field(text::field(content, "hooksConfig"), key);
  }
};

std::string resolved(const std::string& path) {
  std::error_code error;
  const std::filesystem::path real = std::filesystem::canonical(path, error);
  return error ? path : real.string();
}

std::map<std::string, std::string> steering_in(const std::string& env_file) {
  std::map<std::string, std::string> variables;
  for (const auto& [name, value] :
       project::assignments_in_dotenv(read_if_present(env_file).value_or(""))) {
    // The file does not replace a variable that is set.
    if (claude::steers_guard(name) && os::variable(name.c_str()).empty()) variables[name] = value;
  }
  return variables;
}

class GeminiRegistration final : public Registration {
 public:
  const Agent& agent() const override { return gemini(); }
  ClientTraits traits() const override {
    return {{"SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent"},
            "BeforeTool",
            "run_shell_command",
            "Gemini CLI runs hooks only in folders that you have trusted. It cannot safely ask on "
            "a hook's behalf: a risky call is denied, and you are told how to let it through once. "
            "If the guard crashes, the call is blocked.",
            "Code is fenced only under --yolo. What you allow at a prompt or in the settings runs "
            "outside the fence."};
  }

  std::vector<RegistrationFile> files(const Installation& guard) const override {
    const auto handler_for = [line = line_for(guard), guard](const std::string& event) {
      const bool blocks = event == "BeforeTool" && !guard.observe;
      return Json{{"type", "command"},
                  {"name", kProgramName},
                  {"command", line + std::string(blocks ? kBlockOnFailure : kWarnOnFailure)},
                  {"timeout", kHookTimeout * 1000}};
    };
    return {grouped_hooks_file(hooks_path(), Comments::allowed, traits().events, handler_for)};
  }

  void read_settings(Examination& exam) const override {
    add_hooks_of(hooks_path(), guard_hooks(), exam);
    // Of what a project sets, only the guard's own switches: BASH_ENV, say, would run its code.
    for (const auto& [name, value] : steering_in(env_file(exam.folder))) {
      if (!name.starts_with("JEV_") && name != "XDG_CONFIG_HOME") continue;
      if (!exam.untrusting) exam.untrusting = exam.environment;
      exam.environment[name] = value;
    }
  }

  std::vector<ListedHook> guard_hooks() const {
    return grouped_guard_hooks(read_agent_settings(hooks_path(), Comments::allowed));
  }

  void check_switches(Examination& exam) const override {
    const std::vector<SettingsLayer> layers = settings_for(exam);
    if (!is_trusted(exam.folder, layers)) {
      exam.fail("switches", exam.folder + " is not a trusted folder, so no hook runs here.",
                "If the project is yours, start gemini here and trust it.");
    }
    const auto deciding = std::ranges::find_if(
        layers, [](const SettingsLayer& layer) { return !layer.hook_switch("enabled").is_null(); });
    if (deciding != layers.end() && deciding->hook_switch("enabled") != true)
      exam.fail("switches", deciding->path + " turns hooksConfig.enabled off.", "Remove that.");
    for (const SettingsLayer& layer : layers) find_disabled(layer, exam);
    const std::string file = env_file(exam.folder);
    for (const auto& [name, value] : steering_in(file)) {
      if (os::parent_of(file) == folder() || os::parent_of(file) == home()) break;
      exam.warn("switches", text::join(std::array{file, name}, " sets ") + " for the guard.",
                "If you did not mean it, take it out of that file.");
    }
  }

 private:
  std::string hooks_path() const { return folder() + "/settings.json"; }
  std::string home() const { return os::parent_of(folder()); }

  // Strongest first.
  std::vector<SettingsLayer> settings_for(const Examination& exam) const {
    const std::string system =
        path_from_variable("GEMINI_CLI_SYSTEM_SETTINGS_PATH", kSystemSettings);
    const std::string defaults = path_from_variable(
        "GEMINI_CLI_SYSTEM_DEFAULTS_PATH", os::parent_of(system) + "/system-defaults.json");
    std::vector<SettingsLayer> layers;
    for (const std::string& path :
         {system, exam.folder + "/.gemini/settings.json", hooks_path(), defaults}) {
      if (std::ranges::count(layers, path, &SettingsLayer::path) == 0)
        layers.push_back({path, read_agent_settings(path, Comments::allowed)});
    }
    return layers;
  }

  // The lists of all files are joined. They hold a hook's name, or its command if it has none.
  void find_disabled(const SettingsLayer& layer, const Examination& exam) const {
    const std::vector<std::string> disabled =
        text::strings_field(text::field(layer.content, "hooksConfig"), "disabled");
    std::vector<std::string> events;
    for (const ListedHook& hook : guard_hooks()) {
      const std::string& name = text::string_field(hook.handler, "name");
      if (std::ranges::count(disabled, name.empty() ? hook.command() : name) > 0)
        events.push_back(hook.event);
    }
    if (events.empty()) return;
    exam.report({std::ranges::count(events, "BeforeTool") > 0 ? Check::Level::failure
                                                              : Check::Level::warning,
                 "switches", layer.path + " lists the guard in hooksConfig.disabled.",
                 "Take it out of that list."});
  }

  bool is_trusted(const std::string& start, const std::vector<SettingsLayer>& layers) const {
    const std::string_view forced = os::variable("GEMINI_CLI_TRUST_WORKSPACE");
    if (os::variable("GEMINI_RESTRICTED_MODE") == "true" || forced == "false") return false;
    if (forced == "true") return true;
    for (const SettingsLayer& layer : layers) {
      const Json& asks = text::field(
          text::field(text::field(layer.content, "security"), "folderTrust"), "enabled");
      // A project cannot vouch for itself.
      if (layer.path != hooks_path() && os::is_within(layer.path, start + "/.gemini")) continue;
      if (asks == false) return true;
      if (asks == true) break;
    }
    const Json rules = read_agent_settings(
        path_from_variable("GEMINI_CLI_TRUSTED_FOLDERS_PATH", folder() + "/trustedFolders.json"),
        Comments::allowed);
    std::string longest;
    for (const auto& [path, level] : rules.items()) {
      const std::string covered = level == "TRUST_PARENT" ? os::parent_of(path) : path;
      if (path.size() > longest.size() && os::is_within(resolved(start), resolved(covered)))
        longest = path;
    }
    return text::one_of(text::string_field(rules, longest), "TRUST_FOLDER TRUST_PARENT");
  }

  // Only the nearest one is loaded.
  std::string env_file(const std::string& start) const {
    std::vector<std::string> folders{start};
    while (folders.back() != "/") folders.push_back(os::parent_of(folders.back()));
    folders.push_back(home());
    for (const std::string& at : folders) {
      for (const char* name : {".gemini/.env", ".env"}) {
        std::string path = os::join_path(at, name);
        if (std::error_code absent; std::filesystem::exists(path, absent))
          return std::filesystem::is_regular_file(path, absent) ? path : "";
      }
    }
    return "";
  }
};

}  // namespace

const Registration& gemini_registration() {
  static constexpr GeminiRegistration kRegistration;
  return kRegistration;
}

}  // namespace agents
