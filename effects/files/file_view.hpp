#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "effects/access.hpp"
#include "effects/files/budget.hpp"
#include "effects/value.hpp"

namespace effects {

// The file system as the next command in the line will find it: the facts, overlaid with what the
// commands before it wrote, linked and moved.
class FileView {
 public:
  struct Written {
    Entry entry;
    Value content = unknown_value();
    bool fresh = false;       // Nothing was here before the line, so removing it loses nothing.
    bool holds_work = false;  // Something was moved here.
    bool built = false;       // By mkdir, a compiler or a formatter: nothing was copied here.
  };

  FileView(Facts& facts, Budget& budget) : facts_(facts), budget_(budget) {}

  // The real path of an absolute one. Nothing for a loop of links, or a path through /proc whose
  // meaning depends on the process.
  std::optional<std::string> resolve(std::string_view path, bool follow_last = true);

  // What an absolute path with holes stands for. Nothing if it cannot be worked out.
  std::optional<std::vector<Location>> locate(const Value& path, bool follow_last);

  Entry entry(const std::string& path);
  bool exists(const std::string& path) { return entry(path).kind != Entry::Kind::missing; }
  bool is_directory(const std::string& path) { return entry(path).kind == Entry::Kind::directory; }
  std::optional<Value> contents(const std::string& path);
  std::optional<std::string> repository_of(std::string path);

  // What a shell pattern matches, as the shell would write it.
  std::vector<std::string> glob(std::string_view pattern, const std::string& cwd);

  // Everything below `folder` whose name matches, but not inside folders such as node_modules.
  // Nothing if there is too much to look through.
  std::optional<std::vector<std::string>> search(const std::string& folder,
                                                 std::string_view pattern);

  void note(const std::string& path, Written written);
  void note_removal(const std::string& path) { removed_.insert(path); }
  void note_return(const std::string& path) { returned_.insert(path); }  // Git may bring it back.
  void note_copy(const std::string& original, const std::string& copy);  // Or a move.
  // A delete may fail, so the view keeps what the line removes, and only knows it to be in doubt.
  bool may_be_gone(std::string path) const;
  const Written* written(const std::string& path) const;
  const std::map<std::string, Written>& all_written() const { return written_; }
  const std::map<std::string, std::string>& all_copies() const { return copies_; }
  std::vector<std::string> originals_of(const std::string& path) const;
  bool was_filled(const std::string& folder) const;  // The line wrote into it, or one above it.
  bool was_downloaded(const std::string& path) const;

 private:
  // `doubting` takes the other side on each link that the line may have removed or replaced.
  std::optional<std::string> follow(std::string_view path, bool follow_last, bool doubting);
  Entry stored(const std::string& path);
  bool written_at_or_above(std::string path, bool (*test)(const Written&)) const;
  std::vector<std::string> names_in(const std::string& folder);

  Facts& facts_;
  Budget& budget_;
  std::map<std::string, Entry> seen_;
  std::map<std::string, Written> written_;
  std::set<std::string> removed_;
  std::set<std::string> returned_;
  std::map<std::string, std::string> copies_;  // From each to its original.
  bool link_in_doubt_ = false;                 // The last path followed went through such a link.
};

// A path as a shell pattern, in which each unknown word is a star.
std::string as_pattern(std::string_view path);

}  // namespace effects
