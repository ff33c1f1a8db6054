#pragma once

#include <string>
#include <vector>

#include "effects/programs/call.hpp"

namespace effects {

// What a git command does to a work tree. Git changes a file only if it has an uncommitted change
// of a kind that the command takes, or differs from a revision that the command reads. That bounds
// a merge too, without working the merge out.
struct GitUpdate {
  std::vector<Change::Kind> takes;
  Values pathspecs;              // With none, it acts everywhere.
  std::string source;            // The revision whose files it brings in; empty for the index.
  bool merges = false;           // It combines those with the present ones.
  bool removes_tracked = false;  // As `git rm` does.
  bool removes_folders = false;  // Untracked ones, even if they are empty.
};

// Adds a step for each file that may be written or deleted, or an opaque step if they cannot be
// found.
void list_git_files(ProgramCall& call, const GitUpdate& update);

// The top of the work tree that the command acts on; empty if that is not certain.
std::string repository_of(ProgramCall& call);

// Whether git will find no repository, and so do nothing.
bool has_no_repository(ProgramCall& call);

// Whether an option or a variable points git at other records or another work tree.
bool is_redirected(const ProgramCall& call);

// The absolute paths or patterns that a pathspec stands for.
std::vector<std::string> patterns_of(ProgramCall& call, const std::string& repository,
                                     const Value& pathspec);

// Whether they select `path`, or something in it.
bool is_covered(FileView& files, const std::vector<std::string>& patterns, const std::string& path);

}  // namespace effects
