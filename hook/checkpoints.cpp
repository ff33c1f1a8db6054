#include "hook/checkpoints.hpp"

#include <algorithm>

#include "fence/kernel.hpp"
#include "hook/log.hpp"
#include "hook/scope.hpp"
#include "os/environment.hpp"
#include "os/file.hpp"
#include "os/git.hpp"
#include "os/path.hpp"
#include "os/process.hpp"
#include "project/protection.hpp"
#include "project/services/service.hpp"
#include "shell/parse.hpp"
#include "text/strings.hpp"
#include "undo/calls/changes.hpp"
#include "undo/capture/coverage.hpp"
#include "undo/capture/repository.hpp"
#include "undo/databases/watch.hpp"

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

std::string remedy_for(const undo::Surprise& surprise) {
  if (!can_be_restored(surprise)) return "";
  return (surprise.unsaved.empty() ? " To restore it: " : " To restore the rest: ") +
         program_to_type() + " undo " + std::to_string(surprise.number);
}

// The user is told of these, but they are kept out of the call's protection: most hold only a
// cache, and a gap would make every test run ask.
void add_unsaved_servers(const effects::Plan& plan, std::vector<project::Gap>& gaps) {
  for (const effects::Connection& connection : plan.connections) {
    const project::Service& service = connection.service;
    if (service.kind == project::Service::Kind::other_database && !service.remote &&
        !service.source.empty())
      gaps.push_back({project::Lack::database, "", "the server of " + service.source,
                      "only SQLite, PostgreSQL, MySQL and MariaDB are saved"});
  }
}

constexpr int64_t kLargestTestFile = 1 << 20;

// The content's id, if it is one to read, and then whatever else tells two states apart.
std::string version_of(const undo::State& state) {
  if (!state.has_content()) return "";
  const std::string id = state.hashed() ? undo::hex_of(state.id) : std::to_string(state.modified);
  return (state.size > kLargestTestFile ? "large " : "") + id + ' ' + std::to_string(state.mode);
}

void add_changes(const undo::Record& record, const std::string& project, policy::Changes& changes) {
  changes.checkpoint = record.number;
  changes.by_others = undo::only_checks_out(record);
  for (const undo::Change& change : record.changes) {
    const std::string& top = os::is_within(change.path, project) ? project : record.project;
    if (undo::is_edit_of_work(record, change) && os::is_within(change.path, top))
      changes.files.push_back({std::string(os::seen_from(top, change.path)),
                               version_of(change.before), version_of(change.after)});
  }
  for (const undo::DatabaseChange& database : record.databases) {
    for (const std::string& name :
         database.seen ? undo::names_in(database) : std::vector<std::string>()) {
      if (database.before.part_named(name).is_table || database.after.part_named(name).is_table)
        changes.tables.push_back(name);
    }
  }
  changes.moved_head =
      changes.moved_head || std::ranges::any_of(record.repositories, [](const auto& git) {
        return git.before.head != git.after.head;
      });
}

}  // namespace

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

bool can_be_restored(const undo::Surprise& surprise) {
  return surprise.unsaved.size() < surprise.lost.size() || !surprise.databases.empty();
}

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

std::optional<policy::Changes> Checkpoints::look_back(const Event& event) {
  const bool ends_call = event.as<policy::Result>() != nullptr && !event.call().changes_no_file;
  const bool ends_turn = event.as<policy::Stop>() != nullptr ||
                         (event.as<policy::Prompt>() != nullptr && event.can.show_notice);
  if (!ends_call && !ends_turn) return std::nullopt;
  settings_ = undo_settings(config_, project_);
  news_ = ends_call ? undo::after_call(settings_, undo_call(event))
                    : undo::between_turns(settings_, undo_call(event));
  backlog_.changed = std::move(news_.changed);
  if (news_.records.empty()) return std::nullopt;
  policy::Changes changes;
  for (const undo::Record& record : news_.records)
    add_changes(record, os::real_path(project_), changes);
  changes.text_of = [this](const std::string& version) -> std::optional<std::string> {
    const auto id = undo::id_from(version.substr(0, version.find(' ')));
    if (!id) return std::nullopt;
    std::vector<undo::Repository> lenders = news_.records.back().lenders;
    if (auto own = undo::locate_repository(news_.records.back().project))
      lenders.push_back(*std::move(own));
    return undo::saved_text(settings_, *id, lenders);
  };
  return changes;
}

std::vector<std::string> Checkpoints::unpushed_commits() {
  const std::string commits =
      os::Git(project_, {"-C", project_}, os::Clock::now() + std::chrono::seconds(1))
          .run({"rev-list", "--max-count=100", "--branches", "--not", "--remotes"})
          .value_or("");
  const auto lines = text::split(commits);
  return {lines.begin(), lines.end()};
}

void Checkpoints::follow(const Event& event, const Outcome& outcome,
                         const effects::Places& places) {
  trespasses_ = trespasses_in(news_.records, config_.settings.rules, places);
  if (!event.call().changes_no_file) follow_call(event, outcome);
  std::ranges::move(undo::untold(settings_, event.session, std::move(news_.gaps)),
                    std::back_inserter(news_.remarks));
  for (const std::string& remark : news_.remarks)
    gaps_.push_back(policy::sanitised(remark, 1000, config_.settings.secrets));
  const bool has_result = event.as<policy::Result>() != nullptr;
  if (has_result || event.as<policy::Stop>() != nullptr)
    letters_ = undo::collect_letters(undo_settings(config_, project_), event.session);
  if (event.subagent.empty() && (has_result || (outcome.prompted && event.can.show_notice))) {
    for (const undo::Letter& letter : undo::collect_letters(undo_settings(config_, project_),
                                                            undo::agent_of(event.session), false))
      undone_ += policy::sanitised(letter.text, 2000, config_.settings.secrets) + ' ';
  }
}

void Checkpoints::follow_call(const Event& event, const Outcome& outcome) {
  const project::Protection& protection = outcome.call.protection;
  const policy::Verdict verdict = outcome.decision.verdict;
  if (event.is_at(Attempt::Stage::permission_request)) {
    if (verdict != policy::Verdict::deny)
      undo::note_prompt(undo_settings(config_, project_), undo_call(event));
  } else if (event.as<Attempt>() != nullptr) {
    if (protection.checkpoint != 0 && verdict == policy::Verdict::deny)
      undo::withdraw(settings_, undo_call(event));
    if (protection.checkpoint != 0 && verdict == policy::Verdict::ask)
      undo::note_prompt(settings_, undo_call(event));
    if (verdict != policy::Verdict::deny) {
      news_.gaps = protection.gaps;
      add_unsaved_servers(outcome.call.plan, news_.gaps);
    }
    backlog_.project = protection.has(project::Lack::late);
    if (!backlog_.project) backlog_.databases.clear();
  } else if (event.as<policy::Blocked>() != nullptr) {
    undo::withdraw(undo_settings(config_, project_), undo_call(event));
  } else if (event.as<policy::SessionStart>() != nullptr) {
    settings_ = undo_settings(config_, checkout_for(event, project_));
    backlog_ = {true, databases_in(config_, settings_.project)};
  }
}

std::string Checkpoints::surprises() const {
  std::string text;
  for (const undo::Surprise& surprise : news_.surprises)
    text += policy::sanitised(loss_of(surprise), 2000, config_.settings.secrets) +
            remedy_for(surprise) + ' ';
  for (const Trespass& trespass : trespasses_)
    text += policy::sanitised(trespass.words, 2000, config_.settings.secrets) +
            " To take it back: " + program_to_type() + " undo " +
            std::to_string(trespass.checkpoint) + ' ';
  for (const auto& [words, checkpoint] : letters_)
    text += policy::sanitised(words, 2000, config_.settings.secrets) +
            (checkpoint == 0
                 ? ""
                 : " To restore it: " + program_to_type() + " undo " + std::to_string(checkpoint)) +
            ' ';
  return std::string(text::trim(text));
}

void Checkpoints::finish(const policy::Event& event) const {
  for (const undo::Surprise& surprise : news_.surprises) {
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
