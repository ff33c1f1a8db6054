#include "browser/loop/consent.hpp"

#include "browser/loop/decision.hpp"
#include "browser/loop/irreversible.hpp"
#include "browser/loop/questions.hpp"
#include "text/strings.hpp"

namespace browser {
namespace {

constexpr std::string_view kJudgedIrreversible = "seems to pay, order, send or delete";
constexpr std::string_view kUnjudged = "needs a confirmation that Jev cannot be asked about";
constexpr int kMostDialogsPerStep = 5;  // A page that keeps asking must not keep Jev busy.

}  // namespace

std::optional<Ending> Consent::seek_approval(const std::string& effect) {
  const std::string& name = step_->name;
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
  step_->approved = true;
  return std::nullopt;
}

std::optional<Ending> Consent::begin(const Move& move, const Snapshot& snapshot, InputStep& step) {
  dialogs_ = 0;
  step_ = {describe(step)};
  if (move.target == nullptr) return std::nullopt;
  if (move.target->twin > 0) step_->name += " #" + std::to_string(move.target->twin);
  step_->name += " on " + text::clip(job_.secrets.redact(snapshot.url), 500);
  std::string_view effect = irreversible_effect(move);
  if (effect.empty() && move.irreversible) effect = kJudgedIrreversible;
  step.irreversible = !effect.empty();
  return step.irreversible ? seek_approval(std::string(effect)) : std::nullopt;
}

std::optional<std::string> Consent::answer(const Dialog& dialog, const Situation& situation) {
  if (++dialogs_ > kMostDialogsPerStep) return std::nullopt;
  const std::string message = text::clip(job_.secrets.redact(dialog.message), 300);
  const bool covered = job_.task.allow_irreversible || (step_ && step_->approved);
  const bool wants_value = dialog.wants_text && !job_.task.values.empty();
  std::string_view effect = irreversible_effect(message);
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
    step_->dismissed = seek_approval(std::string(effect) + " (the page asks \"" + message + "\")");
  }
  if (step_->dismissed) return std::nullopt;
  step_->accepted = message;
  step_->accepted_irreversible = step_->accepted_irreversible || !effect.empty();
  return value == nullptr ? "" : value->text;
}

std::optional<Ending> Consent::end(InputStep& step) {
  const Underway taken = std::exchange(step_, {}).value();
  if (step.performed() && job_.progress.approval == taken.name) job_.progress.approval.clear();
  if (!taken.accepted.empty()) step.note = "accepted the dialog \"" + taken.accepted + "\"";
  step.irreversible = step.irreversible || taken.accepted_irreversible;
  if (taken.dismissed) {
    step.result = Attempt::Result::refused;
    step.note = "its dialog was dismissed";
  }
  return taken.dismissed;
}

}  // namespace browser
