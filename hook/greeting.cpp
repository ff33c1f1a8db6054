#include "hook/greeting.hpp"

#include <vector>

#include "hook/checkpoints.hpp"
#include "hook/scope.hpp"
#include "os/path.hpp"
#include "project/services/service.hpp"
#include "text/strings.hpp"

namespace hook {
namespace {

std::string coverage(const policy::Event& event, const Config& config, const Surroundings& around) {
  const std::string& project = around.places.project;
  const bool saves = config.undo.enabled && !os::is_within(around.places.home, project);
  std::string line = saves ? "Undo covers this project's files" : "Undo does not cover this folder";
  for (const project::Service& database :
       saves ? databases_in(config, project) : std::vector<project::Service>())
    line += " and its database " + database.database;
  const agents::Confining confining =
      around.agent.settings_for(event, around.places, around.facts).confining;
  if (confining == agents::Confining::by_sandbox)
    return line + "; code runs in the agent's sandbox.";
  if (confining == agents::Confining::by_prompt)
    return line + "; code runs outside the fence, which needs --yolo here.";
  const bool fences =
      config.settings.fence && around.memory.session().fence_obstacle.value_or("").empty();
  return line + (fences ? "; code runs inside the fence." : "; code runs outside the fence.");
}

}  // namespace

std::string greeting(const policy::Event& event, const Config& config, const Surroundings& around,
                     bool observe) {
  std::string line = observe ? "Only observing: nothing is stopped or saved."
                             : "The guard is on. " + coverage(event, config, around);
  line = policy::sanitised(line, 500, config.settings.secrets);
  if (const auto missing = around.agent.unheard_events(around.places, around.facts);
      !missing.empty())
    line += " It is not registered for " + text::join(missing, ", ") +
            "; run: " + program_to_type() + " install" + (observe ? " --observe" : "");
  return line;
}

}  // namespace hook
