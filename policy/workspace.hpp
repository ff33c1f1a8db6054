#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "policy/facts.hpp"
#include "policy/value.hpp"

namespace policy {

// Thrown when reading a call would take too long. The call then gets `ask`.
struct TooComplex {
  std::string what;
};

enum class Zone { project, temporary, outside };

// How far earlier commands in the line have outdated what git says now. Ordered.
enum class Disturbance { none, metadata, contents, checkout };

// The file system as the next command in the line will find it: the facts, overlaid with what the
// commands before it wrote, linked and moved.
class Workspace {
 public:
  struct Written {
    Entry entry;
    Value content = unknown_value();
    bool fresh = false;       // Nothing was here before the line, so removing it loses nothing.
    bool holds_work = false;  // Something was moved here.
    bool built = false;       // By mkdir, a compiler or a formatter: nothing was copied here.
  };

  Workspace(Facts& facts, const Places& places, const std::string& cwd);

  Facts& facts() const { return facts_; }
  const Places& places() const { return places_; }       // With links resolved.
  const Places& named_places() const { return named_; }  // As the environment gave them.

  // The real path of an absolute one. Nothing for a loop of links, or a path through /proc whose
  // meaning depends on the process.
  std::optional<std::string> resolve(std::string_view path, bool follow_last = true);
  Entry entry(const std::string& path);
  bool exists(const std::string& path) { return entry(path).kind != Entry::Kind::missing; }
  bool is_directory(const std::string& path) { return entry(path).kind == Entry::Kind::directory; }
  // It is missing, but an earlier command in the line may make it, as a file or as a folder.
  bool may_appear(const std::string& path) { return files_unseen && !exists(path); }
  std::optional<Value> contents(const std::string& path);

  // What a shell pattern matches, as the shell would write it.
  std::vector<std::string> glob(std::string_view pattern, const std::string& cwd);

  // Everything below `folder` whose name matches, but not inside folders such as node_modules.
  // Nothing if there is too much to look through.
  std::optional<std::vector<std::string>> search(const std::string& folder,
                                                 std::string_view pattern);

  // Settings and state that lie behind a link, as in a repository of dotfiles: name, real path.
  const std::vector<std::pair<std::string, std::string>>& linked_settings();

  Zone zone_of(const std::string& path) const;
  // In the project, or in a temporary folder but in one of the project's linked work trees.
  bool may_hold_work(const std::string& path);
  std::optional<std::string> repository_of(std::string path);
  std::string display(const std::string& path) const;  // Relative to the project or the home.

  void note(const std::string& path, Written written);
  const Written* written(const std::string& path) const;
  const std::map<std::string, Written>& all_written() const { return written_; }
  bool was_filled(const std::string& folder) const;  // The line wrote into it, or one above it.
  bool was_downloaded(const std::string& path) const;

  void disturb(Disturbance level);
  Disturbance disturbance() const { return disturbance_; }

  bool branch_changed = false;  // An earlier command in the line may have left the current branch.
  bool names_changed = false;   // One may have made, renamed or removed a branch or a tag.
  bool head_named = false;      // One has made a branch at HEAD.
  bool files_restored = false;  // One may have brought back deleted files, such as a .gitignore.
  bool remotes_pruned = false;  // One may have removed a remote's branch that kept some commits.
  bool files_unseen = false;    // One may have made files that it did not name, as a build does.

  // Charges work against the budget of one call. Throws TooComplex.
  void spend(size_t steps = 1);

 private:
  bool written_at_or_above(std::string path, bool (*test)(const Written&)) const;
  std::vector<std::string> names_in(const std::string& folder);
  std::string linked_worktree_of(const std::string& path);  // Empty if there is none.

  Facts& facts_;
  const Places& named_;
  Places places_;
  std::string worktree_;  // A linked work tree of the project that the session is in.
  std::optional<std::vector<std::pair<std::string, std::string>>> linked_settings_;
  std::map<std::string, Entry> seen_;
  std::map<std::string, Written> written_;
  Disturbance disturbance_ = Disturbance::none;
  size_t steps_ = 0;
};

}  // namespace policy
