#include "undo/capture/links.hpp"

#include <algorithm>

#include "os/file.hpp"
#include "os/path.hpp"
#include "project/credentials.hpp"
#include "text/strings.hpp"

namespace undo {

std::string place_linked_by(const Store& store, std::string_view link) {
  constexpr std::string_view kSystem =
      "/bin /boot /dev /etc /lib /lib64 /nix /opt/homebrew /private/etc /proc /run /sbin /snap "
      "/sys /usr /Applications /Library /System";
  std::string place = os::real_path(std::string(link));
  if (os::is_within(place, store.project())) return "";
  const std::string home = os::real_path(store.settings().home);
  std::vector<std::string> barred = project::credential_stores(home);
  barred.insert(barred.end(), {store.state_directory(), store.project(), home + "/.cache",
                               home + "/Library/Caches"});
  for (const std::string_view folder : text::split(kSystem)) {
    if (!os::is_within(home, folder)) barred.emplace_back(folder);
  }
  const auto overlaps = [&](const std::string& other) {
    return os::is_within(place, other) || os::is_within(other, place);
  };
  // What has no owner but the system, such as /tmp or /mnt, is nobody's project.
  return std::ranges::any_of(barred, overlaps) || os::parent_of(place) == "/" ? "" : place;
}

}  // namespace undo
