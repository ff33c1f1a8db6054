#include "browser/page/snapshot.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_set>

#include "text/redact.hpp"
#include "text/strings.hpp"

namespace browser {
namespace {

std::string in_quotes(std::string_view words) {
  return "\"" + std::string(words) + "\"";
}

constexpr size_t kLongestExcerptLine = 400;

std::unordered_set<std::string> texts_of(const Snapshot& snapshot) {
  std::unordered_set<std::string> texts;
  for (Line& line : short_lines(snapshot.lines, kLongestExcerptLine)) {
    texts.insert(std::move(line.text));
  }
  return texts;
}

std::string_view first_piece(std::string_view words, size_t bytes) {
  return words.size() > bytes ? words.substr(0, words.find(' ', bytes / 2)) : words;
}

void append_pieces(const Line& line, size_t bytes, std::vector<Line>& pieces) {
  std::string_view rest = line.text;
  std::string_view redacted = line.redacted;
  while (!rest.empty() && !redacted.empty()) {
    std::string piece(first_piece(rest, bytes));
    std::string hidden = text::redact(piece);
    if (!redacted.starts_with(hidden)) {
      // A cut has split a secret, and from here on only the redacted text is safe to cut.
      rest = redacted;
      hidden = piece = first_piece(rest, bytes);
    }
    rest.remove_prefix(std::min(piece.size() + 1, rest.size()));
    redacted.remove_prefix(std::min(hidden.size() + 1, redacted.size()));
    pieces.push_back(
        {std::move(piece), line.heading, line.announced, line.in_view, std::move(hidden)});
  }
}

}  // namespace

bool Element::is(std::string_view word) const {
  return std::ranges::count(state, word) > 0;
}

bool Element::allows(Operation operation) const {
  if (operation == Operation::append)
    return allows(Operation::type) || (is("multiple") && !can.empty());
  if (is_click(operation)) operation = Operation::click;
  if (is_scroll(operation)) operation = Operation::scroll;
  return std::ranges::count(can, operation) > 0;
}

std::string describe(const Locator& target) {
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
  if (!element.hint.empty() && element.hint != element.label) {
    words += " hint=" + in_quotes(element.hint);
  }
  if (!element.value.empty()) words += " value=" + in_quotes(element.value);
  if (element.value.empty() && element.allows(Operation::type)) words += " empty";
  if (!element.state.empty()) words += " [" + text::join(element.state, ", ") + "]";
  return words;
}

std::string describe_with_uses(const Element& element) {
  std::string words = describe_fully(element);
  if (!element.options.empty()) words += " options: " + text::join(element.options, " | ");
  if (!element.can.empty()) words += " can:";
  for (const Operation operation : element.can) words.append(" ").append(name_of(operation));
  return words;
}

size_t fingerprint(const Snapshot& snapshot, bool numbers) {
  std::string all = snapshot.url + snapshot.title;
  for (const Element& element : snapshot.elements) {
    for (const std::string* part :
         {&element.role, &element.label, &element.context, &element.value}) {
      all.append(*part).push_back('\n');
    }
    for (const std::string& word : element.state) {
      // These follow from scrolling alone.
      if (word != "covered" && !word.starts_with("more ")) all += word;
    }
  }
  for (const Line& line : snapshot.lines) {
    const auto start = static_cast<long>(all.size());
    all += line.text;
    if (!numbers)
      all.erase(std::remove_if(all.begin() + start, all.end(), text::is_digit), all.end());
  }
  return std::hash<std::string>()(all);
}

void redact_lines(std::vector<Line>& lines) {
  // Only a private key reaches past the end of a line, so the next is read as a part of one.
  bool in_key = false;
  for (Line& line : lines) {
    line.redacted = text::redact((in_key ? "-----BEGIN PRIVATE KEY-----" : "") + line.text + "\n");
    in_key = !line.redacted.ends_with('\n');
    if (!in_key) line.redacted.pop_back();
  }
}

std::vector<Line> short_lines(const std::vector<Line>& lines, size_t bytes) {
  std::vector<Line> cut;
  for (const Line& line : lines) {
    if (line.text.size() > bytes) {
      append_pieces(line, bytes, cut);
    } else if (!line.text.empty()) {
      cut.push_back(line);
    }
  }
  return cut;
}

std::string excerpt(const Snapshot& snapshot, const Snapshot* before, size_t bytes,
                    LineText which) {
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
    kept[index] = text::clip(lines[index].*which, bytes - 1);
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
    if (!known.contains(line.text)) fresh.append(fresh.empty() ? "" : "\n").append(line.redacted);
  }
  return text::clip(fresh, bytes);
}

}  // namespace browser
