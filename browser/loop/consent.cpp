#include "browser/loop/consent.hpp"

#include <algorithm>

#include "browser/loop/decision.hpp"
#include "browser/loop/irreversible.hpp"
#include "browser/loop/questions.hpp"
#include "browser/loop/wording.hpp"
#include "text/strings.hpp"

namespace browser {
namespace {

constexpr std::string_view kJudgedIrreversible = "seems to pay, order, send or delete";
constexpr std::string_view kUnjudged = "needs a confirmation that Jev cannot be asked about";
constexpr int kMostDialogsPerStep = 5;  // A page that keeps asking must not keep Jev busy.

}  // namespace

std::optional<Ending> Consent::seek_approval(const std::string& name, const std::string& effect) {
  const std::string question = "The next step " + effect + ":\n  " + name +
                               "\nContinue takes this one step. Finish stops before it.";
  if (!job_.task.allow_irreversible && job_.progress.approval != name) {
    if (!job_.caller.has_person() || !job_.caller.ask_to_continue(question, meanwhile_)) {
      return Ending{Status::needs_confirmation,
                    "the next step " + effect +
                        ". To take it, repeat the call in this space with " +
                        "`confirm` set to `pending`",
                    {{"pending", name}}};
    }
    job_.progress.approval = name;
  }
  if (step_) step_->approved = true;
  holds_.watch({});
  return std::nullopt;
}

std::optional<Ending> Consent::begin(const Move& move, Danger danger, const Snapshot& snapshot,
                                     InputStep& step) {
  dialogs_ = 0;
  step_ = {describe(step)};
  std::string& name = step_->name;
  if (move.target != nullptr && move.target->twin > 0)
    name += " #" + std::to_string(move.target->twin);
  // "Yes" to deleting one user is no approval of "Yes" to deleting the next.
  if (!danger.grounds.empty()) {
    name += " under \"" + text::clip(job_.secrets.redact(danger.grounds), 160) + "\"";
  }
  name += " on " + text::clip(job_.secrets.redact(snapshot.url), 500);
  if (!danger && move.irreversible) danger.effect = kJudgedIrreversible;
  step.irreversible = static_cast<bool>(danger);
  if (danger) return seek_approval(name, std::string(danger.effect));
  // What the page sends while we only wait or scroll is still the last step's doing.
  if (job_.task.allow_irreversible) {
    holds_.watch({});
  } else if (move.operation != Operation::wait && !is_scroll(move.operation)) {
    holds_.watch(Watch{step, name, request_judge_for(move)});
  }
  return std::nullopt;
}

std::string Consent::name_of_hold(const Hold& hold) const {
  return hold.step_name + ", which sends " + text::clip(job_.secrets.redact(hold.request), 300);
}

bool Consent::review(const Hold& hold) {
  const std::string name = name_of_hold(hold);
  if (auto ending = seek_approval(name, hold.effect)) {
    ending->info = std::string(hold.late ? "an earlier step's" : "the step's") + " request " +
                   hold.effect + ", and has not left the browser. To send it, " +
                   (hold.late ? "act or do" : "repeat the call") +
                   " in this space with `confirm` set to `pending`";
    refusal_ = {hold, std::move(*ending)};
    return false;
  }
  if (job_.progress.approval == name) job_.progress.approval.clear();
  if (step_) step_->irreversible = true;
  return true;
}

std::optional<Ending> Consent::take_refusal() {
  holds_.review();
  auto refusal = std::exchange(refusal_, {});
  if (!refusal) return std::nullopt;
  auto& steps = job_.progress.steps;
  const auto taken = std::find_if(steps.rbegin(), steps.rend(), [&](const InputStep& step) {
    return describe(step) == describe(refusal->first.step);
  });
  if (taken != steps.rend()) {
    taken->result = Attempt::Result::refused;
    taken->note = "not done, its request was held";
    taken->irreversible = taken->fell_short = true;
  }
  return std::move(refusal->second);
}

bool Consent::release(const Hold& hold) {
  Progress& progress = job_.progress;
  // A task that allows every step allows its own, and not one that another task left.
  const bool is_own = job_.task.allow_irreversible && !progress.steps.empty();
  const bool is_named = progress.approval == name_of_hold(hold);
  if (!(is_own || is_named) || !holds_.release()) return false;
  if (is_named) progress.approval.clear();
  return true;
}

std::optional<std::string> Consent::answer(const Dialog& dialog, const Situation& situation) {
  if (++dialogs_ > kMostDialogsPerStep) return std::nullopt;
  const std::string message = text::clip(job_.secrets.redact(dialog.message), 300);
  const bool covered = job_.task.allow_irreversible || (step_ && step_->approved);
  const bool wants_value = dialog.wants_text && !job_.task.values.empty();
  std::string_view effect = effect_of_question(words_of(message));
  if (!step_ && (!effect.empty() || dialog.wants_text || job_.task.goal.empty())) {
    return std::nullopt;
  }
  const bool can_ask = job_.adviser.available();
  const bool asks_value = wants_value && can_ask && !job_.task.goal.empty();
  const SuppliedValue* value =
      wants_value && job_.task.values.size() == 1 ? &job_.task.values.front() : nullptr;
  if (!can_ask) {
    if (effect.empty() && !dialog.wants_text) effect = kUnjudged;
  } else if (asks_value || (effect.empty() && !(covered && step_))) {
    const jev::Reply reply = job_.adviser.ask(dialog_request(situation, message, asks_value));
    if (effect.empty() && reply.answers.at("irreversible").value >= kIrreversible) {
      effect = kJudgedIrreversible;
    }
    if (asks_value) value = job_.task.value_named(reply.answers.at("value").choice);
  }
  if (!step_) return effect.empty() ? std::optional<std::string>("") : std::nullopt;
  if (dialog.wants_text && value == nullptr) {
    step_->dismissed = {Status::delegate,
                        "no supplied value answers the dialog \"" + message + "\""};
  } else if (!effect.empty() && !covered) {
    step_->dismissed =
        seek_approval(step_->name, std::string(effect) + " (the page asks \"" + message + "\")");
  }
  if (step_->dismissed) return std::nullopt;
  step_->accepted = message;
  step_->irreversible = step_->irreversible || !effect.empty();
  return value == nullptr ? "" : value->text;
}

std::optional<Ending> Consent::end(InputStep& step) {
  const Underway taken = std::exchange(step_, {}).value();
  if (step.performed() && job_.progress.approval == taken.name) job_.progress.approval.clear();
  if (!taken.accepted.empty()) step.note = "accepted the dialog \"" + taken.accepted + "\"";
  step.irreversible = step.irreversible || taken.irreversible;
  if (taken.dismissed) {
    step.result = Attempt::Result::refused;
    step.note = "its dialog was dismissed";
  }
  return taken.dismissed;
}

}  // namespace browser
