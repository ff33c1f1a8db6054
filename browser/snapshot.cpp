#include "browser/snapshot.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_set>

#include "text/strings.hpp"

namespace browser {
namespace {

std::string in_quotes(std::string_view words) {
  return "\"" + std::string(words) + "\"";
}

constexpr size_t kLongestExcerptLine = 400;

std::unordered_set<std::string> texts_of(const Snapshot& snapshot) {
  std::unordered_set<std::string> texts;
  for (Line& line : short_lines(snapshot.lines, kLongestExcerptLine))
    texts.insert(std::move(line.text));
  return texts;
}

}  // namespace

bool Element::is(std::string_view word) const {
  return std::ranges::count(state, word) > 0;
}

bool Element::allows(Operation operation) const {
  return std::ranges::count(can, operation) > 0;
}

std::string describe(const Target& target) {
  return target.role + " " + in_quotes(target.label) +
         (target.context.empty() ? "" : " in " + in_quotes(target.context));
}

std::string identify(const Element& element) {
  return describe(element) + (element.twin == 0 ? "" : " #" + std::to_string(element.twin));
}

std::string describe_fully(const Element& element) {
  std::string words = identify(element);
  if (!element.detail.empty()) words += " (" + element.detail + ")";
  if (!element.name.empty() && element.name != element.label) words += " name=" + element.name;
  if (!element.hint.empty() && element.hint != element.label)
    words += " hint=" + in_quotes(element.hint);
  if (!element.value.empty()) words += " value=" + in_quotes(element.value);
  if (element.value.empty() && element.allows(Operation::type)) words += " empty";
  if (!element.state.empty()) words += " [" + text::join(element.state, ", ") + "]";
  return words;
}

size_t fingerprint(const Snapshot& snapshot, bool numbers) {
  std::string all = snapshot.url + snapshot.title;
  for (const Element& element : snapshot.elements) {
    all.append(describe(element)).append(element.value);
    for (const std::string& word : element.state) {
      if (word != "covered") all += word;  // It follows from scrolling alone.
    }
  }
  for (const Line& line : snapshot.lines) {
    std::ranges::copy_if(line.text, std::back_inserter(all),
                         [&](char c) { return numbers || !text::is_digit(c); });
  }
  return std::hash<std::string>()(all);
}

std::vector<Line> short_lines(const std::vector<Line>& lines, size_t bytes) {
  std::vector<Line> cut;
  for (const Line& line : lines) {
    for (std::string_view rest = line.text; !rest.empty();) {
      const size_t end = rest.size() > bytes ? rest.find(' ', bytes / 2) : rest.size();
      cut.push_back({std::string(rest.substr(0, end)), line.heading, line.announced, line.in_view});
      rest.remove_prefix(std::min(cut.back().text.size() + 1, rest.size()));
    }
  }
  return cut;
}

std::string excerpt(const Snapshot& snapshot, const Snapshot* before, size_t bytes) {
  const std::vector<Line> lines = short_lines(snapshot.lines, kLongestExcerptLine);
  const bool same_page = before != nullptr && before->url == snapshot.url;
  const auto known = same_page ? texts_of(*before) : std::unordered_set<std::string>();
  std::vector<int> urgency;
  urgency.reserve(lines.size());
  for (const Line& line : lines) {
    const bool fresh = same_page && !known.contains(line.text);
    urgency.push_back((line.announced ? 4 : 0) + (fresh ? 2 : 0) + (line.in_view ? 1 : 0));
  }
  std::vector<size_t> order(lines.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t index) { return urgency[index]; });
  std::vector<std::string> kept(lines.size());
  for (const size_t index : order) {
    if (bytes < 20) break;
    kept[index] = text::clip(lines[index].text, bytes - 1);
    bytes -= kept[index].size() + 1;
  }
  std::erase(kept, "");
  return text::join(kept, "\n");
}

std::string new_text(const Snapshot& snapshot, const Snapshot& before, size_t bytes) {
  const auto known = texts_of(before);
  std::string fresh;
  for (const Line& line : short_lines(snapshot.lines, kLongestExcerptLine)) {
    if (fresh.size() > bytes) break;
    if (!known.contains(line.text)) fresh.append(fresh.empty() ? "" : "\n").append(line.text);
  }
  return text::clip(fresh, bytes);
}

}  // namespace browser
