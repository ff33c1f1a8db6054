#include "agents/claude/setup/commands.hpp"

#include "agents/claude/setup/files.hpp"
#include "os/path.hpp"
#include "text/strings.hpp"

namespace agents::claude {

std::vector<RegistrationFile> command_files(const Installation& wanted) {
  // A project's commands are committed, so they could not name this machine's program.
  if (wanted.scope != Scope::user) return {};
  const std::string folder =
      os::parent_of(settings_path(wanted.scope, wanted.project)) + "/commands/jev-autopilot/";
  // In the file, a backtick would end the command and a bracket its permission.
  const bool can_be_named = wanted.program.find_first_of("`()$\"\\\n:#") == std::string::npos;
  const auto file = [&](const std::string& name, std::string_view source) {
    const std::string content = text::replace_all(source, "${CLAUDE_PLUGIN_ROOT}/bin/jev-autopilot",
                                                  can_be_named ? wanted.program : "jev-autopilot");
    return RegistrationFile{folder + name + ".md", "/jev-autopilot:" + name,
                            [content](const std::string&) { return std::string(content); },
                            [](const std::string& old) {
                              return text::contains(old, "The user ran jev-autopilot's") ? "" : old;
                            },
                            !wanted.observe};
  };
  return {file("review", kReviewCommand), file("undo", kUndoCommand)};
}

}  // namespace agents::claude
