#pragma once

#include <string>
#include <string_view>
#include <vector>

// What a few words say will happen. The same words name a button, a dialog's question, an address
// and a GraphQL mutation, so one vocabulary serves them all. An effect is a verb such as "pays",
// and is empty when the words have none.
namespace browser {

inline constexpr std::string_view kDeletes = "deletes";
inline constexpr std::string_view kOrders = "orders";
inline constexpr std::string_view kPays = "pays";
inline constexpr std::string_view kSends = "sends";
inline constexpr std::string_view kIsFinal = "cannot be undone";

// In small letters and without signs: "Delete…" and "🗑Delete" both hold the verb.
using Words = std::vector<std::string>;
Words words_of(std::string_view source);

// Whether one of the first `within` words is in the space-separated `list`.
bool has_any(const Words& words, std::string_view list, size_t within = std::string::npos);

// Whether the words hold one of the comma-separated `phrases`.
bool has_phrase(const Words& words, std::string_view phrases);

// Of a command. A verb counts only among the first `verbs_within` words.
std::string_view effect_of_words(const Words& words, size_t verbs_within);

// A link is as often the title of a page about paying as a way to pay, so its verb must come first.
std::string_view effect_of_label(std::string_view label, bool is_link);

// Of agreeing to a question or a warning, such as "Delete this file?".
std::string_view effect_of_question(const Words& words);

// What a control's label says apart from any effect.
enum class Stance {
  agrees,     // "Yes, I'm sure", "OK", "Continue"
  concludes,  // "Finish", "Confirm"
  declines,   // "Cancel", "No, take me back"
  ordinary,   // "Save", "Show details"
  unknown,
};
Stance stance_of(std::string_view label);

inline bool is_assent(Stance stance) {
  return stance == Stance::agrees || stance == Stance::concludes;
}

inline bool is_harmless(Stance stance) {
  return stance == Stance::declines || stance == Stance::ordinary;
}

bool has_price(std::string_view text);

}  // namespace browser
