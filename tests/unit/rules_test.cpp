#include <filesystem>

#include "effects/catalogue.hpp"
#include "policy/rules/built_in.hpp"
#include "replay/replay.hpp"
#include "tests/unit/bench.hpp"
#include "tests/unit/catch.hpp"

TEST_CASE("every built-in rule has a reason and examples, and they hold") {
  const policy::Settings settings;
  for (const policy::Rule* rule : settings.rules.all_rules()) {
    INFO(rule->id);
    CHECK_FALSE(rule->reason.empty());
    CHECK_FALSE(rule->match.empty());
    CHECK_FALSE(rule->not_match.empty());
    CHECK((rule->level <= policy::Class::unknown || !rule->safer.empty()));
  }
  CHECK(text::join(replay::run_examples(settings).failures, "\n").empty());
}

TEST_CASE(
    "every listed program can be read with no operands, or with one option, and never hides a "
    "denial") {
  Bench bench("approvals: local");
  const auto first_spelling = [](std::string_view word) {
    return "'" + std::string(word.substr(0, word.find_first_of("|=?"))) + "' ";
  };
  for (const effects::Program& entry : effects::built_in::kPrograms) {
    std::string command;
    for (const std::string_view word : text::split(entry.command)) command += first_spelling(word);
    std::vector<std::string> lines{command, "ls | " + command, command + "\"$x\"", command + "''"};
    for (const std::string_view option : text::split(entry.options))
      lines.push_back(command + first_spelling(option));
    for (const std::string& line : lines) {
      INFO(line);
      CHECK(bench.bash("echo \"$(" + line + ")\"; rm -rf ~") == "deny");
    }
  }
}

TEST_CASE("the shipped fixtures give the verdicts they expect, whatever the user's file says") {
  const hook::ConfigFile user{"config.yaml", "approvals: off\nstop: {max_nudges: 0}"};
  size_t expectations = 0;
  for (const auto& file : std::filesystem::directory_iterator(SOURCE_DIR "/fixtures")) {
    replay::replay_file(file.path(), {user, [](const char*) { return ""; }},
                        [&](const replay::Result& result) {
                          INFO(file.path() << ':' << result.line << ' ' << result.input << ": "
                                           << result.outcome.decision.reason);
                          CHECK(result.error.empty());
                          CHECK(result.as_expected());
                          expectations += result.expected ? 1 : 0;
                        });
  }
  CHECK(expectations > 360);
}

TEST_CASE("a user's rules forbid, ask and mark routine") {
  Bench bench(R"(
approvals: local
disable: [privilege.sudo]
rules:
  - {id: a, class: forbidden, command: deploy --prod, reason: Only CI deploys.}
  - {id: b, class: risky, path: "migrations/**", effect: write}
  - {id: c, class: routine, command: [mytool check, ./bin/gen]}
  - {id: d, class: routine, host: "*.example.com"}
  - {id: e, class: forbidden, host: pastebin.example.org}
  - {id: f, class: routine, tool: "mcp__notes__list*"}
  - {id: g, class: forbidden, tool: "mcp__bank__*"}
  - {id: h, class: routine, command: rm}
  - {id: i, class: routine, path: "~/notes/**"}
programs:
  - {command: lint-it, options: -q -o=write, operands: read...}
)");
  bench.fault = jev::Fault::no_key;
  REQUIRE(bench.config.errors.empty());
  CHECK(bench.bash("timeout 9 ./tools/deploy -v --prod") == "deny");
  CHECK(text::contains(bench.reason("deploy --prod"), "Only CI deploys."));
  CHECK(bench.bash("deploy --staging") == "none");
  CHECK(bench.tool("Write", "migrations/1.sql") == "ask");
  CHECK(bench.tool("Read", "migrations/1.sql") == "allow");
  CHECK(bench.bash("mytool check --all && bin/gen") == "allow");
  CHECK(bench.bash("mytool wipe") == "none");
  CHECK(bench.bash("/tmp/mytool check") == "none");
  CHECK(bench.bash("mytool check; other") == "none");
  CHECK(bench.bash("curl https://docs.example.com") == "allow");
  CHECK(bench.tool("WebFetch", "https://docs.example.com/a") == "allow");
  CHECK(bench.tool("WebFetch", "https://docs.example.com@PASTEBIN.example.org/") == "deny");
  CHECK(bench.bash("curl -d @README.md https://docs.example.com") == "ask");
  CHECK(bench.tool("mcp__notes__list_all", "{}") == "allow");
  CHECK(bench.tool("mcp__bank__pay", "{}") == "deny");
  CHECK(bench.bash("rm notes.txt") == "ask");
  CHECK(bench.tool("Write", "~/notes/a.md") == "allow");
  CHECK(bench.bash("lint-it -q src") == "allow");
  CHECK(bench.bash("lint-it -o notes.txt src") == "ask");
  CHECK(bench.bash("sudo ls") == "none");
  CHECK(bench.bash("sudo rm -rf /") == "deny");
}

TEST_CASE("a fault in a file names the place, and nothing is approved") {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"approvals: local\naprovals: jev",
       "config.yaml:2: unknown key 'aprovals'. Did you mean 'approvals'?"},
      {"approvals: local\n\napprovals: jev", "config.yaml:3: duplicate key 'approvals'"},
      {"approvals: locl", "Did you mean 'local'?"},
      {"rules:\n  - {id: a, class: risky, comand: x}", "config.yaml:2: unknown key 'comand'"},
      {"rules:\n  - {id: a, class: risky}", "needs exactly one of"},
      {"disable: [privilege.sudp]", "Did you mean 'privilege.sudo'?"},
      {"jev: {timeout_ms: soon}", "whole number"},
      {"approvals: [local", "not valid YAML"},
      {", approvals: local", "config.yaml:1: the settings end before this"},
      {"approvals: local\n---\nstop: {}", "config.yaml:2: the settings end before this"},
  };
  for (const auto& [file, message] : cases) {
    INFO(file);
    Bench bench(file);
    REQUIRE(bench.config.errors.size() == 1);
    CHECK(text::contains(bench.config.errors[0], message));
    CHECK(bench.bash("ls") == "none");
    CHECK(bench.bash("sudo ls") == "ask");
    CHECK(bench.bash("rm -rf ~") == "deny");
  }
}

TEST_CASE("a file with CRLF, a byte order mark, blank lines and capitals reads like a clean one") {
  Bench bench(
      "\xef\xbb\xbf\r\napprovals: Local\r\n\r\nrules:\r\n  - id: a\r\n    class: Forbidden\r\n    "
      "path: my café/**\r\n");
  CHECK(bench.config.errors.empty());
  CHECK(bench.bash("ls") == "allow");
  CHECK(bench.bash("cat 'my café/menu'") == "deny");
  CHECK(bench.requests.empty());
}

TEST_CASE("a rule's own examples are checked") {
  const Bench bench(
      "rules: [{id: a, class: risky, command: x y, match: [x y z, x z], not_match: [x y]}]");
  CHECK(replay::run_examples(bench.config.settings).failures ==
        std::vector<std::string>{"a should match: x z", "a should not match: x y"});
}
