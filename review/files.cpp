#include "review/files.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <stdexcept>
#include <utility>

#include "os/file.hpp"
#include "os/git.hpp"
#include "os/path.hpp"
#include "text/strings.hpp"
#include "undo/calls/changes.hpp"
#include "undo/restore/merge.hpp"
#include "undo/restore/recovery.hpp"
#include "undo/restore/refs.hpp"
#include "undo/store/objects.hpp"

namespace review {
namespace {

using undo::State;

// An earlier release did not save what a call wrote, but that may still be in the file.
void save_from_disk(undo::Store& store, const std::string& path, State& after) {
  if (!after.has_content() || (after.hashed() && undo::has_object(store, after.id))) return;
  const State now = undo::state_of(path);
  if (now.kind != after.kind || now.size != after.size ||
      now.size > store.settings().limits.max_file_bytes)
    return;
  const auto bytes = undo::content_of(path, now);
  if (!bytes || (after.hashed() ? undo::id_of(*bytes) != after.id : now.modified != after.modified))
    return;
  after.id = undo::id_of(*bytes);
  undo::write_object(store, after.id, *bytes);
}

// A line for `git update-index --index-info`.
std::string entry_for(const State& state, const std::string& name) {
  if (!state.has_content()) return "";
  const char* mode = state.kind == undo::Kind::link ? "120000 "
                     : (state.mode & 0100) != 0     ? "100755 "
                                                    : "100644 ";
  return mode + undo::hex_of(state.id) + '\t' + name + '\0';
}

// One for each file. Git prints two, under the same heading, when a file becomes a link.
std::vector<std::string> patches_in(std::string_view diff) {
  std::vector<std::string> patches;
  std::string_view heading;
  while (!diff.empty()) {
    const std::string_view patch =
        diff.substr(0, std::min(diff.find("\ndiff --git "), diff.size() - 1) + 1);
    const std::string_view first = patch.substr(0, patch.find('\n'));
    if (std::exchange(heading, first) != first) patches.emplace_back();
    patches.back() += patch;
    diff.remove_prefix(patch.size());
  }
  return patches;
}

std::string checked(std::optional<std::string> output) {
  if (!output)
    throw std::runtime_error(
        "git could not compare the files. Is it installed, and is there room on the disk?");
  return *std::move(output);
}

}  // namespace

std::string_view FileChange::kind() const {
  if (is_known && !before.has_content()) return "created";
  return is_known && !after.has_content() ? "deleted" : "changed";
}

std::vector<FileChange> files_changed(undo::Store& store,
                                      std::span<const undo::Record* const> calls,
                                      const std::string& project) {
  std::map<std::string, FileChange> files;
  std::map<std::string, const undo::Repository*> by_history;
  for (const undo::Record* call : calls) {
    for (const undo::Repository& lender : call->lenders) by_history[lender.common] = &lender;
  }
  std::vector<undo::Repository> lenders;
  lenders.reserve(by_history.size());
  for (const auto& [folder, lender] : by_history) lenders.push_back(*lender);

  const std::string home = os::real_path(store.settings().home);
  for (const undo::Record* call : calls) {
    if (undo::only_checks_out(*call)) continue;
    for (const undo::Change& change : call->changes) {
      const bool is_scratch = !os::is_within(change.path, call->project) &&
                              !os::is_within(change.path, project) &&
                              !os::is_within(change.path, home);
      if (is_scratch || !undo::is_edit_of_work(*call, change)) continue;
      FileChange& file =
          files
              .try_emplace(change.path, FileChange{std::string(os::seen_from(project, change.path)),
                                                   change.before, change.before})
              .first->second;
      const auto merged = undo::is_same(file.after, change.before)
                              ? std::nullopt
                              : undo::with_edit(store, file.after, change.before, change.after,
                                                lenders, undo::OnConflict::take_the_edit);
      file.after = merged.value_or(change.after);
    }
  }
  std::vector<FileChange> changed;
  std::set<undo::Id> ids;
  for (auto& [path, file] : files) {
    save_from_disk(store, path, file.after);
    if (undo::is_same(file.before, file.after) ||
        !(file.before.has_content() || file.after.has_content()))
      continue;
    for (const State* state : {&file.before, &file.after}) {
      if (state->has_content() && state->hashed()) ids.insert(state->id);
    }
    changed.push_back(std::move(file));
  }
  std::erase_if(ids, [&](const undo::Id& id) { return undo::has_object(store, id); });
  if (!ids.empty()) undo::Recovery(store, false).gather(std::move(ids), lenders);
  return changed;
}

void compare(undo::Store& store, std::span<FileChange* const> files, Detail detail) {
  std::map<std::string, FileChange*, std::less<>> by_name;
  std::string befores;
  std::string afters;
  const auto is_held = [&](const State& state) {
    return !state.has_content() || undo::has_object(store, state.id);
  };
  for (FileChange* file : files) {
    file->is_compared = file->is_known && is_held(file->before) && is_held(file->after);
    if (!file->is_compared) continue;
    const std::string name =
        detail == Detail::patches ? file->path : std::to_string(by_name.size());
    by_name[name] = file;
    befores += entry_for(file->before, name);
    afters += entry_for(file->after, name);
  }
  if (by_name.empty()) return;

  // The store's objects are git's blobs, so an empty repository can borrow them.
  const undo::Repository scratch{.folder = store.scratch_folder()};
  const os::Git git = undo::patient_git(store, scratch);
  checked(git.run({"init", "--quiet", "--bare", "--template=", "--object-format=sha1"}));
  os::replace_file(scratch.folder + "/objects/info/alternates", store.path_of("objects") + '\n');
  const auto tree_of = [&](const std::string& entries) {
    checked(git.run({"read-tree", "--empty"}));
    checked(git.run({"update-index", "-z", "--index-info"}, entries));
    return std::string(text::trim(checked(git.run({"write-tree"}))));
  };
  const std::string from = tree_of(befores);
  const std::string to = tree_of(afters);
  const std::string counts = checked(git.run({"diff-tree", "-r", "-z", "--numstat", from, to}));
  std::vector<std::string> patches;
  if (detail != Detail::counts)
    patches = patches_in(checked(git.run(
        {"diff-tree", "-r", detail == Detail::patches ? "--binary" : "--patch", from, to})));
  size_t next = 0;
  for (std::string_view line : os::split_at_nul(counts)) {
    const auto added = text::parse_number(text::take_piece(line, "\t"));
    const auto removed = text::parse_number(text::take_piece(line, "\t"));
    FileChange& file = *by_name.find(line.substr(1))->second;
    file.is_binary = !added;
    file.added = static_cast<size_t>(added.value_or(0));
    file.removed = static_cast<size_t>(removed.value_or(0));
    if (next < patches.size()) file.patch = std::move(patches[next++]);
  }
}

}  // namespace review
