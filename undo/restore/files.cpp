#include "undo/restore/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <map>

#include "os/file.hpp"
#include "os/path.hpp"
#include "undo/capture/capture.hpp"
#include "undo/store/objects.hpp"
#include "undo/store/sqlite_file.hpp"

namespace undo {
namespace {

constexpr mode_t kWayIn = 0700;

// Only root can give a file away, and anyone else already owns what they make.
void give_to_owner(const std::string& path, const State& state) {
  [[maybe_unused]] const int refused = ::lchown(path.c_str(), state.owner, state.group);
}

bool has_other_names(const std::string& path) {
  struct stat status {};
  return ::lstat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) && status.st_nlink > 1;
}

// SQLite would apply a log that was left behind to whichever database next has that name. What it
// holds is in the image of the database that it belonged to.
void remove_companions(const std::string& database) {
  for (const char* ending : {"-wal", "-shm", "-journal"}) ::unlink((database + ending).c_str());
}

class Restorer {
 public:
  Restorer(const Store& store, std::vector<Step>& steps) : store_(store), steps_(steps) {}

  std::vector<LeftAlone> run() && {
    const auto forwards = [&](bool (Restorer::*take)(const Step&)) {
      for (const Step& step : steps_) attempt(step, take);
    };
    forwards(&Restorer::check_untouched);
    forwards(&Restorer::open_folder);
    forwards(&Restorer::clear_file);
    forwards(&Restorer::move_back);
    for (auto step = steps_.rbegin(); step != steps_.rend(); ++step)
      attempt(*step, &Restorer::clear_folder);
    forwards(&Restorer::make);
    // With its HEAD a git folder is a repository again, and a later run would leave it as it is.
    forwards(&Restorer::make_head);
    for (auto folder = modes_.rbegin(); folder != modes_.rend(); ++folder) {
      if (state_of(folder->first).kind == Kind::folder)
        ::chmod(folder->first.c_str(), folder->second);
    }
    forwards(&Restorer::look_again);
    std::erase_if(steps_, [&](const Step& step) { return failed_.contains(step.path); });
    std::vector<LeftAlone> left;
    left.reserve(failed_.size());
    for (auto& [path, failure] : failed_) left.push_back(std::move(failure));
    return left;
  }

 private:
  void attempt(const Step& step, bool (Restorer::*take)(const Step&)) {
    if (!failed_.contains(step.path) && !(this->*take)(step))
      failed_.try_emplace(step.path, LeftAlone{step.path, os::last_error(), true});
  }

  bool leave(const Step& step, const std::string& reason, bool is_loss) {
    failed_.emplace(step.path, LeftAlone{step.path, reason, is_loss});
    return false;
  }

  // A folder that is closed to its owner is opened until the end.
  bool enter(const std::string& folder) {
    const State state = state_of(folder);
    if (state.kind == Kind::folder && os::real_path(folder) == folder &&
        ::access(folder.c_str(), W_OK | X_OK) != 0 &&
        ::chmod(folder.c_str(), state.mode | kWayIn) == 0)
      modes_.try_emplace(folder, state.mode);
    return make_folders(folder);
  }

  bool enter_above(const std::string& path) { return enter(os::parent_of(path)); }

  bool check_untouched(const Step& step) {
    return !step.now.has_content() || is_same_inode(step.now, state_of(step.path)) ||
           leave(step, "changed since the call", false);
  }

  bool open_folder(const Step& step) {
    if (step.now.kind != Kind::folder || step.wanted.kind != Kind::folder) return true;
    modes_[step.path] = step.wanted.mode;
    return ::chmod(step.path.c_str(), step.wanted.mode | kWayIn) == 0;
  }

  bool clear_file(const Step& step) {
    const bool is_replaced = step.wanted.exists() && step.wanted.kind != Kind::folder;
    if (!step.now.exists() || step.now.kind == Kind::folder || is_replaced) return true;
    const bool was_database = is_database(step.path, step.now);
    if (!enter_above(step.path) || ::unlink(step.path.c_str()) != 0) return false;
    if (was_database) remove_companions(step.path);
    return true;
  }

  bool move_back(const Step& step) {
    if (step.moved_to.empty()) return true;
    if (state_of(step.path).exists()) return leave(step, "changed since the call", false);
    return enter_above(step.moved_to) && enter_above(step.path) &&
           ::rename(step.moved_to.c_str(), step.path.c_str()) == 0;
  }

  bool clear_folder(const Step& step) {
    if (step.now.kind != Kind::folder || step.wanted.kind == Kind::folder) return true;
    if (enter_above(step.path) && ::rmdir(step.path.c_str()) == 0) return true;
    return (errno == ENOTEMPTY || errno == EEXIST) &&
           leave(step, "the folder holds files that undo keeps", step.wanted.exists());
  }

  static bool is_head(const Step& step) {
    return step.wanted.role == Role::git && os::base_name(step.path) == "HEAD";
  }

  bool make(const Step& step) { return is_head(step) || put(step); }
  bool make_head(const Step& step) { return !is_head(step) || put(step); }

  bool put(const Step& step) {
    const auto& [path, now, wanted, moved_to] = step;
    if (!wanted.exists() || !moved_to.empty()) return true;
    if (wanted.kind == Kind::folder) return now.kind == Kind::folder || put_folder(step);
    if (has_same_content(now, wanted)) return ::chmod(path.c_str(), wanted.mode) == 0;
    const auto bytes = wanted.has_content() ? read_object(store_, wanted.id) : std::string();
    if (!bytes) return leave(step, "neither the store nor git has its content", true);
    if (!enter_above(path)) return false;
    // Writing a large file takes long enough for somebody to save over it.
    const State last = state_of(path);
    const bool is_shared =
        wanted.kind == Kind::file && now.inode == wanted.inode && has_other_names(path);
    if (last.has_content() && !is_same_inode(last, now) && !is_shared)
      return leave(step, "changed since the call", false);
    if (is_sqlite(*bytes) || is_database(path, now)) remove_companions(path);
    if (!is_shared) return put_content(path, *bytes, wanted);
    // The call wrote through to every hard link, and so must its undoing.
    const os::Descriptor file(::open(path.c_str(), O_WRONLY | O_TRUNC | O_NOFOLLOW | O_CLOEXEC));
    return file && os::write_all(file.get(), *bytes) && ::fchmod(file.get(), wanted.mode) == 0;
  }

  // Another program may have undone our work, or a file system may have taken it differently.
  bool look_again(const Step& step) {
    const State& wanted = step.wanted;
    State state = state_of(step.path);
    if (state.kind == Kind::unknown) return true;  // A folder above it is closed, as it was.
    if (state.has_content() && wanted.hashed() && step.moved_to.empty()) {
      const auto bytes = content_even_if_closed(step.path, state);
      state.id = bytes ? id_of(*bytes) : Id{};
    }
    // Where letter case is ignored, a file that was renamed back is at both paths.
    const bool is_back = has_same_content(state, wanted) ||
                         (!wanted.exists() && state.inode != step.now.inode) ||
                         (wanted.has_content() && is_database(step.path, state));
    return is_back ||
           leave(step, "it is not as undo wrote it; another program may be changing it", true);
  }

  bool put_folder(const Step& step) {
    if (!enter_above(step.path)) return false;
    const mode_t mask = ::umask(0);
    const bool made = ::mkdir(step.path.c_str(), step.wanted.mode | kWayIn) == 0;
    ::umask(mask);
    if (!made && state_of(step.path).kind != Kind::folder) return false;
    give_to_owner(step.path, step.wanted);
    modes_[step.path] = step.wanted.mode;
    return true;
  }

  const Store& store_;
  std::vector<Step>& steps_;
  std::map<std::string, LeftAlone, WalkOrder> failed_;
  std::map<std::string, mode_t, WalkOrder> modes_;  // What folders get at the end.
};

}  // namespace

std::optional<std::string> content_even_if_closed(const std::string& path, const State& state) {
  auto bytes = content_of(path, state);
  if (bytes || state.kind != Kind::file || (state.mode & S_IRUSR) != 0 ||
      ::chmod(path.c_str(), state.mode | S_IRUSR) != 0)
    return bytes;
  bytes = content_of(path, state);
  ::chmod(path.c_str(), state.mode);
  return bytes;
}

bool make_folders(const std::string& path) {
  const State state = state_of(path);
  if (state.exists()) {
    const bool is_real = state.kind == Kind::folder && os::real_path(path) == path;
    errno = state.kind == Kind::unknown ? EACCES : ENOTDIR;
    return is_real;
  }
  return make_folders(os::parent_of(path)) && ::mkdir(path.c_str(), 0777) == 0;
}

bool put_content(const std::string& path, std::string_view bytes, const State& state) {
  const std::string draft = os::join_path(os::parent_of(path), kDraftName);
  ::unlink(draft.c_str());
  bool made = false;
  if (state.kind == Kind::link) {
    made = ::symlink(std::string(bytes).c_str(), draft.c_str()) == 0;
  } else if (state.kind == Kind::pipe) {
    made = ::mkfifo(draft.c_str(), 0600) == 0;
  } else {
    const os::Descriptor file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    made = file && os::write_all(file.get(), bytes);
  }
  if (made) give_to_owner(draft, state);  // Before the mode, whose set-user bit it would clear.
  if (made && (state.kind == Kind::link || ::chmod(draft.c_str(), state.mode) == 0) &&
      ::rename(draft.c_str(), path.c_str()) == 0)
    return true;
  const int cause = errno;
  ::unlink(draft.c_str());
  errno = cause;
  return false;
}

std::vector<LeftAlone> restore_files(const Store& store, std::vector<Step>& steps) {
  return Restorer(store, steps).run();
}

}  // namespace undo
