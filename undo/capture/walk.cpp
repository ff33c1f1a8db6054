#include "undo/capture/walk.hpp"

#include <fcntl.h>

#include <sys/stat.h>
#include <algorithm>
#include <cerrno>
#include <climits>
#include <map>

#include "os/file.hpp"
#include "os/path.hpp"
#include "project/disk.hpp"
#include "project/repository.hpp"
#include "project/work.hpp"
#include "text/strings.hpp"
#include "undo/capture/links.hpp"
#include "undo/store/objects.hpp"
#include "undo/store/sqlite_file.hpp"

namespace undo {
namespace {

// How many levels of a large output folder are searched for a database, a key or a checkout.
constexpr int kSiftedLevels = 2;

// What a folder passes down to the things in it.
struct Place {
  Role role = Role::work;
  Checkout* checkout = nullptr;
  Allowance* allowance = nullptr;
  int sifted_levels = 0;  // Above zero, only what is precious is wanted.
  int depth = 0;
  std::string_view git_folder;
};

// An index up to this size is saved as it is, with its marks and conflicts.
constexpr int64_t kSmallIndexBytes = 256 << 10;

// Objects are saved as packs, and a large index as a list of what is staged.
bool is_unwanted_git_file(std::string_view path, int64_t size, std::string_view git_folder) {
  const std::string_view name = os::base_name(path);
  const std::string folder = os::parent_of(path);
  const bool at_top =
      folder == git_folder || os::seen_from(git_folder, os::parent_of(folder)) == "worktrees";
  return name.ends_with(".lock") ||
         (at_top && (text::one_of(name, "objects FETCH_HEAD") ||
                     (name == "index" && size > kSmallIndexBytes) ||
                     name.starts_with("sharedindex.") || name.starts_with("fsmonitor")));
}

// A submodule that is checked out is saved as a repository. Any other only has this folder.
bool is_active_submodule(std::string_view folder, std::string_view git_folder) {
  constexpr size_t kLargestConfig = 1 << 20;
  if (!os::is_within(folder, os::join_path(git_folder, "modules"))) return false;
  const std::string config =
      os::read_file(os::join_path(folder, "config"), kLargestConfig).value_or("");
  return std::ranges::any_of(text::lines(config), [&](std::string_view line) {
    return text::trim(line).starts_with("worktree =") &&
           state_of(os::join_path(folder, text::trim(line.substr(line.find('=') + 1))) + "/.git")
               .exists();
  });
}

// A database's log and journal are saved as part of it, so it has changed whenever they have.
void fold_companions(Entries& entries, const Entries& known) {
  for (auto& [path, state] : entries) {
    const std::string_view owner = state.kind == Kind::file ? database_beside(path) : "";
    const Entry* database = owner.empty() ? nullptr : find_entry(entries, owner);
    if (database == nullptr || !is_database(std::string(owner), database->state)) continue;
    const Entry* old = find_entry(known, path);
    State& whole = entries[database - entries.data()].state;
    if (!path.ends_with("-shm") && (old == nullptr || old->state.role != Role::companion ||
                                    !is_untouched(old->state, state))) {
      whole.id = {};
      if (whole.saved()) whole.held = Held::not_yet;
    }
    state.role = Role::companion;
    state.held = Held::unwanted;
  }
}

bool entry_precedes(const Entry& one, const Entry& other) {
  return precedes(one.path, other.path);
}

class Walker {
 public:
  Walker(Store& store, const Request& request, const Snapshot& known)
      : store_(store), request_(request), known_(known), old_(*known.entries) {
    if (!request.named) walked_.entries.reserve(old_.size() + old_.size() / 16);
  }

  Walked run() && {
    for (const Target& root : request_.roots) visit_root(root);
    if (!request_.named) visit_linked();
    for (const std::string& tree : request_.trees) enter(locate_repository(tree));
    for (const Repository& repository : request_.earlier) {
      if (enter(locate_repository(repository.tree)) == nullptr)
        enter(Repository{repository.tree, repository.folder, repository.common});
    }
    // Git's folders were listed apart, as each was met. They come first, so that theirs is the
    // entry that stays where a path was listed twice.
    std::ranges::sort(git_entries_, [](const Entry& one, const Entry& other) {
      return one.path == other.path ? one.state.held < other.state.held
                                    : entry_precedes(one, other);
    });
    Entries& entries = walked_.entries;
    entries.insert(entries.begin(), git_entries_.begin(), git_entries_.end());
    std::inplace_merge(entries.begin(), entries.begin() + std::ssize(git_entries_), entries.end(),
                       entry_precedes);
    const auto same_path = [](const Entry& one, const Entry& other) {
      return one.path == other.path;
    };
    entries.erase(std::unique(entries.begin(), entries.end(), same_path), entries.end());
    fold_companions(entries, old_);
    return std::move(walked_);
  }

 private:
  struct Child {
    std::string_view path;
    const Entry* old;
  };

  Entries& entries_for(const Place& place) {
    return place.git_folder.empty() ? walked_.entries : git_entries_;
  }

  void visit_root(const Target& root) {
    const std::string_view path = store_.keep(root.path);
    State state = state_of(root.path);
    if (!state.exists() || (state.kind == Kind::folder && !root.tree)) {
      if (state.exists()) state.held = Held::unwanted;
      walked_.entries.push_back({path, state});
      return;
    }
    if (state.kind == Kind::folder && os::base_name(path) == ".git") {
      enter(locate_repository(os::parent_of(path)));
      return;
    }
    Place place;
    // A repository of dotfiles would have git search the whole home folder.
    const Entry* old = find_entry(old_, path);
    const bool is_new = request_.named && old != nullptr && !old->state.exists();
    const std::string tree = state.kind != Kind::folder || is_new
                                 ? ""
                                 : project::work_tree_of(project::real_disk(), path,
                                                         os::real_path(store_.settings().home));
    if (!tree.empty()) place.checkout = enter(locate_repository(tree));
    visit(AT_FDCWD, {path, old}, place);
  }

  // What the project links to is the project's, and so is what that links to in turn.
  void visit_linked() {
    Entries& entries = walked_.entries;
    std::vector<std::string>& linked = walked_.linked;
    for (size_t next = 0; next < links_.size(); ++next) {
      const std::string place = place_linked_by(store_, links_[next]);
      if (place.empty() || std::ranges::any_of(linked, [&](const std::string& other) {
            return os::is_within(place, other);
          }))
        continue;
      linked.push_back(place);
      const auto first = std::ssize(entries);
      visit_root({place, true});
      std::inplace_merge(entries.begin(), entries.begin() + first, entries.end(), entry_precedes);
    }
  }

  Checkout* enter(std::optional<Repository> located) {
    if (!located || located->tree.empty()) return nullptr;
    for (Checkout& checkout : walked_.checkouts) {
      if (checkout.repository.tree == located->tree) return &checkout;
    }
    const auto [stamp, is_new] = stamps_.try_emplace(located->common);
    if (is_new) stamp->second = visit_git_folder(stamp->first);
    located->stamp = stamp->second;
    const Repository* known = repository_at(known_.repositories, located->tree);
    return &walked_.checkouts.emplace_back(store_, *std::move(located), known, request_.deadline);
  }

  // Gives a stamp that changes when a ref, the index or the packs do.
  std::string visit_git_folder(const std::string& folder) {
    const std::string_view path = store_.keep(folder);
    const size_t first = git_entries_.size();
    const auto has = [&](const char* name) { return state_of(os::join_path(path, name)).exists(); };
    // A .git file may point anywhere, and the folder there must not be taken for git's.
    if (os::base_name(path) == ".git" || has("HEAD") || has("objects"))
      visit(AT_FDCWD, {path, find_entry(old_, path)}, {.role = Role::git, .git_folder = path});
    std::string stamps = std::to_string(state_of(os::join_path(path, "objects/pack")).changed);
    for (size_t i = first; i < git_entries_.size(); ++i) {
      const auto& [file, state] = git_entries_[i];
      if (state.held == Held::unwanted ? os::base_name(file) != "index"
                                       : state.kind == Kind::folder)
        continue;
      if (state.recent != 0) return "";
      stamps.append(file).append(std::to_string(state.changed));
    }
    return hex_of(id_of(stamps));
  }

  Role role_of(const Child& child, const State& state, const Place& place) {
    const bool is_folder = state.kind == Kind::folder;
    if (place.role == Role::git) return Role::git;
    if (place.depth == 0 && !(request_.named && is_folder)) return Role::work;
    const State* old = standing_verdict(child, state, place);
    // A tool may have marked a folder as its own since.
    if (old != nullptr &&
        (!is_folder || old->role == Role::output || old->modified == state.modified))
      return old->role;

    using project::Evidence;
    using project::Standing;
    const auto standing = [&] {
      if (place.role == Role::output) return Standing::ignored;
      if (place.checkout == nullptr || !place.checkout->repository.readable)
        return Standing::unversioned;
      if (place.checkout->tracks_any_in(child.path)) return Standing::tracked;
      const bool ignored =
          project::is_regenerable(os::base_name(child.path)) || place.checkout->ignores(child.path);
      return ignored ? Standing::ignored : Standing::untracked;
    };
    const project::Entry entry{
        .kind = is_folder ? project::Entry::Kind::directory : project::Entry::Kind::file,
        .executable = state.kind == Kind::file && (state.mode & S_IXUSR) != 0};
    const Evidence around = place.role == Role::output ? Evidence::owned
                            : place.role == Role::work ? Evidence::none
                                                       : Evidence::named;
    const project::Nature nature =
        project::nature_of(project::real_disk(), std::string(child.path), entry, around, standing);
    return nature == project::Nature::work     ? Role::work
           : nature == project::Nature::output ? Role::output
                                               : Role::perhaps_output;
  }

  // What was known of it, if git need not be asked again. Taking something for work is always safe.
  const State* standing_verdict(const Child& child, const State& state, const Place& place) const {
    if (child.old == nullptr || request_.afresh || place.role == Role::output) return nullptr;
    const State& old = child.old->state;
    const bool same_rules =
        place.checkout != nullptr && !place.checkout->has_changed() && !request_.named;
    const bool stands = old.role == Role::work ||
                        (old.role != Role::git && old.role != Role::companion && same_rules);
    return stands && old.kind == state.kind && old.held != Held::late ? &old : nullptr;
  }

  static const char* name_for(int parent, std::string_view path) {
    return parent == AT_FDCWD ? path.data() : os::base_name(path).data();
  }

  Allowance allowance_for_output(std::string_view path) const {
    if (request_.named) return kNamedOutputAllowance;
    return project::is_regenerable(os::base_name(path)) ? Allowance{-1, -1} : kOutputAllowance;
  }

  void visit(int parent, const Child& child, const Place& place) {
    State state = state_at(parent, name_for(parent, child.path), now_);
    if (!state.exists()) return;
    state.role = role_of(child, state, place);
    if (place.sifted_levels > 0 && state.role == Role::output && state.kind != Kind::folder) return;
    if (place.allowance != nullptr) {
      --place.allowance->entries;
      place.allowance->bytes -= state.kind == Kind::file ? state.size : 0;
    }
    if (state.kind == Kind::link && state.role != Role::output && state.role != Role::git)
      links_.push_back(child.path);
    if (state.role == Role::git &&
        (is_unwanted_git_file(child.path, state.size, place.git_folder) ||
         (state.kind == Kind::folder && is_active_submodule(child.path, place.git_folder)))) {
      state.held = Held::unwanted;
    } else if (state.kind == Kind::folder) {
      return visit_folder(parent, child, state, place);
    } else if (state.has_content()) {
      find_content(child, state, place);
    }
    entries_for(place).push_back({child.path, state});
  }

  void find_content(const Child& child, State& state, const Place& place) const {
    if (state.size > store_.settings().limits.max_file_bytes) {
      state.held = Held::too_large;
    } else if (state.role == Role::output && place.role != Role::output &&
               state.size > allowance_for_output(child.path).bytes) {
      state.held = Held::rebuildable;
    } else if (child.old != nullptr && is_untouched(child.old->state, state)) {
      const Held held = child.old->state.held;
      // A target's own file is not captured together with the repository that lends it.
      const bool kept = held == Held::borrowed ? place.depth > 0
                                               : held == Held::stored || held >= Held::unreadable;
      state.held = kept ? held : Held::not_yet;
      state.id = child.old->state.id;
    } else {
      state.held = Held::not_yet;
    }
  }

  void visit_folder(int parent, const Child& folder, State state, Place place) {
    Entries& entries = entries_for(place);
    const bool is_output = state.role == Role::output;
    const bool starts_output = is_output && place.role != Role::output;
    if (folder.path == store_.state_directory()) {
      state.held = Held::unwanted;
      return entries.push_back({folder.path, state});
    }
    if (place.sifted_levels > 0 && is_output) {
      const bool is_checkout = state_of(os::join_path(folder.path, ".git")).inode != 0;
      if (!is_checkout) return sift(parent, folder, state, place, place.sifted_levels - 1);
      state.role = Role::work;
    }
    place.role = state.role;
    place.sifted_levels = 0;
    if (!starts_output && (place.depth != 1 || is_output || state.role == Role::git)) {
      if (state.role == Role::work && is_output) place.allowance = nullptr;
      return descend(parent, folder, state, place);
    }

    const Held excess = starts_output ? Held::rebuildable : Held::too_many;
    Allowance allowance = starts_output ? allowance_for_output(folder.path) : kFolderAllowance;
    const bool known_excess = !request_.afresh && !request_.named && folder.old != nullptr &&
                              folder.old->state.held == excess &&
                              folder.old->state.inode == state.inode;
    const size_t first = entries.size();
    place.allowance = &allowance;
    if (!known_excess && !allowance.is_spent()) descend(parent, folder, state, place);
    if (!known_excess && !allowance.is_spent()) return;

    entries.resize(first);
    place.allowance = nullptr;
    if (starts_output) return sift(parent, folder, state, place, kSiftedLevels);
    state.held = excess;
    entries.push_back({folder.path, state});
  }

  void sift(int parent, const Child& folder, State state, Place place, int levels) {
    state.held = Held::rebuildable;
    place.sifted_levels = levels;
    if (levels == 0 || project::is_regenerable(os::base_name(folder.path)))
      return walked_.entries.push_back({folder.path, state});
    descend(parent, folder, state, place);
  }

  void descend(int parent, const Child& folder, const State& state, Place place) {
    Entries& entries = entries_for(place);
    const size_t own = entries.size();
    entries.push_back({folder.path, state});
    const auto give_up = [&](Held cause) { entries[own].state.held = cause; };
    if (os::Clock::now() >= request_.deadline) {
      walked_.whole = false;
      return give_up(Held::late);
    }
    const os::Descriptor opened(::openat(parent, name_for(parent, folder.path),
                                         O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    if (!opened || folder.path.size() >= PATH_MAX) return give_up(Held::unreadable);
    auto children = children_of(folder, state);
    if (!children) return give_up(errno == 0 ? Held::too_many : Held::unreadable);

    const auto git = std::ranges::find_if(
        *children, [](const Child& child) { return child.path.ends_with("/.git"); });
    if (git != children->end() && place.role != Role::git) {
      if (Checkout* checkout = enter(locate_repository(std::string(folder.path)))) {
        place = {.checkout = checkout,
                 .allowance = place.role != Role::output ? place.allowance : nullptr,
                 .depth = place.depth};
        if (git->path == checkout->repository.common) children->erase(git);
      }
    }
    ++place.depth;
    for (const Child& child : *children) {
      if (place.allowance != nullptr && place.allowance->is_spent()) return;
      visit(opened.get(), child, place);
    }
  }

  std::optional<std::vector<Child>> children_of(const Child& folder, const State& state) {
    std::vector<Child> old_children;
    const Entry* const end = old_.data() + old_.size();
    for (const Entry* old = folder.old == nullptr ? end : folder.old + 1;
         old != end && os::is_within(old->path, folder.path);) {
      const std::string_view path = old->path;
      if (path.rfind('/') == folder.path.size()) old_children.push_back({path, old});
      old = old->state.kind != Kind::folder
                ? old + 1
                : std::partition_point(old, end, [&](const Entry& entry) {
                    return os::is_within(entry.path, path);
                  });
    }
    if (folder.old != nullptr && is_untouched(folder.old->state, state) && !request_.afresh &&
        folder.old->state.held == state.held && folder.old->state.role == state.role &&
        (state.held == Held::stored || !request_.named))
      return old_children;

    errno = 0;
    const auto names = os::list_directory(std::string(folder.path), kFolderAllowance.entries);
    if (!names) return std::nullopt;
    std::vector<Child> children;
    auto old = old_children.begin();
    for (const std::string& name : *names) {
      while (old != old_children.end() && os::base_name(old->path) < name) ++old;
      if (old != old_children.end() && os::base_name(old->path) == name) {
        children.push_back(*old);
      } else if (name != kDraftName) {
        children.push_back({store_.keep(os::join_path(folder.path, name)), nullptr});
      }
    }
    return children;
  }

  Store& store_;
  const Request& request_;
  const Snapshot& known_;
  const Entries& old_;
  const Time now_ = time_now();
  Walked walked_;
  Entries git_entries_;
  std::vector<std::string_view> links_;
  std::map<std::string, std::string> stamps_;  // By git folder.
};

}  // namespace

Walked walk(Store& store, const Request& request, const Snapshot& known) {
  return Walker(store, request, known).run();
}

}  // namespace undo
