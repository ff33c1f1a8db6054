#include "yaml/reader.hpp"

#include <yaml-cpp/eventhandler.h>

#include <algorithm>
#include <optional>
#include <set>
#include <sstream>

#include "text/strings.hpp"

namespace yaml {

namespace {

struct DocumentProbe : YAML::EventHandler {
  void OnDocumentStart(const YAML::Mark& mark) override { line = mark.line + 1; }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark&, YAML::anchor_t) override {}
  void OnAlias(const YAML::Mark&, YAML::anchor_t) override {}
  void OnScalar(const YAML::Mark&, const std::string&, YAML::anchor_t,
                const std::string&) override {
    has_text = true;
  }
  void OnSequenceStart(const YAML::Mark&, const std::string&, YAML::anchor_t,
                       YAML::EmitterStyle::value) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(const YAML::Mark&, const std::string&, YAML::anchor_t,
                  YAML::EmitterStyle::value) override {}
  void OnMapEnd() override {}

  int line = 0;
  bool has_text = false;
};

// YAML::Load ignores what follows the first document, and YAML::LoadAll never ends on a stray
// comma.
std::optional<int> line_of_leftovers(std::string_view source) {
  std::istringstream stream{std::string(source)};
  YAML::Parser parser(stream);
  DocumentProbe first;
  DocumentProbe second;
  const bool more = parser.HandleNextDocument(first) && parser.HandleNextDocument(second) &&
                    (second.has_text || parser.HandleNextDocument(first));
  return more ? std::optional(second.line) : std::nullopt;
}

}  // namespace

Reader::Reader(std::string file, std::string_view source) : file_(std::move(file)) {
  try {
    // yaml-cpp does not end a line, or a comment, at a carriage return alone.
    if (!text::contains(source, "\n") && text::contains(text::trim(source), "\r"))
      throw Error(file_ +
                  ":1: lines end in a carriage return alone. Save it with LF or CRLF line ends.");
    root_ = YAML::Load(std::string(source));
    // Keys that start in the first column run to the end of the document.
    const bool read_whole = root_.IsMap() && root_.Style() == YAML::EmitterStyle::Block &&
                            root_.Mark().column == 0 && !text::contains_any(source, "--- ... %");
    if (const auto line = read_whole ? std::nullopt : line_of_leftovers(source)) {
      throw Error(file_ + ':' + std::to_string(*line) +
                  ": the settings end before this. Remove a stray '---', comma or bracket.");
    }
  } catch (const YAML::Exception& error) {
    throw Error(file_ + ':' + std::to_string(error.mark.line + 1) +
                ": not valid YAML: " + error.msg +
                ". Indent with spaces, and quote a value that starts with * or holds ': '.");
  }
}

void Reader::fail(const YAML::Node& node, const std::string& message) const {
  throw Error(file_ + ':' + std::to_string(std::max(node.Mark().line, 0) + 1) + ": " + message);
}

void Reader::expect_keys(const YAML::Node& node, std::string_view keys) const {
  if (node.IsNull()) return;
  if (!node.IsMap()) {
    fail(node, "expected 'key: value' lines, with the keys " + text::replace_all(keys, " ", ", "));
  }
  std::set<std::string> seen;
  for (const auto& entry : node) {
    const std::string key = string(entry.first);
    if (!text::one_of(key, keys)) {
      fail(entry.first, "unknown key '" + key + "'." + text::suggestion(key, keys));
    }
    if (!seen.insert(key).second) {
      fail(entry.first, "duplicate key '" + key + "'. Merge it with the one above.");
    }
  }
}

std::string Reader::string(const YAML::Node& node) const {
  if (node.IsNull()) return "";
  if (!node.IsScalar()) fail(node, "expected one value, not a list or a map");
  return std::string(text::trim(node.Scalar()));
}

std::vector<std::string> Reader::strings(const YAML::Node& node) const {
  std::vector<std::string> values;
  for (const YAML::Node& item : node.IsScalar() ? std::vector{node} : items(node)) {
    values.push_back(string(item));
    if (values.back().empty()) fail(node, "an item is empty. A lone ~ needs quotes: \"~\".");
  }
  return values;
}

std::vector<YAML::Node> Reader::items(const YAML::Node& node) const {
  if (node.IsNull()) return {};
  if (!node.IsSequence()) fail(node, "expected a list: start each item with '- '");
  return {node.begin(), node.end()};
}

std::string Reader::word(const YAML::Node& node, std::string_view words) const {
  std::string value = text::lower(string(node));
  if (!value.empty() && !text::one_of(value, words)) {
    fail(node, "unknown value '" + value + "'." + text::suggestion(value, words));
  }
  return value;
}

int Reader::integer(const YAML::Node& node, int lowest, int highest, int absent) const {
  const std::string digits = string(node);
  if (digits.empty()) return absent;
  const double value = text::parse_number(digits).value_or(-1);
  if (!text::all_digits(digits) || value < lowest || value > highest) {
    fail(node, "expected a whole number from " + std::to_string(lowest) + " to " +
                   std::to_string(highest) + ", found '" + digits + "'");
  }
  return static_cast<int>(value);
}

YAML::Node child(const YAML::Node& map, const char* key) {
  // Most keys are absent, and operator[] allocates for each of those.
  if (map.IsMap()) {
    for (const auto& member : map) {
      if (member.first.IsScalar() && member.first.Scalar() == key) return member.second;
    }
  }
  return {};
}

}  // namespace yaml
