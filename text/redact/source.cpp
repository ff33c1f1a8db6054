#include "text/redact/source.hpp"

#include "text/redact.hpp"

namespace text::redaction {
namespace {

bool starts_later(Span one, Span other) {
  return one.from > other.from;
}

}  // namespace

size_t Source::find(std::string_view characters, size_t at, size_t reach) const {
  const size_t end = at + from(at).substr(0, reach).size();
  while (at < end && (is_word(text_[at]) || !contains(characters, text_[at]))) ++at;
  return at;
}

size_t Source::skip(std::string_view characters, size_t at) const {
  const size_t end = std::min(size(), at + kNear);
  while (at < end && contains(characters, text_[at])) ++at;
  return at;
}

std::optional<Span> Source::literal_at(size_t at, size_t reach) const {
  const auto is_quote = [&](size_t place) { return contains("\"'", (*this)[place]); };
  if (contains("bfruLN@$", (*this)[at]) && is_quote(at + 1)) ++at;
  const size_t escapes = skip("\\", at) - at;
  if (!is_quote(at + escapes)) return std::nullopt;
  const bool triple = from(at).starts_with(R"(""")") || from(at).starts_with("'''");
  const std::string_view quote = from(at).substr(0, triple ? 3 : escapes + 1);
  const size_t start = at + quote.size();
  const size_t limit = start + from(start).substr(0, reach).size();
  size_t end = start;
  while (end < limit && !from(end).starts_with(quote) && (triple || !contains("\r\n", text_[end])))
    end += text_[end] == '\\' && escapes == 0 ? 2 : 1;
  return Span{start, std::min(end, limit)};
}

bool Source::refers(size_t at) const {
  const std::string_view value = from(at);
  if (value.starts_with('$')) {
    const bool hash = is_digit((*this)[at + 1]) && contains(value.substr(2, 2), '$');
    return !hash && ((*this)[at - 1] != '\'' || value.starts_with("${"));
  }
  const bool template_field = value.starts_with('{') && (*this)[find("} \"'", at)] == '}';
  return value.starts_with('`') || value.starts_with("{{") || value.starts_with("#{") ||
         value.starts_with(kRedacted) || template_field;
}

void Source::hide(Span span) {
  if (span.from >= span.to || of(span) == kRedacted) return;
  ahead_.push_back(span);
  std::ranges::push_heap(ahead_, starts_later);
}

void Source::hide_to(std::string_view ends, size_t at) {
  if (!refers(at)) hide({at, find(ends, at, size())});
}

void Source::hide_value(size_t at) {
  const auto start = literal_at(at, 0);
  if (!start) return hide_to(kValueEnds, at);
  if (!refers(start->from)) hide(literal_at(at, size()).value_or(Span()));
}

size_t Source::past_hidden(size_t at) {
  while (!ahead_.empty() && ahead_.front().from <= at) {
    std::ranges::pop_heap(ahead_, starts_later);
    passed_.push_back(ahead_.back());
    at = std::max(at, ahead_.back().to);
    ahead_.pop_back();
  }
  return at;
}

std::vector<Span> Source::hidden() && {
  past_hidden(size());
  std::ranges::sort(passed_, {}, &Span::from);
  std::vector<Span> merged;
  for (const Span span : passed_) {
    if (merged.empty() || span.from > merged.back().to) merged.push_back(span);
    merged.back().to = std::max(merged.back().to, span.to);
  }
  return merged;
}

}  // namespace text::redaction
