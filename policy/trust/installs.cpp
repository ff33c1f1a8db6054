#include <algorithm>

#include "effects/path.hpp"
#include "effects/pattern.hpp"
#include "policy/trust/conditions.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

using effects::Effect;
using effects::Frame;
using effects::Invocation;
using effects::join_path;
using effects::Mark;
using effects::matches_any;
using effects::normal_path;
using effects::Option;
using effects::parent_of;
using effects::Step;
using effects::Value;
using effects::Zone;

// A name with a version, and no address, alias, archive or path that leads out of the project.
bool is_registry_name(const std::string& program, const Value& package) {
  std::string_view name = package.text;
  if (!package.known() || text::contains_any(name, ": .. # \\") || name.starts_with('/') ||
      name.starts_with('~') || matches_any("*.tgz *.tar* *.whl *.zip", name))
    return false;
  // Go's modules, PHP's packages and a project's own folders are named with slashes.
  if (text::one_of(program, "go composer") || name.starts_with('.')) return true;
  if (name.starts_with('@')) name.remove_prefix(std::min(name.find('/') + 1, name.size()));
  return !text::contains(name, '/') || name.ends_with(".txt");
}

// A list of requirements can name an address, another index or another list.
bool names_only_packages(const Site& site, const Value& file, int depth = 0) {
  const std::string path = normal_path(site.frame.cwd, file.text);
  if (!file.known() || depth > 3 || site.plan.layout.zone_of(path) != Zone::project) return false;
  const bool written = std::ranges::any_of(site.plan.steps, [&](const Step& step) {
    return step.effect == Effect::write && step.access()->target.named == path;
  });
  const std::string source = site.facts.contents(path).value_or("");
  return !written && std::ranges::all_of(text::lines(source), [&](std::string_view line) {
    line = text::trim(line.substr(0, line.find('#')));
    if (line.starts_with("-r ") || line.starts_with("-c "))
      return names_only_packages(site, {join_path(parent_of(path), text::trim(line.substr(3)))},
                                 depth + 1);
    return !text::contains_any(line, ":// git+") &&
           (!line.starts_with('-') || line.starts_with("-e .") || line.starts_with("--hash"));
  });
}

// pip installs wherever its Python lives, so that must be the project's environment.
bool has_own_environment(const Site& site) {
  for (const Frame* frame = &site.frame; frame->kind == Frame::Kind::program;
       frame = &site.plan.frames[frame->parent]) {
    if (frame->marks.has(Mark::own_environment) ||
        matches_any("poetry run|pipenv run", frame->invocation.title(), "|"))
      return true;
    if (text::contains(frame->words[0].text, '/')) return false;
  }
  return false;
}

}  // namespace

bool installs_from_registry(const Site& site) {
  const Invocation& invocation = site.frame.invocation;
  if (invocation.program == "pip" && !has_own_environment(site)) return false;
  if (invocation.program == "yarn" && invocation.subcommand.empty() && !invocation.operands.empty())
    return false;
  const auto is_plain_value = [&](const Option& option) {
    if (!option.value) return true;
    if (text::one_of(option.name, "-r --requirement -c --constraint"))
      return names_only_packages(site, *option.value);
    return is_registry_name("go", *option.value);
  };
  const auto is_plain_operand = [&](const Value& package) {
    return is_registry_name(invocation.program, package) &&
           (!package.text.ends_with(".txt") || names_only_packages(site, package));
  };
  return std::ranges::all_of(invocation.options, is_plain_value) &&
         std::ranges::all_of(invocation.operands, is_plain_operand);
}

}  // namespace policy
