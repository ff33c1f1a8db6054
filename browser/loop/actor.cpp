#include "browser/loop/actor.hpp"

#include "browser/failure.hpp"
#include "browser/loop/decision.hpp"
#include "browser/loop/irreversible.hpp"
#include "browser/loop/questions.hpp"
#include "browser/loop/whereabouts.hpp"
#include "text/strings.hpp"
#include "text/url.hpp"

namespace browser {
namespace {

constexpr std::string_view kNoEffect = "no visible effect";

// How long an action that shows no effect is given to show one.
constexpr std::chrono::milliseconds kEffectPatience{1000};
constexpr std::chrono::milliseconds kWaitPatience{2000};
constexpr std::chrono::milliseconds kScrollPatience{300};
constexpr std::chrono::milliseconds kDebouncePatience{500};

// An address that the browser would hand to another program, unseen by the guard on requests.
bool leaves_browser(std::string_view address) {
  const std::string_view scheme = address.substr(0, address.find(':'));
  return !scheme.empty() && !text::one_of(scheme, "http https javascript");
}

bool same_words(std::string_view one, std::string_view other) {
  return text::lower(text::trim(one)) == text::lower(text::trim(other));
}

const SelectOption* option_called(std::string_view wanted,
                                  const std::vector<SelectOption>& options) {
  for (const auto member : {&SelectOption::label, &SelectOption::value}) {
    const auto found = std::ranges::find_if(
        options, [&](const SelectOption& one) { return same_words(one.*member, wanted); });
    if (found != options.end() && !wanted.empty()) return &*found;
  }
  return nullptr;
}

// A list that takes several options gets all the values that were given under one name.
std::vector<std::string_view> wanted_options(const Move& move, const PageTask& task) {
  if (move.value == nullptr) return {move.option};
  if (move.value->list.empty() || !move.target->is("multiple")) return {move.value->text};
  std::vector<std::string_view> wanted;
  for (const SuppliedValue& value : task.values) {
    if (value.list == move.value->list) wanted.emplace_back(value.text);
  }
  return wanted;
}

}  // namespace

Actor::Actor(const Job& job, Tab& tab)
    : job_(job), tab_(tab), consent_(job, tab.holds(), [&tab] { tab.pump(); }) {
  tab_.take_stopped();
  tab_.set_dialog_handler(
      [this](const Dialog& dialog) { return consent_.answer(dialog, situation()); });
  tab_.holds().set_reviewer([this](const Hold& hold) { return consent_.review(hold); });
}

Actor::~Actor() {
  tab_.set_dialog_handler({});
  tab_.holds().set_reviewer({});
  tab_.journal().set_acting(false);
}

Situation Actor::situation() const {
  return {job_.task,
          job_.progress,
          job_.secrets,
          snapshot(),
          before_ ? &*before_ : nullptr,
          tab_.journal().trouble_since(job_.progress.start, tab_.origins(), job_.secrets).lines};
}

std::optional<Ending> Actor::open(const std::string& url) {
  if (url.empty()) {
    tab_.settle();
  } else {
    // What a page sends as it loads is no step's doing.
    tab_.holds().drop();
    tab_.holds().watch({});
    tab_.navigate(url);
  }
  capture_ = capture(tab_, job_.secrets, annotated_, nullptr);
  std::string unheard;
  note_downloads(unheard);
  return check_guards();
}

std::optional<Hold> Actor::resume_hold() {
  if (tab_.holds().refused() == nullptr) return std::nullopt;
  const Hold hold = *tab_.holds().refused();
  if (!consent_.release(hold)) {
    tab_.holds().drop();
    tab_.settle();
    capture_ = capture(tab_, job_.secrets, annotated_, &capture_);
    return std::nullopt;
  }
  tab_.journal().resume(hold.request);
  InputStep& step = job_.progress.steps.emplace_back(hold.step);
  step.irreversible = true;
  ++job_.progress.actions;
  tab_.settle();
  before_ = std::exchange(capture_, capture(tab_, job_.secrets, annotated_, &capture_)).snapshot;
  note_downloads(step.note);
  return hold;
}

std::vector<Element> Actor::pick(const Query& query, Operation operation) {
  return browser::pick(tab_.page(), capture_, query, operation, job_.secrets);
}

Danger Actor::danger_in(const Move& move) {
  if (move.target == nullptr || !can_commit(move.operation)) return {};
  return danger_of(move, [&] { return surroundings_of(tab_.page(), capture_, *move.target); });
}

void Actor::check_edits() {
  for (const auto& [index, frame, place] : edits_) {
    InputStep& step = job_.progress.steps[index];
    if (!step.performed() || step.fell_short) continue;
    const Json answer = tab_.page().run(frame, "fateOfEdit", place).value_or(Json());
    const std::string& fate = text::string_field(answer, "fate");
    // A list of actions goes back to its first entry once it has acted.
    if (fate.empty() || (fate == "undone" && step.note != kNoEffect)) continue;
    const std::string held =
        text::clip(job_.secrets.redact(text::string_field(answer, "holds")), 100);
    step.fell_short = true;
    if (fate == "lost") step.result = Attempt::Result::refused;
    step.note = fate == "lost"     ? "not done, the field did not keep the text"
                : fate == "undone" ? "the page put the choice back"
                                   : "the field holds \"" + held + "\" instead";
  }
}

Ending Actor::off_origin(std::string_view what, std::string_view url) const {
  const std::string origin = text::origin_of(url);
  const std::string place = text::clip(job_.secrets.redact(origin.empty() ? url : origin), 200);
  return {Status::blocked,
          std::string(what) + " " + place + ", which is not among the task's origins"};
}

std::optional<Ending> Actor::check_guards() {
  if (auto ending = check_holds()) return ending;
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
    capture_ = capture(tab_, job_.secrets, annotated_, &capture_);
    if (fingerprint(snapshot(), numbers) != known) return true;
  }
  return false;
}

void Actor::await_late_requests() {
  if (request_due_ == os::Deadline()) return;
  while (os::Clock::now() < request_due_) tab_.page().pump(request_due_);
  tab_.settle();
}

bool Actor::ticks_by_itself(std::chrono::milliseconds patience) {
  return tab_.await_change(os::Clock::now() + patience);
}

const std::string& Actor::address_of(const Move& go) const {
  return go.value == nullptr ? job_.task.url : go.value->text;
}

// The guard on requests comes too late for these: a page's script has seen the input by then, and
// a service worker answers without a request.
std::optional<Ending> Actor::check_destination(const Move& move) const {
  if (move.operation == Operation::go && !text::origin_of(address_of(move)).empty() &&
      !tab_.allows(address_of(move))) {
    return off_origin("the page tried to go to", address_of(move));
  }
  if (move.target == nullptr) return std::nullopt;
  const Element& target = *move.target;
  const bool secret = move.value != nullptr && (move.value->secret || target.role == "password");
  const bool foreign = target.action.starts_with("http") ? !tab_.allows(target.action)
                                                         : leaves_browser(target.action);
  if (foreign && (secret || sends_form(move.operation, target, move.key))) {
    return off_origin("the form is sent to", target.action);
  }
  const bool saves = target.is("download") &&
                     (target.href.starts_with("blob:") || target.href.starts_with("data:"));
  if (can_commit(move.operation) && leaves_browser(target.href) && !saves) {
    return off_origin("the link leads to", target.href);
  }
  return std::nullopt;
}

Attempt Actor::choose_option(Input& input, const Move& move, InputStep& step) {
  const std::vector<SelectOption> options = input.options(*move.target);
  if (options.empty()) return {Attempt::Result::stale};
  const bool appends = move.operation == Operation::append;
  const std::vector<std::string_view> wanted = wanted_options(move, job_.task);
  std::vector<SelectOption> found;
  for (const std::string_view words : wanted) {
    if (const SelectOption* option = option_called(words, options)) found.push_back(*option);
  }
  if (found.size() == wanted.size()) return input.select(*move.target, found, appends);
  if (wanted.size() > 1 || job_.task.goal.empty() || !job_.adviser.available()) {
    return {Attempt::Result::refused, "it has no option with that label or value"};
  }
  std::vector<std::string> labels;
  labels.reserve(options.size());
  for (const SelectOption& option : options) labels.push_back(job_.secrets.redact(option.label));
  const std::string what = "option of " + describe(*move.target);
  const Ranked best = job_.adviser.rank(ranking_for(situation(), "option", what, labels)).front();
  if (best.score < kLeastChoice) return {Attempt::Result::refused, "none of its options fits"};
  if (move.value == nullptr) step.option = labels[best.index];
  return input.select(*move.target, {options[best.index]}, appends);
}

Attempt Actor::perform(const Move& move, InputStep& step) {
  Input input(tab_.page(), capture_);
  const Chord chord = chord_named(move.key).value_or(Chord());
  switch (move.operation) {
    case Operation::click:
    case Operation::double_click:
    case Operation::right_click:
      if (move.checked == move.target->is("checked")) return {};
      return input.click(*move.target, move.operation, chord.modifiers);
    case Operation::type:
    case Operation::append:
      if (move.target->allows(Operation::select)) return choose_option(input, move, step);
      if (move.target->role == "password") job_.secrets.add(move.value->text);
      return input.type(*move.target, move.value->text, move.value->secret,
                        move.operation == Operation::append);
    case Operation::enter:
      return input.press(move.target, "Enter");
    case Operation::key:
      if (!chord.pastes() || !tab_.shares_clipboard()) return input.press(move.target, move.key);
      return {Attempt::Result::refused, "a browser with a window would paste the user's clipboard"};
    case Operation::select:
      return choose_option(input, move, step);
    case Operation::hover:
      return input.hover(*move.target);
    case Operation::drag:
      return input.drag(*move.target, *move.destination);
    case Operation::upload:
      if (!move.value->file.empty()) return input.upload(*move.target, move.value->file);
      return {Attempt::Result::refused, "the value names no file that this task may upload"};
    case Operation::select_text:
      return input.select_text(move.target, move.value == nullptr ? "" : move.value->text);
    case Operation::scroll:
    case Operation::scroll_up:
    case Operation::scroll_left:
    case Operation::scroll_right:
      return input.scroll(move.target, move.operation);
    case Operation::back:
    case Operation::reload:
      return tab_.revisit(move.operation == Operation::back);
    case Operation::go:
      if (!tab_.allows(address_of(move))) return {Attempt::Result::refused, "no URL was supplied"};
      tab_.navigate(address_of(move));
      return {};
    default:
      return {};
  }
}

std::optional<Ending> Actor::act(std::span<const Move> moves) {
  Progress& progress = job_.progress;
  if (auto ending = check_holds()) return ending;
  Activity& activity = tab_.page().activity();
  activity.forget();
  const size_t starts = activity.starts();
  edits_.clear();
  bool acted = false;
  for (const Move& move : moves) {
    job_.caller.check_cancelled();
    InputStep planned = step_of(move);
    planned.reached = progress.reached;
    planned.page = whereabouts_of(snapshot());
    if (auto ending = check_destination(move)) return ending;
    if (auto ending = consent_.begin(move, danger_in(move), snapshot(), planned)) return ending;
    tab_.journal().set_acting(true);
    Attempt attempt = perform(move, planned);
    if (attempt.result == Attempt::Result::covered) {
      Input(tab_.page(), capture_).press(nullptr, "Escape");
      tab_.settle();
      attempt = perform(move, planned);
    }
    InputStep& step = progress.steps.emplace_back(std::move(planned));
    step.result = attempt.result;
    if (!attempt) step.note = text::clip(job_.secrets.redact(explain(attempt)), 240);
    if (attempt && !std::exchange(acted, true)) ++progress.actions;
    if (move.target != nullptr && (move.value != nullptr || step.checked || !step.option.empty())) {
      edits_.push_back({progress.steps.size() - 1, capture_.frames.at(move.target->frame),
                        Json::array({snapshot().id, move.target->slot})});
    }
    const bool last = &move == &moves.back() || attempt.result == Attempt::Result::stale;
    request_due_ = os::Clock::now() + kDebouncePatience;
    if (last) observe(move, step);
    if (activity.starts() != starts) request_due_ = {};
    if (auto ending = consent_.end(step)) return ending;
    if (last) break;
  }
  check_edits();
  return check_guards();
}

void Actor::note_downloads(std::string& note) {
  if (tab_.downloads().is_busy()) tab_.settle();
  std::vector<std::string> notes;
  for (const Downloads::Outcome& download : tab_.downloads().take()) {
    if (!download.path.empty()) job_.progress.downloads.push_back(download.path);
    notes.push_back(download.note);
  }
  if (!notes.empty()) note = text::clip(job_.secrets.redact(text::join(notes, "; ")), 240);
}

void Actor::observe(const Move& move, InputStep& step) {
  tab_.settle();
  // Typing may have made a secret of something that the earlier elements show.
  const Capture* earlier = move.value == nullptr ? &capture_ : nullptr;
  before_ = std::exchange(capture_, capture(tab_, job_.secrets, annotated_, earlier)).snapshot;
  const bool waits = move.operation == Operation::wait;
  const bool fills = (move.value != nullptr || move.checked) && move.operation != Operation::go;
  if (step.performed() && fingerprint(snapshot(), !waits) == fingerprint(*before_, !waits)) {
    const auto has_moved = [&] {
      return only_moves_about(move) && snapshot().position != before_->position;
    };
    if (is_scroll(move.operation)) {
      await_difference(kScrollPatience, true);
    } else if (!has_moved() &&
               (fills || tab_.was_stopped() || tab_.downloads().has_news() ||
                !await_difference(waits ? kWaitPatience : kEffectPatience, !waits))) {
      if (!has_moved()) step.note = kNoEffect;
    }
  }
  note_downloads(step.note);
  for (const std::string& alert : tab_.page().take_alerts()) {
    step.note = "the page said \"" + text::clip(job_.secrets.redact(alert), 200) + "\"";
  }
}

}  // namespace browser
