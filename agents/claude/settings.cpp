#include "agents/claude/settings.hpp"

#include <algorithm>

#include "agents/claude/scopes.hpp"
#include "os/path.hpp"
#include "text/digest.hpp"
#include "text/json.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace agents::claude {
namespace {

Json parsed_settings(std::string_view settings) {
  return text::parse_json(text::without_bom(settings)).value_or(Json());
}

// A plugin is named with the marketplace that it came from, which its user may have renamed.
bool names_our_plugin(std::string_view name) {
  return name.starts_with("jev-autopilot@");
}

// Whether the settings turn our plugin on; nothing if they do not name it.
std::optional<bool> enables_plugin(const Json& settings) {
  std::optional<bool> enabled;
  for (const auto& [name, value] : text::field(settings, "enabledPlugins").items()) {
    if (names_our_plugin(name)) enabled = enabled.value_or(true) && value == true;
  }
  return enabled;
}

std::string guard_hooks_in(const Json& settings) {
  std::string ours;
  for (const auto& [event, groups] : text::field(settings, "hooks").items()) {
    for (const Json& group : groups) {
      for (const Json& hook : text::field(group, "hooks")) {
        if (!text::contains(text::string_field(hook, "command"), "jev-autopilot")) continue;
        ours += event + text::string_field(group, "matcher") + text::dump(hook);
      }
    }
  }
  return ours;
}

// Only hooks in the user's own file make up for the plugin: a project's may be there for show.
bool turns_off_plugin(const Json& settings, const effects::Places& places, effects::Facts& facts) {
  if (enables_plugin(settings).value_or(true)) return false;
  const auto users = facts.contents(user_folder(places) + "/settings.json");
  return !places.plugin.empty() && guard_hooks_in(parsed_settings(users.value_or(""))).empty();
}

// The first word in text bound for a settings file that would turn the guard off, or steer it.
std::string threat_in(std::string_view text) {
  constexpr std::string_view kSeparators = " \t\r\n\"'\\:=,.{}[]()|;";
  for (std::string_view word; !(word = text::take_piece(text, kSeparators)).empty();) {
    std::string_view rest = text;
    const bool set_false = text::take_piece(rest, kSeparators) == "false";
    const bool disables = set_false ? names_our_plugin(word) : word == "disableAllHooks";
    if (disables || (text::contains(word, "_") && steers_guard(word))) return std::string(word);
  }
  return "";
}

}  // namespace

std::string threat_of_change(const policy::SettingsChange& change, const policy::Session& session,
                             const effects::Places& places, effects::Facts& facts) {
  const auto stored = facts.contents(change.path);
  const effects::Entry::Kind kind = facts.entry(change.path).kind;
  if (!stored && (kind == effects::Entry::Kind::file || kind == effects::Entry::Kind::link))
    return "cannot be read, or is over 1 MiB";
  const std::string source = stored.value_or("{}");
  const Json settings = parsed_settings(source);
  // Claude Code also reads UTF-16, and text that is not valid UTF-8.
  if (settings.is_null() &&
      std::ranges::any_of(source, [](char c) { return c == '\0' || (c & 0x80) != 0; }))
    return "is not JSON in UTF-8, so what it sets is not known";
  if (text::flag_field(settings, "disableAllHooks")) return "sets disableAllHooks";
  if (turns_off_plugin(settings, places, facts)) return "turns off the guard's plugin";
  for (const auto& [name, value] : text::field(settings, "env").items()) {
    const std::string wanted = value.is_string() ? value.get<std::string>() : text::dump(value);
    if (steers_guard(name) && wanted != facts.variable(name)) return "sets " + name;
  }
  if (const auto& before = session.registrations) {
    const auto found = before->find(change.path);
    return found != before->end() && found->second != registration_in(source)
               ? "changes or removes the guard's hooks"
               : "";
  }
  const bool none_left = change.users_own && registrations_of(places, facts).empty();
  return none_left ? "leaves the guard unregistered" : "";
}

bool steers_guard(std::string_view variable) {
  return text::matches_any(
             "JEV_* TYPESAFE_* OPENCODE_API_KEY OPENROUTER_API_KEY AI_GATEWAY_API_KEY HTTP_PROXY "
             "HTTPS_PROXY "
             "ALL_PROXY NO_PROXY SSL_CERT_FILE SSL_CERT_DIR CURL_CA_BUNDLE LD_PRELOAD "
             "LD_LIBRARY_PATH DYLD_* "
             "XDG_CONFIG_HOME XDG_STATE_HOME XDG_DATA_HOME CLAUDE_CONFIG_DIR CLAUDE_PROJECT_DIR "
             "CLAUDE_PLUGIN_ROOT CLAUDE_CODE_PLUGIN_* "
             "CLAUDE_CODE_SHELL_PREFIX CLAUDE_CODE_SIMPLE CLAUDE_CODE_SAFE_MODE BASH_ENV",
             variable, " ", text::Case::folded) ||
         text::one_of(variable, "PATH HOME TMPDIR");
}

std::string registration_in(std::string_view settings) {
  if (!text::contains(settings, "jev-autopilot")) return "";
  const Json parsed = parsed_settings(settings);
  std::string ours = guard_hooks_in(parsed);
  if (ours.empty() && enables_plugin(parsed).value_or(false)) ours = "plugin";
  return ours.empty() ? "" : text::digest(ours);
}

std::map<std::string, std::string> registrations_of(const effects::Places& places,
                                                    effects::Facts& facts) {
  std::map<std::string, std::string> found;
  for (const std::string& path :
       {user_folder(places) + "/settings.json", places.project + "/.claude/settings.json",
        places.project + "/.claude/settings.local.json"}) {
    std::string registration = registration_in(facts.contents(path).value_or(""));
    if (!registration.empty()) found.emplace(path, std::move(registration));
  }
  return found;
}

std::vector<std::string> unheard_events(const effects::Places& places, effects::Facts& facts) {
  std::vector<std::string> missing(kHookEvents.begin(), kHookEvents.end());
  for (const auto& [path, digest] : registrations_of(places, facts)) {
    const Json settings = parsed_settings(facts.contents(path).value_or(""));
    if (enables_plugin(settings).value_or(false)) return {};
    std::erase_if(missing, [&](const std::string& event) {
      return text::contains(text::dump(text::field(text::field(settings, "hooks"), event)),
                            "jev-autopilot");
    });
  }
  // The guard may have been started by settings that are not read here, such as managed ones.
  const bool is_from_elsewhere = std::ranges::count(missing, "SessionStart") > 0;
  return is_from_elsewhere ? std::vector<std::string>() : missing;
}

std::string threat_of_call(const policy::Call& call, const effects::Plan& plan,
                           effects::Facts& facts) {
  using text::string_field;
  const auto may_be_settings = [&](const effects::Step& step) {
    const effects::Access* file = step.access();
    if (file == nullptr || step.effect == effects::Effect::read) return false;
    return call.kind != effects::ToolCall::Kind::edit || !file->aliases.empty() ||
           text::contains_any(text::lower(file->target.path + file->target.named),
                              "claude .json") ||
           os::is_within(file->target.named, user_folder(plan.layout.named));
  };
  if (std::ranges::none_of(plan.steps, may_be_settings)) return "";
  const Json& input = call.input;
  std::string added = plan.command + string_field(input, "content");
  std::string removed;
  Json edits = text::field(input, "edits").is_array() ? input["edits"] : Json::array();
  edits.push_back(input);
  for (const Json& edit : edits) {
    added += ' ' + string_field(edit, "new_string");
    removed += ' ' + string_field(edit, "old_string");
  }
  if (text::contains(removed, "jev-autopilot")) return "the guard's hooks";
  std::string threat = threat_in(added);
  const auto write = std::ranges::find(plan.steps, effects::Effect::write, &effects::Step::effect);
  if (call.tool != "Write" || write == plan.steps.end()) return threat;
  const std::string before = facts.contents(write->access()->target.path).value_or("");
  const std::string registration = registration_in(before);
  if (!registration.empty() && registration != registration_in(added)) return "the guard's hooks";
  return threat == threat_in(before) ? "" : threat;
}

}  // namespace agents::claude
