#pragma once

#include <optional>

#include "effects/files/forecast.hpp"

// What a delete, an overwrite or a discard would take that cannot be had again.
namespace effects {

enum class Loss {
  remove,
  overwrite,
  rewrite,    // In place.
  rebuild,    // A build writes over it; an ignored file is taken to be its earlier output.
  move_away,  // To a place that is cleared without a question.
};

// For a target that may hold work.
Stake stake_in(Forecast& forecast, const Location& target, Loss loss);

// Set if an earlier command in the line moved something to `path` or below it.
std::optional<Stake> moved_work_in(Forecast& forecast, const std::string& path);

// Those of `changes` that are work. `verb` is what would be done to them, such as "discard".
Stake stake_among(Forecast& forecast, std::string_view verb, std::vector<Change> changes);

// For a question that git did not answer. It adds the reason to `words`, where one is known.
Stake unanswered(Forecast& forecast, const std::string& repository, const std::string& words);

}  // namespace effects
