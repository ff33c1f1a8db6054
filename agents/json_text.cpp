#include "agents/json_text.hpp"

#include <algorithm>
#include <functional>
#include <stdexcept>

#include "text/strings.hpp"

namespace agents {
namespace {

// A member or an element, as offsets into text that is known to be valid.
struct Span {
  std::string key;
  size_t start = 0;
  size_t value = 0;
  size_t end = 0;
};

size_t after_blanks(std::string_view source, size_t at) {
  return source.find_first_not_of(text::kBlanks, at);
}

size_t after_value(std::string_view source, size_t at) {
  if (!text::contains("\"{[", source.substr(at, 1))) return source.find_first_of(",]} \t\r\n", at);
  bool in_string = false;
  for (int depth = 0;;) {
    const char c = source[at++];
    if (c == '\\') ++at;
    if (c == '"') in_string = !in_string;
    if (!in_string && (c == '{' || c == '[')) ++depth;
    if (!in_string && (c == '}' || c == ']')) --depth;
    if (!in_string && depth == 0) return at;
  }
}

std::vector<Span> spans_in(std::string_view source, const Span& container) {
  std::vector<Span> spans;
  for (size_t at = after_blanks(source, container.value + 1); at + 1 < container.end;) {
    Span span{std::to_string(spans.size()), at, at, after_value(source, at)};
    if (source[container.value] == '{') {
      span.key = text::parse_json(source.substr(at, span.end - at)).value_or("").get<std::string>();
      span.value = after_blanks(source, source.find(':', span.end) + 1);
      span.end = after_value(source, span.value);
    }
    at = after_blanks(source, span.end);
    if (source[at] == ',') at = after_blanks(source, at + 1);
    spans.push_back(std::move(span));
  }
  return spans;
}

// Of repeated keys the last one counts, as it does for Claude Code.
size_t index_of(const std::vector<Span>& spans, const std::string& key) {
  return static_cast<size_t>(spans.rend() -
                             std::ranges::find(spans.rbegin(), spans.rend(), key, &Span::key) - 1);
}

Span span_at(std::string_view source, const JsonPath& path) {
  Span span{"", source.find('{'), source.find('{'), source.rfind('}') + 1};
  for (const std::string& key : path) {
    const std::vector<Span> spans = spans_in(source, span);
    span = spans.at(index_of(spans, key));
  }
  return span;
}

std::string blanks_before(const std::string& source, size_t at) {
  const size_t from = source.find_last_not_of(text::kBlanks, at - 1) + 1;
  return source.substr(from, at - from);
}

std::string indent_at(const std::string& source, size_t at) {
  const size_t line = source.rfind('\n', at) + 1;
  return source.substr(line, source.find_first_not_of(" \t", line) - line);
}

// The comments in a stretch of text that starts outside any string.
std::vector<std::string_view> comments_in(std::string_view source) {
  std::vector<std::string_view> comments;
  bool in_string = false;
  for (size_t at = 0; at < source.size(); ++at) {
    const std::string_view opener = source.substr(at, 2);
    if (in_string && source[at] == '\\') {
      ++at;
    } else if (source[at] == '"') {
      in_string = !in_string;
    } else if (!in_string && (opener == "//" || opener == "/*")) {
      const size_t end = opener == "//" ? std::min(source.find_first_of("\r\n", at), source.size())
                                        : std::min(source.find("*/", at + 2), source.size()) + 2;
      comments.push_back(source.substr(at, end - at));
      at = end - 1;
    }
  }
  return comments;
}

std::string with_comments_blanked(const std::string& source) {
  std::string plain = source;
  for (const std::string_view comment : comments_in(source)) {
    const auto start = plain.begin() + (comment.data() - source.data());
    std::replace_if(start, start + std::ssize(comment), std::not_fn(text::is_space), ' ');
  }
  return plain;
}

// The library's message ends by quoting the file, which may hold a key.
std::string syntax_fault(std::string_view source) {
  if (source.starts_with("\xff\xfe") || source.starts_with("\xfe\xff"))
    return "it is UTF-16. Save it as UTF-8";
  try {
    return Json::parse(source).is_object() ? "it is nested too deeply, or holds a NUL byte"
                                           : "it is not a JSON object";
  } catch (const Json::exception& error) {
    const std::string what = error.what();
    const size_t from = what.find("] ") + 2;
    return what.substr(from, what.find("; last read") - from);
  }
}

}  // namespace

std::string as_valid_utf8(const std::string& bytes) {
  return Json::parse(text::dump(bytes)).get<std::string>();
}

JsonText::JsonText(std::string source, Comments comments)
    : source_(std::move(source)),
      comments_(comments),
      newline_(text::contains(source_, "\r\n") ? "\r\n" : "\n") {
  if (text::trim(text::without_bom(source_)).empty()) source_ = "{}" + newline_;
  plain_ = comments == Comments::allowed ? with_comments_blanked(source_) : source_;
  root_ = text::parse_json(text::without_bom(plain_)).value_or(Json());
  if (!root_.is_object()) throw std::runtime_error(syntax_fault(plain_));
  indent_ = indent_at(source_, after_blanks(plain_, plain_.find('{') + 1));
  if (indent_.empty()) indent_ = "  ";
}

const Json& JsonText::at(const JsonPath& path) const {
  const Json* value = &root_;
  for (const std::string& key : path) {
    const bool indexed = value->is_array() && text::all_digits(key);
    value = indexed ? &value->at(std::stoul(key)) : &text::field(*value, key);
  }
  return *value;
}

void JsonText::set(const JsonPath& path, const Json& value) {
  const JsonPath parent(path.begin(), path.end() - 1);
  if (at(parent).is_null()) return set(parent, Json{{path.back(), value}});
  if (!at(parent).is_object())
    throw std::runtime_error(text::join(parent, ".") + " is not a JSON object");
  if (!at(parent).contains(path.back()))
    return insert(parent, text::dump(path.back()) + ": ", value);
  if (at(path) == value) return;
  const Span span = span_at(plain_, path);
  splice(span.value, span.end, rendered(value, newline_ + indent_at(source_, span.start)));
}

void JsonText::append(const JsonPath& array, const Json& value) {
  if (at(array).is_null()) return set(array, Json::array({value}));
  if (!at(array).is_array()) throw std::runtime_error(text::join(array, ".") + " is not a list");
  insert(array, "", value);
}

void JsonText::insert(const JsonPath& container, const std::string& label, const Json& value) {
  const Span outer = span_at(plain_, container);
  const std::vector<Span> spans = spans_in(plain_, outer);
  if (spans.empty()) {
    const std::string close = newline_ + indent_at(source_, outer.start);
    return splice(outer.value + 1, outer.end - 1,
                  close + indent_ + label + rendered(value, close + indent_) + close);
  }
  const Span& last = spans.back();
  const std::string gap = blanks_before(plain_, last.start);
  const std::string line_start = newline_ + indent_at(source_, last.start);
  splice(last.end, last.end,
         text::contains(gap, "\n") ? ',' + line_start + label + rendered(value, line_start)
                                   : ',' + gap + label + text::dump(value));
}

void JsonText::erase(JsonPath path, size_t kept) {
  const std::string key = path.back();
  path.pop_back();
  const Span outer = span_at(plain_, path);
  const std::vector<Span> spans = spans_in(plain_, outer);
  const size_t index = index_of(spans, key);
  if (spans.size() == 1 && path.size() > kept) return erase(path, kept);
  if (spans.size() == 1) return splice(outer.value + 1, outer.end - 1, "");
  if (index == 0) return splice(spans[0].start, spans[1].start, "");
  splice(spans.at(index - 1).end, spans.at(index).end, "");
}

void JsonText::splice(size_t from, size_t to, const std::string& text) {
  std::string kept = text;
  for (const std::string_view comment :
       comments_in(std::string_view(source_).substr(from, to - from)))
    kept.append(comment).append(newline_);
  *this = JsonText(std::string(source_).replace(from, to - from, kept), comments_);
}

std::string JsonText::rendered(const Json& value, const std::string& line_start) const {
  const std::string tabbed = value.dump(1, '\t');
  return text::replace_all(text::replace_all(tabbed, "\t", indent_), "\n", line_start);
}

}  // namespace agents
