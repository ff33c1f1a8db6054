// One command of the interpreter: its redirections, assignments and words.
#include <algorithm>

#include "effects/catalogue.hpp"
#include "effects/shell/builtins.hpp"
#include "effects/shell/expansion.hpp"
#include "effects/shell/interpreter.hpp"
#include "effects/shell/launch.hpp"
#include "effects/shell/zsh.hpp"
#include "project/services/service.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"
#include "text/url.hpp"

namespace effects {
namespace {

using shell::Redirect;

// A file that output goes to. It is opened before the command runs, and filled afterwards.
struct Destination {
  Value path;
  bool whole;  // The output is all it will hold.
};

class Redirections {
 public:
  Redirections(Interpreter& shell, Scope& scope, Io io)
      : shell_(shell), scope_(scope), outer_(io), io_(io), certain_(io.certain) {}
  Redirections(const Redirections&) = delete;

  void open(const Redirect& redirect) {
    if (may_be_zsh() && zsh::is_unreadable(redirect))
      shell_.plan().opaque(Cause::language, "a redirection that zsh reads in its own way");
    Expander expander(shell_, scope_, io_.in);
    if (redirect.kind == Redirect::Kind::here_text)
      return read_from(redirect, expander.single(*redirect.target));
    const Values targets = expander.fields(*redirect.target);
    if (targets.size() > 1 && redirect.kind != Redirect::Kind::read && !may_be_zsh())
      shell_.plan().opaque(Cause::unlisted_changes, "several names, which dash takes for one");
    for (const Value& target : targets) {
      if (redirect.kind == Redirect::Kind::read) {
        read_from(redirect, shell_.will().read(path_from(scope_, target)));
      } else if (redirect.kind != Redirect::Kind::duplicate ||
                 !text::matches_any("[0-9] [0-9][0-9] - [0-9]-", target.text)) {
        if (redirect.kind == Redirect::Kind::duplicate &&
            target.text.find_first_of("$`'\"\\*?[{~<>") != std::string::npos)
          shell_.plan().opaque(Cause::hidden_command,
                               "bash expands the name after >& a second time");
        write_to(redirect, path_from(scope_, target));
      } else if (redirect.descriptor == 0) {
        read_from(redirect,
                  shell_.files().contents("/dev/fd/" + target.text).value_or(unknown_value()));
      } else if (redirect.descriptor == 1) {
        io_.print(target.text == "2" || target.text == "-" ? Value() : unknown_value());
        io_.out = nullptr;
      }
    }
  }

  void close(bool lasting) const {
    // zsh sends output to every place that is named for it, a pipe included.
    if (may_be_zsh() && !files_.empty()) outer_.uncertain().print(output_);
    for (const Destination& file : files_) {
      shell_.will().fill(file.path,
                         file.whole && !lasting ? output_ : unknown_value(output_.taint));
    }
  }

  Io io() const { return io_; }

 private:
  bool may_be_zsh() const { return scope_->dialect != Dialect::bash; }

  void read_from(const Redirect& redirect, Value content) {
    if (redirect.descriptor != 0)
      return static_cast<void>(shell_.open_descriptor(redirect.descriptor, content));
    // zsh reads from every one of them too.
    if (may_be_zsh() && io_.in != nullptr) {
      content.taint.add(io_.in->taint);
      content = unknown_value(content.taint);
    }
    input_ = std::move(content);
    io_.in = &input_;
  }

  void write_to(const Redirect& redirect, const Value& path) {
    const bool appends = redirect.kind == Redirect::Kind::append;
    const bool is_new =
        path.known() && !shell_.files().exists(shell_.files().resolve(path.text).value_or("/"));
    shell_.will().write(path, appends ? Writing::append : Writing::replace);
    if (redirect.descriptor == 0) read_from(redirect, shell_.will().read(path));
    if (redirect.descriptor != 1 || text::one_of(path.text, "/dev/stdout /dev/fd/1")) return;
    const bool empties = !appends && redirect.kind != Redirect::Kind::update;
    files_.push_back({path, is_new || (certain_ && empties)});
    io_ = {io_.in, &output_, true};
  }

  Interpreter& shell_;
  Scope& scope_;
  Io outer_;
  Io io_;
  bool certain_;
  Value input_;
  Value output_;
  std::vector<Destination> files_;
};

Values assigned_values(const shell::Assignment& assignment, Expander& expander,
                       const Scope& scope) {
  Values items = assignment.array ? expander.fields(assignment.values)
                                  : Values{expander.single(assignment.values.at(0))};
  const Variable* old = find_variable(scope, assignment.name);
  if (assignment.array && assignment.subscripted) {
    Value any = unknown_value();
    for (const Value& item : items) any.taint.add(item.taint);
    return {any};
  }
  if (!assignment.append) return items;
  Values all = old != nullptr ? old->items : Values{unknown_value()};
  if (assignment.array || all.empty()) {
    all.insert(all.end(), items.begin(), items.end());
  } else {
    all[0].append(items[0]);
  }
  return all;
}

bool is_project_variable(const std::string& name) {
  return !is_listed(List::steering_variables, name) && !is_listed(List::tool_variables, name) &&
         !is_listed(List::command_variables, name) && !is_listed(List::zsh_variables, name);
}

// Whom a setting can matter to. One that names another machine or a live system is never plain.
Cause cause_of_setting(const std::string& name, const Value& value) {
  const auto database = value.known() ? project::service_at(value.text) : std::nullopt;
  if (database &&
      (database->kind == project::Service::Kind::sqlite || text::is_loopback(database->host)))
    return Cause::project_variable;
  if (is_listed(List::consequential_switches, name) ||
      text::contains_any(text::lower(value.text), ":// @ prod staging live"))
    return Cause::variable;
  if (is_listed(List::build_variables, name) && !value.taint.download) return Cause::build_variable;
  return is_project_variable(name) && !value.opaque() ? Cause::project_variable : Cause::variable;
}

bool is_harmless_setting(const Layout& layout, const std::string& name, const Value& value) {
  if (value.opaque() || value.text.size() > 256) return false;
  const bool live = text::contains_any(text::lower(value.text), "prod staging live");
  if (is_listed(List::harmless_variables, name)) return !live;
  // A number or a switch can name no program, file or host.
  if ((text::all_digits(value.text) || text::one_of(text::lower(value.text), "true false")) &&
      is_project_variable(name) && !is_listed(List::consequential_switches, name))
    return true;
  const bool in_project = !text::contains_any(':' + value.text, ":/ .. :~");
  if (is_listed(List::search_path_variables, name)) return in_project && !live;
  if (is_listed(List::cache_variables, name))
    return !text::contains(value.text, "..") && value.text.starts_with("/tmp/") &&
           layout.zone_of(value.text) == Zone::temporary;
  return is_listed(List::harmless_settings, name + '=' + text::replace_all(value.text, " ", ""));
}

// r''m and $x are ways to get a name past someone who reads the command. A path is built in pieces
// for honest reasons.
bool is_disguised(const shell::Word& word, const Value& name) {
  return !text::contains(name.text, "/") && (word.parts.size() > 1 || !word.literal());
}

}  // namespace

void Interpreter::check_subscripts(const Value& text) {
  const size_t bracket = text.text.find('[');
  if (bracket == std::string::npos || bracket == 0 || !text::is_word(text.text[bracket - 1]))
    return;
  const std::string_view inside =
      std::string_view(text.text).substr(bracket, text.text.find(']', bracket) - bracket);
  if (text::contains_any(inside, "$( `"))
    plan().opaque(Cause::hidden_command, "a subscript holds a command: " + shown(text.text));
}

Scope Interpreter::assign(const Scope& scope, const std::string& name, Values items,
                          bool exported) {
  spend(1 + scope->variables.size() / 4 + items.size() / 4);
  const Variable* old = find_variable(scope, name);
  Variable variable{std::move(items), exported || (old != nullptr && old->exported),
                    old != nullptr && old->fixed};
  for (Value& item : variable.items) {
    check_subscripts(item);
    if (variable.fixed) item = unknown_value(item.taint);
  }
  const Value value = variable.items.empty() ? Value() : variable.items[0];
  if (variable.exported && is_listed(List::command_variables, name)) {
    run_child(value, scope, {}, {});
    if (!text::one_of(value.text, "cat true : less") && !value.text.empty())
      plan().opaque(Cause::variable, name);
  } else if (variable.exported
                 ? !is_harmless_setting(layout(), name, value)
                 : is_listed(List::steering_variables, name) ||
                       (scope->dialect != Dialect::bash && is_listed(List::zsh_variables, name))) {
    plan().opaque(cause_of_setting(name, value), name);
  }
  return with_variable(scope, name, std::move(variable));
}

// `words` is null for anything but a simple command.
Flow Interpreter::run_redirected(const Node& node, Scope scope, Io io, const Values* words) {
  if (node.redirects.empty())
    return words != nullptr ? run_assigned(node, scope, io, *words) : run_compound(node, scope, io);
  Redirections redirections(*this, scope, io);
  for (const Redirect& redirect : node.redirects) redirections.open(redirect);
  const Io inner = redirections.io();
  const bool lasting = words != nullptr && words->size() == 1 && words->front().text == "exec";
  if (lasting && inner.in != io.in)
    plan().opaque(Cause::hidden_command, "exec changes what every later command reads");
  // $(<file)
  if (words != nullptr && words->empty() && inner.in != io.in) inner.print(*inner.in);
  Flow flow = words != nullptr ? run_assigned(node, scope, inner, *words)
                               : run_compound(node, scope, inner);
  redirections.close(lasting);
  // A command whose file cannot be opened does not run.
  const auto opens_file = [](const Redirect& redirect) {
    return redirect.kind != Redirect::Kind::duplicate &&
           redirect.kind != Redirect::Kind::here_text && redirect.target->literal() != "/dev/null";
  };
  if (std::ranges::any_of(node.redirects, opens_file)) add_worlds(flow.failed, {scope});
  return flow;
}

Flow Interpreter::run_simple(const Node& node, Scope scope, Io io) {
  const Values words = Expander(*this, scope, io.in).fields(node.words);
  if (!words.empty() && words[0].text == "noglob")
    plan().opaque(Cause::unlisted_changes, "patterns that noglob leaves as they are");
  if (!in_definition() && !words.empty() && is_disguised(node.words[0], words[0]))
    plan().remark(Sign::disguised_name, shown(words[0].text));
  return run_redirected(node, scope, io, &words);
}

Flow Interpreter::run_assigned(const Node& node, Scope scope, Io io, const Values& words) {
  const Scope before = scope;
  for (const shell::Assignment& assignment : node.assignments) {
    Expander expander(*this, scope, io.in);
    Values items = assigned_values(assignment, expander, scope);
    const bool for_read = assignment.name == "IFS" && !words.empty() && words[0].text == "read";
    if (!for_read) scope = assign(scope, assignment.name, std::move(items), !words.empty());
  }
  if (words.empty()) return Flow::either({scope});
  Flow flow = run_words(words, scope, io);
  if (scope == before) return flow;
  // Whether an assignment outlasts a builtin or a function depends on the shell.
  for (Worlds* worlds : {&flow.ok, &flow.failed}) {
    for (Scope& after : *worlds) {
      if (after == scope) after = before;
      if (after == before) continue;
      for (const auto& assignment : node.assignments) {
        if (assignment.name != "IFS")
          after = with_variable(after, assignment.name, {{unknown_value()}});
      }
    }
  }
  return flow;
}

Flow Interpreter::run_declaration(const Node& node, Scope scope, Io io) {
  Expander expander(*this, scope, io.in);
  Values words = expander.fields(node.words);
  Assigned assigned;
  for (const shell::Assignment& assignment : node.assignments) {
    assigned.emplace_back(assignment.name, assigned_values(assignment, expander, scope));
  }
  if (scope->functions.contains(words.at(0).text))
    plan().opaque(Cause::hidden_command, words[0].text + " is redefined");
  return declare(*this, words, std::move(assigned), scope, io);
}

Flow Interpreter::run_function(const Node& function, const Values& words, const Scope& scope,
                               Io io) {
  if (!running_.insert(&function).second)
    throw TooComplex{"the function " + shown(function.name) + " calls itself"};
  called_.insert(&function);
  Worlds returned;
  const Scoped<Worlds*> catching(returned_, &returned);
  const Scope inside = changed(scope, [&](ShellState& state) {
    state.arguments = words;
    state.arguments[0] = scope->arguments.at(0);
    state.locals.clear();
  });
  Flow flow = run(function.children.at(0), {inside}, io);
  if (!returned.empty()) io.uncertain().print(unknown_value());
  flow.add(Flow::either(returned));
  running_.erase(&function);
  for (Worlds* worlds : {&flow.ok, &flow.failed}) {
    Worlds restored;
    for (const Scope& after : *worlds) {
      add_worlds(restored, {changed(after, [&](ShellState& state) {
                   for (const std::string& name : state.locals) {
                     state.variables.erase(name);
                     if (find_variable(scope, name) != nullptr)
                       state.variables.insert(*scope->variables.find(name));
                   }
                   state.arguments = scope->arguments;
                   state.locals = scope->locals;
                 })});
    }
    *worlds = std::move(restored);
  }
  return flow;
}

Flow Interpreter::run_words(const Values& words, const Scope& scope, Io io, bool with_functions) {
  if (words.empty()) return Flow::either({scope});
  const auto function = scope->functions.find(words[0].text);
  if (with_functions && function != scope->functions.end())
    return run_function(*function->second, words, scope, io);
  if (auto flow = run_builtin(*this, words, scope, io)) return std::move(*flow);
  run_program(*this, words, scope, io);
  return Flow::either({scope});
}

}  // namespace effects
