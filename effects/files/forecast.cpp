#include "effects/files/forecast.hpp"

#include <algorithm>

#include "os/path.hpp"
#include "project/repository.hpp"

namespace effects {
namespace {

// The top of the project's linked work tree that holds `path`; empty if there is none.
std::string linked_worktree_of(Forecast& forecast, const std::string& path) {
  const auto top = forecast.files.repository_of(path);
  const auto folders = top ? project::git_folders_of(forecast.facts, *top) : std::nullopt;
  return folders && os::is_within(folders->own, forecast.layout.real.project + "/.git/worktrees")
             ? *top
             : "";
}

}  // namespace

Forecast::Forecast(const Knowledge& given, Plan& result, const std::string& cwd)
    : known(given),
      facts(given.facts),
      files(given.facts, budget),
      layout(result.layout),
      plan(result) {
  Places& real = result.layout.real = result.layout.named = given.places;
  for (std::string* place : {&real.home, &real.project, &real.temporary}) {
    if (!place->empty()) *place = files.resolve(*place).value_or(*place);
  }
  for (std::string& folder : real.added) folder = files.resolve(folder).value_or(folder);
  if (!os::is_within(cwd, given.places.project))
    result.layout.worktree = linked_worktree_of(*this, files.resolve(cwd).value_or(cwd));
}

bool Forecast::may_hold_work(const std::string& path) {
  const Zone zone = layout.zone_of(path);
  return zone == Zone::project ||
         (zone == Zone::temporary && !linked_worktree_of(*this, path).empty());
}

bool Forecast::agent_made(const std::string& path) const {
  const FileView::Written* own = files.written(path);
  if (own != nullptr && own->holds_work) return false;
  if (own != nullptr && own->fresh) return true;
  const auto made = known.made(path);
  return made && (!made->stamp || made->stamp == facts.entry(path).stamp);
}

}  // namespace effects
