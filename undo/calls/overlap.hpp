#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "undo/store/record.hpp"
#include "undo/store/store.hpp"

namespace undo {

// The calls that ran while one call did. Comparing that call's two snapshots would credit it with
// their changes, and would miss a file that one of them made and that it then removed.
class Overlap {
 public:
  Overlap(Store& store, const OpenCall& call);

  // The call as if it had begun after those that have ended.
  OpenCall rebased(const Snapshot& named_after);

  // Takes out what the others did after it, and what those that still run have as their targets.
  void leave_to_others(Record& record) const;

 private:
  Snapshot rebased(const Snapshot& before, const Snapshot* named_after);

  Store& store_;
  const OpenCall& call_;
  std::vector<Record> ended_;                   // Oldest first.
  std::map<std::string, std::string> writers_;  // By path, the session that wrote it last.
  std::set<const Change*> applied_;
};

}  // namespace undo
