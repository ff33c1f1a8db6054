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
  const std::string phrase = " " + text::join(words, " ") + " ";
  return std::ranges::any_of(
      text::split("you sure,really,wirklich,vraiment,seguro,you want to,you wish to,"
                  "are about to,re about to,this will,this action,this cannot,this can t",
                  ","),
      [&](std::string_view mark) { return text::contains(phrase, " " + std::string(mark) + " "); });
}

// `is_near` is for the last lines before the control, and for any line of its dialog.
std::string_view effect_of_line(std::string_view line, bool is_near) {
  for (const std::string_view sentence : sentences_of(line)) {
    const Words words = words_of(sentence);
    if (has_any(words, "how why what where when which who can", 1)) continue;  // As in an FAQ.
    const bool asks = sentence.ends_with('?');
    const bool warns = has_any(words, "will ll wird werden undone irreversible");
    const bool seeks = seeks_consent(words);
    if (!seeks && !(is_near && (asks || warns))) continue;
    // "We will send you a code" is on many a harmless form.
    const auto effect = effect_of_question(words);
    if (!effect.empty() && (asks || seeks || effect != kSends || !has_any(words, "you your")))
      return effect;
  }
  return "";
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
    if (effect == "cannot be undone") {
      found = {effect, part->words};
    } else if (!effect.empty()) {
      return {effect, part->words};
    }
  }
  return found;
}

// "Visa ending in 4242", "Payment method", or a field for a card's number.
bool names_means_of_payment(const Part& part) {
  if (part.kind == PartKind::card) return true;
  if (is_pressable(part)) return false;
  const Words words = words_of(part.words);
  const auto is_card = [](const std::string& word) {
    return word.ends_with("card") ||
           text::one_of(word, "visa amex iban karte kreditkarte carte tarjeta");
  };
  const bool has_number = std::ranges::any_of(
      words, [](const std::string& word) { return word.size() >= 4 && text::all_digits(word); });
  return (has_number &&
          (std::ranges::any_of(words, is_card) || text::contains_any(part.words, "•• **"))) ||
         (has_any(words, "payment pay paying") &&
          has_any(words, "method information details with card paypal"));
}

// The amount to pay. A total may stand on the line before its figure.
std::string amount_in(Parts parts, bool any_price) {
  std::string amount;
  for (size_t at = 0; at < parts.size(); ++at) {
    if (!is_prose(parts[at]) || !has_price(parts[at].words)) continue;
    const auto is_total = [&](size_t place) {
      return is_prose(parts[place]) &&
             has_any(words_of(parts[place].words), "total due amount gesamt summe");
    };
    if (is_total(at) || (at > 0 && is_total(at - 1)) || (any_price && amount.empty())) {
      amount = parts[at].words;
    }
  }
  return amount;
}

Danger danger_of_checkout(Parts parts, Stance stance) {
  const auto mentions = [&](std::string_view list, bool in_heading) {
    return std::ranges::any_of(parts, [&](const Part& part) {
      return (in_heading ? part.kind == PartKind::heading : is_prose(part)) &&
             has_any(words_of(part.words), list);
    });
  };
  const bool takes_card = std::ranges::count(parts, PartKind::card, &Part::kind) > 0;
  const bool has_means = std::ranges::any_of(parts, names_means_of_payment);
  const bool concludes = stance == Stance::concludes;
  std::string amount = amount_in(parts, takes_card || (has_means && concludes));
  if (amount.empty() ||
      (!concludes && !takes_card && mentions("thank thanks receipt confirmed successful", true))) {
    return {};
  }
  if (has_means) return {kPays, std::move(amount)};
  if (concludes && mentions("order checkout booking", false)) return {kOrders, std::move(amount)};
  return {};
}

}  // namespace

Danger danger_of_answer(std::string_view label, bool is_link, const LookAround& look_around) {
  const Stance stance = stance_of(label);
  if (is_harmless(stance) || (is_link && !is_assent(stance))) return {};
  const Surroundings surroundings = look_around();
  if (surroundings.in_navigation) return {};
  const AnswerRow row = row_in(surroundings);
  if (is_assent(stance)) {
    if (Danger danger = danger_of_lead(row.lead, surroundings.in_dialog)) return danger;
    std::vector<Part> all = surroundings.before;
    all.insert(all.end(), surroundings.after.begin(), surroundings.after.end());
    return danger_of_checkout(all, stance);
  }
  // Any other words agree too, if the control is the one that is left to agree with.
  const auto is_the_answer = [](std::string_view other) {
    return is_assent(stance_of(other)) || !effect_of_label(other, false).empty();
  };
  if (std::ranges::any_of(row.neighbours, is_the_answer)) return {};
  const Parts near = row.lead.last(std::min(row.lead.size(), kNearLines));
  const bool is_put = surroundings.in_dialog ||
                      std::ranges::count(row.neighbours, Stance::declines, stance_of) > 0 ||
                      std::ranges::any_of(near, [](const Part& part) {
                        return seeks_consent(words_of(part.words));
                      });
  if (Danger danger = is_put ? danger_of_lead(row.lead, surroundings.in_dialog) : Danger())
    return danger;
  return danger_of_checkout(row.lead, stance);
}

}  // namespace browser
