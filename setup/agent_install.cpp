#include "setup/agent_install.hpp"

#include <unistd.h>

#include <filesystem>
#include <stdexcept>

#include "effects/path.hpp"
#include "hook/config.hpp"
#include "os/environment.hpp"
#include "setup/other_agents.hpp"
#include "text/strings.hpp"

namespace setup {
namespace {

// An empty file in each folder that `install` had to make, so that `uninstall` takes no other.
constexpr std::string_view kMadeMarker = ".made-by-jev-autopilot";

bool is_on_disk(const std::string& path) {
  return access(path.c_str(), F_OK) == 0;
}

std::string text_after(const agents::RegistrationFile& file,
                       const agents::RegistrationFile::Change& change, const std::string& source) {
  try {
    return change(source);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(file.path + " cannot be changed: " + error.what());
  }
}

FileEdit plan_addition(const agents::RegistrationFile& file) {
  FileEdit edit{file.path, file.subject, agents::read_if_present(file.path)};
  const std::string now = edit.before.value_or("");
  edit.after = text_after(file, file.add, now);
  // The backup is always from before our entries.
  edit.back_up = edit.before && text_after(file, file.remove, now) == now;
  return edit;
}

// Taking entries out cannot bring back everything, such as an empty list that they went into. So if
// nothing else has changed since, the file becomes its backup, or goes if there was none.
FileEdit plan_removal(const agents::RegistrationFile& file) {
  FileEdit edit{file.path, file.subject, agents::read_if_present(file.path)};
  edit.after = edit.before;
  if (!edit.before) return edit;
  const std::string bare = text_after(file, file.remove, *edit.before);
  if (bare == edit.before) return edit;
  const auto backup = agents::read_if_present(backup_path(file.path));
  edit.after = bare;
  try {
    const bool untouched = file.remove(file.add(backup.value_or(""))) == bare;
    if (untouched && (backup || !std::filesystem::is_symlink(file.path))) edit.after = backup;
    edit.drop_backup = true;
  } catch (const std::runtime_error&) {
    edit.drop_backup = false;  // Someone has changed it, so it is theirs now.
  }
  return edit;
}

// From the folder of the hooks upwards.
std::vector<std::string> marker_paths(const agents::Registration& agent) {
  std::vector<std::string> paths;
  for (std::string at = effects::parent_of(agent.hooks_path()); at != "/";
       at = effects::parent_of(at)) {
    paths.push_back(effects::join_path(at, kMadeMarker));
  }
  return paths;
}

bool lacks_guard(const agents::Registration& agent) {
  try {
    return agent.guard_hooks().empty();
  } catch (const std::runtime_error&) {
    return true;
  }
}

}  // namespace

std::vector<FileEdit> plan_agent_install(const agents::Registration& agent,
                                         const Installation& wanted) {
  const agents::GuardCommand guard{wanted.program, wanted.observe};
  if (agents::as_valid_utf8(guard.program) != guard.program)
    throw std::runtime_error(agents::as_valid_utf8(guard.program) +
                             " is not UTF-8, so JSON cannot name it. Move the programs.");
  std::vector<FileEdit> edits;
  for (const std::string& marker : marker_paths(agent)) {
    if (!is_on_disk(effects::parent_of(marker))) edits.push_back({marker, "", std::nullopt, ""});
  }
  for (const agents::RegistrationFile& file : agent.files(guard))
    edits.push_back(plan_addition(file));
  for (FileEdit& edit : plan_shared_settings(wanted)) edits.push_back(std::move(edit));
  return edits;
}

std::vector<FileEdit> plan_agent_uninstall(const agents::Registration& agent) {
  std::vector<FileEdit> edits;
  for (const agents::RegistrationFile& file : agent.files({os::executable_path()}))
    edits.push_back(plan_removal(file));
  for (const std::string& marker : marker_paths(agent)) {
    if (is_on_disk(marker)) edits.push_back({marker, "", "", std::nullopt});
  }
  return edits;
}

void remove_made_folders(const std::vector<FileEdit>& edits) {
  for (const FileEdit& edit : edits) {
    if (effects::base_name(edit.path) == kMadeMarker) rmdir(effects::parent_of(edit.path).c_str());
  }
}

std::vector<std::string> notes_on_install(const agents::Registration& agent, bool observe) {
  const agents::ClientTraits traits = agent.traits();
  std::vector<std::string> notes{
      "Registered: from the next " + std::string(traits.title) + " session, " +
      (observe ? "it logs what it would do, and stops nothing. See that with jev-autopilot log."
               : "forbidden calls are denied. " + std::string(traits.notes))};
  try {
    const std::string folder = os::working_directory();
    for (const agents::Obstacle& obstacle : agent.obstacles({folder, hook::project_of(folder)}))
      notes.push_back((obstacle.fatal ? "It is not in force here yet: " : "") + obstacle.finding +
                      ' ' + obstacle.fix);
  } catch (const std::runtime_error& error) {
    notes.push_back("It may not be in force here: " + std::string(error.what()) + '.');
  }
  notes.push_back("Check that it is in force with: jev-autopilot doctor --agent " +
                  std::string(traits.name));
  return notes;
}

std::vector<std::string> notes_on_unguarded_agents() {
  std::vector<std::string> notes;
  for (const agents::Registration* agent : other_registrations()) {
    const agents::ClientTraits traits = agent->traits();
    if ((is_on_disk(agent->folder()) || !os::find_program(traits.name).empty()) &&
        lacks_guard(*agent)) {
      notes.push_back("Found " + std::string(traits.title) +
                      ". To guard it too: " + agent->install_command());
    }
  }
  return notes;
}

}  // namespace setup
