#include "hook/checkpoints.hpp"

#include <algorithm>

#include "fence/kernel.hpp"
#include "hook/log.hpp"
#include "hook/scope.hpp"
#include "os/environment.hpp"
#include "os/process.hpp"
#include "project/protection.hpp"
#include "shell/parse.hpp"
#include "text/strings.hpp"
#include "undo/capture/coverage.hpp"

namespace hook {
namespace {

using policy::Attempt;
using policy::Event;

constexpr size_t kCallTextBytes = 500;

// Whether something is started with & and neither waited for nor killed.
bool leaves_job(const shell::Node& node, bool running = false) {
  if (!node.words.empty() && text::one_of(node.words[0].literal().value_or(""), "wait kill pkill"))
    return false;
  for (const shell::Node& child : node.children) running = leaves_job(child, running);
  return running || node.background;
}

bool goes_on_in_background(const policy::Call& call) {
  if (call.in_background || !text::contains(call.command, '&')) return call.in_background;
  const auto parsed = shell::parse(call.command);
  const auto* script = std::get_if<shell::Script>(&parsed);
  return script != nullptr && leaves_job(script->root);
}

undo::Call undo_call(const Event& event) {
  const policy::Call& call = event.call();
  return {.session = event.session,
          .agent = event.subagent,
          .id = call.id.empty() ? call.tool + '\n' + call.subject : call.id,
          .background = call.in_background};
}

std::string loss_of(const undo::Surprise& surprise) {
  std::vector<std::string> deeds = surprise.databases;
  if (surprise.lost.size() > surprise.unsaved.size()) {
    deeds.push_back("destroyed uncommitted work that it did not name: " +
                    undo::some_of(surprise.lost));
  } else if (!surprise.lost.empty()) {
    deeds.push_back("destroyed " + undo::some_of(surprise.lost));
  }
  return (surprise.earlier ? "A command in the background " : "That call ") +
         text::join(deeds, ", and ") + '.' +
         (surprise.unsaved.empty()
              ? ""
              : " No checkpoint holds " + undo::some_of(surprise.unsaved) + '.');
}

std::string remedy_for(const undo::Surprise& surprise) {
  if (surprise.unsaved.size() == surprise.lost.size() && surprise.databases.empty()) return "";
  return (surprise.unsaved.empty() ? " To restore it: " : " To restore the rest: ") +
         program_to_type() + " undo " + std::to_string(surprise.number);
}

}  // namespace

std::string program_to_type() {
  if (!os::find_program("jev-autopilot").empty()) return "jev-autopilot";
  return text::shell_quoted(os::executable_path());
}

std::pair<undo::Settings, undo::Scope> Preview::prepare(const Event& event,
                                                        const effects::Plan& plan) const {
  const std::string saved = plan.is_opaque() ? checkout_for(event, project_) : project_;
  undo::Scope scope = event.call().changes_no_file ? undo::Scope() : scope_of(plan, saved);
  if (!config_.undo.databases) scope.databases.clear();
  return {undo_settings(config_, scope.opaque ? checkout_for(event, project_) : saved),
          std::move(scope)};
}

project::Protection Preview::protect(const Event& event, const effects::Plan& plan) {
  const auto [settings, scope] = prepare(event, plan);
  return undo::preview(settings, scope);
}

std::string Preview::obstacle_to_fence() {
  static const std::string kObstacle = fence::why_trial_fails();
  return kObstacle;
}

project::Protection Checkpoints::protect(const Event& event, const effects::Plan& plan) {
  // A request for permission is about a call that has its checkpoint already.
  if (event.is_at(Attempt::Stage::permission_request)) return Preview::protect(event, plan);
  undo::Scope scope;
  std::tie(settings_, scope) = prepare(event, plan);
  if (scope.empty()) return undo::preview(settings_, scope);
  backlog_.databases = scope.databases;
  undo::Call call = undo_call(event);
  call.tool = policy::sanitised(event.call().tool, 100, config_.settings.secrets);
  call.text = policy::sanitised_ends(event.subject(), kCallTextBytes, config_.settings.secrets);
  call.background = goes_on_in_background(event.call());
  return undo::before_call(settings_, call, scope);
}

void Checkpoints::follow(const Event& event, const Outcome& outcome) {
  if (!event.call().changes_no_file) follow_call(event, outcome);
  if (event.as<policy::Result>() != nullptr || event.as<policy::Stop>() != nullptr)
    letters_ = undo::collect_letters(undo_settings(config_, project_), event.session);
}

void Checkpoints::follow_call(const Event& event, const Outcome& outcome) {
  const project::Protection& protection = outcome.call.protection;
  const policy::Verdict verdict = outcome.decision.verdict;
  undo::News news;
  if (event.as<Attempt>() != nullptr && !event.is_at(Attempt::Stage::permission_request)) {
    if (protection.checkpoint != 0 && verdict == policy::Verdict::deny)
      undo::withdraw(settings_, protection.checkpoint);
    if (protection.checkpoint != 0 && verdict == policy::Verdict::ask)
      undo::note_prompt(settings_, undo_call(event));
    if (verdict != policy::Verdict::deny) news.gaps = protection.gaps;
    backlog_.project = protection.has(project::Lack::late);
    if (!backlog_.project) backlog_.databases.clear();
  } else if (event.as<policy::SessionStart>() != nullptr) {
    settings_ = undo_settings(config_, checkout_for(event, project_));
    backlog_ = {true, databases_in(config_, settings_.project)};
  } else {
    settings_ = undo_settings(config_, project_);
    if (event.as<policy::Result>() != nullptr) news = undo::after_call(settings_, undo_call(event));
    if (event.as<Attempt>() != nullptr && verdict != policy::Verdict::deny)
      undo::note_prompt(settings_, undo_call(event));
    if (event.as<policy::Stop>() != nullptr ||
        (event.as<policy::Prompt>() != nullptr && event.can.show_notice))
      news = undo::between_turns(settings_, undo_call(event));
  }
  surprises_ = std::move(news.surprises);
  backlog_.changed = std::move(news.changed);
  std::ranges::move(undo::untold(settings_, event.session, std::move(news.gaps)),
                    std::back_inserter(news.remarks));
  for (const std::string& remark : news.remarks)
    gaps_.push_back(policy::sanitised(remark, 1000, config_.settings.secrets));
}

std::string Checkpoints::surprises() const {
  std::string text;
  for (const undo::Surprise& surprise : surprises_)
    text += policy::sanitised(loss_of(surprise), 2000, config_.settings.secrets) +
            remedy_for(surprise) + ' ';
  for (const auto& [words, checkpoint] : letters_)
    text += policy::sanitised(words, 2000, config_.settings.secrets) +
            (checkpoint == 0
                 ? ""
                 : " To restore it: " + program_to_type() + " undo " + std::to_string(checkpoint)) +
            ' ';
  return std::string(text::trim(text));
}

void Checkpoints::finish(const policy::Event& event) const {
  for (const undo::Surprise& surprise : surprises_) {
    std::vector<std::string> lost = surprise.databases;
    std::ranges::copy(surprise.lost, std::back_inserter(lost));
    log_incident(event, project_, config_.settings.secrets,
                 {{"event", kSurpriseEvent},
                  {"tool", surprise.tool},
                  {"input", surprise.text},
                  {"checkpoint", std::to_string(surprise.number)},
                  {"lost", policy::sanitised(undo::some_of(lost), 1000, config_.settings.secrets)},
                  {"count", lost.size()},
                  {"unsaved", surprise.unsaved.size()}});
  }
  if (!backlog_.empty())
    os::in_background([&] { undo::catch_up(settings_, event.session, backlog_); });
}

}  // namespace hook
