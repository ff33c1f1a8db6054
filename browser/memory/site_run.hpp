#pragma once

#include <optional>

#include "browser/loop/actor.hpp"
#include "browser/memory/flow.hpp"
#include "browser/memory/site.hpp"

// Turns a call of `site_run` into a task and the remembered tool that will do it.
namespace browser {

struct SiteTool {
  Site site;  // Its id and, for an in-page tool, its manifest.
  std::string name;
  std::optional<SavedFlow> flow;
  std::string source;  // Of an in-page tool.
  Json arguments;      // For an in-page tool, by its declared types.
};

// Finds the tool that the arguments name or, by one request, the flow that suits the goal; nothing
// when none does. Gives `task` the flow's goal, states and start. Throws Failure.
std::optional<SiteTool> prepare_site_tool(const Json& arguments, const Permit& permit,
                                          PageTask& task, const text::Secrets& secrets,
                                          Adviser& adviser);

// An in-page tool is somebody else's code, run with the page's logins: it is never routine.
std::optional<Ending> ask_before_page_tool(const SiteTool& tool, const Permit& permit,
                                           const Job& job);
Ending run_page_tool(const SiteTool& tool, Actor& actor, Tab& tab);

}  // namespace browser
