#include "agents/registration/examination.hpp"

#include <algorithm>
#include <array>

#include "os/file.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace agents {

std::string_view name_of(Scope scope) {
  constexpr auto kNames = std::to_array<std::string_view>({"user", "project", "local", "managed"});
  return kNames.at(static_cast<size_t>(scope));
}

bool ListedHook::observes() const {
  return text::contains(text::dump(handler), "--observe");
}

void Examination::ok(std::string topic, std::string finding) const {
  report({Check::Level::ok, std::move(topic), std::move(finding)});
}

void Examination::warn(std::string topic, std::string finding, std::string fix) const {
  report({Check::Level::warning, std::move(topic), std::move(finding), std::move(fix)});
}

void Examination::fail(std::string topic, std::string finding, std::string fix) const {
  report({Check::Level::failure, std::move(topic), std::move(finding), std::move(fix)});
}

Check::Level Examination::lose(const std::function<bool(const ActiveHook&)>& affected) {
  for (ActiveHook& hook : hooks) hook.decides = hook.decides && !affected(hook);
  return guarded() ? Check::Level::warning : Check::Level::failure;
}

bool Examination::guarded() const {
  return std::ranges::any_of(hooks, &ActiveHook::decides);
}

std::optional<os::Exit> Examination::start(const Json& handler, const std::string& plugin,
                                           const std::string& input,
                                           const std::string& state) const {
  os::Environment variables = environment;
  variables["XDG_STATE_HOME"] = state;
  if (untrusting)
    std::erase_if(variables, [](const auto& entry) { return entry.first.ends_with("_API_KEY"); });
  std::string command = text::string_field(handler, "command");
  std::vector<std::string> arguments{"/bin/sh", "-c", command};
  if (handler.contains("args")) {
    command = text::replace_all(command, "${CLAUDE_PROJECT_DIR}", folder);
    command = text::replace_all(command, "${CLAUDE_PLUGIN_ROOT}", plugin);
    arguments = text::strings_field(handler, "args");
    arguments.insert(arguments.begin(),
                     text::contains(command, "/") ? command : os::find_program(command));
  }
  return os::run({.arguments = arguments,
                  .environment = os::assignments_of(variables),
                  .input = input,
                  .with_errors = true},
                 os::Clock::now() + std::chrono::seconds(kHookTimeout));
}

}  // namespace agents
