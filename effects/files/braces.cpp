#include "effects/files/braces.hpp"

#include <cstdlib>

#include "effects/files/budget.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

constexpr size_t kMostWords = 10'000;
constexpr size_t kMostBraceBytes = size_t{4} << 20;

[[noreturn]] void too_many_words() {
  throw TooComplex{"braces expand to over 10,000 words or 4 MiB"};
}

std::optional<long long> whole_number(std::string_view text) {
  if (text.size() > 15 || !text::all_digits(text.substr(text.starts_with('-') ? 1 : 0)))
    return std::nullopt;
  return static_cast<long long>(text::parse_number(text).value_or(0));
}

std::vector<std::string> sequence_of(std::string_view inside) {
  const auto ends = inside.size() < 64 && text::contains(inside, "..")
                        ? text::split(inside, ".")
                        : std::vector<std::string_view>();
  if (ends.size() != 2 && ends.size() != 3) return {};
  const bool letters = ends[0].size() == 1 && ends[1].size() == 1 && text::is_alpha(ends[0][0]) &&
                       text::is_alpha(ends[1][0]);
  const auto first = letters ? ends[0][0] : whole_number(ends[0]);
  const auto last = letters ? ends[1][0] : whole_number(ends[1]);
  const auto stride = ends.size() == 3 ? whole_number(ends[2]) : 1;
  if (!first || !last || !stride) return {};
  const long long step = std::max(std::llabs(*stride), 1LL) * (*first <= *last ? 1 : -1);
  const auto count = static_cast<size_t>((*last - *first) / step + 1);
  if (count > kMostWords) too_many_words();
  const auto is_padded = [](std::string_view end) { return end.size() > 1 && end[0] == '0'; };
  const size_t width =
      is_padded(ends[0]) || is_padded(ends[1]) ? std::max(ends[0].size(), ends[1].size()) : 0;
  std::vector<std::string> items;
  for (long long value = *first; items.size() < count; value += step) {
    std::string item = letters ? std::string(1, static_cast<char>(value)) : std::to_string(value);
    items.push_back(item.insert(0, width - std::min(width, item.size()), '0'));
  }
  return items;
}

struct Group {
  size_t open = std::string_view::npos;
  size_t close = 0;
  std::vector<std::string> items;
};

// The leftmost pair of braces that expands.
Group first_group(std::string_view word) {
  Group best;
  std::vector<std::vector<size_t>> open;  // The position of each brace, then those of its commas.
  for (size_t i = 0; i < word.size() && (best.items.empty() || !open.empty()); ++i) {
    if (word[i] == '{') open.push_back({i});
    if (open.size() > 64) throw TooComplex{"braces are nested over 64 deep"};
    if (word[i] == ',' && !open.empty()) open.back().push_back(i);
    if (word[i] != '}' || open.empty()) continue;
    std::vector<size_t> marks = std::move(open.back());
    open.pop_back();
    if (marks[0] > best.open) continue;
    marks.push_back(i);
    std::vector<std::string> items;
    for (size_t k = 1; k < marks.size(); ++k)
      items.emplace_back(word.substr(marks[k - 1] + 1, marks[k] - marks[k - 1] - 1));
    if (items.size() == 1) items = sequence_of(items[0]);
    if (!items.empty()) best = {marks[0], i, std::move(items)};
  }
  return best;
}

}  // namespace

std::vector<std::string> expand_braces(std::string_view word) {
  std::vector<std::string> done;
  std::vector<std::string> pending{std::string(word)};
  for (size_t bytes = 0; !pending.empty();) {
    const std::string next = std::move(pending.back());
    pending.pop_back();
    const Group group = first_group(next);
    if (group.items.empty()) done.push_back(next);
    for (auto item = group.items.rbegin(); item != group.items.rend(); ++item) {
      pending.push_back(next.substr(0, group.open) + *item + next.substr(group.close + 1));
      bytes += pending.back().size();
      if (done.size() + pending.size() > kMostWords || bytes > kMostBraceBytes) too_many_words();
    }
  }
  return done;
}

}  // namespace effects
