#include "browser/page/outcome.hpp"

#include <algorithm>
#include <array>

#include "text/strings.hpp"

namespace browser {
namespace {

constexpr auto kStatusNames = std::to_array<std::string_view>(
    {"done", "likely_done", "needs_confirmation", "needs_login", "blocked", "ambiguous", "stuck",
     "error", "max_actions", "delegate"});
static_assert(kStatusNames.size() == static_cast<size_t>(Status::delegate) + 1);

Json target_json(const Locator& target) {
  return {{"role", target.role}, {"label", target.label}, {"context", target.context}};
}

Locator target_from(const Json& saved) {
  return {text::string_field(saved, "role"), text::string_field(saved, "label"),
          text::string_field(saved, "context")};
}

}  // namespace

std::string_view name_of(Status status) {
  return kStatusNames.at(static_cast<size_t>(status));
}

std::optional<Status> status_named(std::string_view name) {
  const auto* found = std::ranges::find(kStatusNames, name);
  if (found == kStatusNames.end()) return std::nullopt;
  return static_cast<Status>(found - kStatusNames.begin());
}

int exit_code_of(Status status) {
  return status == Status::done ? 0 : static_cast<int>(status) + 2;
}

std::string explain(const Attempt& attempt) {
  if (attempt.result == Attempt::Result::stale) return "not done, the element had changed";
  const bool covered = attempt.result == Attempt::Result::covered;
  return (covered ? "not done, it is covered by " : "not done, ") + attempt.detail;
}

std::string describe(const InputStep& step) {
  std::string words(name_of(step.operation));
  if (!step.key.empty()) words += " " + step.key;
  if (!step.option.empty()) words += " \"" + step.option + "\"";
  if (!step.value.empty()) words += " <" + step.value + ">";
  if (step.target.role.empty()) return words;
  const bool bare = words == name_of(step.operation) && step.operation != Operation::enter &&
                    step.operation != Operation::select;
  words += (bare ? " " : " on ") + describe(step.target);
  if (!step.destination.role.empty()) words += " onto " + describe(step.destination);
  return words;
}

std::string summary_of(const InputStep& step) {
  return describe(step) + (step.probability ? " (" + text::fixed(*step.probability, 2) + ")" : "") +
         (step.note.empty() ? "" : ": " + step.note);
}

Json to_json(const InputStep& step, bool with_outcome) {
  Json saved{{"operation", name_of(step.operation)}};
  if (!step.target.role.empty()) saved["target"] = target_json(step.target);
  if (!step.destination.role.empty()) saved["destination"] = target_json(step.destination);
  if (!step.value.empty()) saved["value"] = step.value;
  if (!step.key.empty()) saved["key"] = step.key;
  if (!step.option.empty()) saved["option"] = step.option;
  if (step.checked) saved["checked"] = *step.checked;
  if (step.irreversible) saved["irreversible"] = true;
  if (!with_outcome && step.reached > 0) saved["reached"] = step.reached;
  if (!step.selector.empty()) saved["selector"] = step.selector;
  if (!with_outcome && !step.page.path.empty()) {
    saved["page"] = {
        {"path", step.page.path}, {"gate", step.page.gate}, {"login", step.page.is_login}};
  }
  if (with_outcome && !step.performed()) saved["performed"] = false;
  if (with_outcome && !step.note.empty()) saved["note"] = step.note;
  if (with_outcome && step.probability) saved["probability"] = *step.probability;
  return saved;
}

std::optional<InputStep> step_from(const Json& saved) {
  const auto operation = operation_named(text::string_field(saved, "operation"));
  if (!operation || *operation >= Operation::delegate) return std::nullopt;
  InputStep step{*operation,
                 target_from(text::field(saved, "target")),
                 target_from(text::field(saved, "destination")),
                 text::string_field(saved, "value"),
                 text::string_field(saved, "key"),
                 text::string_field(saved, "option")};
  if (saved.contains("checked")) step.checked = text::flag_field(saved, "checked");
  step.irreversible = text::flag_field(saved, "irreversible");
  step.reached = static_cast<size_t>(std::max(0LL, text::integer_field(saved, "reached")));
  step.selector = text::string_field(saved, "selector");
  const Json& page = text::field(saved, "page");
  step.page = {text::string_field(page, "path"), text::string_field(page, "gate"),
               text::flag_field(page, "login")};
  const bool needs_value = *operation == Operation::type || *operation == Operation::upload ||
                           *operation == Operation::append ||
                           (*operation == Operation::select && step.option.empty());
  const bool escapes = *operation == Operation::key && step.key == "Escape";
  const bool aimless = needs_target(*operation) && step.target.role.empty() && !escapes;
  if (aimless || (needs_value && step.value.empty()) ||
      (*operation == Operation::drag && step.destination.role.empty())) {
    return std::nullopt;
  }
  return step;
}

}  // namespace browser
