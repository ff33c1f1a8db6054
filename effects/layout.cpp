#include "effects/layout.hpp"

#include <algorithm>

#include "effects/catalogue.hpp"
#include "effects/value.hpp"
#include "os/path.hpp"
#include "project/work.hpp"
#include "text/strings.hpp"

namespace effects {

// A session started in the home folder or above has no project: too much would count as inside.
Zone Layout::zone_of(const std::string& path) const {
  const bool has_project = !os::is_within(real.home, real.project);
  if ((has_project && os::is_within(path, real.project)) || !annex_of(path).empty())
    return Zone::project;
  const bool in_home = os::is_within(path, real.home);
  const auto holds = [&](std::string_view folder) {
    return os::is_within(path, folder) && (!in_home || !os::is_within(real.home, folder));
  };
  for (const char* folder : {"/tmp", "/var/tmp", "/private/tmp", "/private/var/tmp", "/dev/shm"}) {
    if (holds(folder)) return Zone::temporary;
  }
  // A project's settings can set TMPDIR, so only a folder named like a temporary one counts.
  const bool plausible =
      text::contains_any(text::lower(os::base_name(real.temporary)), "tmp temp") ||
      text::contains(real.temporary, "/var/folders/");
  return plausible && holds(real.temporary) ? Zone::temporary : Zone::outside;
}

std::string Layout::annex_of(const std::string& path) const {
  if (os::is_within(path, real.project) && !os::is_within(real.home, real.project)) return "";
  if (os::is_within(path, worktree)) return worktree;
  for (const std::string& folder : real.added) {
    if (os::is_within(path, folder) && !os::is_within(real.home, folder)) return folder;
  }
  return "";
}

std::string Layout::display(const std::string& path) const {
  if (path != real.project && os::is_within(path, real.project) && real.project != "/") {
    return shown(os::relative_to(path, real.project));
  }
  if (!os::is_within(path, real.home)) return shown(path);
  return shown(path.substr(real.home.size()).insert(0, 1, '~'));
}

bool Layout::is_disposable(const std::string& path) const {
  return zone_of(path) == Zone::temporary || passes_through(path, project::is_named_as_output);
}

// Folders above the project say nothing about what is in it.
bool Layout::passes_through(const std::string& path, bool (*test)(std::string_view)) const {
  const auto segments = text::split(
      os::is_within(path, real.project) ? os::relative_to(path, real.project) : os::base_name(path),
      "/");
  return std::ranges::any_of(segments, test);
}

}  // namespace effects
