#include "effects/shell/interpreter.hpp"

#include <algorithm>
#include <utility>

#include "effects/shell/builtins.hpp"
#include "effects/shell/expansion.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

constexpr int kMostRounds = 6;

}  // namespace

Scoped<int> Interpreter::deeper() {
  if (depth_ >= 4 * shell::kMaxNesting) throw TooComplex{"commands are nested too deeply"};
  spend();
  return {depth_, depth_ + 1};
}

const shell::Script* Interpreter::parse(const Value& source) {
  if (source.taint.download) {
    plan().opaque(Cause::downloaded_code, "the shell is given downloaded text");
    return nullptr;
  }
  if (source.opaque())
    plan().opaque(Cause::hidden_command,
                  "the shell is given text that is not known: " + shown(source.text));
  if (text::contains(source.text, kAnyPath))
    plan().opaque(Cause::unread_filter, "the names of files become shell text");
  spend(source.text.size() / 256);
  auto parsed = shell::parse(source.text);
  if (const auto* error = std::get_if<shell::SyntaxError>(&parsed)) {
    plan().opaque(Cause::syntax,
                  "line " + std::to_string(error->line) + ": " + shown(error->message));
    return nullptr;
  }
  return &scripts_.emplace_back(std::get<shell::Script>(std::move(parsed)));
}

void Interpreter::run_line(std::string_view source, const std::string& cwd) {
  const Scope scope = std::make_shared<ShellState>(
      ShellState{.cwd = {cwd}, .arguments = {{"bash"}}, .dialect = forecast.known.dialect});
  const shell::Script* script = parse({std::string(source)});
  plan().set_command(script != nullptr ? script->without_comments : source);
  if (script == nullptr) return;
  const Worlds worlds = run(script->root, {scope}, {}).all();
  run_traps(worlds, {});
  const auto uncalled = plan().perhaps();
  for (const Scope& last : worlds) {
    for (const auto& [name, function] : last->functions) {
      if (!called_.contains(function)) run_function(*function, {{name}, unknown_value()}, last, {});
    }
  }
}

Flow Interpreter::run_text(const Value& source, const Scope& scope, Io io) {
  const shell::Script* script = parse(source);
  return script == nullptr ? Flow::either({scope}) : run(script->root, {scope}, io);
}

void Interpreter::run_child(const Value& source, const Scope& scope, Values arguments, Io io) {
  if (arguments.empty()) arguments = {{"sh"}};
  const shell::Script* script = parse(source);
  if (script == nullptr) return;
  const std::string_view first_line =
      std::string_view(source.text).substr(0, source.text.find('\n'));
  const bool zsh = plan().program() == "zsh" ||
                   (first_line.starts_with("#!") && text::contains(first_line, "zsh"));
  // A script may also be given to another shell than the one that its first line names.
  const Dialect dialect = !zsh                        ? Dialect::bash
                          : plan().program() == "zsh" ? Dialect::zsh
                                                      : Dialect::either;
  // Where sh is dash, it has no stack of folders and expands no braces.
  if (text::one_of(plan().program(), "sh dash ash") &&
      text::matches_any("*pushd* *printf?-v* *{*,*}* *{*..*}*", source.text))
    plan().opaque(Cause::unlisted_changes, "what sh makes of bash's syntax");
  run_subshell(script->root, inherited(scope, std::move(arguments), dialect), io);
}

Flow Interpreter::run_sourced(const std::string& name, const Value& source, const Scope& scope,
                              Io io) {
  if (!definitions_.insert(name).second) throw TooComplex{name + " runs itself"};
  plan().define(name, source.text);
  Worlds returned;
  const Scoped<Worlds*> catching(returned_, &returned);
  Flow flow = run_text(source, scope, io);
  flow.add(Flow::either(returned));
  definitions_.erase(name);
  return flow;
}

void Interpreter::run_definition(const std::string& name, const Value& source, const Scope& scope,
                                 Values arguments, Io io) {
  if (!definitions_.insert(name).second) throw TooComplex{name + " runs itself"};
  plan().define(name, source.text);
  run_child(source, scope, std::move(arguments), io);
  definitions_.erase(name);
}

void Interpreter::run_subshell(const Node& node, const Scope& scope, Io io) {
  Worlds escaped;
  const Scoped<Worlds*> no_function(returned_, returned_ == nullptr ? nullptr : &escaped);
  const Scoped<Worlds*> no_loop(jumped_, nullptr);
  const Scope start =
      scope->traps.empty() ? scope : changed(scope, [](ShellState& state) { state.traps.clear(); });
  const Worlds worlds = run(node, {start}, io).all();
  add_worlds(escaped, worlds);
  run_traps(escaped, io);
}

void Interpreter::run_traps(const Worlds& worlds, Io io) {
  for (const Scope& scope : worlds) {
    for (const Value& trap : scope->traps) {
      const auto nested = deeper();
      run_traps(run_text(trap, changed(scope, [](ShellState& state) { state.traps.clear(); }),
                         io.uncertain())
                    .all(),
                io);
    }
  }
}

Flow Interpreter::leave_shell(const Scope& scope, Io io) {
  run_traps({scope}, io);
  if (!io.certain) io.print(unknown_value());
  return {};
}

Flow Interpreter::leave_function(const Scope& scope) {
  if (returned_ == nullptr) return Flow::either({scope});
  add_worlds(*returned_, {scope});
  return {};
}

// `break 2` is not told from `break`: the world goes on both from here and from the loop's end.
Flow Interpreter::leave_loop(const Scope& scope) {
  if (jumped_ != nullptr) add_worlds(*jumped_, {scope});
  return jumped_ != nullptr && in_definition() ? Flow() : Flow::either({scope});
}

Value Interpreter::open_descriptor(std::optional<int> number, const Value& content) {
  const std::string path = "/dev/fd/" + std::to_string(number ? *number : next_descriptor_++);
  files().note(path, {.entry = {Entry::Kind::file}, .content = content, .fresh = true});
  return {path, content.taint};
}

Flow Interpreter::run(const Node& node, const Worlds& worlds, Io io) {
  const auto nested = deeper();
  if (worlds.size() > 1) io.certain = false;
  const auto unsure = plan().perhaps(!io.certain);
  Flow flow;
  for (const Scope& scope : worlds) {
    flow.add(node.kind == Node::Kind::simple ? run_simple(node, scope, io)
                                             : run_redirected(node, scope, io, nullptr));
  }
  if (node.negated) std::swap(flow.ok, flow.failed);
  return flow;
}

// `otherwise` are the worlds that pass this branch by.
Flow Interpreter::run_branch(const Node& node, const Worlds& worlds, const Worlds& otherwise,
                             Io io) {
  if (!worlds.empty()) return run(node, worlds, otherwise.empty() ? io : io.uncertain());
  if (!in_definition() && !otherwise.empty())
    run_subshell(node, otherwise[0], {io.in, nullptr, false});
  return {};
}

Flow Interpreter::run_compound(const Node& node, const Scope& scope, Io io) {
  Scope own = scope;
  Expander expander(*this, own, io.in);
  switch (node.kind) {
    case Node::Kind::list:
      return run_list(node, scope, io);
    case Node::Kind::pipeline:
      return run_pipeline(node, scope, io);
    case Node::Kind::conditional:
      return run_conditional(node, scope, io);
    case Node::Kind::loop:
      return run_loop(node, scope, io);
    case Node::Kind::for_each:
      return run_for_each(node, scope, io);
    case Node::Kind::case_of:
      return run_case(node, scope, io);
    case Node::Kind::declaration:
      return run_declaration(node, scope, io);
    case Node::Kind::function:
      return {{changed(scope, [&](ShellState& state) { state.functions[node.name] = &node; })}, {}};
    case Node::Kind::test: {
      Values words;
      for (const shell::Word& word : node.words) words.push_back(expander.single(word));
      return run_test(*this, words, own);
    }
    case Node::Kind::arithmetic:
      for (const shell::Word& word : node.words) expander.arithmetic(expander.single(word));
      break;
    default:
      run_subshell(node.children.at(0), scope, io);
  }
  return Flow::either({own});
}

Flow Interpreter::run_list(const Node& node, const Scope& scope, Io io) {
  Flow flow{{scope}, {}};
  Worlds before{scope};  // The last worlds that were not empty.
  Worlds chain_start;
  for (const Node& child : node.children) {
    const Worlds current = flow.all();
    if (!current.empty()) before = current;
    if (child.link == Node::Link::always) {
      chain_start = before;
      flow = run_branch(child, current, current.empty() ? before : Worlds(), io);
    } else {
      const bool on_success = child.link == Node::Link::if_succeeded;
      const Worlds taking = std::exchange(on_success ? flow.ok : flow.failed, {});
      flow.add(run_branch(child, taking, taking.empty() ? before : flow.all(), io));
    }
    if (child.background) flow.add(Flow::either(chain_start));
  }
  return flow;
}

// zsh runs the last stage in the current shell and bash does not, so both outcomes are kept.
Flow Interpreter::run_pipeline(const Node& node, const Scope& scope, Io io) {
  Value piped;
  for (size_t i = 0; i + 1 < node.children.size(); ++i) {
    Value output;
    run_subshell(node.children[i], scope, {i == 0 ? io.in : &piped, &output});
    piped = std::move(output);
  }
  Worlds worlds{scope};
  const bool alone = node.children.size() == 1;
  add_worlds(
      worlds,
      run(node.children.back(), {scope}, {alone ? io.in : &piped, io.out, io.certain}).all());
  return Flow::either(worlds);
}

Flow Interpreter::run_conditional(const Node& node, const Scope& scope, Io io) {
  Flow flow;
  Worlds rest{scope};
  size_t i = 0;
  for (; i + 1 < node.children.size(); i += 2) {
    const Flow test =
        run_branch(node.children[i], rest, rest.empty() ? Worlds{scope} : Worlds(), io);
    if (!test.ok.empty() && !test.failed.empty()) io.certain = false;
    flow.add(
        run_branch(node.children[i + 1], test.ok, test.ok.empty() ? Worlds{scope} : Worlds(), io));
    rest = test.failed;
  }
  flow.add(i < node.children.size()
               ? run_branch(node.children[i], rest, rest.empty() ? Worlds{scope} : Worlds(), io)
               : Flow{rest, {}});
  return flow;
}

Worlds Interpreter::run_loop_body(const Node& body, const Worlds& worlds, const Worlds& otherwise,
                                  Io io) {
  Worlds after;
  const Scoped<Worlds*> catching(jumped_, &after);
  const Worlds ended = run_branch(body, worlds, otherwise, io.uncertain()).all();
  add_worlds(after, ended);
  return after;
}

// Goes round until nothing new is learned. From the second round, what keeps changing is unknown.
Flow Interpreter::run_loop(const Node& node, const Scope& scope, Io io) {
  const Scoped<bool> repeating(drift().repeating, true);
  Worlds seen{scope};
  Worlds fresh{scope};
  for (int round = 0; !fresh.empty(); ++round) {
    if (round == kMostRounds) throw TooComplex{"a loop does not settle"};
    const Flow test = run(node.children.at(0), fresh, io.uncertain());
    const bool reads = only_reads(node.children[0]);
    const Worlds& tested = test.ok;
    Worlds after = run_loop_body(node.children.at(1), tested, {scope}, io);
    if (round > 0 && !after.empty()) {
      add_worlds(after, fresh);
      after = {merged(after)};
    }
    std::erase_if(after, [&](const Scope& next) {
      const auto same = [&](const Scope& known) { return same_state(known, next); };
      return std::ranges::any_of(fresh, same) || std::ranges::any_of(seen, same) ||
             (reads && std::ranges::any_of(tested, same));
    });
    add_worlds(seen, test.failed);
    add_worlds(seen, after);
    fresh = std::move(after);
  }
  return Flow::either(seen);
}

Flow Interpreter::run_for_each(const Node& node, Scope scope, Io io) {
  Values items = Expander(*this, scope, io.in).fields(node.words);
  Worlds worlds{scope};
  Worlds ended;
  if (items.empty())
    run_loop_body(node.children.at(0), {}, {assign(scope, node.name, {{{kAnyWord}}})}, io);
  for (Value& item : items) {
    // An item with a hole stands for any number of them.
    const Scoped<bool> repeating(drift().repeating, drift().repeating || !item.known());
    for (int round = item.known() ? 1 : 0; round < 2; ++round) {
      if (!item.known()) add_worlds(ended, worlds);
      Worlds bound;
      for (const Scope& world : worlds) add_worlds(bound, {assign(world, node.name, {item})});
      Worlds left;
      const Scoped<Worlds*> catching(jumped_, &left);
      worlds = run_branch(node.children.at(0), bound, {}, io.uncertain()).all();
      add_worlds(ended, left);
      add_worlds(worlds, left);
      if (std::ranges::equal(worlds, bound, same_state)) break;
      if (!item.known() && !worlds.empty()) {
        add_worlds(worlds, bound);
        worlds = {merged(worlds)};
      }
    }
  }
  add_worlds(ended, worlds);
  return Flow::either(ended);
}

Flow Interpreter::run_case(const Node& node, Scope scope, Io io) {
  Expander expander(*this, scope, io.in);
  const Value subject = expander.single(node.words.at(0));
  Worlds after;
  Worlds falling;
  bool settled = false;
  for (const Node& arm : node.children) {
    bool possible = false;
    bool sure = false;
    for (const shell::Word& word : arm.words) {
      const Value pattern = expander.pattern(word);
      const bool plain = subject.known() && pattern.known() && subject.text.size() < 512;
      const bool matched = plain && text::matches(pattern.text, subject.text);
      possible = possible || !plain || matched;
      sure = sure || matched || pattern.text == "*";
    }
    Worlds entering = std::exchange(falling, {});
    if (possible && !settled) add_worlds(entering, {scope});
    const Worlds done = run_branch(arm.children.at(0), entering, {scope}, io).all();
    add_worlds(after, done);
    if (arm.link != Node::Link::always) falling = done;
    settled = settled || (sure && arm.link == Node::Link::always);
  }
  if (!settled) add_worlds(after, {scope});
  return Flow::either(after);
}

}  // namespace effects
