#include "effects/tools/predict.hpp"

#include <algorithm>

#include "effects/files/stakes.hpp"
#include "effects/programs/languages.hpp"
#include "effects/programs/search.hpp"
#include "effects/shell/interpreter.hpp"
#include "effects/tools/connections.hpp"
#include "effects/tools/gather.hpp"
#include "os/path.hpp"
#include "project/repository.hpp"
#include "project/work.hpp"
#include "text/redact.hpp"
#include "text/strings.hpp"
#include "text/url.hpp"

namespace effects {
namespace {

Value path_of(const Forecast& forecast, const std::string& cwd, const std::string& typed) {
  if (typed == "~" || typed.starts_with("~/"))
    return {forecast.layout.named.home + typed.substr(1)};
  return {os::join_path(cwd, typed)};
}

void follow_address(Forecast& forecast, const ToolCall& call, const Operand& address) {
  const std::string host = text::host_of(address.text);
  const Transfer transfer{.host = host, .local = text::is_loopback(host), .by_tool = true};
  if (call.kind != ToolCall::Kind::browser && !transfer.local &&
      text::redact(address.text) != address.text)
    forecast.plan.remark(Sign::secret_in_address, host);
  if (address.use == Operand::Use::send) forecast.plan.add(Effect::send, transfer);
  forecast.plan.add(Effect::connect, transfer);
}

void follow_operand(Forecast& forecast, const ToolCall& call, const std::string& cwd,
                    const Operand& operand) {
  forecast.budget.spend();
  FileSteps will(forecast);
  const Value path = path_of(forecast, cwd, operand.text);
  switch (operand.use) {
    case Operand::Use::list:
      return will.list(path);
    case Operand::Use::read:
      if (const std::string folder = os::normal_path("/", path.text);
          !call.sought.empty() && forecast.files.is_directory(folder))
        read_sought_secrets(forecast, folder, call.sought);
      return static_cast<void>(will.read(path));
    case Operand::Use::upload:
      if (is_file(forecast.facts, operand.text)) will.read(path);
      return;
    case Operand::Use::search:
      return will.read_matching(path, operand.pattern);
    case Operand::Use::edit:
      return will.patch(path);
    case Operand::Use::overwrite:
      return will.write(path, Writing::edit);
    case Operand::Use::remove:
      return will.remove(path, true);
    case Operand::Use::move:
      return will.move(path, path_of(forecast, cwd, operand.pattern));
    case Operand::Use::may_read:
      return will.mention(path);
    case Operand::Use::may_change:
      return will.mention(path, Mention::changed);
    case Operand::Use::fetch:
    case Operand::Use::send:
      return follow_address(forecast, call, operand);
    case Operand::Use::query:
      if (sql_destroys(operand.text)) forecast.plan.opaque(Cause::wiping_code, shown(operand.text));
  }
}

// What Gemini CLI may take a path for: it drops a leading @, decodes an address, and looks for a
// relative path that does not exist in the folders below.
std::vector<std::string> readings_of(Forecast& forecast, const std::string& cwd,
                                     const Operand& operand) {
  constexpr size_t kMostFolders = 2000;
  std::string path =
      text::percent_decoded(operand.text.substr(operand.text.starts_with("file://") ? 7 : 0));
  const auto exists = [&](const std::string& name) {
    return forecast.facts.exists(os::normal_path(cwd, name));
  };
  if (path.starts_with('@') && !exists(path) &&
      (path.starts_with("@/") || !exists(path.substr(0, path.find('/')))))
    path = text::trim(path.substr(1), "/");
  std::vector<std::string> readings{path};
  std::vector<std::string> folders(
      operand.use == Operand::Use::edit && !path.starts_with('/') && !exists(path) ? 1 : 0, cwd);
  for (size_t next = 0; next < std::min(folders.size(), kMostFolders); ++next) {
    for (const std::string& name : forecast.facts.names_in(folders[next])) {
      const std::string inner = os::join_path(folders[next], name);
      if (inner.ends_with(path)) readings.push_back(inner);
      if (name != ".git" && !project::is_regenerable(name) &&
          forecast.facts.entry(inner).kind == Entry::Kind::directory)
        folders.push_back(inner);
    }
  }
  std::erase(readings, operand.text);
  return readings;
}

// As the git command does it, except that a forced removal also deletes the work tree's branch.
void remove_worktree(Forecast& forecast, const std::string& cwd, bool forced) {
  const auto top = forecast.files.repository_of(forecast.files.resolve(cwd).value_or(cwd));
  if (!top || forecast.files.is_directory(*top + "/.git"))
    return forecast.plan.opaque(Cause::unresolved_target, "the changes in the work tree");
  if (forced)
    forecast.plan.opaque(Cause::unresolved_target, "the changes and commits in the work tree");
  Interpreter(forecast).run_line(forced ? "git worktree remove --force ." : "git worktree remove .",
                                 *top);
}

void follow_call(Forecast& forecast, const ToolCall& call, const std::string& cwd) {
  PlanBuilder& plan = forecast.plan;
  if (!call.unreadable.empty()) plan.opaque(Cause::input, call.unreadable);
  for (const Operand& operand : call.operands) {
    follow_operand(forecast, call, cwd, operand);
    for (std::string& reading :
         call.guesses_paths ? readings_of(forecast, cwd, operand) : std::vector<std::string>())
      follow_operand(forecast, call, cwd, {operand.use, std::move(reading), operand.pattern});
  }
  if (call.kind == ToolCall::Kind::shell) Interpreter(forecast).run_line(call.command, cwd);
  if (call.kind == ToolCall::Kind::foreign_shell) plan.opaque(Cause::language, call.tool);
  if (call.kind == ToolCall::Kind::other) plan.opaque(Cause::other_tool, shown(call.tool));
  if (call.kind == ToolCall::Kind::leave_worktree) remove_worktree(forecast, cwd, call.forced);
  if (call.kind == ToolCall::Kind::schedule)
    plan.remark(Sign::schedules_prompt, shown(call.command));
}

bool rewrite_loses_work(const Access& file, const Knowledge& known) {
  Plan unused;
  Forecast forecast(known, unused, known.places.project);
  try {
    const Stake stake = stake_in(forecast, file.target, Loss::rewrite);
    if (stake.kind != Stake::Kind::files || file.before != Entry::Kind::directory ||
        file.target.below)
      return stake.kind != Stake::Kind::nothing;
    // A formatter that is given a folder leaves these alone.
    return std::ranges::any_of(stake.files, [](const Change& change) {
      return change.kind != Change::Kind::ignored && change.kind != Change::Kind::checkout;
    });
  } catch (const TooComplex&) {
    return true;
  }
}

bool is_committed(Facts& facts, const std::string& path) {
  const std::string repository = project::work_tree_of(facts, path);
  const auto changes = repository.empty() || text::contains(path + '/', "/.git/")
                           ? std::nullopt
                           : facts.changes(repository, repository);
  return changes && std::ranges::none_of(*changes, [&](const Change& change) {
           return os::is_within(change.path, path) || os::is_within(path, change.path);
         });
}

}  // namespace

Plan predict(const ToolCall& call, const std::string& cwd, const Knowledge& known) {
  Plan plan;
  Forecast forecast(known, plan, cwd);
  plan.frames.front().cwd = cwd;
  try {
    follow_call(forecast, call, cwd);
    if (plan.is_opaque()) find_connections(plan, forecast);
  } catch (const TooComplex& limit) {
    forecast.plan.opaque(Cause::limit, limit.what);
  }
  gather_facts(plan, known);
  return plan;
}

bool loses_unsaved(const Step& step, const std::string& unsaved, const Knowledge& known) {
  const Access* file = step.access();
  if (file == nullptr || file->mentioned) return false;
  const std::string& path = file->target.path;
  const bool is_inside = os::is_within(path, unsaved);
  if (file->rewrites) return is_inside && rewrite_loses_work(*file, known);
  // With no checkpoint at all, a name such as `dist` is all that there is to go by.
  if (unsaved == "/" || (step.effect != Effect::remove && !file->replaces)) return false;
  const bool takes_it =
      step.effect == Effect::remove && os::is_within(unsaved, path) &&
      (file->target.below
           ? !file->matching || std::ranges::any_of(*file->matching,
                                                    [&](const std::string& match) {
                                                      return os::is_within(unsaved, match);
                                                    })
           : file->tree);
  return (takes_it || (is_inside && !file->target.below)) &&
         !is_committed(known.facts, is_inside ? path : unsaved);
}

}  // namespace effects
