#include "shell/parser.hpp"

#include <algorithm>
#include <utility>

namespace shell {

std::variant<Script, SyntaxError> parse(std::string_view source) {
  if (source.size() > kMaxSourceBytes) return SyntaxError{1, "the command is over 4 MiB"};
  if (source.find('\0') != std::string_view::npos) return SyntaxError{1, "it holds a NUL byte"};
  Parser::Budget budget;
  Parser parser(source, budget);
  try {
    Node root = parser.read_program();
    return Script{std::move(root), parser.without_comments()};
  } catch (Parser::Stop& stop) {
    return SyntaxError{parser.line(), std::move(stop.message)};
  }
}

Parser::Nested::Nested(Parser& parser) : budget_(parser.budget_) {
  if (budget_.depth == kMaxNesting) throw Stop{"it nests deeper than 64 levels"};
  ++budget_.depth;
}

Node Parser::read_program() {
  Node root = read_list();
  if (!at_end()) fail("a command");
  return root;
}

std::string Parser::without_comments() const {
  std::string text;
  const char* from = source_.data();
  for (const std::string_view comment : comments_) {
    text.append(from, comment.data());
    from = comment.data() + comment.size();
  }
  return text.append(from, source_.data() + source_.size());
}

size_t Parser::line() const {
  return 1 + static_cast<size_t>(std::ranges::count(source_.substr(0, at_), '\n'));
}

void Parser::fail(const std::string& expected) const {
  const std::string_view rest = source_.substr(std::min(at_, source_.size()), 20);
  const std::string found(rest.substr(0, rest.find_first_of(" \n", 1)));
  throw Stop{"expected " + expected + ", found " + (at_end() ? "the end" : "'" + found + "'")};
}

void Parser::count_piece() {
  if (++budget_.pieces > kMaxPieces) throw Stop{"it has over 500,000 words and commands"};
}

char Parser::peek(size_t ahead) const {
  return at_ + ahead < source_.size() ? source_[at_ + ahead] : '\0';
}

bool Parser::take(std::string_view text) {
  if (!looking_at(text)) return false;
  at_ += text.size();
  return true;
}

bool Parser::at_keyword(std::string_view word) const {
  if (peek() != word[0] || !looking_at(word)) return false;
  const char next = peek(word.size());
  return next == '\0' || std::string_view(" \t\n;&|()<>").find(next) != std::string_view::npos;
}

bool Parser::take_keyword(std::string_view word) {
  if (!at_keyword(word)) return false;
  at_ += word.size();
  skip_blanks();
  return true;
}

void Parser::expect(std::string_view text) {
  if (!take(text)) fail(std::string("'").append(text).append("'"));
}

void Parser::expect_keyword(std::string_view word) {
  if (!take_keyword(word)) fail(std::string("'").append(word).append("'"));
}

void Parser::skip_continuations() {
  while (peek() == '\\' && peek(1) == '\n') at_ += 2;
}

void Parser::skip_blanks() {
  for (skip_continuations(); peek() == ' ' || peek() == '\t'; skip_continuations()) ++at_;
  if (peek() != '#') return;
  const size_t end = std::min(source_.find('\n', at_), source_.size());
  comments_.push_back(source_.substr(at_, end - at_));
  at_ = end;
}

void Parser::skip_newlines() {
  for (skip_blanks(); take("\n"); skip_blanks()) {
    for (const Heredoc& heredoc : std::exchange(heredocs_, {})) read_heredoc(heredoc);
  }
}

// As in bash, the end of the source also ends a heredoc, and so does "DELIMITER)" inside $(...).
void Parser::read_heredoc(const Heredoc& heredoc) {
  std::string text;
  while (!at_end()) {
    while (heredoc.strip_tabs && peek() == '\t') ++at_;
    if (substitutions_ > 0 && looking_at(heredoc.delimiter)) {
      const std::string_view rest = source_.substr(at_ + heredoc.delimiter.size());
      if (rest.starts_with(')')) {
        at_ += heredoc.delimiter.size();
        break;
      }
    }
    const size_t line_start = text.size();
    while (!at_end() && peek() != '\n') {
      if (!heredoc.quoted && take("\\\n")) continue;
      if (!heredoc.quoted && peek() == '\\' && peek(1) != '\0') text += source_[at_++];
      text += source_[at_++];
    }
    take("\n");
    const std::string_view current = std::string_view(text).substr(line_start);
    if (current == heredoc.delimiter) {
      text.resize(line_start);
      break;
    }
    // Versions of bash disagree on whether such a line ends the heredoc.
    if (substitutions_ > 0 && current.starts_with(heredoc.delimiter) &&
        current.find(')') != std::string_view::npos) {
      fail("the heredoc's delimiter alone on its line");
    }
    text += '\n';
  }
  if (heredoc.quoted) {
    add_text(*heredoc.text, text, true);
  } else {
    *heredoc.text = read_enclosed_text(text);
  }
}

}  // namespace shell
