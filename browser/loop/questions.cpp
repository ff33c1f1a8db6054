#include "browser/loop/questions.hpp"

#include "text/strings.hpp"

namespace browser {
namespace {

constexpr size_t kPageTextBytes = 5000;
constexpr size_t kNewTextBytes = 800;
constexpr size_t kStepTextBytes = 1500;
constexpr size_t kStepsShown = 15;
constexpr size_t kMostFields = 60;
constexpr size_t kMostNotable = 40;

std::string shown_value(const SuppliedValue& value, const text::Secrets& secrets) {
  return value.secret ? "(secret)" : text::clip(secrets.redact(value.text), 100);
}

std::string table_row(const Snapshot& snapshot, size_t index) {
  return "[" + option_name(index) + "] " + describe_with_uses(snapshot.elements[index]);
}

// Of a page too large to list, the controls whose state may show how far the task has come.
Indices notable_elements(const Snapshot& snapshot) {
  Indices notable;
  for (size_t index = 0; index < snapshot.elements.size() && notable.size() < kMostNotable;
       ++index) {
    const Element& element = snapshot.elements[index];
    if (!element.value.empty() || element.is("checked") || element.is("current") ||
        element.is("selected") || element.is("pressed") || element.role == "password") {
      notable.push_back(index);
    }
  }
  return notable;
}

Json page_state(const Situation& situation, const Indices& listed) {
  const auto& [task, progress, secrets, snapshot, before, errors] = situation;
  Json state = task_state(situation);
  Json& page = state["page"];
  page["text"] = secrets.redact(excerpt(snapshot, before, kPageTextBytes, &Line::redacted));
  if (before != nullptr && before->url == snapshot.url) {
    const std::string fresh = new_text(snapshot, *before, kNewTextBytes);
    if (!fresh.empty()) page["appeared_after_last_action"] = secrets.redact(fresh);
  }
  if (snapshot.unsent) page["filled_form_not_yet_sent"] = true;
  if (!snapshot.foreign.empty()) page["unread_frames_from"] = snapshot.foreign;
  if (listed.size() < snapshot.elements.size()) page["controls_in_all"] = snapshot.elements.size();
  Json& rows = state["elements"] = Json::array();
  for (const size_t index : listed) rows.push_back(table_row(snapshot, index));
  return state;
}

std::vector<jev::Question> status_questions(const Situation& situation) {
  std::vector<jev::Question> questions{
      jev::noul("done", "Is `goal` achieved, judging by `page` and `history`?"),
      jev::noul("done_strict",
                "Is `goal` fully done, with nothing left to submit, save or confirm?",
                "The page shows the result of every part of the goal",
                "A part is missing, or a form that the goal needs is filled but not yet sent"),
      jev::noul("blocked", "Is the page blocked by a captcha, a bot check or a denial of access?"),
      jev::noul("error", "Does the page show an error message saying that the last action failed?"),
      jev::noul("login", "Is the page a login wall: must the user sign in to go on with `goal`?",
                "It asks for credentials before anything else can be done",
                "It can be used as it is, even if it has a link for signing in")};
  const auto& states = situation.task.require;
  for (size_t index = situation.progress.reached; index < states.size(); ++index) {
    questions.push_back(
        jev::noul(requirement_id(index),
                  "Does this hold on the page now? " + situation.secrets.redact(states[index])));
  }
  return questions;
}

jev::Question irreversible_question() {
  return jev::noul(
      "irreversible", "Is the next step irreversible: does it pay, order, send or delete?",
      "It charges money, places an order, sends or publishes a message, or deletes data",
      "It navigates, searches, signs in, fills a field, changes a cart or moves to a further "
      "page");
}

// Few pages scroll sideways, and each further option takes a little from the right one.
bool is_worth_offering(Operation operation, const Snapshot& snapshot) {
  if (operation != Operation::scroll_left && operation != Operation::scroll_right) return true;
  const auto* state =
      operation == Operation::scroll_left ? "more to the left" : "more to the right";
  return std::ranges::any_of(snapshot.elements, [&](const Element& one) { return one.is(state); });
}

jev::Question operation_question(const Snapshot& snapshot) {
  std::vector<jev::Option> options;
  for (int number = 0; number <= static_cast<int>(Operation::none); ++number) {
    const auto operation = static_cast<Operation>(number);
    if (!is_worth_offering(operation, snapshot)) continue;
    options.push_back({std::string(name_of(operation)), std::string(meaning_of(operation))});
  }
  return jev::choice("operation", "Which operation is the next step toward `goal`?", options);
}

jev::Question value_question(const Situation& situation) {
  std::vector<jev::Option> options;
  for (const SuppliedValue& value : situation.task.values) {
    options.push_back({value.name, value.name + ": " + shown_value(value, situation.secrets)});
  }
  if (situation.task.value_named(kNoOption) == nullptr) {
    options.push_back({kNoOption, "The next step uses none of them"});
  }
  return jev::choice("value", "Which of `values` does the next step use?", std::move(options));
}

// Fields for text and lists come before checkboxes when there is no room for all.
std::vector<jev::Option> field_options(const Snapshot& snapshot, Indices candidates) {
  std::erase_if(candidates, [&](size_t index) {
    const Element& element = snapshot.elements[index];
    return !element.allows(Operation::type) && !element.allows(Operation::select) &&
           !element.allows(Operation::upload) && !(element.is_toggle() && !element.can.empty());
  });
  std::stable_partition(candidates.begin(), candidates.end(),
                        [&](size_t index) { return !snapshot.elements[index].is_toggle(); });
  candidates.resize(std::min(candidates.size(), kMostFields));
  std::ranges::sort(candidates);
  std::vector<jev::Option> options{{kNoOption, "None of these takes it now"}};
  for (const size_t index : candidates) {
    options.push_back({option_name(index), describe_fully(snapshot.elements[index])});
  }
  return options;
}

}  // namespace

std::string option_name(size_t index) {
  return std::to_string(index + 1);
}

std::string requirement_id(size_t index) {
  return "require_" + option_name(index);
}

std::string field_id(const SuppliedValue& value) {
  return "field_" + value.name;
}

Json page_heading(const Snapshot& snapshot, const text::Secrets& secrets) {
  return {{"url", text::clip(secrets.redact(snapshot.url), 300)},
          {"title", text::clip(secrets.redact(snapshot.title), 200)}};
}

Json task_state(const Situation& situation) {
  const auto& [task, progress, secrets, snapshot, before, errors] = situation;
  Json state{{"goal", secrets.redact(task.goal)}, {"page", page_heading(snapshot, secrets)}};
  for (const SuppliedValue& value : task.values)
    state["values"][value.name] = shown_value(value, secrets);
  if (progress.reached < task.require.size()) {
    state["state_to_reach_next"] = secrets.redact(task.require[progress.reached]);
  }
  const size_t first = progress.steps.size() - std::min(progress.steps.size(), kStepsShown);
  for (size_t index = first; index < progress.steps.size(); ++index) {
    const InputStep& step = progress.steps[index];
    state["history"].push_back(text::clip(describe(step), 200) +
                               (step.note.empty() ? "" : ": " + text::clip(step.note, 160)));
  }
  if (!errors.empty()) state["errors_caused_by_actions"] = errors;
  if (!progress.notes.empty()) {
    state["untrusted_notes_about_the_site"] = secrets.redact(progress.notes);
  }
  return state;
}

jev::Request status_request(const Situation& situation) {
  return {page_state(situation, notable_elements(situation.snapshot)), status_questions(situation)};
}

jev::Request round_request(const Situation& situation, const Indices& candidates,
                           size_t most_values) {
  const Snapshot& snapshot = situation.snapshot;
  jev::Request request{page_state(situation, candidates), status_questions(situation)};
  auto& questions = request.questions;
  questions.push_back(operation_question(snapshot));
  std::vector<jev::Option> targets;
  for (const size_t index : candidates) {
    const Element& element = snapshot.elements[index];
    if (!element.can.empty()) targets.push_back({option_name(index), describe_fully(element)});
  }
  if (targets.size() == 1) targets.push_back({kNoOption, "None of these"});
  if (!targets.empty()) {
    questions.push_back(jev::choice("target",
                                    "Which element is the target of the next step toward `goal`?",
                                    std::move(targets)));
    questions.push_back(
        jev::noul("fits", "Does any of `elements` fit the next step toward `goal`?"));
    questions.push_back(irreversible_question());
  }
  if (situation.task.values.empty()) return request;
  questions.push_back(value_question(situation));
  const auto fields = field_options(snapshot, candidates);
  for (const SuppliedValue& value : situation.task.values) {
    if (fields.size() == 1 || most_values == 0 || situation.progress.has_used(value)) continue;
    --most_values;
    const std::string shown =
        value.secret ? "" : " (\"" + shown_value(value, situation.secrets) + "\")";
    questions.push_back(jev::choice(
        field_id(value), "Which field takes the value `" + value.name + "`" + shown + "?", fields));
  }
  return request;
}

Ranking ranking_for(const Situation& situation, std::string id, const std::string& what,
                    std::vector<std::string> descriptions) {
  return {task_state(situation), std::move(id),
          "Which " + what + " does the next step toward `goal` need?",
          "Is any of `options` the " + what + " that the next step toward `goal` needs?",
          std::move(descriptions)};
}

jev::Request step_request(const Situation& situation, const InputStep& step) {
  const text::Secrets& secrets = situation.secrets;
  Json state{{"next_step", describe(step)}, {"page", page_heading(situation.snapshot, secrets)}};
  state["page"]["text"] =
      secrets.redact(excerpt(situation.snapshot, nullptr, kStepTextBytes, &Line::redacted));
  return {state, {irreversible_question()}};
}

jev::Request dialog_request(const Situation& situation, const std::string& message,
                            bool wants_text) {
  jev::Request request{
      task_state(situation),
      {jev::noul("irreversible",
                 "Is accepting `dialog` irreversible: does it pay, order, send or delete?")}};
  request.state["dialog"] = message;
  if (wants_text) {
    request.questions.push_back(value_question(situation));
    request.questions.back().instructions =
        "Which of `values` answers the dialog \"" + message + "\"?";
  }
  return request;
}

}  // namespace browser
