#pragma once

#include <span>
#include <string>
#include <vector>

#include "undo/store/record.hpp"
#include "undo/store/store.hpp"

// What undoing some calls would do, given how things are now. Working it out changes nothing.
namespace undo {

struct Step {
  std::string path;
  State now;
  State wanted;
  std::string moved_to;  // Where the call moved something that is not saved. It is moved back.
};

struct LeftAlone {
  std::string path;
  std::string reason;
  bool is_loss = false;        // Something cannot be had back.
  bool is_later_edit = false;  // Force would go over it.
};

struct Reversal {
  std::vector<Step> steps;  // Both in the order of a walk.
  std::vector<LeftAlone> left;
  std::vector<RepositoryChange> repositories;  // Newest first.
  std::vector<Repository> lenders;
  bool has_hidden = false;  // A folder that cannot be entered yet has more in it to put back.
};

struct Choice {
  std::vector<std::string> only;  // Files and folders; everything if empty.
  bool force = false;
  bool merge = false;    // A later edit of other lines in a file is kept, and the rest put back.
  bool in_part = false;  // Something is known to stay, so the calls will not count as undone.
};

// Whether it is a SQLite database whose tables, and not whose file, the calls' undoing replaces.
bool is_restored_by_table(std::span<const Record> records, const std::string& path);

// `records` are newest first.
Reversal reversal_of(Store& store, std::span<const Record> records, const Choice& choice);

}  // namespace undo
