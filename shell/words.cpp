#include <algorithm>
#include <array>
#include <utility>

#include "shell/escapes.hpp"
#include "shell/parser.hpp"

namespace shell {
namespace {

constexpr std::string_view kMetacharacters = " \t\n;&|()<>";
constexpr std::string_view kSpecialParameters = "@*#?-$!0123456789";
constexpr auto kParameterOperations =
    std::to_array<std::string_view>({":-", ":=", ":?", ":+", "##", "%%", "//", "^^", ",,", "-", "=",
                                     "?",  "+",  "#",  "%",  "/",  "^",  ",",  ":",  "@",  "*"});

bool is_among(char c, std::string_view set) {
  return set.find(c) != std::string_view::npos;
}

bool starts_name(char c) {
  return c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

// Shells need not agree on what quotes do to a substitution in a quoted pattern.
bool may_hide_command(std::string_view pattern) {
  const auto has = [&](std::string_view mark) {
    return pattern.find(mark) != std::string_view::npos;
  };
  return has("`") || (has("'") && (has("$(") || has("${") || has("$[")));
}

}  // namespace

bool Parser::at_word() const {
  if (peek(1) == '(' && (peek() == '<' || peek() == '>')) return true;
  return !at_end() && !is_among(peek(), kMetacharacters);
}

std::string Parser::read_name() {
  std::string name;
  while (starts_name(peek()) || (!name.empty() && peek() >= '0' && peek() <= '9')) {
    name += source_[at_++];
    skip_continuations();
  }
  return name;
}

Word Parser::read_word(Context context) {
  Word word;
  read_parts(word, context);
  if (word.parts.empty()) fail("a word");
  return word;
}

void Parser::add_text(Word& word, std::string_view text, bool quoted) {
  if (word.parts.empty() || word.parts.back().kind != Part::Kind::literal ||
      word.parts.back().quoted != quoted) {
    add_part(word, {Part::Kind::literal, quoted});
  }
  word.parts.back().text += text;
}

void Parser::add_part(Word& word, Part part) {
  count_piece();
  word.parts.push_back(std::move(part));
}

// Reads up to, and not including, whatever ends the context.
void Parser::read_parts(Word& word, Context context) {
  const bool bare = context == Context::word || context == Context::regex;
  const bool operand = context == Context::operand || context == Context::quoted_operand;
  const bool quoted = !bare && context != Context::operand;
  const bool bracketed = context == Context::subscript || context == Context::parentheses;
  const std::string_view brackets = context == Context::subscript ? "[]" : "()";
  for (int open = 0; !at_end();) {
    const char c = peek();
    if (c == '\\') {
      read_backslash(word, context);
    } else if (c == '$') {
      read_dollar(word, context);
    } else if (c == '`') {
      add_part(word, read_backquotes(context));
    } else if (c == '"' && context != Context::heredoc) {
      if (context == Context::double_quotes) return;
      read_double_quotes(word);
    } else if (c == '\'' && context != Context::heredoc && context != Context::double_quotes) {
      read_single_quotes(word, context);
    } else if (!quoted && (c == '<' || c == '>') && peek(1) == '(') {
      at_ += 2;
      add_part(word, read_substitution(c == '<' ? Part::Kind::process_in : Part::Kind::process_out,
                                       false));
    } else if (context == Context::word && peek(1) == '(' && is_among(c, "!@*+?")) {
      add_part(word, read_pattern());
    } else {
      const bool in_regex = context == Context::regex && (open > 0 || c == '(' || c == '|');
      if (bare && !in_regex && is_among(c, kMetacharacters)) return;
      if ((operand && c == '}') || (bracketed && c == brackets[1] && open == 0)) return;
      if (c == brackets[0]) ++open;
      if (c == brackets[1]) --open;
      add_text(word, source_.substr(at_++, 1), quoted);
    }
  }
}

void Parser::read_backslash(Word& word, Context context) {
  const char next = peek(1);
  const std::string_view escapable = context == Context::heredoc         ? "$`\\"
                                     : context == Context::double_quotes ? "$`\\\""
                                                                         : "";
  if (next == '\n') {
    at_ += 2;
  } else if (next != '\0' && (escapable.empty() || is_among(next, escapable))) {
    add_text(word, source_.substr(at_ + 1, 1), true);
    at_ += 2;
  } else {
    add_text(word, source_.substr(at_++, 1), true);
  }
}

void Parser::read_single_quotes(Word& word, Context context) {
  const size_t end = source_.find('\'', at_ + 1);
  if (end == std::string_view::npos) fail("a closed quote");
  const std::string_view text = source_.substr(at_ + 1, end - at_ - 1);
  if (context != Context::word && context != Context::regex && context != Context::operand) {
    // Here the quotes hide a closing brace, but do not stop a substitution.
    for (Part& part : read_enclosed_text(source_.substr(at_, end + 1 - at_)).parts) {
      add_part(word, std::move(part));
    }
  } else {
    add_text(word, text, true);
  }
  at_ = end + 1;
}

void Parser::read_double_quotes(Word& word) {
  if (take("\"\"")) return add_text(word, "", true);
  ++at_;
  read_parts(word, Context::double_quotes);
  expect("\"");
}

void Parser::read_dollar(Word& word, Context context) {
  const bool quoted =
      context != Context::word && context != Context::regex && context != Context::operand;
  const bool in_text = context == Context::double_quotes || context == Context::heredoc;
  ++at_;
  skip_continuations();
  if (Word expression; read_arithmetic(expression)) {
    add_part(word,
             {.kind = Part::Kind::arithmetic, .quoted = quoted, .words = {std::move(expression)}});
  } else if (take("(")) {
    add_part(word, read_substitution(Part::Kind::command, quoted));
  } else if (take("{")) {
    add_part(word, read_braced_parameter(quoted));
  } else if (take("[")) {
    const Nested nested(*this);
    add_part(word, {.kind = Part::Kind::arithmetic, .words = {read_word(Context::subscript)}});
    expect("]");
  } else if (!in_text && take("'")) {
    const size_t start = at_;
    while (!at_end() && peek() != '\'') at_ += peek() == '\\' && peek(1) != '\0' ? 2 : 1;
    const std::string text = decode_escapes(source_.substr(start, at_ - start));
    if (quoted && text.find_first_of("$`") != std::string::npos) fail("plain text");
    expect("'");
    add_text(word, std::string_view(text).substr(0, text.find('\0')), true);
  } else if (!in_text && peek() == '"') {
    read_double_quotes(word);
  } else if (starts_name(peek())) {
    add_part(word, {Part::Kind::parameter, quoted, read_name()});
  } else if (!at_end() && is_among(peek(), kSpecialParameters)) {
    add_part(word, {Part::Kind::parameter, quoted, std::string(1, source_[at_++])});
  } else {
    add_text(word, "$", quoted);
    word.parts.back().stray_dollar = true;
  }
}

Part Parser::read_braced_parameter(bool quoted) {
  const Nested nested(*this);
  Part part{Part::Kind::parameter, quoted};
  if ((peek() == '#' || peek() == '!') && peek(1) != '}') {
    part.operation = source_[at_++] == '#' ? "length" : "indirect";
  }
  part.text = read_name();
  if (part.text.empty()) {
    while (peek() >= '0' && peek() <= '9') part.text += source_[at_++];
    if (part.text.empty() && !at_end() && is_among(peek(), kSpecialParameters)) {
      part.text = source_[at_++];
    }
    if (part.text.empty()) fail("a parameter's name");
  }
  part.words.emplace_back();
  if (take("[")) {
    part.operation += "[]";
    part.words.push_back(read_word(Context::subscript));
    expect("]");
  }
  if (peek() != '}') {
    const auto* operation =
        std::ranges::find_if(kParameterOperations, [&](auto text) { return take(text); });
    if (operation == kParameterOperations.end()) fail("'}'");
    part.operation += *operation;
    // The quotes around "${a%/*}" do not quote its pattern.
    const bool trims = is_among(part.operation.back(), "#%");
    const size_t start = at_;
    read_parts(part.words[0], quoted && !trims ? Context::quoted_operand : Context::operand);
    if (quoted && trims && may_hide_command(source_.substr(start, at_ - start)))
      fail("a plain pattern");
  }
  expect("}");
  return part;
}

Part Parser::read_backquotes(Context context) {
  const Nested nested(*this);
  const bool in_quotes = context == Context::double_quotes || context == Context::quoted_operand;
  std::string text;
  for (++at_; !at_end() && peek() != '`'; text += source_[at_++]) {
    if (peek() == '\\' && is_among(peek(1), in_quotes ? "$`\\\"" : "$`\\")) ++at_;
  }
  expect("`");
  return {.kind = Part::Kind::command,
          .quoted = in_quotes || context == Context::heredoc,
          .body = std::make_shared<Node>(Parser(text, budget_).read_program())};
}

// After the opening parenthesis.
Part Parser::read_substitution(Part::Kind kind, bool quoted) {
  const Nested nested(*this);
  std::vector<Heredoc> outer = std::exchange(heredocs_, {});
  ++substitutions_;
  auto body = std::make_shared<Node>(read_list());
  --substitutions_;
  if (!heredocs_.empty()) fail("the heredoc's text");
  expect(")");
  heredocs_ = std::move(outer);
  return {.kind = kind, .quoted = quoted, .body = std::move(body)};
}

bool Parser::may_hold_comment(std::string_view text) {
  const auto starts_one = [](char before, char c) {
    return c == '#' && is_among(before, kMetacharacters);
  };
  return std::ranges::adjacent_find(text, starts_one) != text.end();
}

// "((" opens two subshells instead when its parentheses do not close together.
bool Parser::read_arithmetic(Word& expression) {
  if (!looking_at("((")) return false;
  const Nested nested(*this);
  const size_t start = at_;
  const size_t comments = comments_.size();
  at_ += 2;
  read_parts(expression, Context::parentheses);
  if (take("))")) return true;
  if (may_hold_comment(source_.substr(start, at_ - start))) fail("'( (' for two subshells");
  budget_.pieces += at_ - start;  // Nested second readings must not take exponential time.
  count_piece();
  comments_.resize(comments);
  at_ = start;
  return false;
}

Part Parser::read_pattern() {
  const Nested nested(*this);
  const size_t start = at_ += 2;
  Part part{.kind = Part::Kind::pattern, .words = {read_word(Context::parentheses)}};
  if (source_.substr(start, at_ - start).find_first_of("<>") != std::string_view::npos) {
    fail("a pattern without '<' or '>'");
  }
  expect(")");
  return part;
}

// Text whose end is already known, in which substitutions run and quotes do not protect.
Word Parser::read_enclosed_text(std::string_view text) {
  const Nested nested(*this);
  Word word;
  Parser(text, budget_).read_parts(word, Context::heredoc);
  return word;
}

}  // namespace shell
