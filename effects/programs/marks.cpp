#include "effects/programs/marks.hpp"

#include <algorithm>

#include "effects/programs/processes.hpp"
#include "os/path.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

bool lies_in_project(const ProgramCall& call, const std::string& path) {
  return os::is_within(path, call.layout().real.project) &&
         call.layout().zone_of(path) == Zone::project;
}

bool has_own_environment(ProgramCall& call) {
  const Value& typed = call.words[0];
  if (text::contains(typed.text, '/'))
    return lies_in_project(call, call.real_path({os::parent_of(typed.text)}));
  if (const Variable* set = find_variable(call.scope, "VIRTUAL_ENV"))
    return set->items.size() == 1 && lies_in_project(call, call.real_path(set->items[0]));
  const std::string inherited = call.facts().variable("VIRTUAL_ENV");
  return !inherited.empty() && lies_in_project(call, call.real_path({inherited}));
}

}  // namespace

void mark_surroundings(ProgramCall& call, bool installed) {
  Frame& frame = call.plan().frame();
  const std::string& program = call.invocation.program;
  frame.cwd = call.real_path({"."});
  for (const auto& [name, variable] : call.scope->variables) {
    if (!variable->exported || variable->items.size() != 1) continue;
    const Value& value = variable->items[0];
    // As in DATABASE_URL=$STAGING_URL, a secret's value is left for the project's settings to give.
    const std::string& origin = value.taint.secret;
    if (value.known()) {
      frame.exported[name] = value.text;
    } else if (!variable->withheld.empty() && Value{variable->withheld}.known()) {
      frame.exported[name] = variable->withheld;
    } else if (origin.starts_with('$') && origin.substr(1) != name) {
      frame.exported[name] = "${" + origin.substr(1) + '}';
    }
  }
  if (frame.cwd.empty()) return;
  if (lies_in_project(call, frame.cwd)) frame.marks.add(Mark::in_project);
  if (call.layout().zone_of(frame.cwd) == Zone::temporary &&
      !call.forecast.may_hold_work(frame.cwd))
    frame.marks.add(Mark::in_temporary);
  if (installed) frame.marks.add(Mark::installed);
  if (text::one_of(program, "pip python uv") && has_own_environment(call))
    frame.marks.add(Mark::own_environment);
  if (text::one_of(program, "kill pkill") && signals_own_processes(call))
    frame.marks.add(Mark::own_processes);
  // The project's environment has the program, or the project says that it builds it.
  if (installed && call.invocation.entry == nullptr && !call.invocation.described &&
      frame.marks.has(Mark::in_project)) {
    const std::string name(os::base_name(call.words[0].text));
    const bool by_path = name != call.words[0].text;
    const auto has = [&](const char* folder) {
      return call.files().exists(call.layout().real.project + folder + name);
    };
    if (by_path ? !call.words[0].text.starts_with('/') ||
                      lies_in_project(call, os::parent_of(call.words[0].text))
                : has("/node_modules/.bin/") || has("/.venv/bin/") || has("/cmd/"))
      frame.marks.add(Mark::project_program);
  }
}

void mark_program_file(ProgramCall& call, const Value& file) {
  const std::string path = is_input(file) ? "" : call.real_path(file);
  const bool own = lies_in_project(call, path) || (call.layout().zone_of(path) == Zone::temporary &&
                                                   call.forecast.agent_made(path));
  // A compiler's output needs no chmod, so a binary that does came from somewhere else.
  const bool made_runnable = std::ranges::any_of(call.plan().steps(), [&](const Step& step) {
    return step.effect == Effect::chmod && step.access()->target.path == path;
  });
  if (made_runnable && !call.files().contents(path).value_or(Value()).text.starts_with("#!"))
    return;
  if (is_input(file) || (own && !call.files().was_downloaded(path)))
    call.plan().frame().marks.add(Mark::project_program);
}

}  // namespace effects
