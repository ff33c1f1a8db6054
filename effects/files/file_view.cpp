#include "effects/files/file_view.hpp"

#include <algorithm>

#include "effects/catalogue.hpp"
#include "os/path.hpp"
#include "project/work.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

constexpr size_t kMostMatches = 10'000;
constexpr size_t kMostSearched = 20'000;
constexpr size_t kLongestPath = 4096;
constexpr int kMostLinks = 40;

std::string unescaped(std::string_view pattern) {
  std::string name;
  for (size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == '\\' && i + 1 < pattern.size()) ++i;
    name += pattern[i];
  }
  return name;
}

}  // namespace

std::string as_pattern(std::string_view path) {
  std::string pattern;
  text::append_escaped(pattern, path);
  std::ranges::replace(pattern, kAnyWord, '*');
  return pattern;
}

Entry FileView::stored(const std::string& path) {
  const auto [found, added] = seen_.try_emplace(path);
  if (added) {
    budget_.spend();
    found->second = facts_.entry(path);
  }
  return found->second;
}

// Of what lies in a copied folder, only the links matter: they lead out of it.
Entry FileView::entry(const std::string& path) {
  if (const Written* own = written(path)) return own->entry;
  for (const std::string& original : originals_of(path)) {
    if (Entry inner = stored(original); inner.kind == Entry::Kind::link) return inner;
  }
  return stored(path);
}

std::vector<std::string> FileView::originals_of(const std::string& path) const {
  std::vector<std::string> originals;
  if (copies_.empty()) return originals;
  for (std::string above = path; above.size() > 1 && above[0] == '/';
       above = os::parent_of(above)) {
    if (const auto copy = copies_.find(above); copy != copies_.end())
      originals.push_back(copy->second + path.substr(above.size()));
  }
  return originals;
}

std::optional<std::string> FileView::resolve(std::string_view path, bool follow_last) {
  return follow(path, follow_last, false);
}

std::optional<std::string> FileView::follow(std::string_view path, bool follow_last,
                                            bool doubting) {
  link_in_doubt_ = false;
  if (path.size() > kLongestPath) return std::nullopt;
  std::string real;
  real.reserve(path.size() + 1);
  std::string pending;  // What is left to follow, once a link has changed it.
  std::string_view rest = path;
  int links = 0;
  for (std::string_view name; !(name = text::take_piece(rest, "/")).empty();) {
    if (name == ".") continue;
    // The links in /proc and /dev would be read as the hook's, not the command's.
    const bool per_process = os::is_within(real, "/proc") || os::is_within(real, "/dev/fd");
    if (per_process &&
        (text::one_of(name, ".. root cwd fd map_files") || real.starts_with("/dev/fd/"))) {
      return std::nullopt;
    }
    if (name == "..") {
      real.resize(real.empty() ? 0 : real.rfind('/'));
      continue;
    }
    const size_t folder = real.size();
    (real += '/') += name;
    if (per_process || real == "/dev/fd" || real.starts_with("/dev/std")) continue;
    if (rest.empty() && !follow_last) break;
    Entry found = entry(real);
    if (found.kind == Entry::Kind::link) {
      const Entry other = may_be_gone(real) ? Entry() : stored(real);
      const bool differs =
          other.kind == Entry::Kind::link ? other.target != found.target : may_be_gone(real);
      link_in_doubt_ = link_in_doubt_ || differs;
      if (differs && doubting) found = other;
    }
    if (found.kind != Entry::Kind::link) continue;
    if (++links > kMostLinks || !Value{found.target}.known()) return std::nullopt;
    real.resize(found.target.starts_with('/') ? 0 : folder);
    pending = found.target + std::string(rest);
    rest = pending;
  }
  if (real.empty()) real = "/";
  return real;
}

// An unknown word stands for every name it could be, and for a new one.
std::optional<std::vector<Location>> FileView::locate(const Value& path, bool follow_last) {
  budget_.spend(4);
  const std::string spelled = as_path(path);
  const std::string_view whole = spelled;
  if (path.opaque() || !whole.starts_with('/')) return std::nullopt;
  const size_t hole = whole.find(kAnyPath);
  std::optional<std::string> below;
  std::string_view fixed = whole;
  if (hole != std::string_view::npos) {
    if (whole[hole - 1] != '/' || text::contains(whole.substr(hole), "..")) return std::nullopt;
    fixed = whole.substr(0, hole);
    below = text::replace_all(text::replace_all(os::base_name(whole), "\x02", "*"), "\x03", "*");
  }
  std::vector<std::string> names{text::replace_all(fixed, "\x03", "0")};
  if (names[0] != fixed) std::ranges::move(glob(as_pattern(fixed), "/"), std::back_inserter(names));
  std::vector<Location> targets;
  for (const std::string& name : names) {
    auto real = resolve(name, follow_last);
    if (!real) return std::nullopt;
    targets.push_back({std::move(*real), os::normal_path("/", name), below});
    if (auto other = link_in_doubt_ ? follow(name, follow_last, true) : std::nullopt)
      targets.push_back({std::move(*other), os::normal_path("/", name), below});
  }
  return targets;
}

std::optional<Value> FileView::contents(const std::string& path) {
  if (const Written* own = written(path)) return own->content;
  auto stored = facts_.contents(path);
  if (!stored) return std::nullopt;
  budget_.spend(1 + stored->size() / 256);
  return Value{std::move(*stored), {.file = true}};
}

std::vector<std::string> FileView::names_in(const std::string& folder) {
  if (!is_directory(folder)) return {};
  auto listed = facts_.children(folder);
  if (!listed && written(folder) == nullptr) throw TooComplex{shown(folder) + " cannot be listed"};
  std::vector<std::string> names = std::move(listed).value_or(std::vector<std::string>());
  for (const auto& [path, what] : written_) {
    if (what.fresh && os::parent_of(path) == folder) names.emplace_back(os::base_name(path));
  }
  for (const std::string& path : returned_) {
    if (os::parent_of(path) == folder && written(path) == nullptr)
      names.emplace_back(os::base_name(path));
  }
  for (const std::string& original : originals_of(folder)) {
    for (std::string& name : facts_.names_in(original)) {
      if (facts_.entry(os::join_path(original, name)).kind == Entry::Kind::link)
        names.push_back(std::move(name));
    }
  }
  budget_.spend(1 + (names.size() + written_.size() + returned_.size()) / 8);
  return names;
}

std::vector<std::string> FileView::glob(std::string_view pattern, const std::string& cwd) {
  if (pattern.size() > kLongestPath) return {};
  std::vector<std::string> found{pattern.starts_with('/') ? "/" : ""};
  const bool folders_only = pattern.ends_with('/');
  const auto real = [&](const std::string& path, bool follow) {
    return resolve(os::join_path(cwd, path), follow).value_or("");
  };
  for (std::string_view segment; !(segment = text::take_piece(pattern, "/")).empty();) {
    std::vector<std::string> next;
    for (const std::string& folder : found) {
      if (!text::has_wildcard(segment)) {
        std::string path = os::join_path(folder, unescaped(segment));
        if (exists(real(path, false))) next.push_back(std::move(path));
        continue;
      }
      for (const std::string& name : names_in(real(folder, true))) {
        const bool hidden = name[0] == '.' && segment[0] != '.' && !segment.starts_with("\\.");
        if (!hidden && text::matches(segment, name)) next.push_back(os::join_path(folder, name));
      }
      if (next.size() > kMostMatches) throw TooComplex{"a pattern matches over 10,000 files"};
    }
    found = std::move(next);
  }
  if (folders_only) {
    std::erase_if(found, [&](const std::string& path) { return !is_directory(real(path, true)); });
    for (std::string& path : found) path += '/';
  }
  return found;
}

std::optional<std::vector<std::string>> FileView::search(const std::string& folder,
                                                         std::string_view pattern) {
  std::vector<std::string> found;
  std::vector<std::string> pending;
  if (facts_.entry(folder).kind == Entry::Kind::directory) pending.push_back(folder);
  for (size_t looked = 0; !pending.empty();) {
    const std::string next = std::move(pending.back());
    pending.pop_back();
    const auto names = facts_.children(next);
    if (!names) return std::nullopt;
    for (const std::string& name : *names) {
      if (++looked > kMostSearched) return std::nullopt;
      std::string path = os::join_path(next, name);
      if (text::matches(pattern, name, text::Case::folded)) found.push_back(path);
      const bool skipped = project::is_regenerable(name) || path.ends_with("/.git/objects");
      if (!skipped && facts_.entry(path).kind == Entry::Kind::directory)
        pending.push_back(std::move(path));
    }
  }
  budget_.spend(found.size() / 4);
  return found;
}

std::optional<std::string> FileView::repository_of(std::string path) {
  for (; path.starts_with('/'); path = os::parent_of(path)) {
    if (exists(os::join_path(path, ".git"))) return path;
    if (path == "/") break;
  }
  return std::nullopt;
}

void FileView::note(const std::string& path, Written written) {
  budget_.spend(1 + written.content.text.size() / 1024);

  written_.insert_or_assign(path, std::move(written));
}

void FileView::note_copy(const std::string& original, const std::string& copy) {
  if (!original.empty() && !copy.empty()) copies_.insert_or_assign(copy, original);
}

bool FileView::may_be_gone(std::string path) const {
  for (; !removed_.empty() && path.size() > 1 && path[0] == '/'; path = os::parent_of(path)) {
    if (removed_.contains(path)) return true;
  }
  return false;
}

const FileView::Written* FileView::written(const std::string& path) const {
  const auto found = written_.find(path);
  return found == written_.end() ? nullptr : &found->second;
}

bool FileView::written_at_or_above(std::string path, bool (*test)(const Written&)) const {
  for (; !written_.empty() && path.size() > 1 && path[0] == '/'; path = os::parent_of(path)) {
    const Written* own = written(path);
    if (own != nullptr && test(*own)) return true;
  }
  return false;
}

bool FileView::was_filled(const std::string& folder) const {
  return written_at_or_above(folder, [](const Written&) { return true; });
}

bool FileView::was_downloaded(const std::string& path) const {
  return written_at_or_above(path, [](const Written& own) { return own.content.taint.download; });
}

}  // namespace effects
