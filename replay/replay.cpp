#include "replay/replay.hpp"

#include <algorithm>
#include <list>
#include <stdexcept>

#include "hook/log.hpp"
#include "os/path.hpp"
#include "policy/model.hpp"
#include "replay/described_facts.hpp"
#include "replay/expected_effects.hpp"
#include "replay/lines.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace replay {
namespace {

constexpr size_t kSessionsKept = 64;

struct ReplayedSession {
  std::string id;
  replay::DescribedFacts facts;
  hook::ScratchMemory memory;
};

void check_answers(const Json& answers) {
  if (!answers.is_null() && !answers.is_object())
    throw std::invalid_argument("answers must be an object, by question id");
  for (const auto& [id, value] : answers.items()) {
    if (!value.is_number() || value < 0 || value > 1)
      throw std::invalid_argument("the answer '" + id + "' must be a number from 0 to 1");
  }
}

class FileReplay : jev::Service {
 public:
  explicit FileReplay(const Sources& sources) : sources_(sources) {}

  // Throws std::invalid_argument.
  // False for a line that the browser loop or undo logged, which holds no verdict.
  bool replay(std::string_view source, Result& result) {
    Json line = text::parse_json(source).value_or(Json());
    if (!line.is_object()) throw std::invalid_argument("not a JSON object");
    const std::string& event = text::string_field(line, "event");
    if (event.starts_with("Browser") || event == hook::kSurpriseEvent ||
        event == hook::kRefusalEvent || (event == hook::kBlockEvent))
      return false;
    result.note = text::string_field(line, "note");
    if (line.contains("expect")) {
      result.expected = policy::verdict_named(text::trim(text::string_field(line, "expect")));
      if (!result.expected)
        throw std::invalid_argument("expect must be deny, ask, allow, nudge or none");
    }
    hook::is_log_record(line) ? score_again(line, result) : replay_event(std::move(line), result);
    return true;
  }

 private:
  jev::Reply ask(const jev::Request& request) override {
    if (const jev::Reply* kept =
            sources_.recording != nullptr ? sources_.recording->find(request) : nullptr) {
      source_ = "recorded";
      return *kept;
    }
    if (sources_.live == nullptr) {
      jev::Reply reply = scripted_reply(sources_.recording == nullptr ? answers_ : Json(), request);
      if (!reply.failure) source_ = "scripted";
      return reply;
    }
    source_ = "live";
    jev::Reply reply = sources_.live->ask(request);
    if (!reply.failure && sources_.recording != nullptr) sources_.recording->add(request, reply);
    return reply;
  }

  // The fact `config` takes the place of the user's file.
  const hook::Config& config_for(const Json* pinned, std::string project_file) {
    std::optional<std::string> user =
        pinned != nullptr ? pinned->get<std::string>() : sources_.user_config.text;
    if (!config_ || user != user_text_ || project_file != project_text_) {
      user_text_ = std::move(user);
      project_text_ = std::move(project_file);
      config_ = hook::make_config(
          {pinned != nullptr ? "facts.config" : sources_.user_config.path, user_text_},
          {std::string(hook::kProjectFile), project_text_}, sources_.variable);
      if (sources_.limits) config_->settings.limits = *sources_.limits;
    }
    return *config_;
  }

  ReplayedSession& session_of(const policy::Event& event) {
    const auto found = std::ranges::find(sessions_, event.session, &ReplayedSession::id);
    if (found != sessions_.end()) {
      sessions_.splice(sessions_.begin(), sessions_, found);
    } else {
      if (sessions_.size() == kSessionsKept) sessions_.pop_back();
      sessions_.push_front({event.session, replay::DescribedFacts(standing_, event.cwd)});
    }
    return sessions_.front();
  }

  void replay_event(Json line, Result& result) {
    answers_ = text::field(line, "answers");
    check_answers(answers_);
    const Json own = text::field(line, "facts");
    const Json expected_effects = text::field(line, "effects");
    const std::string& sender = text::string_field(line, "agent");
    const agents::Agent* agent = sender.empty() ? &agents::sender_of(line) : agents::named(sender);
    if (agent == nullptr)
      throw std::invalid_argument("unknown agent." +
                                  text::suggestion(sender, text::join(agents::agent_names(), " ")));
    auto event = agent->decode(std::move(line));
    if (!event)
      throw std::invalid_argument(
          "not a hook event: it needs hook_event_name and, for a call, tool_name");
    ReplayedSession& session = session_of(*event);
    std::optional<replay::DescribedFacts> for_line;
    if (!own.is_null()) {
      Json both = own.is_object() && standing_.is_object() ? standing_ : own;
      if (own.is_object()) both.merge_patch(own);
      for_line.emplace(both, session.facts.places().project);
      if (event->as<policy::SessionStart>() != nullptr) {
        standing_ = std::move(both);
        session.facts = *for_line;
      }
    }
    replay::DescribedFacts& facts = for_line ? *for_line : session.facts;
    if (event->cwd.empty()) event->cwd = facts.places().project;
    const Json& pinned = text::field(own.contains("config") ? own : standing_, "config");
    const hook::Config& config = config_for(
        pinned.is_string() ? &pinned : nullptr,
        facts.contents(os::join_path(facts.places().project, hook::kProjectFile)).value_or(""));
    facts.set_checkpoints(config.undo.enabled);
    source_.clear();
    result.outcome = hook::handle(
        *event, {config.settings, facts.places(), facts, facts, session.memory, *this, *agent});
    if (!expected_effects.is_null()) check_effects(expected_effects, result.outcome.call.plan);
    result.event = event->name();
    result.tool = event->call().tool;
    if (result.outcome.decided || result.expected)
      result.input = policy::sanitised_ends(event->subject(), 300, config.settings.secrets);
    result.source = source_;
    result.thresholds = result.outcome.thresholds;
  }

  void score_again(const Json& record, Result& result) {
    if (text::integer_field(record, "format") > hook::kLogFormat)
      throw std::invalid_argument("the log was written by a later release");
    hook::Outcome& outcome = result.outcome;
    outcome.decided = true;
    outcome.inquiry.code = hook::code_decision_in(record);
    outcome.scores = hook::scores_in(record);
    result.thresholds = policy::thresholds_for(text::string_field(record, "jev_model"),
                                               config_for(nullptr, "").settings);
    outcome.decision = policy::weigh(outcome.inquiry.code, outcome.scores, result.thresholds);
    result.logged = policy::verdict_named(text::string_field(record, "verdict"));
    result.event = text::string_field(record, "event");
    result.tool = text::string_field(record, "tool");
    result.input = text::string_field(record, "input");
    if (outcome.scores.empty()) return;
    result.source = "recorded";
    outcome.reply = {.model = text::string_field(record, "jev_model"),
                     .input_tokens = text::integer_field(record, "input_tokens"),
                     .output_tokens = text::integer_field(record, "output_tokens"),
                     .cost = text::number_field(record, "cost"),
                     .latency_ms = text::number_field(record, "latency_ms").value_or(0)};
  }

  const Sources& sources_;
  Json standing_;  // The facts of the SessionStart lines so far.
  Json answers_;
  std::string source_;
  std::list<ReplayedSession> sessions_;  // The latest first.
  std::optional<std::string> user_text_;
  std::string project_text_;
  std::optional<hook::Config> config_;
};

}  // namespace

void replay_file(const std::string& path, const Sources& sources,
                 const std::function<void(const Result&)>& report) {
  FileReplay file(sources);
  for_each_line(path, [&](size_t number, std::optional<std::string_view> line) {
    Result result{.line = number};
    try {
      if (!line) throw std::invalid_argument("the line is over the limit of 32 MiB");
      if (!file.replay(*line, result)) return;
    } catch (const std::invalid_argument& error) {
      result.error = error.what();
    }
    report(result);
  });
}

}  // namespace replay
