#include <algorithm>
#include <array>

#include "shell/parser.hpp"

namespace shell {
namespace {

using Kind = Node::Kind;

constexpr auto kClosingWords =
    std::to_array<std::string_view>({"then", "elif", "else", "fi", "do", "done", "esac", "}"});
constexpr auto kDeclarations =
    std::to_array<std::string_view>({"export", "local", "declare", "typeset", "readonly"});

struct RedirectOperator {
  std::string_view text;
  Redirect::Kind kind;
};

// Longest first.
constexpr std::array<RedirectOperator, 12> kRedirectOperators{{
    {"<<<", Redirect::Kind::here_text},
    {"<<-", Redirect::Kind::here_text},
    {"&>>", Redirect::Kind::append},
    {"<<", Redirect::Kind::here_text},
    {">>", Redirect::Kind::append},
    {"<>", Redirect::Kind::update},
    {"<&", Redirect::Kind::duplicate},
    {">&", Redirect::Kind::duplicate},
    {">|", Redirect::Kind::write},
    {"&>", Redirect::Kind::write},
    {"<", Redirect::Kind::read},
    {">", Redirect::Kind::write},
}};

}  // namespace

bool Parser::at_list_end() const {
  return at_end() || peek() == ')' || looking_at(";;") || looking_at(";&") ||
         std::ranges::any_of(kClosingWords, [&](auto word) { return at_keyword(word); });
}

// A chain of && and || is a list of its own, so that & applies to all of it.
Node Parser::read_list() {
  Node list;
  for (skip_newlines(); !at_list_end(); skip_newlines()) {
    Node statement = read_pipeline();
    if (looking_at("&&") || looking_at("||")) {
      Node chain;
      chain.children.push_back(std::move(statement));
      while (looking_at("&&") || looking_at("||")) {
        const Node::Link link = peek() == '&' ? Node::Link::if_succeeded : Node::Link::if_failed;
        at_ += 2;
        skip_newlines();
        chain.children.push_back(read_pipeline());
        chain.children.back().link = link;
      }
      statement = std::move(chain);
    }
    statement.background = take("&") || statement.background;
    const bool separated = statement.background || peek() == '\n' || at_list_end() || take(";");
    if (!separated) fail("';' or a new line");
    list.children.push_back(std::move(statement));
  }
  return list;
}

Node Parser::read_body() {
  const Nested nested(*this);
  Node body = read_list();
  if (body.children.empty()) fail("a command");
  return body;
}

Node Parser::read_pipeline() {
  bool negated = false;
  for (;;) {
    if (take_keyword("!")) {
      negated = !negated;
    } else if (take_keyword("time")) {
      take_keyword("-p");
      take_keyword("--");
    } else {
      break;
    }
  }
  Node node = read_command();
  if (peek() == '|' && peek(1) != '|') {
    Node pipeline{.kind = Kind::pipeline};
    pipeline.children.push_back(std::move(node));
    while (peek(1) != '|' && (take("|&") || take("|"))) {
      skip_newlines();
      pipeline.children.push_back(read_command());
    }
    node = std::move(pipeline);
  }
  node.negated = negated;
  return node;
}

Node Parser::read_command() {
  count_piece();
  if (at_list_end()) fail("a command");
  Node node;
  node.background = take_keyword("coproc");
  if (take_keyword("function")) {
    read_function(node, read_word().literal().value_or(""));
  } else if (read_compound(node)) {
    for (skip_blanks(); read_redirect(node);) skip_blanks();
  } else {
    read_simple(node);
  }
  return node;
}

bool Parser::read_compound(Node& node) {
  if (Word expression; read_arithmetic(expression)) {
    node.kind = Kind::arithmetic;
    node.words.push_back(std::move(expression));
  } else if (take("(")) {
    node.kind = Kind::subshell;
    node.children.push_back(read_body());
    expect(")");
  } else if (take_keyword("{")) {
    node.children = read_body().children;
    expect_keyword("}");
  } else if (take_keyword("if")) {
    read_if(node);
  } else if (const bool until = at_keyword("until"); take_keyword(until ? "until" : "while")) {
    node.kind = Kind::loop;
    node.children.push_back(read_body());
    node.children[0].negated = until;
    expect_keyword("do");
    node.children.push_back(read_body());
    expect_keyword("done");
  } else if (take_keyword("for") || take_keyword("select")) {
    read_for(node);
  } else if (take_keyword("case")) {
    read_case(node);
  } else if (take_keyword("[[")) {
    read_test(node);
  } else {
    return false;
  }
  return true;
}

void Parser::read_if(Node& node) {
  node.kind = Kind::conditional;
  do {
    node.children.push_back(read_body());
    expect_keyword("then");
    node.children.push_back(read_body());
  } while (take_keyword("elif"));
  if (take_keyword("else")) node.children.push_back(read_body());
  expect_keyword("fi");
}

void Parser::read_for(Node& node) {
  if (Word expression; read_arithmetic(expression)) {
    node.kind = Kind::loop;
    node.children.push_back({.kind = Kind::arithmetic, .words = {std::move(expression)}});
    skip_blanks();
  } else {
    node.kind = Kind::for_each;
    node.name = read_name();
    if (node.name.empty()) fail("a variable's name");
    skip_newlines();
    if (take_keyword("in")) {
      for (; at_word(); skip_blanks()) node.words.push_back(read_word());
    } else {
      node.words.push_back({{Part{Part::Kind::parameter, true, "@"}}});
    }
  }
  take(";");
  skip_newlines();
  const bool braces = take_keyword("{");
  if (!braces) expect_keyword("do");
  node.children.push_back(read_body());
  expect_keyword(braces ? "}" : "done");
}

void Parser::read_case(Node& node) {
  const Nested nested(*this);
  node.kind = Kind::case_of;
  node.words.push_back(read_word());
  skip_newlines();
  expect_keyword("in");
  for (skip_newlines(); !take_keyword("esac"); skip_newlines()) {
    count_piece();
    Node arm{.kind = Kind::case_arm};
    take("(");
    do {
      skip_blanks();
      arm.words.push_back(read_word());
      skip_blanks();
    } while (take("|"));
    expect(")");
    arm.children.push_back(read_list());
    if (take(";;&") || take(";&")) {
      arm.link = Node::Link::if_succeeded;
    } else if (!take(";;") && !at_keyword("esac")) {
      fail("';;' or 'esac'");
    }
    node.children.push_back(std::move(arm));
  }
}

void Parser::read_test(Node& node) {
  node.kind = Kind::test;
  Context context = Context::word;
  for (skip_newlines(); !take_keyword("]]"); skip_newlines()) {
    if (context == Context::word && !at_word() &&
        (take("&&") || take("||") || take("(") || take(")") || take("<") || take(">"))) {
      continue;
    }
    const bool matches = at_keyword("=~");
    node.words.push_back(read_word(context));
    context = matches ? Context::regex : Context::word;
  }
  if (node.words.empty()) fail("a test");
}

void Parser::read_function(Node& node, std::string name) {
  skip_blanks();
  if (take("(")) {
    skip_blanks();
    expect(")");
  }
  skip_newlines();
  Node body;
  if (name.empty() || !read_compound(body)) fail("a function's body");
  for (skip_blanks(); read_redirect(body);) skip_blanks();
  node.kind = Kind::function;
  node.name = std::move(name);
  node.children.push_back(std::move(body));
}

void Parser::read_simple(Node& node) {
  node.kind = Kind::simple;
  for (;; skip_blanks()) {
    if (read_redirect(node)) continue;
    if ((node.words.empty() || node.kind == Kind::declaration) && read_assignment(node)) continue;
    if (!at_word()) break;
    if (node.words.empty() &&
        std::ranges::any_of(kDeclarations, [&](auto word) { return at_keyword(word); })) {
      node.kind = Kind::declaration;
    }
    node.words.push_back(read_word());
  }
  const bool bare = node.assignments.empty() && node.redirects.empty();
  if (bare && node.words.empty()) fail("a command");
  if (bare && node.words.size() == 1 && peek() == '(') {
    read_function(node, node.words[0].literal().value_or(""));
    node.words.clear();
  }
}

bool Parser::read_assignment(Node& node) {
  const size_t start = at_;
  Assignment assignment{read_name()};
  if (!assignment.name.empty() && peek() == '[') {
    // Decided by looking ahead, since reading the subscript twice could take exponential time.
    const std::string_view rest = source_.substr(at_, 256);
    const std::string_view after = rest.substr(std::min(rest.find(']'), rest.size()));
    if (after.starts_with("]=") || after.starts_with("]+=")) {
      ++at_;
      assignment.array = assignment.subscripted = true;
      read_parts(assignment.values.emplace_back(), Context::subscript);
      expect("]");
      if (peek() != '=' && !looking_at("+=")) fail("'='");
    } else if (may_hold_comment(rest.substr(0, rest.size() - after.size()))) {
      fail("']'");
    }
  }
  assignment.append = looking_at("+=");
  if (assignment.name.empty() || !(take("+=") || take("="))) {
    at_ = start;
    return false;
  }
  count_piece();
  if (take("(")) {
    assignment.array = true;
    for (skip_newlines(); !take(")"); skip_newlines()) assignment.values.push_back(read_word());
  } else {
    read_parts(assignment.values.emplace_back(), Context::word);
  }
  node.assignments.push_back(std::move(assignment));
  return true;
}

bool Parser::read_redirect(Node& node) {
  const size_t start = at_;
  int descriptor = -1;
  for (; peek() >= '0' && peek() <= '9' && at_ - start < 9; ++at_) {
    descriptor = std::max(descriptor, 0) * 10 + (peek() - '0');
  }
  const bool substitution = peek(1) == '(';
  const bool possible = peek() == '<' || peek() == '>' || (peek() == '&' && descriptor < 0);
  const auto* found = !possible || substitution
                          ? kRedirectOperators.end()
                          : std::ranges::find_if(kRedirectOperators, [&](const auto& candidate) {
                              return take(candidate.text);
                            });
  if (found == kRedirectOperators.end()) {
    at_ = start;
    return false;
  }
  if (descriptor < 0) descriptor = found->text[0] == '<' ? 0 : 1;
  skip_blanks();
  auto target = std::make_shared<Word>(read_word());
  if (found->text == "<<" || found->text == "<<-") {
    const auto delimiter = target->literal();
    if (!delimiter) fail("a plain word as the heredoc's delimiter");
    heredocs_.push_back({*delimiter, std::ranges::any_of(target->parts, &Part::quoted),
                         found->text == "<<-", target});
    target->parts.clear();
  }
  node.redirects.push_back({found->kind, descriptor, std::move(target)});
  return true;
}

}  // namespace shell
