#include "hook/notify.hpp"

#include <unistd.h>

#include "os/environment.hpp"
#include "os/path.hpp"
#include "os/process.hpp"
#include "policy/event/privacy.hpp"
#include "text/strings.hpp"

namespace hook {

std::string notify_program(const Config& config, const std::string& project) {
  if (config.notify.empty()) return "";
  const std::string& name = config.notify[0];
  // Not from the project's folders on PATH, where the agent could put a program of that name.
  if (!text::contains(name, '/')) return os::find_program_outside(name, project);
  return access(name.c_str(), X_OK) == 0 ? name : "";
}

bool notify(const Config& config, const std::string& project, const std::string& message) {
  const std::string program = notify_program(config, project);
  if (program.empty()) return false;
  // It starts with a word of ours, so it cannot be taken for an option.
  const std::string whole = "In " + std::string(os::base_name(project)) + ": " + message;
  std::string line = text::printable(
      text::replace_all(policy::sanitised(whole, 300, config.settings.secrets), "\n", " "));
  if (os::base_name(program) == "notify-send") {  // It reads markup and backslash escapes.
    for (const auto& [from, to] : {std::pair{"&", "&amp;"}, {"<", "&lt;"}, {"\\", "\\\\"}})
      line = text::replace_all(line, from, to);
  }
  os::Launch launch{config.notify};
  launch.arguments[0] = program;
  launch.arguments.push_back(line);
  return os::start(launch, {-1, -1, -1}).has_value();
}

}  // namespace hook
