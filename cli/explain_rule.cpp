#include "cli/explain_rule.hpp"

#include <algorithm>
#include <iostream>
#include <utility>

#include "cli/terminal.hpp"
#include "policy/rules/built_in.hpp"
#include "policy/settings/allowed_call.hpp"
#include "text/json.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace cli {
namespace {

using policy::Class;
using policy::Rule;
using policy::Tag;

std::string_view consequence_of(Class level) {
  switch (level) {
    case Class::forbidden:
      return "The call is denied.";
    case Class::risky:
      return "You are asked.";
    case Class::unknown:
      return "Jev judges the call. Without a key, it is left to the agent's own prompt.";
    case Class::routine:
      break;
  }
  return "The call counts as routine.";
}

// The narrowest first.
std::vector<std::string> ways_past(const Rule& rule, const policy::Rulebook& rules) {
  const std::string id(rule.id);
  if (!policy::is_built_in(rule))
    return {"Change or remove it, in " + hook::user_config_file().path + ", the project's " +
            std::string(hook::kProjectFile) + " or " + std::string(hook::kSystemFile) + '.'};
  if (rule.level == Class::routine) return {};
  if (rules.is_disabled(id))
    return {"It is switched off, by `disable` in " + hook::user_config_file().path + '.'};
  std::vector<std::string> ways{rule.level == Class::forbidden ? "Once: run the command yourself."
                                                               : "Once: say yes to the prompt."};
  const policy::RuleId known = policy::id_of(rule);
  if (known == policy::RuleId::database_remote || known == policy::RuleId::service_live)
    ways.emplace_back("For one host: jev-autopilot allow --service HOST");
  if (rule.level == Class::unknown && rule.commands.empty()) {
    ways.emplace_back("For one command: jev-autopilot allow 'COMMAND'");
    ways.emplace_back("For ordinary work: jev-autopilot install --trust everyday");
  } else if (policy::admits_exception(rule)) {
    ways.emplace_back("For one call in one project: jev-autopilot allow --here 'COMMAND'");
    if (!rule.paths.empty() && (rule.effects.empty() || rule.effects.has(effects::Effect::read)))
      ways.emplace_back("For reading one file there: jev-autopilot allow --here --tool Read PATH");
  }
  if (rule.tags.has(Tag::loss) && rule.level == Class::risky)
    ways.emplace_back(
        "For losses that undo could bring back: jev-autopilot install --trust discards");
  ways.push_back("For every call: add `disable: [" + id + "]` to " + hook::user_config_file().path);
  return ways;
}

std::vector<std::string> first_lines(std::string_view list) {
  constexpr size_t kMostExamples = 3;
  const auto all = text::split(list, "\n");
  return {all.begin(), all.begin() + static_cast<ptrdiff_t>(std::min(all.size(), kMostExamples))};
}

Json description_of(const std::string& id, const policy::Rulebook& rules) {
  for (const Rule* rule : rules.all_rules()) {
    if (text::lower(rule->id) != id) continue;
    const std::string subjects = policy::is_built_in(*rule) ? ""
                                                            : std::string(rule->commands)
                                                                  .append(rule->paths)
                                                                  .append(rule->hosts)
                                                                  .append(rule->tools);
    return {{"id", rule->id},
            {"class", name_of(rule->level)},
            {"consequence", consequence_of(rule->level)},
            {"reason", rule->reason},
            {"covers", text::replace_all(subjects, "\n", ", ")},
            {"safer", rule->safer},
            {"match", first_lines(rule->match)},
            {"not_match", first_lines(rule->not_match)},
            {"ways", ways_past(*rule, rules)}};
  }
  const auto ground = std::ranges::find(policy::built_in::kGrounds, id, &Rule::id);
  if (ground == policy::built_in::kGrounds.end()) return {};
  return {{"id", id}, {"reason", ground->reason}, {"ways", first_lines(ground->safer)}};
}

}  // namespace

bool explain_rule(const std::string& typed, const hook::Config& config, bool as_json) {
  // A prompt shows the id in brackets.
  const Json rule = description_of(text::lower(text::trim(typed, "[] ")), config.settings.rules);
  if (rule.is_null()) {
    std::string known;
    for (const Rule* one : config.settings.rules.all_rules()) known.append(one->id).append(" ");
    // Only where the first word is that of some rules, since manage.py is a command.
    const size_t dot = typed.find('.');
    if (dot != std::string::npos && text::contains(' ' + known, ' ' + typed.substr(0, dot + 1)) &&
        !text::matches_any("*.sh *.py *.js *.rb *.ts", typed) && !text::contains(typed, ' ')) {
      const std::string nearest = text::suggestion(typed, known);
      throw std::runtime_error("no rule has the id '" + typed + "'." +
                               (nearest.size() < 80 ? nearest : " See: jev-autopilot policy list"));
    }
    return false;
  }
  if (as_json) {
    print_json(rule, false);
    return true;
  }
  constexpr size_t kIndent = 10;
  for (const auto& [label, key] : {std::pair<std::string, const char*>{"rule", "id"},
                                   {"why", "reason"},
                                   {"covers", "covers"},
                                   {"effect", "consequence"},
                                   {"such as", "match"},
                                   {"but not", "not_match"},
                                   {"safer", "safer"},
                                   {"past it", "ways"}}) {
    const Json& value = text::field(rule, key);
    std::string head = label;
    for (const Json& line : value.is_array() ? value : Json::array({value})) {
      if (!line.is_string() || line.get<std::string>().empty()) continue;
      head.resize(kIndent, ' ');
      std::cout << wrapped(std::exchange(head, "") + line.get<std::string>(), kIndent) << '\n';
    }
  }
  return true;
}

}  // namespace cli
