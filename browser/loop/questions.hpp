#pragma once

#include <string>
#include <vector>

#include "browser/loop/progress.hpp"
#include "browser/loop/ranking.hpp"

// The wording of every request in the loop. An element's option is named by its number in the
// snapshot and described by its label. Secret values appear by name only.
namespace browser {

using Indices = std::vector<size_t>;

inline constexpr const char* kNoOption = "none";

std::string option_name(size_t index);
std::string requirement_id(size_t index);
std::string field_id(const SuppliedValue& value);

Json page_heading(const Snapshot& snapshot, const text::Secrets& secrets);  // Address and title.

// The goal, the values and what has been done, without the page.
Json task_state(const Situation& situation);

// Whether the task is done or has met a wall, and the required states.
jev::Request status_request(const Situation& situation);

// The same, with the next move among `candidates` and a field for each of the first `most_values`
// values not yet used. The stricter question about being done rides along: questions are answered
// independently, so asking it later would only cost a request.
jev::Request round_request(const Situation& situation, const Indices& candidates,
                           size_t most_values);

// One of `descriptions` for the next step; `what` is "section of the page" or the like.
Ranking ranking_for(const Situation& situation, std::string id, const std::string& what,
                    std::vector<std::string> descriptions);

// `irreversible`, about a step that the caller has picked.
jev::Request step_request(const Situation& situation, const InputStep& step);

// `irreversible`, and for a dialog that wants text, `value`.
jev::Request dialog_request(const Situation& situation, const std::string& message,
                            bool wants_text);

}  // namespace browser
