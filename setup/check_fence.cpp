#include <unistd.h>

#include <chrono>

#include "fence/gate.hpp"
#include "fence/kernel.hpp"
#include "hook/config.hpp"
#include "os/environment.hpp"
#include "os/file.hpp"
#include "os/process.hpp"
#include "os/temporary_folder.hpp"
#include "setup/doctor.hpp"
#include "text/strings.hpp"

namespace setup {
namespace {

// Takes the way that an agent's call does: through the script, in the user's shell.
std::string why_shell_is_not_fenced() {
  const os::TemporaryFolder folder;
  const std::string place = os::real_path(folder.path());
  const fence::Gate gate(place);
  const std::string name = fence::Gate::name_for("", "", "");
  const std::string inside = place + "/inside";
  const bool ready =
      os::make_private_directories(inside) && gate.issue(name, {.policy = {.writable = {inside}}});
  const auto line =
      ready ? gate.with_prefix(os::executable_path(), name,
                               "cd " + text::shell_quoted(inside) + "; echo > made; echo > ../made")
            : std::nullopt;
  if (!line) return "nothing can be written to " + place;
  const std::string shell =
      os::find_program(text::contains(os::variable("SHELL"), "zsh") ? "zsh" : "bash");
  os::run({.arguments = {shell, "-c", *line}}, os::Clock::now() + std::chrono::seconds(10));
  if (::access((place + "/made").c_str(), F_OK) == 0)
    return "a trial in " + shell + " could write outside its folder";
  return ::access((inside + "/made").c_str(), F_OK) == 0 ? ""
                                                         : "a trial in " + shell + " did not run";
}

}  // namespace

void check_fence(const Examination& exam) {
  const std::string consequence =
      " Outside the agent's own sandbox, the project's code can change files anywhere, and `trust` "
      "does not cover code or installs.";
  if (!hook::load_config(exam.project).settings.fence)
    return exam.warn("fence", "The fence is off." + consequence,
                     "Remove 'fence: off' from config.yaml.");
  std::string why = fence::why_trial_fails();
  if (why.empty()) why = why_shell_is_not_fenced();
  if (why.empty())
    return exam.ok("fence", "A trial could write in its own folder, and was refused outside it.");
  exam.warn("fence", "There is no fence, since " + why + '.' + consequence,
            "Use Linux 5.19 or later with Landlock on, or the agent's sandbox: jev-autopilot "
            "install --sandbox");
}

}  // namespace setup
