#include "review/review.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "os/environment.hpp"
#include "os/path.hpp"
#include "project/disk.hpp"
#include "project/repository.hpp"
#include "review/commits.hpp"
#include "undo/databases/watch.hpp"

namespace review {
namespace {

std::vector<TableChange> tables_changed(const std::vector<undo::Record>& calls) {
  std::map<std::pair<std::string, std::string>, std::pair<undo::Part, undo::Part>> parts;
  for (const undo::Record& call : calls) {
    for (const undo::DatabaseChange& change : call.databases) {
      for (const std::string& name :
           change.seen ? undo::names_in(change) : std::vector<std::string>())
        parts.try_emplace({change.before.title, name}, change.before.part_named(name), undo::Part())
            .first->second.second = change.after.part_named(name);
    }
  }
  std::vector<TableChange> tables;
  for (const auto& [place, states] : parts) {
    const auto& [before, after] = states;
    if ((before.is_table || after.is_table) && !before.is_same_as(after))
      tables.push_back({place.first, undo::part_title({place.second}),
                        !before.exists() ? "created"
                        : after.exists() ? "changed"
                                         : "deleted",
                        before.rows, after.rows});
  }
  return tables;
}

// Of calls that had no checkpoint, or whose checkpoint has been dropped since.
void add_named_files(const Run& run, const std::vector<undo::Record>& calls, const std::string& top,
                     Prompt& prompt) {
  std::set<std::string> listed;
  for (const FileChange& file : prompt.files) listed.insert(file.path);
  for (const auto& [checkpoint, paths] : prompt.chapter.files) {
    if (std::ranges::binary_search(calls, checkpoint, {}, &undo::Record::number)) continue;
    for (const std::string& named : paths) {
      const std::string path(os::seen_from(top, os::normal_path(run.story.project, named)));
      if (listed.insert(path).second) prompt.files.push_back({.path = path, .is_known = false});
    }
  }
}

}  // namespace

std::string top_of(const Run& run) {
  const std::string tree =
      project::work_tree_of(project::real_disk(), run.story.project, os::home_directory());
  return tree.empty() ? run.story.project : tree;
}

Review review_of(undo::Store& store, const Run& run, const Secrecy& secrecy, Detail detail) {
  Review review{run.story.session, top_of(run), run.is_rebuilt};
  CommitReader commits(store);
  for (size_t i = 0; i < run.calls.size(); ++i) {
    Prompt& prompt = review.prompts.emplace_back(Prompt{i + 1, run.story.chapters[i]});
    std::vector<const undo::Record*> calls;
    for (const undo::Record& call : run.calls[i]) {
      calls.push_back(&call);
      std::ranges::move(commits.read(call), std::back_inserter(prompt.commits));
    }
    prompt.files = files_changed(store, calls, review.project);
    add_named_files(run, run.calls[i], review.project, prompt);
    prompt.tables = tables_changed(run.calls[i]);
    prompt.undone = !calls.empty() && std::ranges::all_of(calls, [&](const auto* call) {
      return run.undone.contains(call->number);
    });
    for (CommitMade& commit : prompt.commits) commit.subject = secrecy.redacted(commit.subject);
    for (hook::Irreversible& deed : prompt.chapter.irreversible) {
      if (deed.kind == "push")
        deed.what += secrecy.redacted(commits.taken_along_by(deed, review.project));
    }
    std::erase_if(prompt.chapter.troubles,
                  [&](const hook::Trouble& one) { return run.undone.contains(one.checkpoint); });
  }
  std::vector<FileChange*> files;
  for (Prompt& prompt : review.prompts) {
    for (FileChange& file : prompt.files) files.push_back(&file);
  }
  compare(store, files, detail);
  for (FileChange* file : files) {
    const size_t start = file->patch.find("\n@@");
    file->is_secret = !file->patch.empty() && secrecy.hides(*file);
    file->patch = start == std::string::npos || file->is_secret
                      ? ""
                      : secrecy.redacted(file->patch.substr(start + 1));
  }
  return review;
}

Diff diff_of(undo::Store& store, const Run& run, const Secrecy& secrecy) {
  std::vector<const undo::Record*> calls;
  for (const auto& chapter : run.calls) {
    for (const undo::Record& call : chapter) {
      if (!run.undone.contains(call.number)) calls.push_back(&call);
    }
  }
  Prompt all{.files = files_changed(store, calls, top_of(run))};
  for (size_t i = 0; i < run.calls.size(); ++i) {
    all.chapter.files = run.story.chapters[i].files;
    add_named_files(run, run.calls[i], top_of(run), all);
  }
  std::vector<FileChange*> inside;
  for (FileChange& file : all.files) {
    if (!file.is_outside()) inside.push_back(&file);
  }
  compare(store, inside, Detail::patches);
  Diff diff;
  for (const FileChange& file : all.files) {
    const auto patch = file.is_compared ? secrecy.applicable_patch(file) : std::nullopt;
    diff.text += patch.value_or("");
    if (!patch)
      diff.left_out.push_back(file.path + (file.is_outside()  ? ", which is outside the project"
                                           : file.is_compared ? ", which holds a secret"
                                                              : ", which no checkpoint holds"));
  }
  return diff;
}

}  // namespace review
