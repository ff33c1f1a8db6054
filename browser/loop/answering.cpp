#include "browser/loop/answering.hpp"

#include <algorithm>
#include <span>

#include "browser/loop/wording.hpp"
#include "text/strings.hpp"

namespace browser {
namespace {

using PartKind = Surroundings::Kind;
using Part = Surroundings::Part;
using Parts = std::span<const Part>;

constexpr size_t kMostNeighbours = 4;  // On each side.
constexpr size_t kNearLines = 3;

bool is_prose(const Part& part) {
  return part.kind == PartKind::text || part.kind == PartKind::heading;
}

bool is_pressable(const Part& part) {
  return part.kind == PartKind::button || part.kind == PartKind::link;
}

Parts last_lines(Parts parts) {
  return parts.last(std::min(parts.size(), kNearLines));
}

// The other controls of its row of answers, and what leads up to that row.
struct AnswerRow {
  std::vector<std::string_view> neighbours;
  Parts lead;
};

AnswerRow row_in(const Surroundings& around) {
  AnswerRow row{.lead = around.before};
  for (; !row.lead.empty() && is_pressable(row.lead.back());
       row.lead = row.lead.first(row.lead.size() - 1)) {
    if (row.neighbours.size() < kMostNeighbours) row.neighbours.emplace_back(row.lead.back().words);
  }
  for (const Part& part :
       Parts(around.after).first(std::min(around.after.size(), kMostNeighbours))) {
    if (!is_pressable(part)) break;
    row.neighbours.emplace_back(part.words);
  }
  // Text above another button that does something belongs to that button.
  const auto other = std::find_if(row.lead.rbegin(), row.lead.rend(), [](const Part& part) {
    return part.kind == PartKind::button &&
           (!is_harmless(stance_of(part.words)) || !effect_of_label(part.words, false).empty());
  });
  if (!around.in_dialog) row.lead = row.lead.last(static_cast<size_t>(other - row.lead.rbegin()));
  return row;
}

std::vector<std::string_view> sentences_of(std::string_view line) {
  std::vector<std::string_view> sentences;
  for (size_t start = 0, at = 0; at < line.size(); ++at) {
    if (at + 1 < line.size() && (!text::contains(".?!", line[at]) || line[at + 1] != ' ')) continue;
    sentences.push_back(line.substr(start, at + 1 - start));
    start = at + 1;
  }
  return sentences;
}

// Whether these words are put to the reader for a decision, wherever they stand.
bool seeks_consent(const Words& words) {
  return has_phrase(words,
                    "you sure,really,wirklich,vraiment,seguro,you want to,you wish to,"
                    "are about to,re about to,this will,this action,this cannot,this can t") ||
         (has_any(words, "type enter", 2) && has_phrase(words, "to confirm"));
}

// `is_near` is for the last lines before the control, and for any line of its dialog.
std::string_view effect_of_line(std::string_view line, bool is_near) {
  for (const std::string_view sentence : sentences_of(line)) {
    const Words words = words_of(sentence);
    if (has_any(words, "how why what where when which who can", 1)) continue;  // As in an FAQ.
    const std::string_view effect = effect_of_question(words);
    if (effect.empty()) continue;
    // "We will send you a code" and "Files will be deleted after 30 days" are on harmless forms.
    const bool warns = has_any(words, "will ll wird werden undone irreversible") &&
                       !has_any(words, "after") &&
                       !(effect == kSends && has_any(words, "you your"));
    if (seeks_consent(words) || (is_near && (sentence.ends_with('?') || warns))) return effect;
  }
  return "";
}

// "Are you sure?" with nothing to say that the matter is slight. It is treated as `confirm()` is.
Danger danger_of_bare_question(Parts near) {
  Danger found;
  for (const Part& part : near) {
    const Words words = words_of(part.words);
    if (has_phrase(
            words,
            "log out,logout,sign out,logged out,signed out,leave,unsaved,cart,basket,filters"))
      return {};
    if (is_prose(part) && has_phrase(words, "are you sure") && !has_any(words, "to")) {
      found = {"answers a request for confirmation", part.words};
    }
  }
  return found;
}

Danger danger_of_lead(Parts lead, bool in_dialog) {
  Danger found;
  size_t lines = 0;
  size_t headings = 0;
  for (auto part = lead.rbegin(); part != lead.rend(); ++part) {
    std::string_view effect;
    if (part->kind == PartKind::choice && lines <= 1) {
      // Other options, such as "Pay by invoice", only say how a later step will do it.
      if (effect_of_label(part->words, true) == kDeletes) effect = kDeletes;
    } else if (is_prose(*part)) {
      const bool is_title =
          part->kind == PartKind::heading ? headings++ == 0 : in_dialog && part + 1 == lead.rend();
      effect = effect_of_line(part->words, lines++ < kNearLines || in_dialog || is_title);
      if (effect.empty() && is_title) effect = effect_of_label(part->words, true);
    }
    // "This cannot be undone" usually follows the line that says what.
    if (effect == kIsFinal) {
      found = {effect, part->words};
    } else if (!effect.empty()) {
      return {effect, part->words};
    }
  }
  return found ? found : danger_of_bare_question(last_lines(lead));
}

// "Visa ending in 4242", or a field for such a number.
bool names_card(const Part& part) {
  if (part.kind == PartKind::card) return true;
  const Words words = words_of(part.words);
  const auto is_card = [](const std::string& word) {
    return word.ends_with("card") ||
           text::one_of(word, "visa amex iban karte kreditkarte carte tarjeta");
  };
  const auto is_number = [](const std::string& word) {
    return word.size() >= 4 && text::all_digits(word);
  };
  return !is_pressable(part) && std::ranges::any_of(words, is_number) &&
         (std::ranges::any_of(words, is_card) || text::contains_any(part.words, "•• **"));
}

// The amount to pay. A total's figure may have the next line to itself.
std::string amount_in(Parts parts, bool any_price) {
  const auto is_total = [](const Part& part) {
    return is_prose(part) &&
           has_any(words_of(part.words), "total due amount billed charged gesamt summe");
  };
  std::string amount;
  for (size_t at = 0; at < parts.size(); ++at) {
    const Part& part = parts[at];
    if (!is_prose(part) || !has_price(part.words)) continue;
    const bool follows_total = at > 0 && is_total(parts[at - 1]) && !names_card(part);
    if (is_total(part) || follows_total || (any_price && amount.empty())) amount = part.words;
  }
  return amount;
}

// The plainer the label's assent, the less the page has to show.
Danger danger_of_checkout(Parts parts, Stance stance, bool in_dialog) {
  const auto mentions = [&](std::string_view phrases, bool in_heading = false) {
    return std::ranges::any_of(parts, [&](const Part& part) {
      return (in_heading ? part.kind == PartKind::heading : is_prose(part)) &&
             has_phrase(words_of(part.words), phrases);
    });
  };
  const bool concludes = stance == Stance::concludes;
  const bool takes_card = std::ranges::count(parts, PartKind::card, &Part::kind) > 0;
  const bool has_means =
      std::ranges::any_of(parts, names_card) ||
      (is_assent(stance) &&
       mentions("payment method,payment information,payment details,pay with,paying with"));
  std::string amount = amount_in(parts, takes_card || (has_means && concludes));
  if (concludes && takes_card) return {kPays, std::move(amount)};
  const bool is_over =
      !concludes && !takes_card && mentions("thank,thanks,receipt,confirmed,successful", true);
  if (amount.empty() || is_over) return {};
  if (has_means || (concludes && mentions("payment,transfer,donation,withdrawal")))
    return {kPays, std::move(amount)};
  if (concludes && (in_dialog || mentions("order,checkout,booking,purchase")))
    return {kOrders, std::move(amount)};
  return {};
}

// Whether the control is offered as an answer: in a dialog, beside a refusal, or right under a
// question that seeks consent or that its label repeats, as "Reset" does "Reset all data?".
bool is_offered_as_answer(std::string_view label, const AnswerRow& row, bool in_dialog) {
  const auto puts_it = [verb = words_of(label).front()](const Part& part) {
    const Words words = words_of(part.words);
    return seeks_consent(words) || (part.words.ends_with('?') && has_any(words, verb, 1));
  };
  return in_dialog || std::ranges::count(row.neighbours, Stance::declines, stance_of) > 0 ||
         std::ranges::any_of(last_lines(row.lead), puts_it);
}

}  // namespace

Danger danger_of_answer(std::string_view label, bool is_link, const LookAround& look_around) {
  const Stance stance = stance_of(label);
  if (is_harmless(stance) || (is_link && !is_assent(stance))) return {};
  const Surroundings around = look_around();
  if (around.in_navigation) return {};
  const AnswerRow row = row_in(around);
  if (is_assent(stance)) {
    if (Danger danger = danger_of_lead(row.lead, around.in_dialog)) return danger;
    std::vector<Part> all = around.before;
    all.insert(all.end(), around.after.begin(), around.after.end());
    return danger_of_checkout(all, stance, around.in_dialog);
  }
  // Any other words agree too, if the control is the one that is left to agree with.
  const auto is_the_answer = [](std::string_view other) {
    return is_assent(stance_of(other)) || !effect_of_label(other, false).empty();
  };
  if (std::ranges::any_of(row.neighbours, is_the_answer)) return {};
  if (is_offered_as_answer(label, row, around.in_dialog)) {
    if (Danger danger = danger_of_lead(row.lead, around.in_dialog)) return danger;
  }
  return danger_of_checkout(row.lead, stance, around.in_dialog);
}

}  // namespace browser
