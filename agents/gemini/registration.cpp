#include "agents/gemini/registration.hpp"

#include <algorithm>
#include <filesystem>

#include "agents/claude/settings.hpp"
#include "agents/claude/setup/registration.hpp"
#include "agents/registration/hook_groups.hpp"
#include "agents/registration/settings_file.hpp"
#include "effects/path.hpp"
#include "os/environment.hpp"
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
  const std::string source = text::as_typed(read_if_present(env_file).value_or(""));
  for (std::string_view line : text::lines(source)) {
    line = text::trim(line);
    if (line.starts_with("export ")) line.remove_prefix(7);
    const size_t sign = line.find_first_of("=:");
    const std::string name(text::trim(line.substr(0, sign)));
    // The file does not replace a variable that is set.
    if (sign == line.npos || !claude::steers_guard(name) || !os::variable(name.c_str()).empty())
      continue;
    const std::string_view value = line.substr(sign + 1);
    variables[name] = text::trim(value.substr(0, value.find('#')), " \t\"'`");
  }
  return variables;
}

class GeminiRegistration final : public Registration {
 public:
  ClientTraits traits() const override {
    return {"gemini",
            "Gemini CLI",
            {"SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent"},
            "BeforeTool",
            "run_shell_command",
            "Gemini CLI runs hooks only in folders that you have trusted. It cannot safely ask on "
            "a hook's behalf: a risky call is denied, and you are told how to let it through once. "
            "If the guard crashes, the call is blocked."};
  }

  std::string hooks_path() const override { return folder() + "/settings.json"; }

  std::vector<RegistrationFile> files(const GuardCommand& guard) const override {
    const auto handler_for = [line = line_for(guard), guard](const std::string& event) {
      const bool blocks = event == "BeforeTool" && !guard.observe;
      return Json{{"type", "command"},
                  {"name", kProgramName},
                  {"command", line + std::string(blocks ? kBlockOnFailure : kWarnOnFailure)},
                  {"timeout", claude::kHookTimeout * 1000}};
    };
    return {grouped_hooks_file(hooks_path(), Comments::allowed, traits().events, handler_for)};
  }

  std::vector<ListedHook> guard_hooks() const override {
    return grouped_guard_hooks(read_agent_settings(hooks_path(), Comments::allowed));
  }

  std::vector<Obstacle> obstacles(const SessionPlace& place) const override {
    std::vector<Obstacle> found;
    const std::vector<SettingsLayer> layers = settings_for(place);
    if (!is_trusted(place.folder, layers)) {
      found.push_back({true, place.folder + " is not a trusted folder, so no hook runs here.",
                       "If the project is yours, start gemini here and trust it."});
    }
    const auto deciding = std::ranges::find_if(
        layers, [](const SettingsLayer& layer) { return !layer.hook_switch("enabled").is_null(); });
    if (deciding != layers.end() && deciding->hook_switch("enabled") != true)
      found.push_back({true, deciding->path + " turns hooksConfig.enabled off.", "Remove that."});
    for (const SettingsLayer& layer : layers) find_disabled(layer, found);
    const std::string file = env_file(place.folder);
    for (const auto& [name, value] : steering_in(file)) {
      if (effects::parent_of(file) == folder() || effects::parent_of(file) == home()) break;
      found.push_back({false, text::join(std::array{file, name}, " sets ") + " for the guard.",
                       "If you did not mean it, take it out of that file."});
    }
    return found;
  }

  std::map<std::string, std::string> variables(const SessionPlace& place) const override {
    return steering_in(env_file(place.folder));
  }

 private:
  std::string home() const { return effects::parent_of(folder()); }

  // Strongest first.
  std::vector<SettingsLayer> settings_for(const SessionPlace& place) const {
    const std::string system =
        path_from_variable("GEMINI_CLI_SYSTEM_SETTINGS_PATH", kSystemSettings);
    const std::string defaults = path_from_variable(
        "GEMINI_CLI_SYSTEM_DEFAULTS_PATH", effects::parent_of(system) + "/system-defaults.json");
    std::vector<SettingsLayer> layers;
    for (const std::string& path :
         {system, place.folder + "/.gemini/settings.json", hooks_path(), defaults}) {
      if (std::ranges::count(layers, path, &SettingsLayer::path) == 0)
        layers.push_back({path, read_agent_settings(path, Comments::allowed)});
    }
    return layers;
  }

  // The lists of all files are joined. They hold a hook's name, or its command if it has none.
  void find_disabled(const SettingsLayer& layer, std::vector<Obstacle>& found) const {
    const std::vector<std::string> disabled =
        text::strings_field(text::field(layer.content, "hooksConfig"), "disabled");
    std::vector<std::string> events;
    for (const ListedHook& hook : guard_hooks()) {
      const std::string& name = text::string_field(hook.handler, "name");
      if (std::ranges::count(disabled, name.empty() ? hook.command() : name) > 0)
        events.push_back(hook.event);
    }
    if (events.empty()) return;
    found.push_back({std::ranges::count(events, "BeforeTool") > 0,
                     layer.path + " lists the guard in hooksConfig.disabled.",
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
      if (layer.path != hooks_path() && effects::is_within(layer.path, start + "/.gemini"))
        continue;
      if (asks == false) return true;
      if (asks == true) break;
    }
    const Json rules = read_agent_settings(
        path_from_variable("GEMINI_CLI_TRUSTED_FOLDERS_PATH", folder() + "/trustedFolders.json"),
        Comments::allowed);
    std::string longest;
    for (const auto& [path, level] : rules.items()) {
      const std::string covered = level == "TRUST_PARENT" ? effects::parent_of(path) : path;
      if (path.size() > longest.size() && effects::is_within(resolved(start), resolved(covered)))
        longest = path;
    }
    return text::one_of(text::string_field(rules, longest), "TRUST_FOLDER TRUST_PARENT");
  }

  // Only the nearest one is loaded.
  std::string env_file(const std::string& start) const {
    std::vector<std::string> folders{start};
    while (folders.back() != "/") folders.push_back(effects::parent_of(folders.back()));
    folders.push_back(home());
    for (const std::string& at : folders) {
      for (const char* name : {".gemini/.env", ".env"}) {
        std::string path = effects::join_path(at, name);
        if (std::error_code absent; std::filesystem::exists(path, absent))
          return std::filesystem::is_regular_file(path, absent) ? path : "";
      }
    }
    return "";
  }
};

}  // namespace

const Registration& gemini_registration() {
  static const GeminiRegistration registration;
  return registration;
}

}  // namespace agents
