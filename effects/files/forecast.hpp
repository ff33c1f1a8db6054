#pragma once

#include "effects/files/drift.hpp"
#include "effects/files/file_view.hpp"
#include "effects/files/plan_builder.hpp"
#include "effects/tool_call.hpp"

namespace effects {

// A prediction under way: the plan so far, and the machine as it will be at that point.
struct Forecast {
  Forecast(const Knowledge& given, Plan& result, const std::string& cwd);

  // It is missing, but an earlier command in the line may make it, as a file or as a folder.
  bool may_appear(const std::string& path) { return drift.files_unseen && !files.exists(path); }

  // In the project, or in a temporary folder but in one of the project's linked work trees.
  bool may_hold_work(const std::string& path);

  // In this line or lately, and nothing of the user's has been written or moved there since.
  bool agent_made(const std::string& path) const;

  const Knowledge& known;
  Facts& facts;
  Budget budget;
  FileView files;
  Drift drift;
  const Layout& layout;
  PlanBuilder plan;
};

}  // namespace effects
