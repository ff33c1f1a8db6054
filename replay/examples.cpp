#include "replay/examples.hpp"

#include <algorithm>
#include <array>

#include "agents/agent.hpp"
#include "effects/shell/printing.hpp"
#include "hook/offers.hpp"
#include "replay/described_facts.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace replay {
namespace {

using policy::Rule;

policy::Event sample_call(const std::string& tool, const std::string& subject,
                          const std::string& cwd) {
  return agents::usual_agent().sample_call(tool, subject, cwd);
}

constexpr std::string_view kSampleProject = R"({
  "files": {"README.md": "", "src/util.js": "", ".git/config": "", ".env.example": "", ".env": "API_TOKEN=abc123", ".venv/bin/activate": "",
            ".env.local": "DATABASE_URL=postgres://localhost/shop", "~/.ssh/id_rsa": "",
            "~/.zprofile": "export SHOP_TOKEN=abc123", "~/.zshenv": "export EDITOR=vi",
            "package.json": "{\"scripts\": {\"test\": \"jest\", \"deploy\": \"node deploy.js\"}}"},
  "edited": ["src/app.js"], "untracked": ["notes.txt"], "ignored": ["node_modules/", "dist/", ".env"],
  "branch": "feature", "default_branch": "main", "stashes": 1, "unpushed": {"experiment": 2, "merged": 0}})";

// An example is a command. One word alone may also be just the tool, host or path that the rule is
// about.
policy::Event example_event(const Rule& rule, const std::string& example, const std::string& cwd) {
  const bool one_word = !text::contains(example, " ");
  if (!rule.tools.empty() || rule.tags.has(policy::Tag::about_tools))
    return sample_call(example, "", cwd);
  if (const size_t gap = example.find(" {");
      rule.tags.has(policy::Tag::browser) && gap != std::string::npos) {
    return sample_call("mcp__jev-autopilot__" + example.substr(0, gap), example.substr(gap), cwd);
  }
  // "NAME: COMMAND" is a call of that agent.
  if (const size_t gap = example.find(": "); gap != std::string::npos) {
    if (const agents::Agent* agent = agents::named(example.substr(0, gap)))
      return agent->sample_call("Bash", example.substr(gap + 2), cwd, "default");
  }
  if (one_word && !rule.hosts.empty())
    return sample_call("Bash", "curl " + effects::single_quoted(example), cwd);
  if (!one_word || rule.paths.empty()) return sample_call("Bash", example, cwd);
  const char* command = rule.effects.empty() || rule.effects.has(effects::Effect::read) ? "cat "
                        : rule.effects.has(effects::Effect::write)                      ? "tee -a "
                        : rule.effects.has(effects::Effect::remove)                     ? "rm -r "
                                                                    : "chmod 600 ";
  return sample_call("Bash", command + example, cwd);
}

}  // namespace

ExampleResults run_examples(const policy::Settings& settings) {
  DescribedFacts facts(text::parse_json(kSampleProject).value_or(Json()), "");
  ExampleResults results;
  // A built-in rule's examples may rest on other built-in rules, so they run under those alone.
  policy::Settings plain;

  const auto judged = [&](const policy::Event& event, const policy::Settings& under) {
    hook::ScratchMemory memory;
    hook::Offline jev;
    return hook::handle(event, {under, facts.places(), facts, facts, memory, jev}).call.judgement;
  };
  policy::Settings own = settings;
  for (const Rule* rule : own.rules.all_rules()) {
    policy::Settings& tried = is_built_in(*rule) ? plain : own;
    tried.trust = {};
    if (rule->trust) tried.trust.add(*rule->trust);
    if (settings.rules.is_disabled(rule->id)) continue;
    if (std::ranges::any_of(std::array{rule->commands, rule->with, rule->without},
                            [](std::string_view typed) {
                              return text::contains_any(typed, "\u00a0 – — “ ” ‘ ’");
                            })) {
      results.failures.push_back(
          std::string(rule->id) +
          " has a no-break space, a long dash or a curly quote. Type it again in plain text.");
    }
    for (const std::string_view command :
         text::split(rule->level == policy::Class::routine ? rule->commands : "", "\n")) {
      if (is_built_in(*rule) || !hook::is_literal(command)) continue;
      const auto call =
          judged(sample_call("Bash", std::string(command), facts.places().project), settings);
      const auto stopper = std::ranges::find_if(call.findings, [](const policy::Finding& finding) {
        return !finding.rule->commands.empty();
      });
      if (stopper == call.findings.end()) continue;
      results.warnings.push_back(
          std::string(rule->id) + " changes nothing for '" + std::string(command) + "': the rule " +
          std::string(stopper->rule->id) + " is stricter, and only 'disable' lifts it.");
    }
    for (const bool wanted : {true, false}) {
      for (const std::string_view line :
           text::split(wanted ? rule->match : rule->not_match, "\n")) {
        ++results.examples;
        const std::string example(line);
        const policy::Judgement call =
            judged(example_event(*rule, example, facts.places().project), tried);
        const bool matched = std::ranges::count(call.findings, rule, &policy::Finding::rule) +
                                 std::ranges::count(call.loosened_by, rule) >
                             0;
        if ((rule->trust ? matched && call.level() == policy::Class::routine : matched) != wanted)
          results.failures.push_back(std::string(rule->id) +
                                     (wanted ? " should match: " : " should not match: ") +
                                     example);
      }
    }
  }
  return results;
}

}  // namespace replay
