#include "undo/capture/repository.hpp"

#include <algorithm>
#include <cerrno>
#include <climits>
#include <set>

#include "os/file.hpp"
#include "os/path.hpp"
#include "project/disk.hpp"
#include "project/repository.hpp"
#include "text/strings.hpp"
#include "undo/store/objects.hpp"

namespace undo {
namespace {

// A history this small is saved whole, so that it comes back without a remote. A clone inside the
// project is likelier to be deleted, and its remote to be gone.
constexpr double kSmallHistoryKilobytes = 4 << 10;
constexpr double kSmallCloneKilobytes = 64 << 10;
constexpr size_t kMostPathArguments = 200;

std::string as_lines(const std::set<std::string_view>& objects) {
  std::string lines;
  for (const std::string_view object : objects) lines.append(object).append("\n");
  return lines;
}

bool has_history_within(const os::Git& git, double most_kilobytes) {
  const std::string counts = git.run({"count-objects", "-v"}).value_or("alternate:");
  double kilobytes = 0;
  for (const std::string_view line : text::lines(counts)) {
    if (line.starts_with("size"))
      kilobytes += text::parse_number(text::split(line).back()).value_or(0);
  }
  return kilobytes <= most_kilobytes && !text::contains(counts, "alternate:");
}

// The default branch, which nobody deletes. Any other tracking ref is no proof that the remote
// still has its commits.
std::string_view default_tip(const Repository& repository, const std::string& remote) {
  const std::string folder = "refs/remotes/" + remote + '/';
  for (const char* branch : {"HEAD", "main", "master"}) {
    for (const std::string_view line : text::split(repository.refs, "\n")) {
      const auto words = text::split(line, " ");
      if (words.size() >= 3 && words[2] == folder + branch) return words[0];
    }
  }
  return "";
}

// A history with only `pushed` and `remotes` filled in.
History left_to_remotes(const Store& store, const os::Git& git, const Repository& repository) {
  const std::string settings =
      git.run({"config", "-z", "--get-regexp", R"(^remote\..*\.url$)"}).value_or("");
  History history;
  for (const std::string_view setting : os::split_at_nul(settings)) {
    const std::string_view key = setting.substr(0, setting.find('\n'));
    const std::string tip(default_tip(repository, std::string(key.substr(7, key.size() - 11))));
    std::string address(setting.substr(std::min(key.size() + 1, setting.size())));
    if (address.starts_with("file://")) address.erase(0, 7);
    const bool is_local = !text::contains(address, ':');
    if (is_local)
      address =
          os::real_path(address.starts_with("~/") ? store.settings().home + address.substr(1)
                                                  : os::normal_path(repository.tree, address));
    // One on this machine can be asked, and is no help if it goes with the project.
    if (tip.empty() ||
        (is_local &&
         (os::is_within(address, store.project()) ||
          !text::contains(git.run_online({"ls-remote", "--heads", "--", address}).value_or(""),
                          "refs/"))))
      continue;
    history.pushed += tip + '\n';
    history.remotes += address + '\n';
  }
  return history;
}

std::string excluding(std::string_view objects) {
  std::string lines;
  for (const std::string_view object : text::split(objects))
    lines.append("^").append(object).append("\n");
  return lines;
}

// In the format of `git diff-index --raw -z`, with the letter N for an entry of `git add -N`.
std::optional<std::string> staged_since(const os::Git& git, std::string_view start) {
  const auto ask = [&](const char* option) {
    return git.run({"diff-index", "--cached", "--raw", "-z", "--no-renames", "--no-abbrev", option,
                    std::string(start), "--"});
  };
  auto staged = ask("--ita-visible-in-index");
  const std::string new_and_empty = hex_of(id_of("")) + " A" + '\0';
  if (!staged || !text::contains(*staged, new_and_empty)) return staged;
  const std::string real = ask("--ita-invisible-in-index").value_or(*staged);
  for (size_t at = 0; (at = staged->find(new_and_empty, at)) != std::string::npos; ++at) {
    const size_t path = at + new_and_empty.size();
    if (!text::contains(real, staged->substr(at, staged->find('\0', path) + 1 - at)))
      (*staged)[path - 2] = 'N';
  }
  return staged;
}

std::optional<std::string> pack_since(const os::Git& git, const History& history,
                                      const std::string& tips, int64_t limit) {
  return git.run({"pack-objects", "--revs", "--reflog", "--stdout", "--quiet", "--window=0",
                  "--delta-base-offset", "--missing=allow-any"},
                 tips + excluding(history.tips) + excluding(history.pushed),
                 std::min<int64_t>(limit, INT_MAX));
}

}  // namespace

os::Git git_for(const Store& store, const Repository& repository, os::Deadline deadline) {
  const bool has_tree = state_of(repository.tree).kind == Kind::folder;
  std::vector<std::string> place{"--literal-pathspecs", "--git-dir=" + repository.folder, "-C",
                                 has_tree ? repository.tree : "/"};
  if (!repository.tree.empty()) place.push_back("--work-tree=" + repository.tree);
  return {store.project(), place, deadline};
}

std::optional<Repository> locate_repository(const std::string& tree) {
  const auto folders = project::git_folders_of(project::real_disk(), tree);
  if (!folders) return std::nullopt;
  return Repository{tree, os::real_path(folders->own), os::real_path(folders->common)};
}

void read_repository(const os::Git& git, Repository& repository) {
  // Asking for the type makes git fail when an object is gone.
  auto refs =
      git.run({"for-each-ref", "--format=%(objectname) %(objecttype) %(refname) %(symref)"});
  repository.refs = refs.value_or("");
  const std::string head =
      refs ? git.run({"rev-parse", "HEAD", "--symbolic-full-name", "HEAD", "--"}).value_or("") : "";
  const auto names = text::split(head);
  repository.head = names.size() < 2 ? "" : names[0];
  repository.branch = names.size() < 2 ? "" : names[1];
  repository.picked.clear();
  for (const char* name : {"CHERRY_PICK_HEAD", "REVERT_HEAD", "REBASE_HEAD"}) {
    if (!state_of(os::join_path(repository.common, "reftable")).exists()) break;
    if (const auto object = git.run({"rev-parse", "--quiet", "--verify", name}))
      repository.picked.append(text::trim(*object)).append(" ").append(name) += '\n';
  }
  repository.stashes.clear();
  if (text::contains(repository.refs, " refs/stash ")) {
    repository.stashes =
        git.run({"log", "--walk-reflogs", "--format=%H %gs", "refs/stash", "--"}).value_or("");
  }
  std::optional<std::string> staged;
  if (refs && state_of(os::join_path(repository.folder, "index")).exists()) {
    const auto start = !repository.head.empty() ? repository.head
                                                : git.run({"hash-object", "-t", "tree", "--stdin"});
    staged = staged_since(git, text::trim(start.value_or("")));
  }
  if (staged && text::contains(*staged, std::string_view(" U\0", 3)))
    *staged += git.run({"ls-files", "--unmerged", "-z"}).value_or("");
  repository.staged = staged.value_or("");
  repository.indexed = staged.has_value();
  repository.readable = refs && !git.is_late();
}

void save_history(Store& store, const os::Git& git, Repository& repository, bool doomed) {
  History& history = repository.history;
  const std::string tips = tips_of(repository);
  const bool is_clone = !os::is_within(store.project(), repository.tree);
  const bool whole =
      doomed || !text::contains(repository.refs, " refs/remotes/") ||
      has_history_within(git, is_clone ? kSmallCloneKilobytes : kSmallHistoryKilobytes);
  const History left = whole ? History() : left_to_remotes(store, git, repository);
  // The packs still do if the remotes have only gained commits.
  if (left.pushed != history.pushed && !history.pushed.empty() &&
      git.run({"rev-list", "-1", "--stdin"}, history.pushed + excluding(left.pushed)) != "")
    history = {};
  history.pushed = left.pushed;
  history.remotes = left.remotes;
  history.held = Held::stored;
  if (tips == history.tips) return;

  const int64_t limit = store.settings().limits.room() / 2;
  auto pack = pack_since(git, history, tips, limit);
  if (!pack && errno == 0 && !history.tips.empty()) {  // Git has pruned one of the old tips.
    history.tips.clear();
    history.packs.clear();
    pack = pack_since(git, history, tips, limit);
  }
  if (!pack) {
    history.held = git.is_late() ? Held::late : errno == 0 ? Held::unreadable : Held::no_room;
  } else if (const Id id = id_of(*pack); write_object(store, id, *pack)) {
    if (std::ranges::count(history.packs, id) == 0) history.packs.push_back(id);
    history.tips = tips;
  } else {
    history.held = cause_of_failed_write();
  }
}

bool has_sound_objects(const os::Git& git, const Repository& repository) {
  // Packing reads every object to its end.
  return git.run({"pack-objects", "--revs", "--stdout", "--quiet", "--window=0",
                  "--missing=allow-promisor"},
                 tips_of(repository) + excluding(repository.history.pushed)) ||
         errno != 0;
}

bool has_touched_objects(const Repository& repository, Time since) {
  constexpr Time kClockSlack = kSecond / 50;  // File times come from a coarser clock.
  constexpr size_t kMostFolders = 1000;
  const std::string objects = os::join_path(repository.common, "objects");
  auto names = os::list_directory(objects, kMostFolders).value_or(std::vector<std::string>());
  names.emplace_back(".");
  return std::ranges::any_of(names, [&](const std::string& name) {
    return state_of(os::join_path(objects, name)).changed >= since - kClockSlack;
  });
}

Refs refs_of(const Repository& repository) {
  Refs refs;
  for (const std::string_view line : text::split(repository.refs, "\n")) {
    const auto words = text::split(line, " ");
    if (words.size() == 3 && words[2] != "refs/stash") refs.emplace(words[2], words[0]);
  }
  return refs;
}

std::vector<Stash> stashes_of(const Repository& repository) {
  std::vector<Stash> stashes;
  for (std::string_view line : text::split(repository.stashes, "\n")) {
    const std::string_view commit = text::take_piece(line, " ");
    stashes.push_back({commit, text::trim(line)});
  }
  return stashes;
}

Refs refs_only_in(const Repository& one, const Repository& other) {
  Refs refs = refs_of(one);
  for (const auto& [name, object] : refs_of(other)) refs.erase(name);
  return refs;
}

std::vector<Stash> stashes_only_in(const Repository& one, const Repository& other) {
  std::vector<Stash> stashes = stashes_of(one);
  std::erase_if(stashes,
                [&](const Stash& stash) { return text::contains(other.stashes, stash.commit); });
  return stashes;
}

StagedFiles staged_in(const Repository& repository) {
  StagedFiles files;
  const auto pieces = os::split_at_nul(repository.staged);
  for (size_t i = 0; i < pieces.size(); ++i) {
    if (const size_t tab = pieces[i].find('\t'); tab != std::string_view::npos) {
      files[std::string(pieces[i].substr(tab + 1))].staged.append("\n").append(pieces[i], 0, tab);
      continue;
    }
    const auto words = text::split(pieces[i], ": ");  // Two modes, two objects and a letter.
    const auto side = [&](size_t which) {
      return std::string(words.at(which)).append(" ").append(words.at(which + 2));
    };
    files.emplace(pieces.at(++i), Staged{side(0), side(1), words.back() == "N"});
  }
  return files;
}

std::string tips_of(const Repository& repository) {
  std::set<std::string_view> tips;
  if (!repository.head.empty()) tips.insert(repository.head);
  for (const auto& [name, object] : refs_of(repository)) tips.insert(object);
  for (const Stash& stash : stashes_of(repository)) tips.insert(stash.commit);
  const StagedFiles files = staged_in(repository);
  for (const auto& [path, file] : files) {
    for (const std::string_view line : text::split(file.staged, "\n")) {
      // Neither a removed file nor a submodule has an object here.
      if (line.starts_with("10") || line.starts_with("12")) tips.insert(text::split(line).at(1));
    }
  }
  return as_lines(tips);
}

Listing Listing::of_index(Store& store, const os::Git& git) {
  Listing listing;
  for (const std::string_view line :
       os::split_at_nul(store.keep(git.run({"ls-files", "--stage", "-z"}).value_or("")))) {
    // MODE OBJECT STAGE, a tab and the path. No commit need hold a side of a conflict.
    const size_t tab = line.find('\t');
    listing.files_.emplace_back(line.substr(tab + 1),
                                line[tab - 1] == '0' ? line.substr(7, tab - 9) : "");
  }
  return listing;
}

Listing Listing::of_commit(Store& store, const os::Git& git, std::string_view commit,
                           const std::vector<std::string>& paths) {
  std::vector<std::string> arguments{"ls-tree", "-r", "-z", "--full-tree", std::string(commit)};
  if (paths.size() <= kMostPathArguments) {
    arguments.emplace_back("--");
    arguments.insert(arguments.end(), paths.begin(), paths.end());
  }
  Listing listing;
  for (const std::string_view line :
       os::split_at_nul(store.keep(git.run(arguments).value_or("")))) {
    const size_t tab = line.find('\t');  // After MODE TYPE OBJECT.
    listing.files_.emplace_back(line.substr(tab + 1), text::split(line.substr(0, tab)).back());
  }
  return listing;
}

std::string_view Listing::object_at(std::string_view path) const {
  const auto found = std::ranges::lower_bound(files_, std::pair(path, std::string_view()));
  return found == files_.end() || found->first != path ? "" : found->second;
}

std::optional<Id> Listing::id_at(std::string_view path) const {
  // An entry made by `git add --intent-to-add` names the empty blob, which may not exist.
  static const Id kEmpty = id_of("");
  const auto id = id_from(object_at(path));
  return id == kEmpty ? std::nullopt : id;
}

bool Listing::has_any_in(std::string_view path) const {
  const auto starts_at = [&](std::string_view start) {
    const auto found = std::ranges::lower_bound(files_, std::pair(start, std::string_view()));
    return found != files_.end() && os::is_within(found->first, path);
  };
  return starts_at(path) || starts_at(std::string(path) + '/');
}

}  // namespace undo
