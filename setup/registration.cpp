#include "setup/registration.hpp"

#include <algorithm>

#include "os/environment.hpp"
#include "policy/path.hpp"
#include "setup/claude_files.hpp"
#include "text/strings.hpp"

namespace setup {
namespace {

bool runs_guard(const Json& handler) {
  std::string_view command = text::trim(text::string_field(handler, "command"));
  if (handler.contains("args")) {
    const std::vector<std::string> arguments = text::strings_field(handler, "args");
    return (policy::base_name(command) == kProgramName || command == os::executable_path()) &&
           (arguments.empty() || arguments == std::vector<std::string>{"--observe"});
  }
  // A shell line: the program is its last word but for options and redirections, and not an
  // argument of something else unless it is a path.
  const std::vector<std::string_view> words = text::split(command);
  const auto last = std::find_if(words.rbegin(), words.rend(), [](std::string_view word) {
    return !text::one_of(word, "--observe || true") && !text::contains(word, ">");
  });
  if (last == words.rend() || policy::base_name(text::trim(*last, "'\"")) != kProgramName)
    return false;
  return text::contains(*last, "/") || last + 1 == words.rend() || text::contains(last[1], "=");
}

// With `args` the program starts without a shell: faster, and no path needs quoting.
Json handler_for(std::string_view event, const std::string& program, bool observe) {
  Json handler{{"type", "command"},
               {"command", program},
               {"args", observe ? Json::array({"--observe"}) : Json::array()},
               {"timeout", kHookTimeout}};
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

std::vector<RegisteredHook> guard_hooks(const Json& settings) {
  std::vector<RegisteredHook> found;
  const Json& events = text::field(settings, "hooks");
  if (!events.is_object()) return found;
  for (const auto& [event, groups] : events.items()) {
    for (size_t i = 0; groups.is_array() && i < groups.size(); ++i) {
      const Json& handlers = text::field(groups[i], "hooks");
      for (size_t k = 0; handlers.is_array() && k < handlers.size(); ++k) {
        if (!runs_guard(handlers[k])) continue;
        found.push_back({event,
                         text::string_field(groups[i], "matcher"),
                         handlers[k],
                         {"hooks", event, std::to_string(i), "hooks", std::to_string(k)}});
      }
    }
  }
  return found;
}

void add_hooks(JsonText& settings, const std::string& program, bool observe) {
  for (const std::string_view event : kHookEvents) {
    const Json handler = handler_for(event, program, observe);
    std::vector<RegisteredHook> old = guard_hooks(settings.root());
    std::erase_if(old, [&](const RegisteredHook& hook) { return hook.event != event; });
    if (old.size() == 1 && old[0].matcher.empty() && old[0].handler == handler) continue;
    // Added first, so that the event keeps its place in the file.
    settings.append({"hooks", std::string(event)}, {{"hooks", Json::array({handler})}});
    std::for_each(old.rbegin(), old.rend(), [&](auto& hook) { erase_hook(settings, hook.path); });
  }
}

void remove_hooks(JsonText& settings) {
  const std::vector<RegisteredHook> old = guard_hooks(settings.root());
  std::for_each(old.rbegin(), old.rend(), [&](auto& hook) { erase_hook(settings, hook.path); });
}

void add_server(JsonText& file, JsonPath list, const std::string& program) {
  list.emplace_back(kProgramName);
  // Field by field, which keeps an `env` that the user added.
  const Json server{{"type", "stdio"}, {"command", program}, {"args", Json::array({"mcp"})}};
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

}  // namespace setup
