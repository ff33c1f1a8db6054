#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "os/path.hpp"

namespace project {

// Why a checkpoint lacks something.
enum class Lack {
  off,       // The user has turned undo off.
  too_wide,  // The project is the home folder or more, so only what a call names is saved.
  too_large,
  too_many,
  unreadable,
  database,  // A server is down, refuses us, lacks its client programs or holds too much.
  no_room,
  disk_full,
  late,  // Time ran out. It is then saved in the background.
};

struct Gap {
  Lack cause;
  std::string path;  // All that lies at or below it is unsaved. Empty if no path says what is.
  std::string name;  // For people: "data/big.bin", or "the commits and stashes in .git".
  std::string why;   // For people: "larger than 100 MB (max_file_mb)".
};

// What keeps a shell call's code inside the project.
enum class Confinement { none, fence, sandbox };

// The one account of what is covered while a call runs. It is made once, before the verdict, and
// verdicts, notices and `doctor` all read it.
struct Protection {
  int64_t checkpoint = 0;  // Zero if none was taken.
  std::vector<Gap> gaps;
  Confinement confinement = Confinement::none;
  std::string unconfined;  // Why there is none, if the user should hear of it.
  // The places outside the project that it links to. They count as the project's.
  std::vector<std::string> linked;
  // By each path that the call would rewrite or remove, a gap there that holds what git lacks too.
  std::map<std::string, Gap> exposed;

  // A file that a call names is met twice if the whole project is saved too.
  void add(Gap gap) {
    constexpr size_t kMostCompared = 200;
    if (gaps.size() > kMostCompared || std::ranges::count(gaps, gap.name, &Gap::name) == 0)
      gaps.push_back(std::move(gap));
  }
  bool is_complete() const { return gaps.empty(); }
  bool has(Lack cause) const { return std::ranges::count(gaps, cause, &Gap::cause) > 0; }

  // The gap that `path` lies in, or one inside it; null if there is none.
  const Gap* gap_at(const std::string& path) const {
    const auto found = std::ranges::find_if(gaps, [&](const Gap& gap) {
      return os::is_within(path, gap.path) || os::is_within(gap.path, path);
    });
    return found == gaps.end() ? nullptr : &*found;
  }
};

}  // namespace project
