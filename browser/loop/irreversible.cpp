#include "browser/loop/irreversible.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "browser/page/keys.hpp"
#include "text/strings.hpp"

namespace browser {
namespace {

// A label has the effect by one of the verbs, or by one of the nouns together with a word that
// concludes it: "Place order", but not "Order history" or "Continue to payment".
struct Wording {
  std::string_view effect;
  std::string_view verbs;
  std::string_view nouns;
};

constexpr auto kWordings = std::to_array<Wording>({
    {"pays", "pay donate transfer withdraw bezahlen payer pagar paga", "payment donation"},
    {"orders", "buy kaufen bestellen acheter commander comprar acquista",
     "order purchase booking reservation subscription bid"},
    {"sends", "send resend publish tweet senden absenden envoyer enviar invia", "message email"},
    {"deletes",
     "delete erase destroy wipe purge terminate revoke deactivate löschen supprimer eliminar "
     "borrar elimina",
     ""},
});

constexpr std::string_view kConcluding =
    "place submit confirm complete finish finalize finalise make authorize authorise cancel";
constexpr std::string_view kLasting =
    "account user member repository project file data all trash permanently forever";
constexpr std::string_view kLeadsElsewhere =
    "history status details summary tracking by number list options";

// These may stand before the verb in any number: "Yes, I want to permanently delete it".
constexpr std::string_view kPreamble =
    "yes ok okay i m am sure want to please really permanently confirm agree accept understand and";

// After one of these, the rest of a label is the name of a thing: "Edit Buy milk".
constexpr std::string_view kAboutAThing = "edit rename mark toggle view show star unstar pin unpin";
constexpr std::string_view kJoinsCommands = "and then to or";

// After a verb, these make a command of it wherever it stands.
constexpr std::string_view kCommanding =
    "now it this these them all selected checked completed done again with by via using later "
    "item items row rows task tasks entry account permanently forever";

// Small letters and digits, with a space for all else: "Delete…" and "🗑Delete" both hold the
// verb.
std::string plain_words(std::string_view source) {
  constexpr char kLatinLead = '\xc3';  // UTF-8's first byte for À to ÿ, whose case is one bit.
  std::string plain(source.size(), ' ');
  for (size_t at = 0; at < source.size(); ++at) {
    if (text::is_alnum(source[at])) {
      plain[at] = text::to_lower(source[at]);
    } else if (source[at] == kLatinLead && at + 1 < source.size() &&
               !source.substr(at).starts_with("×")) {
      plain[at] = kLatinLead;
      ++at;
      plain[at] = static_cast<char>(source[at] | 0x20);
    }
  }
  return plain;
}

// `verbs_within` is how far into the label a verb counts.
std::string_view effect_of_words(const std::vector<std::string_view>& words, size_t verbs_within) {
  const auto has = [&](std::string_view list, size_t within) {
    return std::any_of(words.begin(),
                       words.begin() + static_cast<long>(std::min(within, words.size())),
                       [&](std::string_view word) { return text::one_of(word, list); });
  };
  for (const Wording& wording : kWordings) {
    if (has(wording.verbs, verbs_within) ||
        (has(kConcluding, verbs_within) && has(wording.nouns, verbs_within + 3))) {
      return wording.effect;
    }
  }
  if (has("remove empty", verbs_within) && has(kLasting, verbs_within + 3)) return "deletes";
  const bool now = words.size() > 1 && words[1] == "now";
  if (has("order purchase book reserve", 1) && (now || verbs_within > 1) &&
      !has(kLeadsElsewhere, words.size())) {
    return "orders";
  }
  return "";
}

std::string_view effect_of_label(std::string_view label, bool is_link) {
  // A link is as often the title of a page about paying as a way to pay.
  const size_t verbs_within = is_link ? 1 : 5;
  const std::string plain = plain_words(label);
  std::vector<std::string_view> words = text::split(plain);
  if (const auto effect = effect_of_words(words, verbs_within); !effect.empty()) return effect;
  words.erase(words.begin(), std::ranges::find_if_not(
                                 words, [](auto word) { return text::one_of(word, kPreamble); }));
  return effect_of_words(words, verbs_within);
}

// A list of things to do is full of the verbs that commands use: "Buy milk", "Send the invoice".
bool names_a_thing(const Element& element, std::string_view effect) {
  const std::string plain = plain_words(element.label);
  const auto words = text::split(plain);
  const auto has = [&](std::string_view list) {
    return std::ranges::any_of(words, [&](auto word) { return text::one_of(word, list); });
  };
  if (words.size() < 2) return false;
  if (text::one_of(words[0], kAboutAThing)) {
    return words.size() > 2 && !has(kJoinsCommands) &&
           !text::contains_any(element.label, "& + / ,");
  }
  const bool priced =
      text::contains_any(element.label + element.context + element.detail, "$ € £ ¥ ₹ USD EUR GBP");
  if (priced || text::one_of(words[1], kCommanding) || text::one_of(words[0], kConcluding)) {
    return false;
  }
  return element.listing == Listing::task ||
         (element.listing == Listing::row && text::one_of(effect, "orders pays"));
}

std::string_view effect_of_element(const Element& element, bool is_link) {
  const std::string_view effect = effect_of_label(element.label, is_link);
  if (effect.empty() && !element.face.empty()) {
    Element seen = element;
    seen.label = std::exchange(seen.face, "");
    return effect_of_element(seen, is_link);
  }
  return names_a_thing(element, effect) ? "" : effect;
}

std::string key_of(std::string_view chord) {
  return chord_named(chord).value_or(Chord()).key;
}

bool presses_it(Operation operation, std::string_view key) {
  return is_click(operation) || operation == Operation::enter || operation == Operation::upload ||
         (operation == Operation::key && text::one_of(key_of(key), "Enter Space"));
}

bool is_field(const Element& element) {
  return element.allows(Operation::type) || element.is_toggle() ||
         (element.is("readonly") && element.role != "button") ||
         text::one_of(element.role, "select file");
}

}  // namespace

bool can_commit(Operation operation) {
  return needs_target(operation) && operation != Operation::type &&
         operation != Operation::append && operation != Operation::hover;
}

bool sends_form(Operation operation, const Element& element, std::string_view key) {
  if (element.action.empty()) return false;
  return is_field(element) ? operation == Operation::enter || key_of(key) == "Enter"
                           : presses_it(operation, key);
}

std::string_view irreversible_effect(const Move& move) {
  const Operation operation = move.operation;
  const Element& element = *move.target;
  const std::string_view key = move.key;
  if (move.destination != nullptr) return effect_of_element(*move.destination, false);
  const Chord chord = chord_named(key).value_or(Chord());
  if (chord.key == "Delete" && !element.allows(Operation::type)) return "deletes";
  if (chord.key == "Enter" && chord.is_shortcut() && element.allows(Operation::type))
    return "sends";
  if (presses_it(operation, key) && !is_field(element) && element.role != "tab") {
    const auto effect = effect_of_element(element, element.role == "link");
    if (!effect.empty()) return effect;
  }
  if (operation == Operation::select) {
    const std::string& option = move.value != nullptr ? move.value->text : move.option;
    // Other options, such as "Pay by invoice", only say how a later step will do it.
    if (effect_of_label(option, true) == "deletes") return "deletes";
  }
  const bool enters = operation == Operation::enter || chord.key == "Enter";
  if (enters && element.action.empty()) {
    const std::string button(text::trim(plain_words(element.submits)));
    return button == "send" || button == "send message" ? "sends" : "";
  }
  if (!sends_form(operation, element, key)) return "";
  if (const auto effect = effect_of_label(element.submits, false); !effect.empty()) return effect;
  const std::string path =
      text::lower(element.action.substr(0, element.action.find_first_of("?#")));
  const std::string_view last = std::string_view(path).substr(path.rfind('/') + 1);
  return text::one_of(last, "delete destroy") ? "deletes" : "";
}

std::string_view irreversible_effect(std::string_view message) {
  const std::string plain = plain_words(message);
  const auto words = text::split(plain);
  const std::string_view effect = effect_of_words(words, words.size());
  if (!effect.empty()) return effect;
  return text::contains_any(plain, "undone irreversibl permanent") ? "cannot be undone" : "";
}

}  // namespace browser
