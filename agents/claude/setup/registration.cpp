#include "agents/claude/setup/registration.hpp"

#include <algorithm>
#include <filesystem>

#include "agents/claude/settings.hpp"
#include "agents/claude/setup/files.hpp"
#include "agents/registration/hook_groups.hpp"
#include "os/environment.hpp"
#include "os/path.hpp"
#include "shell/parse.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace agents::claude {
namespace {

using Words = std::vector<std::string>;

constexpr std::string_view kSharedStart = R"(JEV_AUTOPILOT_REGISTRATION=project exec "$p")";
constexpr std::string_view kHowToGetIt =
    "This project uses the jev-autopilot guard, but its program was not found. Get a package from "
    "your team or build it with ./run.sh, then run: jev-autopilot install";

// A shell line that becomes the program, or else runs `if_missing`. The link that `install` makes
// comes before PATH, which a client started from a desktop may lack, and the agent can write to.
std::string shared_line(std::string_view arguments, const std::string& if_missing) {
  return R"(p="${XDG_DATA_HOME:-$HOME/.local/share}/jev-autopilot/programs/jev-autopilot"; )"
         R"([ -x "$p" ] || p=$(command -v jev-autopilot) || { )" +
         if_missing + "; }; " + std::string(kSharedStart).append(arguments);
}

// Someone without the program is told once a session, and none of their calls is blocked.
std::string shared_hook_line(std::string_view event, bool observe) {
  const std::string notice = "echo '" + text::dump({{"systemMessage", kHowToGetIt}}) + "'; ";
  return shared_line(observe ? " --observe" : "",
                     (event == "SessionStart" ? notice : "") + "exit 0");
}

Json server_for(const std::string& program) {
  if (!program.empty())
    return {{"type", "stdio"}, {"command", program}, {"args", Json::array({"mcp"})}};
  const std::string line =
      shared_line(" mcp", "echo '" + std::string(kHowToGetIt) + "' >&2; exit 1");
  return {{"type", "stdio"}, {"command", "/bin/sh"}, {"args", Json::array({"-c", line})}};
}

bool is_guard_call(const std::string& program, const Words& arguments) {
  return (os::base_name(program) == kProgramName || program == os::executable_path()) &&
         (arguments.empty() || arguments == Words{"--observe"});
}

// The words of the last command but for a "|| true". A substitution reads as "$".
Words last_command(const shell::Node& node) {
  for (auto child = node.children.rbegin(); child != node.children.rend(); ++child) {
    if (Words words = last_command(*child); words != Words{"true"}) return words;
  }
  Words words;
  for (const shell::Word& word : node.words) {
    std::string& spelled = words.emplace_back();
    for (const shell::Part& part : word.parts)
      spelled += part.kind == shell::Part::Kind::literal ? part.text : "$";
  }
  return words;
}

// What is taken for the guard gets replaced, removed and run, so a line that only names the
// program or a folder of that name, as an argument, is the user's own.
bool line_runs_guard(std::string_view line) {
  const auto parsed = shell::parse(line);
  const auto* script = std::get_if<shell::Script>(&parsed);
  Words words = script == nullptr ? Words() : last_command(script->root);
  if (words.size() > 1 && words.back() == "--observe") words.pop_back();
  if (words.empty()) return false;
  const std::string_view first = os::base_name(words[0]);
  if (words.size() == 3 && text::one_of(first, "sh bash zsh") && words[1].starts_with('-'))
    return line_runs_guard(words[2]);
  const auto is_option = [](const std::string& word) {
    return word.find_first_of("-0123456789") == 0 || text::contains(word, "=");
  };
  const bool wrapped = words.size() > 1 &&
                       text::one_of(first, "env exec command nice timeout time") &&
                       std::all_of(words.begin() + 1, words.end() - 1, is_option);
  return (words.size() == 1 || wrapped) && is_guard_call(words.back(), {});
}

bool runs_guard(const Json& handler) {
  const std::string command(text::trim(text::string_field(handler, "command")));
  if (is_shared_entry(handler)) return true;
  if (handler.contains("args")) return is_guard_call(command, text::strings_field(handler, "args"));
  // A path that lacks the quotes it needs cannot run, but is ours to repair.
  std::error_code absent;
  return line_runs_guard(command) ||
         (is_guard_call(command, {}) && std::filesystem::is_regular_file(command, absent));
}

// With `args` the program starts without a shell: faster, and no path needs quoting.
Json handler_for(std::string_view event, const std::string& program, bool observe) {
  Json handler{{"type", "command"},
               {"command", program},
               {"args", observe ? Json::array({"--observe"}) : Json::array()},
               {"timeout", kHookTimeout}};
  if (program.empty()) {
    handler["command"] = shared_hook_line(event, observe);
    handler.erase("args");
  }
  if (!observe && text::one_of(event, "PreToolUse PreSkillShellCommand"))
    handler["onFailure"] = "block";
  return handler;
}

// A group goes with its last hook, even if it still has a matcher.
void erase_hook(JsonText& settings, JsonPath path) {
  if (settings.at({path.begin(), path.end() - 1}).size() == 1) path.resize(3);
  settings.erase(path);
}

}  // namespace

bool is_shared_entry(const Json& entry) {
  return text::contains(text::string_field(entry, "command"), kSharedStart);
}

bool is_own_entry(const Json& entry) {
  const Words arguments = text::strings_field(entry, "args");
  const Json& command = text::field(entry, "command");
  if (const Json shared = server_for(""); command == shared["command"])
    return text::field(entry, "args") == shared["args"];
  for (const std::string_view event : kHookEvents) {
    if (command == shared_hook_line(event, false) || command == shared_hook_line(event, true))
      return !entry.contains("args");
  }
  return text::string_field(entry, "command") == os::executable_path() &&
         (arguments.empty() || arguments == Words{"--observe"} || arguments == Words{"mcp"});
}

std::vector<ListedHook> guard_hooks(const Json& settings) {
  std::vector<ListedHook> found;
  for (ListedHook& hook : grouped_hooks(settings)) {
    if (runs_guard(hook.handler)) found.push_back(std::move(hook));
  }
  return found;
}

void add_hooks(JsonText& settings, const std::string& program, bool observe) {
  for (const std::string_view event : kHookEvents) {
    const Json handler = handler_for(event, program, observe);
    std::vector<ListedHook> old = guard_hooks(settings.root());
    std::erase_if(old, [&](const ListedHook& hook) { return hook.event != event; });
    if (old.size() == 1 && old[0].matcher.empty() && old[0].handler == handler) continue;
    // Added first, so that the event keeps its place in the file.
    settings.append({"hooks", std::string(event)}, {{"hooks", Json::array({handler})}});
    std::for_each(old.rbegin(), old.rend(), [&](auto& hook) { erase_hook(settings, hook.path); });
  }
}

void remove_hooks(JsonText& settings) {
  const std::vector<ListedHook> old = guard_hooks(settings.root());
  std::for_each(old.rbegin(), old.rend(), [&](auto& hook) { erase_hook(settings, hook.path); });
}

void add_server(JsonText& file, JsonPath list, const std::string& program) {
  list.emplace_back(kProgramName);
  // Field by field, which keeps an `env` that the user added.
  const Json server = server_for(program);
  for (const auto& [key, value] : server.items()) {
    list.push_back(key);
    file.set(list, value);
    list.pop_back();
  }
}

void remove_server(JsonText& file, JsonPath list) {
  list.emplace_back(kProgramName);
  if (!file.at(list).is_null()) file.erase(list);
}

}  // namespace agents::claude
