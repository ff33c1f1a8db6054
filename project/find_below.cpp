#include "project/find_below.hpp"

#include <vector>

#include "os/path.hpp"
#include "project/work.hpp"

namespace project {

std::string find_below(Disk& disk, const std::string& top,
                       const std::function<bool(const std::string&)>& test) {
  constexpr size_t kMostEntries = 100'000;
  std::vector<std::string> paths{top};
  for (size_t next = 0; next < paths.size() && paths.size() < kMostEntries; ++next) {
    const std::string folder = paths[next];
    const std::string_view own_name = os::base_name(folder);
    if (own_name == ".git" || is_regenerable(own_name) ||
        disk.entry(folder).kind != Entry::Kind::directory)
      continue;
    for (const std::string& name : disk.names_in(folder)) {
      if (test(paths.emplace_back(os::join_path(folder, name)))) return paths.back();
    }
  }
  return "";
}

}  // namespace project
