// What an agent did in one session, prompt by prompt.
#pragma once

#include <string>
#include <vector>

#include "review/files.hpp"
#include "review/run.hpp"
#include "review/secrecy.hpp"
#include "text/json.hpp"

namespace review {

struct TableChange {
  std::string database;
  std::string name;
  std::string kind;  // "created", "deleted" or "changed".
  int64_t rows_before = 0;
  int64_t rows_after = 0;
};

struct CommitMade {
  std::string id;
  std::string subject;
  std::vector<std::string> took_along;  // Files in which it holds work that was not the agent's.
};

struct Prompt {
  size_t number = 0;
  hook::Chapter chapter;  // Without the losses that have been undone.
  std::vector<FileChange> files;
  std::vector<TableChange> tables;
  std::vector<CommitMade> commits;
  bool undone = false;
};

struct Review {
  std::string session;
  std::string project;  // The top of its repository, if it has one.
  bool is_rebuilt = false;
  std::vector<Prompt> prompts;
};

std::string top_of(const Run& run);

// With `Detail::hunks` each file has its redacted hunks, unless it is secret.
Review review_of(undo::Store& store, const Run& run, const Secrecy& secrecy, Detail detail);

struct Diff {
  std::string text;
  std::vector<std::string> left_out;  // Each a file, and why.
};
// All that the agent changed in the project and that has not been undone, for `git apply`.
Diff diff_of(undo::Store& store, const Run& run, const Secrecy& secrecy);

}  // namespace review
