#include "browser/loop/irreversible.hpp"

#include <algorithm>
#include <utility>

#include "browser/loop/request_effect.hpp"
#include "browser/loop/wording.hpp"
#include "browser/page/keys.hpp"
#include "text/strings.hpp"

namespace browser {
namespace {

// After one of these, the rest of a label is the name of a thing: "Edit Buy milk".
constexpr std::string_view kAboutAThing = "edit rename mark toggle view show star unstar pin unpin";
constexpr std::string_view kJoinsCommands = "and then to or";

// After a verb, these make a command of it wherever it stands.
constexpr std::string_view kCommanding =
    "now it this these them all selected checked completed done again with by via using later "
    "item items row rows task tasks entry account permanently forever";

// A list of things to do is full of the verbs that commands use: "Buy milk", "Send the invoice".
bool names_a_thing(const Element& element) {
  const Words words = words_of(element.label);
  if (words.size() < 2) return false;
  if (text::one_of(words[0], kAboutAThing)) {
    return words.size() > 2 && !has_any(words, kJoinsCommands) &&
           !text::contains_any(element.label, "& + / ,");
  }
  return element.titles_task && !has_price(element.label + element.context + element.detail) &&
         !text::one_of(words[1], kCommanding) && stance_of(words[0]) != Stance::concludes &&
         effect_of_request({"POST", element.href}).effect.empty();
}

// "Trash" alone is a folder in a menu of folders, and a command anywhere else.
bool bins_it(const Element& element, const LookAround& look_around) {
  const Words words = words_of(element.label);
  const bool shows_bin = has_any(words, "trash") || text::contains(element.label, "🗑");
  const bool opens = element.href.starts_with("http") && !element.href.ends_with('#') &&
                     has_any(words, "trash", 1);
  return shows_bin && !opens && !element.is("current") && !has_any(words, "open go from") &&
         !is_harmless(stance_of(element.label + " trash")) &&
         std::ranges::none_of(words, text::all_digits) &&
         (element.role != "link" || words.size() <= 3) && !look_around().in_navigation;
}

std::string_view effect_of_element(const Element& element, bool is_link) {
  const std::string_view effect = effect_of_label(element.label, is_link);
  if (effect.empty() && !element.face.empty()) {
    Element seen = element;
    seen.label = std::exchange(seen.face, "");
    return effect_of_element(seen, is_link);
  }
  return effect.empty() || names_a_thing(element) ? "" : effect;
}

std::string key_of(std::string_view chord) {
  return chord_named(chord).value_or(Chord()).key;
}

bool enters(Operation operation, std::string_view key) {
  return operation == Operation::enter || key_of(key) == "Enter";
}

bool presses_it(Operation operation, std::string_view key) {
  return is_click(operation) || enters(operation, key) || operation == Operation::upload ||
         key_of(key) == "Space";
}

bool is_field(const Element& element) {
  return element.allows(Operation::type) || element.is_toggle() ||
         (element.is("readonly") && element.role != "button") ||
         text::one_of(element.role, "select file");
}

Danger danger_of_pressing(const Move& move, const LookAround& look_around) {
  const Element& element = *move.target;
  // These only show or hide something.
  if (element.role == "tab" || element.is("collapsed") || element.is("expanded")) return {};
  const bool is_link = element.role == "link";
  if (const auto effect = effect_of_element(element, is_link); !effect.empty()) return {effect};
  // A row of invoices has checkboxes too, so a script behind "Pay invoice" is not trusted to open
  // it.
  if (element.titles_task && element.role == "clickable" &&
      move.operation != Operation::double_click && effect_of_label(element.label, true) == kPays) {
    return {kPays};
  }
  if (bins_it(element, look_around)) return {kDeletes};
  const bool has_face = !element.face.empty() && element.role != kTextRole;
  return danger_of_answer(has_face ? element.face : element.label, is_link, look_around);
}

// An option waits for the button that goes with its list, and then that button is judged by it.
Danger danger_of_choosing(const Element& list, std::string_view option) {
  const bool waits =
      !list.submits.empty() && (!list.action.empty() || is_assent(stance_of(list.submits)));
  return {!waits && effect_of_label(option, true) == kDeletes ? kDeletes : ""};
}

Danger danger_of_entering(const Element& field, const LookAround& look_around) {
  if (field.is("multiline")) return {};
  const std::string_view effect = effect_of_label(field.submits, false);
  // Outside a form, the button beside a field may have nothing to do with it, as in a list of
  // tasks.
  const Words button = words_of(field.submits);
  const bool is_its_own = !field.action.empty() || look_around().in_dialog ||
                          button == Words{"send"} || button == Words{"send", "message"};
  if (!effect.empty()) return {is_its_own ? effect : ""};
  if (field.submits.empty() && !look_around().in_dialog) return {};
  return danger_of_answer(field.submits.empty() ? "OK" : field.submits, false, look_around);
}

}  // namespace

bool can_commit(Operation operation) {
  return needs_target(operation) && operation != Operation::type &&
         operation != Operation::append && operation != Operation::hover;
}

bool sends_form(Operation operation, const Element& element, std::string_view key) {
  if (element.action.empty()) return false;
  return is_field(element) ? enters(operation, key) : presses_it(operation, key);
}

Danger danger_of(const Move& move, const LookAround& look_around) {
  const Element& element = *move.target;
  if (const Element* place = move.destination) {
    return {has_any(words_of(place->label), "trash") ? kDeletes : effect_of_element(*place, false)};
  }
  const Chord chord = chord_named(move.key).value_or(Chord());
  const bool takes_text = element.allows(Operation::type);
  if (chord.key == "Delete" && !takes_text) return {kDeletes};
  if (chord.key == "Enter" && chord.is_shortcut() && takes_text) return {kSends};
  if (move.operation == Operation::select) {
    return danger_of_choosing(element, move.value != nullptr ? move.value->text : move.option);
  }
  if (is_field(element)) {
    return enters(move.operation, move.key) ? danger_of_entering(element, look_around) : Danger();
  }
  return presses_it(move.operation, move.key) ? danger_of_pressing(move, look_around) : Danger();
}

std::function<std::string(const Outgoing&)> request_judge_for(const Move& move) {
  const Element* target = can_commit(move.operation) ? move.target : nullptr;
  const bool by_button = target != nullptr && is_field(*target) && enters(move.operation, move.key);
  const std::string label = target == nullptr ? "" : by_button ? target->submits : target->label;
  const bool is_plain = target == nullptr || stance_of(label) == Stance::ordinary;
  // A link or a tab loads a page, which may well post to /orders for its list.
  const bool opens_page = target != nullptr && text::one_of(target->role, "link tab");
  return [=](const Outgoing& request) {
    const auto [effect, certain] = effect_of_request(request);
    return std::string(certain || (!is_plain && (!opens_page || effect == kDeletes)) ? effect : "");
  };
}

}  // namespace browser
