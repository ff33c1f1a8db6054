#include <algorithm>

#include "policy/trust/conditions.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

using effects::Frame;
using effects::Invocation;
using effects::Mark;
using effects::Option;
using effects::Value;

// A name with a version, and no address, alias, archive or path that leads out of the project.
bool is_registry_name(const std::string& program, const Value& package) {
  std::string_view name = package.text;
  if (!package.known() || text::contains_any(name, ": .. # \\") || name.starts_with('/') ||
      name.starts_with('~') || text::matches_any("*.tgz *.tar* *.whl *.zip", name))
    return false;
  // Go's modules, PHP's packages and a project's own folders are named with slashes.
  if (text::one_of(program, "go composer") || name.starts_with('.')) return true;
  if (name.starts_with('@')) name.remove_prefix(std::min(name.find('/') + 1, name.size()));
  return !text::contains(name, '/') || name.ends_with(".txt");
}

// pip installs wherever its Python lives, so that must be the project's environment.
bool has_own_environment(const Site& site) {
  for (const Frame* frame = &site.frame; frame->kind == Frame::Kind::program;
       frame = &site.plan.frames[frame->parent]) {
    if (frame->marks.has(Mark::own_environment) ||
        text::matches_any("poetry run|pipenv run", frame->invocation.title(), "|"))
      return true;
    if (text::contains(frame->words[0].text, '/')) return false;
  }
  return false;
}

}  // namespace

bool installs_from_registry(const Site& site) {
  const Invocation& invocation = site.frame.invocation;
  if (site.frame.marks.has(Mark::unknown_package)) return false;
  if (invocation.program == "pip" && !has_own_environment(site)) return false;
  if (invocation.program == "yarn" && invocation.subcommand.empty() && !invocation.operands.empty())
    return false;
  const bool plain_lists = site.frame.marks.has(Mark::plain_requirements);
  const auto is_plain_value = [&](const Option& option) {
    if (!option.value) return true;
    if (text::one_of(option.name, "-r --requirement -c --constraint")) return plain_lists;
    return is_registry_name("go", *option.value);
  };
  const auto is_plain_operand = [&](const Value& package) {
    return is_registry_name(invocation.program, package) &&
           (!package.text.ends_with(".txt") || plain_lists);
  };
  return std::ranges::all_of(invocation.options, is_plain_value) &&
         std::ranges::all_of(invocation.operands, is_plain_operand);
}

}  // namespace policy
