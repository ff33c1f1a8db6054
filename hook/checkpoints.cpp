#include "hook/checkpoints.hpp"

#include <algorithm>
#include <set>

#include "effects/catalogue.hpp"
#include "effects/files/work.hpp"
#include "effects/path.hpp"
#include "hook/live_facts.hpp"
#include "hook/log.hpp"
#include "os/environment.hpp"
#include "os/process.hpp"
#include "policy/session/privacy.hpp"
#include "shell/parse.hpp"
#include "text/strings.hpp"
#include "undo/capture/coverage.hpp"

namespace hook {
namespace {

constexpr size_t kCallTextBytes = 500;

// A file outside the project that a program is merely given is most often read. It is saved in case
// it is written, unless that would slow the call.
constexpr int64_t kLargestMentionedFile = undo::kMegabyte;

undo::Name classify_name(std::string_view name) {
  using effects::List;
  // A database is no use without the newest writes, which lie beside it.
  const std::string_view database = name.ends_with("-wal") ? name.substr(0, name.size() - 4) : name;
  if (is_listed(List::precious, database) || is_listed(List::results, name))
    return undo::Name::precious;
  if (is_listed(List::regenerable, name)) return undo::Name::regenerable;
  return is_listed(List::build_output, name) ? undo::Name::output : undo::Name::ordinary;
}

bool is_tool_output(const std::string& folder) {
  LiveFacts facts({});
  return effects::is_tool_output(facts, folder);
}

// A path among the words of a program that cannot be followed. The project is saved in any case.
void add_mention(undo::Scope& scope, const effects::Access& access, const effects::Places& places) {
  const std::string& path = access.target.path;
  if (access.zone == effects::Zone::outside && !effects::is_within(path, places.home)) return;
  const bool is_wide =
      effects::is_within(places.home, path) || path == "/tmp" || path == places.temporary;
  const bool is_saved = effects::is_within(path, places.project) && places.project != places.home;
  if (access.mentioned == effects::Mention::changed) {
    scope.targets.push_back({path, !is_wide && !is_saved, false});
  } else if (scope.opaque && !is_saved && access.before == effects::Entry::Kind::file &&
             access.zone != effects::Zone::temporary &&
             undo::state_of(path).size <= kLargestMentionedFile) {
    scope.targets.push_back({path, false, false});
  }
}

// An opaque call saves one checkout. Whatever else counts as the project's is saved as a target, if
// the call works there.
void add_other_folders(undo::Scope& scope, const effects::Plan& plan, const std::string& checkout) {
  const effects::Layout& layout = plan.layout;
  std::set<std::string> folders;
  const auto add = [&](const std::string& path) {
    if (path.empty() || layout.zone_of(path) != effects::Zone::project ||
        effects::is_within(path, checkout))
      return;
    const std::string annex = layout.annex_of(path);
    folders.insert(annex.empty() ? layout.real.project : annex);
  };
  for (const effects::Step& step : plan.steps) {
    if (step.opaque() != nullptr) add(plan.frames[step.frame].cwd);
    if (const effects::Access* access = step.access();
        access != nullptr && (access->mentioned || access->invented))
      add(access->target.path);
  }
  for (const std::string& folder : folders) scope.targets.push_back({folder, true, false});
}

void add_change(undo::Scope& scope, effects::Effect effect, const effects::Access& access) {
  const std::string& path = access.target.path;
  // Names that a program makes up are found by comparing the project, or the folder if it is new.
  const bool in_new_folder = access.target.below && !undo::state_of(path).exists();
  if (!access.resolved || (access.invented && !in_new_folder)) {
    scope.opaque = scope.opaque || !access.resolved || access.zone == effects::Zone::project;
    // That leaves out output and other places. Other programs' files would fit a wider pattern, or
    // any in the temporary folder.
    const std::string names = access.target.below.value_or("*");
    if (access.resolved && access.zone != effects::Zone::temporary &&
        !text::trim(names, "*?").empty())
      scope.patterns.push_back({path, names});
  } else if (effect == effects::Effect::write && access.how == effects::Writing::records) {
    scope.repositories.push_back(effects::parent_of(path));
    if (!undo::state_of(path).exists()) scope.targets.push_back({path, true, true});
  } else {
    // A formatter that is given a folder rewrites what is in it, and is not expected to remove any.
    const bool in_folder =
        effect == effects::Effect::write && access.before == effects::Entry::Kind::directory;
    scope.targets.push_back({path, access.tree || in_folder, !in_folder || access.replaces});
  }
}

// Whether something is started with & and not waited for.
bool leaves_job(const shell::Node& node, bool running = false) {
  if (!node.words.empty() && node.words[0].literal() == "wait") return false;
  for (const shell::Node& child : node.children) running = leaves_job(child, running);
  return running || node.background;
}

bool goes_on_in_background(const policy::Event& event) {
  if (event.in_background || !text::contains(event.call.command, '&')) return event.in_background;
  const auto parsed = shell::parse(event.call.command);
  const auto* script = std::get_if<shell::Script>(&parsed);
  return script != nullptr && leaves_job(script->root);
}

// A session may have been started in one folder of a checkout, and may work in another checkout.
std::string checkout_for(const policy::Event& event, const std::string& project) {
  const bool strays = event.cwd.starts_with('/') && !effects::is_within(event.cwd, project);
  const auto top = strays ? top_of_work_tree(effects::normal_path("/", event.cwd)) : std::nullopt;
  return top ? *top : top_of_work_tree(project).value_or(project);
}

// How the user would start this program.
std::string program_to_type() {
  if (!os::find_program("jev-autopilot").empty()) return "jev-autopilot";
  const std::string path = os::executable_path();
  const auto is_plain = [](char c) { return text::is_word(c) || text::contains("/.-@+", c); };
  return std::ranges::all_of(path, is_plain) ? path
                                             : '\'' + text::replace_all(path, "'", "'\\''") + '\'';
}

std::string loss_of(const undo::Surprise& surprise) {
  std::string text = (surprise.earlier ? "A command in the background" : "That call") +
                     std::string(" destroyed uncommitted work that it did not name: ") +
                     undo::some_of(surprise.lost) + '.';
  if (!surprise.unsaved.empty())
    text += " No checkpoint holds " + undo::some_of(surprise.unsaved) + '.';
  return text;
}

std::string remedy_for(const undo::Surprise& surprise) {
  if (surprise.unsaved.size() == surprise.lost.size()) return "";
  return (surprise.unsaved.empty() ? " To restore it: " : " To restore the rest: ") +
         program_to_type() + " undo " + std::to_string(surprise.number);
}

}  // namespace

undo::Settings undo_settings(const Config& config, const std::string& project) {
  return {config.undo, os::state_directory(), os::home_directory(),
          project,     classify_name,         is_tool_output};
}

undo::Scope scope_of(const effects::Plan& plan) {
  using enum effects::Effect;
  undo::Scope scope{.opaque = plan.is_opaque()};
  for (const effects::Step& step : plan.steps) {
    const effects::Access* access = step.access();
    if (access == nullptr) continue;
    if (access->mentioned) {
      add_mention(scope, *access, plan.layout.real);
    } else if (step.effect == write || step.effect == remove || step.effect == move ||
               step.effect == chmod) {
      add_change(scope, step.effect, *access);
    }
  }
  return scope;
}

void Checkpoints::take(const Outcome& outcome) {
  const policy::Event& event = event_;
  using enum policy::Event::Kind;
  if (event.changes_no_file || event.call.kind == effects::ToolCall::Kind::read) return;
  const bool is_about_to_run = event.kind == tool_call || event.kind == skill_command;
  undo::Scope scope = is_about_to_run ? scope_of(outcome.inquiry.call.plan) : undo::Scope();
  if (outcome.decision.verdict == policy::Verdict::deny || (is_about_to_run && scope.empty()))
    return;

  settings_ = undo_settings(config_, scope.opaque || event.kind == session_start
                                         ? checkout_for(event, project_)
                                         : project_);
  undo::Call call{event.session, event.subagent,
                  event.call_id.empty() ? event.call.tool + '\n' + event.text : event.call_id};
  if (is_about_to_run) {
    if (scope.opaque)
      add_other_folders(scope, outcome.inquiry.call.plan, undo::real_path(settings_.project));
    call.tool = policy::sanitised(event.call.tool, 100, secrets_);
    call.text = policy::sanitised_ends(event.text, kCallTextBytes, secrets_);
    call.asked = outcome.decision.verdict == policy::Verdict::ask;
    call.background = goes_on_in_background(event);
    news_ = undo::before_call(settings_, call, scope);
  } else if (event.kind == tool_done || event.kind == tool_interrupted) {
    call.background = event.in_background;
    news_ = undo::after_call(settings_, call);
  } else if (event.kind == permission_request) {
    undo::note_prompt(settings_, call);
  } else if (event.kind == stop || (event.kind == prompt && !event.shows_no_notice)) {
    news_ = undo::between_turns(settings_, call);
  } else if (event.kind == session_start) {
    news_.wants_catching_up = event.session != kSampleSession;
  }
}

std::string Checkpoints::surprises() const {
  std::string text;
  for (const undo::Surprise& surprise : news_.surprises)
    text += policy::sanitised(loss_of(surprise), 2000, secrets_) + remedy_for(surprise) + ' ';
  return std::string(text::trim(text));
}

std::string Checkpoints::gaps() const {
  std::string text;
  for (const std::string& gap : news_.gaps) text += ' ' + policy::sanitised(gap, 1000, secrets_);
  return text;
}

void Checkpoints::finish() const {
  for (const undo::Surprise& surprise : news_.surprises) {
    const auto name = [&](const std::string& text) {
      return policy::sanitised(text, 200, secrets_);
    };
    append_to_log(settings_.state_directory,
                  {{"format", kLogFormat},
                   {"event", kSurpriseEvent},
                   {"project", name(project_)},
                   {"session", name(event_.session)},
                   {"model", name(event_.model)},
                   {"tool", surprise.tool},
                   {"input", surprise.text},
                   {"checkpoint", std::to_string(surprise.number)},
                   {"lost", policy::sanitised(undo::some_of(surprise.lost), 1000, secrets_)},
                   {"count", surprise.lost.size()},
                   {"unsaved", surprise.unsaved.size()}});
  }
  if (news_.wants_catching_up) os::in_background([&] { undo::catch_up(settings_); });
}

}  // namespace hook
