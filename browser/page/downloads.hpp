#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "browser/devtools/devtools.hpp"

namespace browser {

// The downloads of one call. The browser writes them into its profile under names of its own, and
// only a whole file is copied to the task's folder. The site proposes the name, so no file there is
// replaced, and none gets a name that a program or an agent would take for its settings.
class Downloads {
 public:
  struct Outcome {
    std::string path;  // Empty when nothing was saved.
    std::string note;
  };

  explicit Downloads(Devtools& devtools) : devtools_(devtools) {}

  // With no folder, every download is refused.
  void open(std::string staging, std::string folder);
  void cancel();  // Those under way.

  // The parameters of the browser's two events. `ours` says that it comes from the task's origins.
  void begin(const Json& download, bool ours);
  void advance(const Json& progress);

  bool is_busy() const { return !names_.empty(); }
  bool has_news() const { return is_busy() || !outcomes_.empty(); }
  std::vector<Outcome> take() { return std::exchange(outcomes_, {}); }

 private:
  void refuse(const std::string& id, const std::string& name, std::string_view why);

  Devtools& devtools_;
  std::string staging_;
  std::string folder_;
  size_t begun_ = 0;
  std::map<std::string, std::string> names_;  // Of those under way, by id.
  std::vector<Outcome> outcomes_;
};

// The name that a file is saved under, unless that is taken.
std::string safe_file_name(std::string_view proposed);

}  // namespace browser
