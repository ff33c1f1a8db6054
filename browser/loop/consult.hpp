#pragma once

#include "browser/loop/adviser.hpp"
#include "browser/loop/progress.hpp"

// The requests of one round. A page that fits takes one; a larger one is ranked by section first.
namespace browser {

// Whether the whole table fits in a round's request.
bool fits_one_request(const Situation& situation, const jev::Limits& limits);

// Asks for the next move, with everything `status_request` asks.
jev::Reply ask_for_move(Adviser& adviser, const Situation& situation);

// Asks for the key, or for the far end of a drag; false when nothing fits.
bool complete_move(Adviser& adviser, const Situation& situation, Move& move);

// For the log: each yes/no score, and each choice with its confidence and runner-up.
Json answers_for_log(const jev::Reply& reply, const Snapshot& snapshot);

}  // namespace browser
