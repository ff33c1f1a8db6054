#pragma once

#include <string>
#include <vector>

#include "jev/answer.hpp"
#include "jev/limits.hpp"

// Choosing among more than one request can hold, in a single pass of parallel requests. A choice
// always has a winner, so each request also asks whether anything in it fits at all.
namespace browser {

struct Ranking {
  Json state;
  std::string id;        // Of the choice.
  std::string question;  // "Which section holds ...?"
  std::string fits;      // "Does any section hold ...?"
  std::vector<std::string> descriptions;
};

// At most four requests, or 64 for a server that takes less than Jev, each within the budget, that
// offer every description exactly once. When they are too long, repeated words go first and then
// their ends. Throws Failure if that is not enough.
std::vector<jev::Request> ranking_requests(Ranking ranking, const jev::Limits& limits = {});

struct Ranked {
  size_t index = 0;
  double score = 0;
};

// Every description, best first.
std::vector<Ranked> read_ranking(const Ranking& ranking, const std::vector<jev::Reply>& replies);

}  // namespace browser
