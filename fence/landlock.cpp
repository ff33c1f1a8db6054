// Landlock only grants, and a grant covers all below it. So a folder with something to keep out is
// not granted itself: each of its other entries is.
#ifdef __linux__

#include <dirent.h>
#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <memory>

#include "fence/kernel.hpp"
#include "os/file.hpp"
#include "os/path.hpp"
#include "os/process.hpp"

namespace fence {
namespace {

// Older headers lack these two. Without the first, no file can be moved to another folder.
constexpr uint64_t kRefer = 1 << 13;
constexpr uint64_t kTruncate = 1 << 14;
constexpr long kVersionWithRefer = 2;
constexpr long kVersionWithTruncate = 3;

constexpr uint64_t kReading = LANDLOCK_ACCESS_FS_READ_FILE;
constexpr uint64_t kOfFiles = kReading | LANDLOCK_ACCESS_FS_WRITE_FILE | kTruncate;
constexpr uint64_t kWriting =
    LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE |
    LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG |
    LANDLOCK_ACCESS_FS_MAKE_SOCK | LANDLOCK_ACCESS_FS_MAKE_FIFO | LANDLOCK_ACCESS_FS_MAKE_BLOCK |
    LANDLOCK_ACCESS_FS_MAKE_SYM | kRefer | kTruncate;

class Ruleset {
 public:
  explicit Ruleset(uint64_t handled) : handled_(handled) {
    const landlock_ruleset_attr attributes{.handled_access_fs = handled};
    rules_ = os::Descriptor(static_cast<int>(
        ::syscall(SYS_landlock_create_ruleset, &attributes, sizeof attributes, 0)));
  }

  // False if `path` had to be granted entry by entry, so that nothing new can be made directly in
  // it.
  bool grant(const std::string& path, uint64_t rights, const std::vector<std::string>& except,
             int parent = AT_FDCWD) {
    const char* name = parent == AT_FDCWD ? path.c_str() : os::base_name(path).data();
    const auto lies_inside = [&](const std::string& other) {
      return other != path && os::is_within(other, path);
    };
    if (std::ranges::none_of(except, lies_inside)) {
      add(os::Descriptor(::openat(parent, name, O_PATH | O_NOFOLLOW | O_CLOEXEC)).get(), rights);
      return true;
    }
    const std::unique_ptr<DIR, int (*)(DIR*)> folder(::opendir(path.c_str()), ::closedir);
    while (const dirent* entry = folder ? ::readdir(folder.get()) : nullptr) {
      const std::string_view own = entry->d_name;
      const std::string inner = os::join_path(path, own);
      if (own != "." && own != ".." && entry->d_type != DT_LNK &&
          std::ranges::count(except, inner) == 0)
        grant(inner, rights, except, ::dirfd(folder.get()));
    }
    return false;
  }

  void add(int file, uint64_t rights) {
    for (const uint64_t allowed : {rights, rights & kOfFiles}) {
      const landlock_path_beneath_attr rule{.allowed_access = allowed & handled_,
                                            .parent_fd = file};
      if (file < 0 ||
          ::syscall(SYS_landlock_add_rule, rules_.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0)
        return;
    }
  }

  bool enforce() const {
    return ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           ::syscall(SYS_landlock_restrict_self, rules_.get(), 0) == 0;
  }

 private:
  uint64_t handled_;
  os::Descriptor rules_;
};

}  // namespace

std::string become_fenced(const Policy& policy, const std::vector<std::string>& command) {
  const long version =
      ::syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  if (version < 0) return "this kernel has no Landlock, or does not let us use it";
  if (version < kVersionWithRefer)
    return "the Landlock of this kernel is too old, as it is before Linux 5.19";
  Ruleset rules((kWriting & (version < kVersionWithTruncate ? ~kTruncate : kWriting)) |
                (policy.hidden.empty() ? 0 : kReading));
  for (const std::string& path : policy.writable) {
    // With a home folder in /tmp, programs need another place for their temporary files.
    if (!rules.grant(path, kWriting, policy.read_only) && path == "/tmp" &&
        std::getenv("TMPDIR") == nullptr)
      ::setenv("TMPDIR", "/var/tmp", 0);
  }
  if (!policy.hidden.empty()) rules.grant("/", kReading, policy.hidden);
  // Programs open their output again, as /dev/stdout.
  for (const int output : {STDOUT_FILENO, STDERR_FILENO}) rules.add(output, kWriting);
  if (!rules.enforce()) return "Landlock refused: " + os::last_error();
  os::become(command.at(0), command);
  return command[0] + " does not start: " + os::last_error();
}

}  // namespace fence

#endif
