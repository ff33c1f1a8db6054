#include "browser/loop/wording.hpp"

#include <algorithm>
#include <array>

#include "text/strings.hpp"

namespace browser {
namespace {

// A label has the effect by one of the verbs, or by one of the nouns together with a word that
// concludes it: "Place order", but not "Order history" or "Continue to payment". A warning has it
// in the passive: "will be deleted".
struct Wording {
  std::string_view effect;
  std::string_view verbs;
  std::string_view nouns;
  std::string_view passives;
};

constexpr auto kWordings = std::to_array<Wording>({
    {kPays, "pay donate transfer withdraw refund bezahlen payer pagar paga",
     "payment donation charge", "charged billed debited refunded transferred"},
    {kOrders, "buy kaufen bestellen acheter commander comprar acquista",
     "order purchase checkout booking reservation subscription bid", ""},
    {kSends, "send resend publish tweet senden absenden envoyer enviar invia", "message email",
     "sent emailed published"},
    {kDeletes,
     "delete erase destroy wipe purge shred terminate revoke deactivate löschen supprimer eliminar "
     "borrar elimina",
     "deletion removal", "deleted erased destroyed wiped purged removed gelöscht"},
});

constexpr std::string_view kConcluding =
    "place submit confirm complete finish finalize finalise make authorize authorise";
constexpr std::string_view kLasting =
    "account user member repository project file data database table all permanently forever";
constexpr std::string_view kBins = "trash bin papierkorb corbeille papelera";
constexpr std::string_view kLeadsElsewhere =
    "history status details summary tracking by number list options";

// An answer may be made of these alone, and they may stand before a verb in any number: "Yes, I
// want to permanently delete it".
constexpr std::string_view kAgreeing =
    "yes ja oui sí si ok okay sure agree accept understand continue proceed go apply execute run "
    "do done";
constexpr std::string_view kFillers =
    "i m am it want to please really permanently and ahead now anyway";
constexpr std::string_view kDeclining =
    "no not don never cancel close dismiss back keep later skip stay abort undo nein abbrechen non "
    "annuler cancelar";
constexpr std::string_view kOrdinary =
    "save edit change update add create show hide view copy print download export preview review "
    "search filter filters sort refresh help more details coupon promo shopping checkout restore";

bool is_preamble(std::string_view word) {
  return text::one_of(word, kAgreeing) || text::one_of(word, kFillers) || word == "confirm";
}

}  // namespace

Words words_of(std::string_view source) {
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
  const auto pieces = text::split(plain);
  return {pieces.begin(), pieces.end()};
}

bool has_any(const Words& words, std::string_view list, size_t within) {
  return std::any_of(words.begin(),
                     words.begin() + static_cast<long>(std::min(within, words.size())),
                     [&](std::string_view word) { return text::one_of(word, list); });
}

bool has_phrase(const Words& words, std::string_view phrases) {
  const std::string all = " " + text::join(words, " ") + " ";
  return std::ranges::any_of(text::split(phrases, ","), [&](std::string_view phrase) {
    return text::contains(all, " " + std::string(phrase) + " ");
  });
}

std::string_view effect_of_words(const Words& words, size_t verbs_within) {
  const auto has_verb = [&](std::string_view list) { return has_any(words, list, verbs_within); };
  const auto has_noun = [&](std::string_view list) {
    return has_any(words, list, verbs_within + 3);
  };
  if (has_verb("move put throw send empty") && has_any(words, kBins) &&
      !has_any(words, "from out")) {
    return kDeletes;
  }
  for (const Wording& wording : kWordings) {
    const bool concludes =
        has_verb(kConcluding) || (has_verb("cancel") && wording.effect != kDeletes);
    if (has_verb(wording.verbs) || (concludes && has_noun(wording.nouns))) return wording.effect;
  }
  if ((has_verb("remove empty") && has_noun(kLasting)) ||
      (has_verb("close clear reset discard drop truncate") &&
       text::one_of(words.back(), "account data database table history draft"))) {
    return kDeletes;
  }
  if (has_any(words, "charge", 1)) return kPays;
  const bool now = words.size() > 1 && words[1] == "now";
  if (has_any(words, "order purchase book reserve", 1) && (now || verbs_within > 1) &&
      !has_any(words, kLeadsElsewhere)) {
    return kOrders;
  }
  return "";
}

std::string_view effect_of_label(std::string_view label, bool is_link) {
  // "DELETE /users/{id}" heads a row in the documentation of an API.
  const std::string lower = text::lower(label);
  if (lower.starts_with("delete /") && !lower.starts_with("delete / ")) return "";
  const size_t verbs_within = is_link ? 1 : 5;
  Words words = words_of(label);
  if (const auto effect = effect_of_words(words, verbs_within); !effect.empty()) return effect;
  words.erase(words.begin(), std::ranges::find_if_not(words, is_preamble));
  return effect_of_words(words, verbs_within);
}

std::string_view effect_of_question(const Words& words) {
  if (const auto effect = effect_of_words(words, words.size()); !effect.empty()) return effect;
  // An app that stops to ask means these verbs more gravely than a button does.
  if ((has_any(words, "remove") || (has_any(words, "clear reset discard drop") &&
                                    (has_any(words, kLasting) || has_any(words, "draft")))) &&
      !has_any(words, "cart basket filter filters selection search changes")) {
    return kDeletes;
  }
  for (auto will = words.begin(); will != words.end(); ++will) {
    if (!text::one_of(*will, "will ll wird werden")) continue;
    const Words next(will + 1, will + std::min<long>(5, words.end() - will));
    for (const Wording& wording : kWordings) {
      if (has_any(next, wording.passives) && !has_any(next, "not never")) return wording.effect;
    }
  }
  const bool is_final =
      has_any(words, "irreversible irreversibly permanent") ||
      (has_any(words, "undone undo reversed") && has_any(words, "not cannot t no"));
  return is_final ? kIsFinal : "";
}

Stance stance_of(std::string_view label) {
  const Words words = words_of(label);
  if (has_any(words, "yes ja oui sí", 1) || has_phrase(words, "i understand"))
    return Stance::agrees;
  if (words.empty() || text::contains_any(label, "× ✕") || has_any(words, kDeclining))
    return Stance::declines;
  if (has_any(words, kOrdinary)) return Stance::ordinary;
  const bool is_bare = std::ranges::all_of(words, [](const std::string& word) {
    return is_preamble(word) || text::one_of(word, kConcluding);
  });
  if (!is_bare) return Stance::unknown;
  return has_any(words, kConcluding) ? Stance::concludes : Stance::agrees;
}

bool has_price(std::string_view text) {
  return text::contains_any(text, "$ € £ ¥ ₹ USD EUR GBP CHF");
}

}  // namespace browser
