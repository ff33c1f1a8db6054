#include "browser/actor.hpp"

#include "browser/decision.hpp"
#include "browser/failure.hpp"
#include "browser/irreversible.hpp"
#include "browser/questions.hpp"
#include "text/strings.hpp"
#include "text/url.hpp"

namespace browser {
namespace {

// How long an action that shows no effect is given to show one.
constexpr std::chrono::milliseconds kEffectPatience{1000};
constexpr std::chrono::milliseconds kWaitPatience{2000};
constexpr std::chrono::milliseconds kScrollPatience{300};

Ending off_origin(std::string_view what, std::string_view url) {
  const std::string origin = text::origin_of(url);
  return {Status::blocked, std::string(what) + " " +
                               text::clip(origin.empty() ? url : origin, 200) +
                               ", which is not among the task's origins"};
}

Ending unconfirmed(const std::string& step, std::string_view effect) {
  return {Status::needs_confirmation,
          "the next step " + std::string(effect) +
              ". To take it, call again in this space with `confirm` set to `pending`",
          {{"pending", step}}};
}

bool same_words(std::string_view one, std::string_view other) {
  return text::lower(text::trim(one)) == text::lower(text::trim(other));
}

}  // namespace

Actor::Actor(const Job& job, Tab& tab) : job_(job), tab_(tab), approval_(job.task.confirm) {
  tab_.take_stopped();
  tab_.set_dialog_handler([this](const Dialog& dialog) { return answer_dialog(dialog); });
}

Actor::~Actor() {
  tab_.set_dialog_handler({});
}

Situation Actor::situation() const {
  return {job_.task, job_.progress, job_.secrets, snapshot(), before_ ? &*before_ : nullptr};
}

std::optional<Ending> Actor::open(const std::string& url) {
  if (url.empty()) tab_.settle();
  if (!url.empty()) tab_.navigate(url);
  capture_ = capture(tab_, job_.secrets);
  return check_origins();
}

std::optional<Ending> Actor::check_origins() {
  for (const Stopped& stopped : tab_.take_stopped()) {
    if (!stopped.aside) return off_origin("the page tried to go to", stopped.url);
    auto& steps = job_.progress.steps;
    if (steps.empty()) continue;
    Ending ending = off_origin("the page tried to open", stopped.url);
    if (steps.back().note == kNoEffect) return ending;
    steps.back().note = std::move(ending.info);
  }
  if (capture_.frames.empty()) return off_origin("the tab shows", snapshot().url);
  return std::nullopt;
}

bool Actor::await_difference(std::chrono::milliseconds patience, bool numbers) {
  const size_t known = fingerprint(snapshot(), numbers);
  const os::Deadline deadline = os::Clock::now() + patience;
  while (os::Clock::now() < deadline && tab_.await_change(deadline)) {
    capture_ = capture(tab_, job_.secrets);
    if (fingerprint(snapshot(), numbers) != known) return true;
  }
  return false;
}

bool Actor::ticks_by_itself(std::chrono::milliseconds patience) {
  return tab_.await_change(os::Clock::now() + patience);
}

bool Actor::is_approved(const std::string& step, std::string_view effect) {
  if (job_.task.allow_irreversible || approval_ == step) return true;
  const std::string question = "The next step " + std::string(effect) + ":\n  " + step +
                               "\nContinue takes this one step. Finish stops before it.";
  if (!job_.caller.has_person() ||
      !job_.caller.ask_to_continue(question, [this] { tab_.pump(); })) {
    return false;
  }
  approval_ = step;
  return true;
}

std::optional<Ending> Actor::guard(const Move& move, Step& step) {
  current_approved_ = false;
  current_step_ = describe(step);
  if (move.target == nullptr) return std::nullopt;
  const Element& target = *move.target;
  if (target.twin > 0) current_step_ += " #" + std::to_string(target.twin);
  current_step_ += " on " + text::clip(job_.secrets.redact(snapshot().url), 500);

  const bool secret = move.value != nullptr && move.value->secret;
  if ((secret || sends_form(move.operation, target, move.key)) &&
      target.action.starts_with("http") && !tab_.allows(target.action)) {
    return off_origin("the form is sent to", target.action);
  }
  const std::string scheme = target.href.substr(0, target.href.find(':'));
  if (can_commit(move.operation) && !scheme.empty() &&
      !text::one_of(scheme, "http https javascript")) {
    return off_origin("the link leads to", target.href);
  }
  std::string_view effect = irreversible_effect(move.operation, target, move.key);
  if (effect.empty() && move.irreversible) effect = "seems to pay, order, send or delete";
  if (effect.empty()) return std::nullopt;
  step.irreversible = true;
  if (!is_approved(current_step_, effect)) return unconfirmed(current_step_, effect);
  current_approved_ = true;
  return std::nullopt;
}

std::optional<std::string> Actor::answer_dialog(const Dialog& dialog) {
  const std::string message = text::clip(job_.secrets.redact(dialog.message), 300);
  const bool covered = current_approved_ || job_.task.allow_irreversible;
  std::string_view effect = irreversible_effect(message);
  const bool wants_value = dialog.wants_text && !job_.task.values.empty();
  const Value* value = nullptr;
  if (wants_value || (effect.empty() && !covered)) {
    const jev::Reply reply = job_.adviser.ask(dialog_request(situation(), message, wants_value));
    if (effect.empty() && reply.answers.at("irreversible").value >= kIrreversible) {
      effect = "seems to pay, order, send or delete";
    }
    if (wants_value) value = job_.task.value_named(reply.answers.at("value").choice);
  }
  if (dialog.wants_text && value == nullptr) {
    refused_dialog_ = {Status::delegate,
                       "no supplied value answers the dialog \"" + message + "\""};
    return std::nullopt;
  }
  const std::string stake = std::string(effect) + " (the page asks \"" + message + "\")";
  if (!effect.empty() && !covered &&
      (current_step_.empty() || !is_approved(current_step_, stake))) {
    if (!current_step_.empty()) refused_dialog_ = unconfirmed(current_step_, stake);
    return std::nullopt;
  }
  accepted_dialog_ = {message, !effect.empty()};
  return value == nullptr ? "" : value->text;
}

Attempt Actor::choose_option(Input& input, const Move& move, Step& step) {
  const std::vector<SelectOption> options = input.options(*move.target);
  if (options.empty()) return {Attempt::Result::stale};
  const std::string& wanted = move.value == nullptr ? move.option : move.value->text;
  for (const auto member : {&SelectOption::label, &SelectOption::value}) {
    for (size_t index = 0; index < options.size() && !wanted.empty(); ++index) {
      if (same_words(options[index].*member, wanted)) {
        return input.select(*move.target, index, options[index].label);
      }
    }
  }
  std::vector<std::string> labels;
  labels.reserve(options.size());
  for (const SelectOption& option : options) labels.push_back(job_.secrets.redact(option.label));
  const std::string what = "option of " + describe(*move.target);
  const Ranked best = job_.adviser.rank(ranking_for(situation(), "option", what, labels)).front();
  if (best.score < kLeastChoice) return {Attempt::Result::refused, "none of its options fits"};
  if (move.value == nullptr) step.option = labels[best.index];
  return input.select(*move.target, best.index, options[best.index].label);
}

Attempt Actor::perform(const Move& move, Step& step) {
  Input input(tab_.page(), capture_);
  switch (move.operation) {
    case Operation::click:
      if (move.checked == move.target->is("checked")) return {};
      return input.click(*move.target);
    case Operation::type:
      return input.type(*move.target, move.value->text, move.value->secret);
    case Operation::enter:
      return input.press(move.target, "Enter");
    case Operation::key:
      return input.press(move.target, move.key);
    case Operation::select:
      return choose_option(input, move, step);
    case Operation::hover:
      return input.hover(*move.target);
    case Operation::drag:
      return input.drag(*move.target, *move.destination);
    case Operation::upload:
      if (!move.value->file.empty()) return input.upload(*move.target, move.value->file);
      return {Attempt::Result::refused, "the value names no file that this task may upload"};
    case Operation::scroll:
      return input.scroll(move.target);
    case Operation::go: {
      const std::string& url = move.value == nullptr ? job_.task.url : move.value->text;
      if (text::origin_of(url).empty()) return {Attempt::Result::refused, "no URL was supplied"};
      tab_.navigate(url);
      return {};
    }
    default:
      return {};
  }
}

std::optional<Ending> Actor::act(std::span<const Move> moves) {
  Progress& progress = job_.progress;
  tab_.page().activity().forget();
  bool acted = false;
  for (const Move& move : moves) {
    Step step = step_of(move);
    step.reached = progress.reached;
    if (auto ending = guard(move, step)) return ending;
    Attempt attempt = perform(move, step);
    if (attempt.result == Attempt::Result::covered) {
      Input(tab_.page(), capture_).press(nullptr, "Escape");
      tab_.settle();
      attempt = perform(move, step);
    }
    step.result = attempt.result;
    if (!attempt) step.note = text::clip(job_.secrets.redact(explain(attempt)), 240);
    if (attempt && approval_ == current_step_) approval_.clear();
    progress.steps.push_back(std::move(step));
    acted = acted || attempt;
    if (attempt.result == Attempt::Result::stale) break;
  }
  if (acted) ++progress.actions;
  auto ending = observe(moves.back());
  current_step_.clear();
  current_approved_ = false;
  return ending;
}

std::optional<Ending> Actor::observe(const Move& move) {
  tab_.settle();
  const Operation operation = move.operation;
  const bool fills = move.value != nullptr || move.checked;
  before_ = std::exchange(capture_, capture(tab_, job_.secrets)).snapshot;
  const auto note = [&]() -> std::string& { return job_.progress.steps.back().note; };
  for (const std::string& alert : tab_.page().take_alerts()) {
    note() = "the page said \"" + text::clip(job_.secrets.redact(alert), 200) + "\"";
  }
  if (const auto accepted = std::exchange(accepted_dialog_, {})) {
    note() = "accepted the dialog \"" + accepted->message + "\"";
    job_.progress.steps.back().irreversible |= accepted->irreversible;
  }
  if (refused_dialog_) {
    job_.progress.steps.back().result = Attempt::Result::refused;
    note() = "its dialog was dismissed";
    return std::exchange(refused_dialog_, {});
  }
  const bool numbers = operation != Operation::wait;
  if (note().empty() && fingerprint(snapshot(), numbers) == fingerprint(*before_, numbers)) {
    if (operation == Operation::scroll) {
      await_difference(kScrollPatience, numbers);
    } else if (fills || tab_.was_stopped() ||
               !await_difference(numbers ? kEffectPatience : kWaitPatience, numbers)) {
      note() = kNoEffect;
    }
  }
  return check_origins();
}

}  // namespace browser
