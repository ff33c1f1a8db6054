#pragma once

#include <map>
#include <optional>
#include <string>

#include "browser/loop/actor.hpp"

// `look` and `act`: the caller reads the table and picks each step in place of Jev. The steps go
// through the actor, as those of the loop do.
namespace browser {

// The indices that a space has shown. An index stays with its element while that keeps its name,
// and is never given to another, so one from an earlier result cannot reach the wrong element.
struct Shown {
  struct Row {
    long long index = 0;
    std::string appearance;  // When it was last shown.
  };

  std::map<std::string, Row> rows;  // By the element's document, serial number and name.
  long long last_index = 0;
};

struct LookRequest {
  std::string find;  // Only rows that hold this text.
  size_t skip = 0;
  bool screenshot = false;

  // Elements to measure, in place of the table.
  std::optional<long long> index;
  Query query;
  std::vector<std::string> styles;
};

struct StepRequest {
  Operation operation = Operation::none;
  std::optional<long long> index;
  std::optional<long long> to;
  std::string key;
  Query query;  // In place of an index.
};

// These read arguments that `check_arguments` has passed, and throw Failure.
LookRequest read_look(const Json& arguments);
StepRequest read_step(const Json& arguments, const PageTask& task);

// `elements` and `text`, or `matches`; `window`; and if asked for, `screenshot`.
Ending look_at_page(Actor& actor, Tab& tab, const LookRequest& request, Shown& shown);

// Takes the step unless its element has changed since it was shown, then looks again.
Ending take_step(Actor& actor, Tab& tab, const StepRequest& request, Shown& shown);

}  // namespace browser
