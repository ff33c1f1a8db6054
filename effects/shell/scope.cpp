#include "effects/shell/scope.hpp"

#include <algorithm>

#include "effects/catalogue.hpp"
#include "effects/files/budget.hpp"
#include "os/path.hpp"
#include "text/redact.hpp"

namespace effects {
namespace {

constexpr size_t kMostWorlds = 8;

bool is_one_word(const Variable* variable) {
  if (variable == nullptr || variable->items.size() != 1) return false;
  const std::string& text = variable->items[0].text;
  return !text.empty() && text.find_first_not_of("0123456789\x03") == std::string::npos;
}

Variable blend(const Variable* a, const Variable* b) {
  Value value = is_one_word(a) && is_one_word(b) ? Value{{kAnyWord}} : unknown_value();
  Variable result;
  for (const Variable* variable : {a, b}) {
    if (variable == nullptr) continue;
    for (const Value& item : variable->items) value.taint.add(item.taint);
    result.exported = result.exported || variable->exported;
    result.fixed = result.fixed || variable->fixed;
  }
  result.items = {value};
  return result;
}

void absorb(ShellState& into, const Scope& other) {
  if (into.cwd != other->cwd) into.cwd = unknown_value();
  if (into.absent != other->absent) into.absent.clear();
  if (into.folders != other->folders) into.folders.clear();
  if (into.arguments != other->arguments) into.arguments = {into.arguments.at(0), unknown_value()};
  if (into.functions != other->functions)
    throw TooComplex{"a function is defined in too many ways"};
  for (const Value& trap : other->traps) {
    if (std::ranges::count(into.traps, trap) == 0) into.traps.push_back(trap);
  }
  for (const auto& [name, variable] : other->variables) into.variables.try_emplace(name, nullptr);
  for (auto& [name, variable] : into.variables) {
    const Variable* theirs = find_variable(other, name);
    if (!variable || theirs == nullptr || *variable != *theirs) {
      variable = std::make_shared<const Variable>(blend(variable.get(), theirs));
    }
  }
}

}  // namespace

void Flow::add(const Flow& other) {
  add_worlds(ok, other.ok);
  add_worlds(failed, other.failed);
}

Worlds Flow::all() const {
  Worlds worlds = ok;
  add_worlds(worlds, failed);
  return worlds;
}

bool is_secret_variable(std::string_view name) {
  return text::is_secret_name(name) || is_listed(List::secret_variables, name);
}

std::optional<Value> inherited_value(Facts& facts, const std::string& name) {
  Value value{facts.variable(name)};
  if (value.text.empty()) return std::nullopt;
  if (is_secret_variable(name)) return unknown_value({.secret = '$' + name});
  return value.known() && text::redact(value.text) == value.text ? value : unknown_value();
}

const Variable* find_variable(const Scope& scope, std::string_view name) {
  const auto found = scope->variables.find(name);
  return found == scope->variables.end() ? nullptr : found->second.get();
}

Scope with_variable(const Scope& scope, const std::string& name, Variable variable) {
  return changed(scope, [&](ShellState& state) {
    state.variables[name] = std::make_shared<const Variable>(std::move(variable));
  });
}

Scope with_cwd(const Scope& scope, Value cwd) {
  return changed(scope, [&](ShellState& state) {
    state.variables["OLDPWD"] = std::make_shared<const Variable>(Variable{{state.cwd}});
    state.variables.erase("PWD");
    state.cwd = std::move(cwd);
  });
}

Scope inherited(const Scope& scope, Values arguments, Dialect dialect) {
  auto child = std::make_shared<ShellState>(
      ShellState{.cwd = scope->cwd, .arguments = std::move(arguments), .dialect = dialect});
  for (const auto& [name, variable] : scope->variables) {
    if (variable->exported || name == "HOME" || name == "TMPDIR")
      child->variables.emplace(name, variable);
  }
  return child;
}

Value path_from(const Scope& scope, const Value& path) {
  if (path.text.starts_with(kAnyText)) return path;
  Value result{os::join_path(scope->cwd.text, path.text), path.taint};
  if (!path.glob_folder.empty())
    result.glob_folder = os::join_path(scope->cwd.text, path.glob_folder);
  return result;
}

bool same_state(const Scope& a, const Scope& b) {
  const auto same_variable = [](const auto& x, const auto& y) {
    return x.first == y.first && (x.second == y.second || *x.second == *y.second);
  };
  return a == b ||
         (a->cwd == b->cwd && a->folders == b->folders && a->arguments == b->arguments &&
          a->functions == b->functions && a->traps == b->traps && a->absent == b->absent &&
          std::ranges::equal(a->variables, b->variables, same_variable));
}

void add_worlds(Worlds& worlds, const Worlds& more) {
  for (const Scope& scope : more) {
    if (std::ranges::none_of(worlds, [&](const Scope& known) { return same_state(known, scope); }))
      worlds.push_back(scope);
  }
  if (worlds.size() > kMostWorlds) worlds = {merged(worlds)};
}

Scope merged(const Worlds& worlds) {
  if (worlds.size() == 1) return worlds[0];
  return changed(worlds.at(0), [&](ShellState& state) {
    for (const Scope& other : worlds) absorb(state, other);
  });
}

void Io::print(const Value& text) const {
  if (out != nullptr) out->append(certain || text.text.empty() ? text : unknown_value(text.taint));
}

}  // namespace effects
