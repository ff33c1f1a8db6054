#pragma once

#include <map>
#include <optional>
#include <string>

#include "undo/store/record.hpp"
#include "undo/store/store.hpp"

// The store's files are MessagePack, which unlike JSON takes a name that is not UTF-8. Lists of
// entries are packed by hand inside it, since a hook reads one with every file of the project.
namespace undo {

std::string record_name(int64_t number);
std::string project_name(const std::string& project);  // Of its newest snapshot.

std::string database_name(const Id& address);  // Of the file that names its newest state.

// A database's state is an object, so that calls that find it unchanged share it.
std::optional<DatabaseState> read_database_state(const Store& store, const Id& id);
std::optional<Id> write_database_state(Store& store, const DatabaseState& state);

// Reading gives nothing for a file that is absent or damaged. Writing fails with errno set.
class Files {
 public:
  explicit Files(Store& store) : store_(store) {}

  std::optional<Record> read_record(int64_t number);
  bool write_record(const Record& record);

  std::optional<OpenCall> read_open_call(const std::string& name);
  bool write_open_call(const std::string& name, const OpenCall& call);

  std::optional<Snapshot> read_snapshot(const std::string& name);

  // Gives the snapshot a new base if it has drifted far from its own. An unchanged one is not
  // written again.
  bool write_snapshot(const std::string& name, Snapshot& snapshot);

  // Whether a base was replaced, and so may now be used by nothing.
  bool left_a_base() const { return left_a_base_; }

 private:
  struct Stored;
  Stored stored_form(const Snapshot& snapshot) const;
  Snapshot snapshot_from(Stored stored);

  Store& store_;
  std::map<std::string, std::shared_ptr<const Base>> bases_;
  std::map<std::string, std::string> snapshots_;  // Their bytes, as last read or written.
  std::pair<std::string, std::shared_ptr<const Entries>> last_decoded_;
  bool left_a_base_ = false;
};

}  // namespace undo
