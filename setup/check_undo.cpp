// What checkpoints would not hold of this project.
#include <system_error>

#include "hook/scope.hpp"
#include "project/protection.hpp"
#include "project/services/service.hpp"
#include "setup/doctor.hpp"
#include "text/strings.hpp"
#include "undo/capture/coverage.hpp"
#include "undo/store/store.hpp"
#include "undo/trim.hpp"

namespace setup {
namespace {

std::string fix_for(project::Lack cause, const std::string& store) {
  switch (cause) {
    case project::Lack::too_wide:
      return "Start the agent in a project's own folder.";
    case project::Lack::too_large:
      return "Raise undo: {max_file_mb: N} in config.yaml, or back it up another way.";
    case project::Lack::no_room:
      return "Raise undo: {max_mb: N} in config.yaml, or push what can be pushed.";
    case project::Lack::disk_full:
      return "Make room for " + store + ", or empty it: jev-autopilot undo --clear";
    case project::Lack::database:
      return "Start its server, install its client programs and check its address. For a large "
             "one, raise undo: {max_database_mb: N} in config.yaml.";
    case project::Lack::unreadable:
      return "Make it readable, and check that git is installed, or back it up another way.";
    default:
      return "Move large folders of data out of the project, or back them up another way.";
  }
}

}  // namespace

void check_undo(const Examination& exam) {
  const hook::Config config = hook::load_config(exam.project);
  const undo::Settings settings = hook::undo_settings(config, exam.project);
  if (!settings.limits.enabled) {
    return exam.warn("undo", "Undo is off, so what a call destroys cannot be brought back.",
                     "Remove 'undo: off' from config.yaml.");
  }
  const std::string store = undo::store_folder(settings.state_directory);
  try {
    const auto databases = hook::databases_in(config, exam.project);
    const auto gaps = undo::preview(settings, {.opaque = true, .databases = databases}).gaps;
    for (const auto& [cause, sentence] : undo::describe(gaps))
      exam.warn("undo", sentence, fix_for(cause, store));
    if (!gaps.empty()) return;
    const double megabytes = static_cast<double>(undo::store_bytes(settings)) / undo::kMegabyte;
    std::string also;
    for (const project::Service& database : databases)
      also += database.guessed ? "" : " and its database " + database.database;
    exam.ok("undo", "Checkpoints cover this project" + also + ". They take " +
                        text::fixed(megabytes, 1) + " MB in " + store + '.');
  } catch (const std::system_error& error) {
    exam.warn("undo", std::string("No checkpoint can be taken: ") + error.what() + '.',
              fix_for(project::Lack::disk_full, store));
  }
}

}  // namespace setup
