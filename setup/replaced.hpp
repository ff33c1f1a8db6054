#pragma once

#include <string>

#include "setup/file_edit.hpp"
#include "text/json.hpp"

namespace setup {

// The values that one installation replaced, so that `uninstall` can put them back. A backup of the
// file would not do, since the user may change other settings meanwhile.
class Replaced {
 public:
  explicit Replaced(const std::string& settings_path);

  // `before` is null for a setting that was absent. Of several changes, the first `before` is kept.
  void note(const std::string& name, const Json& before, const Json& after);

  // What to put back; nothing if it was not replaced, or has been changed since.
  std::optional<Json> original(const std::string& name, const Json& now) const;

  FileEdit saved() const;
  FileEdit forgotten() const;

 private:
  FileEdit file_;
  Json values_;
};

}  // namespace setup
