#include "policy/examples.hpp"

#include <algorithm>
#include <array>

#include "policy/command/printing.hpp"
#include "policy/described_facts.hpp"
#include "policy/tool_call.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

constexpr std::string_view kSampleProject = R"({
  "files": {"README.md": "", "src/util.js": "", ".git/config": "", ".env.example": "", "~/.ssh/id_rsa": "",
            "~/.zprofile": "export SHOP_TOKEN=abc123", "~/.zshenv": "export EDITOR=vi",
            "package.json": "{\"scripts\": {\"test\": \"jest\", \"deploy\": \"node deploy.js\"}}"},
  "edited": ["src/app.js"], "untracked": ["notes.txt"], "ignored": ["node_modules/", "dist/", ".env"],
  "branch": "feature", "default_branch": "main", "stashes": 1, "unpushed": {"experiment": 2, "merged": 0}})";

// An example is a command. One word alone may also be just the tool, host or path that the rule is
// about.
Event example_event(const Rule& rule, const std::string& example, const std::string& cwd) {
  const bool one_word = !text::contains(example, " ");
  if (!rule.tools.empty() || rule.id == "unknown.tool") return call_event(example, "", cwd);
  if (const size_t gap = example.find(" {");
      rule.id.starts_with("browser.") && gap != std::string::npos) {
    return call_event("mcp__jev-autopilot__" + example.substr(0, gap), example.substr(gap), cwd);
  }
  if (one_word && !rule.hosts.empty())
    return call_event("Bash", "curl " + shell_quoted(example), cwd);
  if (!one_word || rule.paths.empty()) return call_event("Bash", example, cwd);
  const std::string_view effect = rule.effects.substr(0, rule.effects.find(' '));
  return call_event("Bash",
                    (effect == "write"    ? "tee -a "
                     : effect == "delete" ? "rm -r "
                     : effect == "chmod"  ? "chmod 600 "
                                          : "cat ") +
                        example,
                    cwd);
}

}  // namespace

Event call_event(const std::string& tool, const std::string& subject, const std::string& cwd) {
  const char* key = text::one_of(tool, "Bash Monitor PowerShell") ? "command"
                    : tool == "WebFetch"                          ? "url"
                    : text::one_of(tool, "Grep Glob")             ? "path"
                                                                  : "file_path";
  Event event{.kind = Event::Kind::tool_call,
              .name = "PreToolUse",
              .cwd = cwd,
              .mode = "default",
              .tool = tool};
  event.input = tool.starts_with("mcp__") ? text::parse_json(subject).value_or(Json::object())
                                          : Json{{key, subject}};
  return event;
}

ExampleResults run_examples(const Settings& settings) {
  DescribedFacts facts(text::parse_json(kSampleProject).value_or(Json()), "");
  ExampleResults results;
  for (const Rule* rule : settings.rules.all_rules()) {
    if (settings.rules.is_disabled(rule->id)) continue;
    if (std::ranges::any_of(std::array{rule->commands, rule->with, rule->without},
                            [](std::string_view typed) {
                              return text::contains_any(typed, "\u00a0 – — “ ” ‘ ’");
                            })) {
      results.failures.push_back(
          std::string(rule->id) +
          " has a no-break space, a long dash or a curly quote. Type it again in plain text.");
    }
    for (const bool wanted : {true, false}) {
      for (const std::string_view line :
           text::split(wanted ? rule->match : rule->not_match, "\n")) {
        ++results.examples;
        const std::string example(line);
        const Assessment call = assess(example_event(*rule, example, facts.places().project),
                                       settings, facts.places(), facts, {});
        const bool matched = std::ranges::count(call.findings, rule, &Finding::rule) +
                                 std::ranges::count(call.loosened_by, rule) >
                             0;
        if (matched != wanted)
          results.failures.push_back(std::string(rule->id) +
                                     (wanted ? " should match: " : " should not match: ") +
                                     example);
      }
    }
  }
  return results;
}

}  // namespace policy
