#include "setup/file_edit.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <stdexcept>

#include "agents/registration/settings_file.hpp"
#include "os/file.hpp"

namespace setup {

std::string backup_path(const std::string& path) {
  return path + ".jev-autopilot.bak";
}

void apply(const FileEdit& edit) {
  if (!edit.changes()) return;
  const auto require = [](bool done, const std::string& path) {
    if (!done) throw std::runtime_error(path + " cannot be written: " + os::last_error());
  };
  std::filesystem::path target = edit.path;
  while (std::filesystem::is_symlink(target))
    target = target.parent_path() / std::filesystem::read_symlink(target);
  if (agents::read_if_present(edit.path) != edit.before)
    throw std::runtime_error(edit.path + " was changed just now by something else. Try again.");
  struct stat status {};
  const bool exists = stat(target.c_str(), &status) == 0;
  require(!exists || access(target.c_str(), W_OK) == 0, edit.path);
  const std::string backup = backup_path(edit.path);
  if (edit.back_up) require(os::replace_file(backup, edit.before.value_or("")), backup);
  require(edit.after ? os::replace_file(target, *edit.after, exists ? status.st_mode & 0777 : 0600)
                     : unlink(target.c_str()) == 0,
          edit.path);
  if (edit.drop_backup) unlink(backup.c_str());
}

}  // namespace setup
