#include "browser/loop/loop.hpp"

#include <map>

#include "browser/loop/consult.hpp"
#include "browser/loop/decision.hpp"
#include "browser/loop/questions.hpp"
#include "text/strings.hpp"

namespace browser {
namespace {

constexpr std::chrono::milliseconds kLatePatience{3000};
constexpr std::chrono::milliseconds kLoadingPatience{10'000};
constexpr std::chrono::milliseconds kTickPatience{1200};
constexpr int kMostTriesOnOnePage = 2;
constexpr int kMostWaits = 6;
constexpr int kMostIdleRounds = 4;

bool says_it_is_loading(const Snapshot& snapshot) {
  return std::ranges::any_of(snapshot.lines, [](const Line& line) {
    const std::string words = line.in_view && line.text.size() < 40 ? text::lower(line.text) : "";
    return text::contains_any(words, "loading processing") || text::contains(words, "please wait");
  });
}

class Loop {
 public:
  explicit Loop(Actor& actor) : actor_(actor), job_(actor.job()) {}

  Ending run() {
    for (;;) {
      ++job_.progress.rounds;
      line_.clear();
      const size_t actions = job_.progress.actions;
      auto ending = round();
      idle_rounds_ = job_.progress.actions == actions ? idle_rounds_ + 1 : 0;
      if (!ending && idle_rounds_ > kMostIdleRounds) {
        ending = {Status::stuck, "the page keeps changing, and no action could be taken"};
      }
      if (ending) line_.append(line_.empty() ? "" : "; ").append(name_of(ending->status));
      job_.caller.report("round " + std::to_string(job_.progress.rounds) + ": " + line_);
      if (ending) return *ending;
    }
  }

 private:
  // What came of a move on a page, the last time it was made there.
  struct Try {
    int count = 0;
    InputStep step;
    bool unchanged = false;
    bool only_numbers_changed = false;
  };

  std::optional<Ending> round() {
    const Situation situation = actor_.situation();
    // On a large page, one small request saves ranking it again when the task is over.
    if (job_.progress.actions > 0 && !fits_one_request(situation, job_.adviser.limits())) {
      if (auto ending = judge([&] { return job_.adviser.ask(status_request(situation)); })) {
        return ending;
      }
    }
    if (auto ending = judge([&] { return ask_for_move(job_.adviser, situation); })) return ending;

    Proposal plan = plan_round(reply_, situation);
    if (auto* ending = std::get_if<Ending>(&plan)) return std::move(*ending);
    if (auto* impasse = std::get_if<Impasse>(&plan)) return unless_page_changes(impasse->ending);
    if (job_.progress.actions >= job_.task.most_actions) {
      return Ending{Status::max_actions, "the goal is not reached after " +
                                             text::count_of(job_.progress.actions, "action")};
    }
    auto& moves = std::get<std::vector<Move>>(plan);
    if (!complete_move(job_.adviser, situation, moves.front())) {
      return Ending{Status::stuck, "Jev named no key or place for " + describe(step_of(moves[0]))};
    }
    return attempt(moves);
  }

  std::optional<Ending> judge(const std::function<jev::Reply()>& ask) {
    const Usage before = job_.adviser.usage();
    reply_ = ask();
    Json record = answers_for_log(reply_, actor_.snapshot());
    record["round"] = job_.progress.rounds;
    record["url"] = page_heading(actor_.snapshot(), job_.secrets)["url"];
    record.update(usage_since(before, job_.adviser.usage()));
    job_.log("BrowserRound", std::move(record));
    note_scores(reply_, job_.task, job_.progress);
    return judge_page(reply_, actor_.situation());
  }

  std::optional<Ending> unless_page_changes(Ending ending) {
    const bool loading = says_it_is_loading(actor_.snapshot());
    if (!actor_.await_difference(loading ? kLoadingPatience : kLatePatience, false)) {
      return actor_.check_guards().value_or(std::move(ending));
    }
    line_ = "the page changed; looking again";
    return actor_.check_guards();
  }

  // Whether the last effect of this move was only that of a clock or a counter that runs by itself.
  bool was_mere_ticking(const Try& earlier) {
    if (!earlier.only_numbers_changed) return false;
    if (!ticks_) ticks_ = actor_.ticks_by_itself(kTickPatience);
    return *ticks_;
  }

  std::optional<Ending> refuse_repeat(const Try& earlier, const std::string& name) {
    const InputStep& step = earlier.step;
    if (step.result == Attempt::Result::covered) {
      return Ending{
          .status = Status::blocked, .info = name + ": " + step.note, .person_can_help = true};
    }
    if (step.result == Attempt::Result::refused) {
      return Ending{Status::stuck, name + ": " + step.note};
    }
    if (step.operation == Operation::wait) {
      if (earlier.count < kMostWaits) return std::nullopt;
      return Ending{Status::stuck, "the page did not change while waiting"};
    }
    if (step.result == Attempt::Result::stale || is_scroll(step.operation)) {
      return std::nullopt;
    }
    if (earlier.unchanged || was_mere_ticking(earlier)) {
      return Ending{Status::stuck, name + " had no visible effect, and is not repeated"};
    }
    if (step.irreversible) {
      return Ending{Status::stuck, name + " was already done here, and is not repeated"};
    }
    if (earlier.count < kMostTriesOnOnePage || earlier.only_numbers_changed) return std::nullopt;
    return Ending{Status::stuck, "the task goes in circles, back to " + name};
  }

  // A flow that has paid, and then fails its check, must not be helped into paying again.
  bool repeats_replayed_commitment(const std::string& name) const {
    const auto replayed = std::span(job_.progress.steps).first(job_.progress.replayed);
    return std::ranges::any_of(replayed, [&](const InputStep& step) {
      return step.irreversible && step.performed() && describe(step) == name;
    });
  }

  std::optional<Ending> attempt(const std::vector<Move>& moves) {
    const std::string name = describe(step_of(moves.back()));
    if (repeats_replayed_commitment(name)) {
      return Ending{Status::stuck, "the flow has already done " + name + ", which is not repeated"};
    }
    // A click scrolls its target into view, which must not pass for its effect.
    const auto state = [&, moves_about = only_moves_about(moves.back())](bool numbers) {
      return fingerprint(actor_.snapshot(), numbers) ^
             std::hash<std::string>()(moves_about ? actor_.snapshot().position : "");
    };
    const size_t page = state(false);
    const size_t exact = state(true);
    const Element* target = moves.back().target;
    Try& earlier = tries_[{page, target == nullptr ? name : name + identify(*target)}];
    if (auto ending = earlier.count == 0 ? std::nullopt : refuse_repeat(earlier, name)) {
      return earlier.unchanged && earlier.step.performed() ? unless_page_changes(*ending) : ending;
    }
    const size_t first = job_.progress.steps.size();
    auto ending = actor_.act(moves);
    for (const InputStep& step : std::span(job_.progress.steps).subspan(first)) {
      line_.append(line_.empty() ? "" : "; ").append(summary_of(step));
    }
    if (ending) return ending;
    earlier.count += 1;
    earlier.step = job_.progress.steps.back();
    earlier.unchanged = state(true) == exact;
    earlier.only_numbers_changed = !earlier.unchanged && state(false) == page;
    return std::nullopt;
  }

  Actor& actor_;
  const Job& job_;
  jev::Reply reply_;
  std::string line_;
  std::map<std::pair<size_t, std::string>, Try> tries_;
  std::optional<bool> ticks_;
  int idle_rounds_ = 0;
};

}  // namespace

Ending pursue_goal(Actor& actor) {
  return Loop(actor).run();
}

}  // namespace browser
