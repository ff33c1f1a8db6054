#pragma once

#include <optional>
#include <string>
#include <vector>

#include "browser/page/snapshot.hpp"
#include "text/json.hpp"

// What a task did, and how it ended.
namespace browser {

enum class Status {
  done,
  likely_done,
  needs_confirmation,
  needs_login,
  blocked,
  ambiguous,
  stuck,
  error,
  max_actions,
  delegate,
};

std::string_view name_of(Status status);
std::optional<Status> status_named(std::string_view name);

// 0 for done, then 3 and up: 1 is a wrong command line, and a hook must never exit with 2.
int exit_code_of(Status status);

struct Ending {
  Status status = Status::error;
  std::string info;
  Json details = Json::object();  // More fields for the result.
  bool person_can_help = false;   // By taking over the window.
};

struct Attempt {
  enum class Result { performed, stale, covered, refused };

  Result result = Result::performed;
  std::string detail;  // What covers the element, or why it was refused.

  explicit operator bool() const { return result == Result::performed; }
};

std::string explain(const Attempt& attempt);

// The page that a step was taken on, so that a flow takes it nowhere else.
struct Whereabouts {
  std::string path;  // With `*` for a part that varies. Empty in a flow of the first release.
  std::string gate;  // The button that goes with the page's password field, if it has one.
  bool is_login = false;
};

// One input, as results list it and flows keep it.
struct InputStep {
  Operation operation = Operation::none;
  Locator target;
  Locator destination;  // Of a drag.
  std::string value;    // The name of a value, never its text.
  std::string key;
  std::string option;           // The label that Jev picked in a list.
  std::optional<bool> checked;  // The state a checkbox was put in.
  bool irreversible = false;
  size_t reached = 0;    // How many required states lay behind it.
  std::string selector;  // That the caller found a target by, when the table had no row for it.
  Whereabouts page;

  Attempt::Result result = Attempt::Result::performed;
  std::string note;  // What came of it, when that is not plain success.
  std::optional<double> probability;
  bool fell_short = false;  // The page did not keep it, or its request was held.

  bool performed() const { return result == Attempt::Result::performed; }
};

std::string describe(const InputStep& step);
std::string summary_of(const InputStep& step);  // With its probability and what came of it.

// The fields down to `page` are what a flow keeps; a result has the others too.
Json to_json(const InputStep& step, bool with_outcome);
std::optional<InputStep> step_from(const Json& saved);

}  // namespace browser
