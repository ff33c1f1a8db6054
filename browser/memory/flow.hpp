#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "browser/loop/progress.hpp"

namespace browser {

inline constexpr int kFlowVersion = 1;

// A finished run with its values taken out. `{name}` in a text stands for an argument.
struct SavedFlow {
  std::string goal;
  std::vector<std::string> require;
  std::string url;
  Origins origins;
  std::vector<std::string> arguments;

  // Values that may have steered Jev in a way the steps do not show, such as size=M for the radio
  // button "Medium". The steps hold only for these; with others, the loop does the whole task.
  std::map<std::string, std::string> fixed;
  std::vector<InputStep> steps;
};

SavedFlow make_flow(const PageTask& task, const Progress& progress, const text::Secrets& secrets);

Json to_json(const SavedFlow& flow);
SavedFlow flow_from(const Json& saved);  // Throws Failure.

// The arguments that `task` has no value for.
std::vector<std::string> missing_arguments(const SavedFlow& flow, const PageTask& task);

// `pattern` with the task's values in it. A secret stays a name.
std::string with_values(std::string_view pattern, const PageTask& task);

// Whether a label on the page is the saved one, apart from case, prices and bracketed counts.
bool reads_as(std::string_view saved, const PageTask& task, std::string_view label);

// The one element that a saved target means; null when there is none, or more than one. Case,
// prices and bracketed counts do not matter, but any other difference does: a near miss is for the
// loop to judge.
const Element* find_target(const Locator& saved, const PageTask& task, const Snapshot& snapshot);

}  // namespace browser
