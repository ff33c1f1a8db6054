#pragma once

#include "browser/loop/job.hpp"
#include "browser/page/journal.hpp"
#include "os/file.hpp"

// The fields of a result, which docs/browser.md lists. It holds no snapshot: keeping pages out of
// the agent's context is the point of the loop.
namespace browser {

// What every call that opens a page gives.
Json result_for(const Ending& ending, const Snapshot& page, const Usage& usage, os::Deadline start);

// Steps before `first_step` belong to the call that this one went on from.
Json actions_of(const Progress& progress, size_t first_step);

// Takes back `done` where the steps from `first_step` on have caused trouble, or one of them fell
// short and was not taken again. What a page shows cannot outweigh either.
void qualify(Ending& ending, const Trouble& trouble, const Progress& progress, size_t first_step);

// What a task with a goal adds.
Json account_of(const Job& job, Status status, const Snapshot& page, size_t first_step);

}  // namespace browser
