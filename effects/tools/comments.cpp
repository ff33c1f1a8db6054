#include "effects/tools/comments.hpp"

#include <algorithm>

#include "effects/catalogue.hpp"
#include "effects/task_names.hpp"
#include "os/path.hpp"
#include "project/leaks.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

// The pack does not list every option of gh, so they are found among the words.
std::vector<std::string> values_after(const Frame& frame, std::string_view options) {
  std::vector<std::string> values;
  for (size_t i = 1; i < frame.words.size(); ++i) {
    const std::string& word = frame.words[i].text;
    if (text::one_of(frame.words[i - 1].text, options)) values.push_back(word);
    if (const size_t sign = word.find('='); word.starts_with('-') && sign != std::string::npos &&
                                            text::one_of(word.substr(0, sign), options))
      values.push_back(word.substr(sign + 1));
  }
  return values;
}

bool has_bot_word(std::string_view words) {
  return std::ranges::any_of(text::split(words, " ,"), [](std::string_view word) {
    return has_word_from(List::bot_words, text::lower(word));
  });
}

bool is_bot_command(std::string_view whole) {
  constexpr size_t kLongestCommand = 4;
  const std::string line = text::lower(text::trim(whole));
  const std::string first = line.substr(0, line.find(' '));
  if (text::matches("[/!.][a-z]*", first) && first.find_first_of("/.", 1) == std::string::npos)
    return first[0] != '.' || has_bot_word(first.substr(1));
  return text::matches_any(
             "bors atlantis digger terrateam @*bot @bors @mergify* @claude @codex @copilot "
             "@renovate",
             first) ||
         (first.starts_with('@') && text::split(line).size() <= kLongestCommand &&
          has_bot_word(line));
}

}  // namespace

void gather_posted_text(const Plan& plan, Facts& facts, Frame& frame) {
  const bool is_api = frame.words.size() > 1 && frame.words[1].text == "api";
  std::vector<std::string> texts = values_after(frame, "-b --body");
  for (const std::string& given :
       values_after(frame, is_api ? "-f -F --field --raw-field" : "-F --body-file")) {
    const std::string value = given.substr(is_api ? given.find('=') + 1 : 0);
    const bool is_file = !is_api || value.starts_with('@');
    texts.push_back(
        is_file ? facts.contents(os::normal_path(frame.cwd, text::trim(value, "@"))).value_or("")
                : value);
    // What the line writes to that file, or pipes in, stands in the line's own text.
    if (is_file)
      texts.push_back(text::replace_all(text::replace_all(plan.command, "'", "\n"), "\"", "\n"));
  }
  const auto is_obeyed = [](const std::string& text) {
    return text.starts_with(kAnyText) || std::ranges::any_of(text::lines(text), is_bot_command);
  };
  const auto acts = [](const std::string& label) {
    return !Value{label}.known() || has_bot_word(label);
  };
  if (std::ranges::any_of(texts, is_obeyed) ||
      std::ranges::any_of(values_after(frame, "-l --label --add-label"), acts))
    frame.marks.add(Mark::instructs_bot);
  std::vector<project::KnownSecret> known;
  if (!texts.empty())
    project::add_secrets_of(".env", facts.contents(plan.layout.real.project + "/.env").value_or(""),
                            known);
  for (const project::KnownSecret& leak : project::leaks_in("", text::join(texts, "\n"), known))
    frame.leak = "the text that it posts holds " + leak.title;
}

}  // namespace effects
