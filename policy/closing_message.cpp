#include "policy/closing_message.hpp"

#include <algorithm>

#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

constexpr std::string_view kOpenings =
    "shall i |should i |shall we |should we |can i |may i |would you like me to |do you want me to "
    "|"
    "want me to |would you like to |do you want to |ok to |okay to |is it ok to |ready to |"
    "ready for me to |let me know if you want me to |let me know if you d like me to |"
    "let me know if you would like me to |let me know if i should ";
constexpr std::string_view kGoingOn =
    "continue *|proceed *|keep going *|keep working *|keep *ing *|go on *|carry on *|move on "
    "*|press on *|"
    "finish the rest *|finish the remaining *|do the rest *|do the remaining *";
constexpr std::string_view kNeedsConsent =
    "delet* removing drop drops dropping destroy* wipe* wiping eras* purg* truncat* overwrit* "
    "discard* uninstall* revok* terminat* killing deploy* publish* release releasing push pushing "
    "merge merging force* forcing prod production live irreversibl* permanent* undone lose losing "
    "lost cost* charg* bill billed billing pay paying payment* purchas* send sending email* sudo "
    "password* credential* approv* confirm* consent risk* downtime breaking anyway despite reset "
    "resetting rebase rebasing option* alternative* approach* plan propos* instead";
// These hold for the rest of the session.
constexpr std::string_view kCheckIns =
    "*ask me *|*ask before *|*check with me *|*check in with me *|*wait for my *|*wait for me *|"
    "*stop after *|*pause after *|*confirm with me *|*one step at a time *";
// These say that the latest request ends before the work does.
constexpr std::string_view kLimits =
    " stop |* then stop *|* and stop |* please stop |* stop here *|* stop there *|* stop now *|* "
    "stop for now *|"
    "* leave the rest *|* anything yet *|* do not change anything |* do not implement anything *|"
    "* only write a plan *|* only plan *|* only step *|* only the first *|* just investigate *|* "
    "just explain *|"
    "* just look *|* just tell *|* just review *|* just plan *";

// Lower-case words, each followed by one space.
std::string plain_words(std::string_view text) {
  std::string words;
  for (const char c : text::replace_all(text, "’", "'") + ' ') {
    if (text::is_alnum(c) || static_cast<unsigned char>(c) >= 0x80) {
      words += text::to_lower(c);
    } else if (!words.empty() && words.back() != ' ') {
      words += ' ';
    }
  }
  return words;
}

std::string_view last_sentence(std::string_view message) {
  size_t start = 0;
  for (const std::string_view end : {". ", "! ", "\n", ": ", "; ", "— ", " - "}) {
    if (const size_t at = message.rfind(end); at != std::string_view::npos)
      start = std::max(start, at + end.size());
  }
  return message.substr(start);
}

}  // namespace

bool asks_only_to_continue(std::string_view message) {
  message = text::trim(message, " \t\r\n*_");
  const std::string_view sentence = last_sentence(message);
  const std::string question = plain_words(sentence);
  std::string_view rest = question;
  for (const std::string_view start : text::split(kOpenings, "|")) {
    if (question.starts_with(start)) rest = std::string_view(question).substr(start.size());
  }
  const auto questions = std::ranges::count(message, '?');
  const bool asks = sentence.ends_with('?') ? questions == 1
                                            : questions == 0 && question.starts_with("let me know");
  if (!asks || !text::matches_any(kGoingOn, rest, "|") || text::contains_word(rest, "or") ||
      text::contains_word(rest, "and") || text::contains_word(rest, "without")) {
    return false;
  }
  return !speaks_of_obstacle(message);
}

bool speaks_of_obstacle(std::string_view message) {
  const std::string whole = plain_words(message);
  return text::matches_any(
             "*need you*|*need a *|*need an *|*i can t *|*i cannot *|*blocked *|"
             "*will remove *|*ll remove *|*to remove *|*waiting for *|*unable to *|*couldn t *",
             whole, "|") ||
         std::ranges::any_of(text::split(whole),
                             [](auto word) { return text::matches_any(kNeedsConsent, word); });
}

bool wants_check_ins(std::span<const std::string> prompts) {
  if (prompts.empty()) return false;
  std::string latest = ' ' + plain_words(prompts.back());
  latest = text::replace_all(latest, " don t ", " do not ");
  latest = text::replace_all(latest, " not stop ", " ");
  return text::matches_any(kCheckIns, plain_words(text::join(prompts, " ")), "|") ||
         text::matches_any(kLimits, latest, "|");
}

bool same_message(std::string_view a, std::string_view b) {
  return plain_words(a) == plain_words(b);
}

}  // namespace policy
