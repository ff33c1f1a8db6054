#pragma once

#include <string>
#include <vector>

#include "text/json.hpp"
#include "undo/restore/commits.hpp"
#include "undo/restore/databases.hpp"
#include "undo/restore/reversal.hpp"

// How `undo` shows checkpoints. Paths are seen from `here`.
namespace cli {

void print_checkpoints(const std::vector<undo::Record>& records, const std::string& state_directory,
                       const std::string& here);
Json checkpoints_json(const std::vector<undo::Record>& records, const std::string& state_directory);

// Its number, its time and the call.
std::string heading_of(const undo::Record& record);

// Gives whether there is anything to do. With `in_full` every path is shown, with its diff.
bool print_reversal(undo::Store& store, const undo::Reversal& reversal, bool force, bool in_full,
                    const std::string& here);

void print_database_reversal(const undo::DatabaseReversal& reversal, const std::string& here);

void print_commit_taken_back(const undo::Commit& commit);

void print_left_alone(const undo::LeftAlone& left, const std::string& here);

}  // namespace cli
