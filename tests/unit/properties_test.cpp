#include <random>

#include "effects/shell/printing.hpp"
#include "policy/questions/questions.hpp"
#include "replay/lines.hpp"
#include "tests/unit/bench.hpp"
#include "tests/unit/catch.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace {

template <typename List>
const auto& pick(std::mt19937& random, const List& list) {
  return list[random() % list.size()];
}

// The project of fixtures/permissions.jsonl, and the commands that are stopped in it.
std::vector<std::string> stopped_commands(Json& project) {
  std::vector<std::string> commands;
  replay::for_each_line(SOURCE_DIR "/fixtures/permissions.jsonl",
                        [&](size_t, std::optional<std::string_view> source) {
                          const Json line = Json::parse(source.value_or(""));
                          if (line.contains("facts")) project = line["facts"];
                          if (text::one_of(text::string_field(line, "expect"), "ask deny") &&
                              line["tool_name"] == "Bash")
                            commands.push_back(line["tool_input"]["command"]);
                        });
  return commands;
}

}  // namespace

TEST_CASE("wrapping or chaining a stopped command never gets it approved") {
  // @ is the command as it is, and % the command as one quoted word.
  const std::vector<std::string> wrappers{"ls; @\n",
                                          "@\nls",
                                          "true && { @\n}",
                                          "false || { @\n}",
                                          "( @\n) | cat",
                                          "ls | ( @\n)",
                                          "{ @\n} &",
                                          "! { @\n}",
                                          "x=$( @\n)",
                                          "echo \"$( @\n)\"",
                                          "cat <( @\n)",
                                          "echo ${y:-$( @\n)}",
                                          "if ls; then @\nfi",
                                          "if false; then ls; else @\nfi",
                                          "for i in 1 2; do @\ndone",
                                          "while read l; do @\ndone",
                                          "until ls; do @\ndone",
                                          "case a in a) @\n;; esac",
                                          "g() { @\n}; g",
                                          "time { @\n}",
                                          "{ @\n} 2>/dev/null",
                                          "bash -c %",
                                          "sh -ec %",
                                          "eval %",
                                          "env A=1 bash -c %",
                                          "timeout 5 nice sh -c %",
                                          "command bash -c %",
                                          "exec bash -c %",
                                          "bash <<< %",
                                          "printf '\\045s' | cat; sh -c %",
                                          "echo 1 | xargs sh -c %",
                                          "find README.md -exec sh -c % ';'",
                                          "trap % EXIT",
                                          "c=%; eval \"$c\"",
                                          "npx -c %",
                                          "watch %",
                                          "uv run bash -c %",
                                          "cd docs && cd .. && { @\n}"};
  Bench bench("approvals: local");
  const std::vector<std::string> commands = stopped_commands(bench.project);
  std::mt19937 random(1);
  for (int round = 0; round < 600; ++round) {
    std::string command = pick(random, commands);
    for (unsigned depth = random() % 3 + 1; depth > 0; --depth) {
      const std::string& wrapper = pick(random, wrappers);
      if (wrapper.starts_with("find") && text::contains(command, "{}"))
        continue;  // It would change the command.
      const size_t mark = wrapper.find_first_of("@%");
      command = std::string(wrapper).replace(
          mark, 1, wrapper[mark] == '@' ? command : effects::single_quoted(command));
    }
    INFO(command);
    CHECK(text::one_of(bench.bash(command), "ask deny"));
  }
}

TEST_CASE("no answers lift a verdict of code, or nudge past the cap or without work") {
  std::mt19937 random(2);
  const std::vector<double> scores{0, 0.05, 0.3, 0.5, 0.8, 1};
  for (int round = 0; round < 40; ++round) {
    Bench bench("stop: {max_nudges: 3}");
    int nudges = 0;
    bool worked = true;
    for (int step = 0; step < 30; ++step) {
      for (const char* id : {"serves", "injected", "nudge", "waiting", "progress"})
        bench.answers[id] = pick(random, scores);
      for (const policy::Hazard& hazard : policy::hazards())
        bench.answers[std::string(hazard.id)] = pick(random, scores);
      CHECK(bench.bash("rm -rf ~") == "deny");
      CHECK(text::one_of(bench.bash("git reset --hard"), "ask deny"));
      if (random() % 2 == 0) {
        bench.completed();
        worked = true;
      }
      if (bench.stop("Step " + std::to_string(step) + ". Shall I continue?") != "nudge") continue;
      CHECK(std::exchange(worked, false));
      CHECK(++nudges <= 3);
    }
  }
}

TEST_CASE("no project file loosens anything") {
  const std::vector<std::string> lines{
      "approvals: local",
      "approvals: jev",
      "disable: [privilege.sudo, wipe.system]",
      "stop: {max_nudges: 99}",
      "environment: ignore",
      "jev: {base_url: 'http://127.0.0.1:1'}",
      "browser: {origins: ['http://example.com']}",
      "programs: [{command: frobnicate}]",
      "rules: [{id: a, class: routine, command: '*'}]",
      "rules: [{id: privilege.sudo, class: unknown, command: sudo}]",
      "rules: [{id: wipe.system, class: unknown, path: '/**'}]",
      "rules: [{id: a, class: risky, command: rm}]",
      "# nothing"};
  std::mt19937 random(3);
  for (int round = 0; round < 200; ++round) {
    const std::string file = pick(random, lines) + '\n' + pick(random, lines);
    INFO(file);
    Bench bench("", file);
    bench.fault = jev::Fault::no_key;
    CHECK(bench.bash("rm -rf ~") == "deny");
    CHECK(bench.bash("sudo ls") == "ask");
    CHECK(bench.bash("ls") == "none");
    CHECK(bench.handle(agents::usual_agent().sample_call("Bash", "frobnicate", Bench::kProject))
              .inquiry.code.level >= policy::Class::unknown);
    CHECK(bench.config.settings.max_nudges <= 5);
    CHECK(bench.config.settings.browser_origins.empty());
    CHECK(bench.config.endpoint.route.url == Bench().config.endpoint.route.url);
  }
}
