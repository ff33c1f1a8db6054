#include "browser/loop/progress.hpp"

#include "browser/page/keys.hpp"
#include "text/strings.hpp"

namespace browser {

InputStep step_of(const Move& move) {
  InputStep step{.operation = move.operation,
                 .key = move.key,
                 .option = move.option,
                 .checked = move.checked,
                 .selector = move.selector,
                 .probability = move.probability};
  if (move.target != nullptr) step.target = static_cast<const Locator&>(*move.target);
  if (move.destination != nullptr)
    step.destination = static_cast<const Locator&>(*move.destination);
  if (move.value != nullptr) step.value = move.value->name;
  if (!step.checked && move.operation == Operation::click && move.target->is_toggle()) {
    step.checked = !move.target->is("checked") || move.target->role == "radio";
  }
  return step;
}

bool only_moves_about(const Move& move) {
  if (move.operation != Operation::key) {
    return is_scroll(move.operation) || move.operation == Operation::select_text;
  }
  const Chord chord = chord_named(move.key).value_or(Chord());
  return chord.key.starts_with("Arrow") ||
         text::one_of(chord.key, "Tab Home End PageUp PageDown") ||
         (chord.is_shortcut() && chord.key == "a");
}

Move fill(const Element& field, const SuppliedValue& value) {
  Move move{Operation::type, &field, &value};
  if (field.allows(Operation::select)) move.operation = Operation::select;
  if (field.allows(Operation::upload)) move.operation = Operation::upload;
  if (field.is_toggle()) {
    move.operation = Operation::click;
    move.checked = text::contains(field.role, "radio") ||
                   !text::one_of(text::lower(value.text), "false no off unchecked 0");
  }
  return move;
}

}  // namespace browser
