#pragma once

#include "browser/server/visit.hpp"

namespace browser {

// Everything the tools keep between calls. One call runs at a time.
class ToolRunner {
 public:
  explicit ToolRunner(Log log);

  // Never throws: a failure is a result with the status `error`. No result holds a secret value.
  Json call(const ToolRequest& call, Caller& caller);

  // To be called often between calls, while there are spaces.
  void idle() { spaces_.pump(); }
  bool has_spaces() const { return !spaces_.empty(); }

 private:
  Json dispatch(const ToolRequest& call, Caller& caller);

  Log log_;
  Caller* caller_ = nullptr;
  text::Secrets secrets_;  // Of all calls, since spaces share their logins.
  Spaces spaces_;
};

Json error_result(std::string_view info);

}  // namespace browser
