#pragma once

#include <string>
#include <vector>

#include "policy/inspector.hpp"

// What a delete, an overwrite or a discard would take that cannot be had again.
namespace policy {

enum class Loss {
  remove,
  overwrite,
  rebuild,    // A build writes over it; an ignored file is taken to be its earlier output.
  move_away,  // To a place that is cleared without a question.
};

// For a target inside the project. Raises what would be lost, or that it cannot be told.
void check_loss(Inspector& inspector, const Target& target, Loss loss);

// Raises if an earlier command in the line moved something to `path` or below it.
bool check_moved_work(Inspector& inspector, const std::string& path);

// Raises for those of `changes` that are work, and names them: "would discard 3 edited files: ...".
void report_changes(Inspector& inspector, std::string_view verb, std::vector<Change> changes);

// A temporary folder, or a name that builds use for their output.
bool is_disposable(const Workspace& workspace, const std::string& path);

}  // namespace policy
