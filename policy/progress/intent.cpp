#include "policy/progress/intent.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "os/path.hpp"
#include "shell/parse.hpp"
#include "text/pattern.hpp"
#include "text/redact.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

using effects::Effect;
using effects::Frame;
using effects::Plan;
using effects::Step;
using shell::Node;

constexpr size_t kMostNamed = 64;
constexpr size_t kMostDeeds = 8;

std::string word_of(const Node& command, size_t position) {
  return position < command.words.size() ? command.words[position].literal().value_or("") : "";
}

bool is_command_of(const Node& node, const Frame& frame) {
  for (size_t i = 0; i < std::min<size_t>(node.words.size(), 3); ++i) {
    const std::string word = word_of(node, i);
    if (!word.empty() && !text::has_wildcard(word) && !word.starts_with('~') &&
        (i >= frame.words.size() || frame.words[i].text != word))
      return false;
  }
  return node.kind == Node::Kind::simple && !node.words.empty();
}

bool hides_failures(const Node& filter) {
  if (text::one_of(word_of(filter, 0), "tail tee cat")) return false;
  return !text::one_of(word_of(filter, 0), "grep egrep rg") ||
         std::ranges::none_of(filter.words, [](const shell::Word& word) {
           return text::contains(word.literal().value_or(""), "FAIL");
         });
}

bool cuts_lines(const Node& filter) {
  return text::one_of(word_of(filter, 0), "cut awk") ||
         (text::one_of(word_of(filter, 0), "grep egrep rg") &&
          std::ranges::any_of(filter.words, [](const shell::Word& word) {
            return text::matches_any("-o* -[a-zA-Z]o* --only-matching",
                                     word.literal().value_or(""));
          }));
}

// Of the last command below `node` that is the frame's.
std::optional<Standing> standing_in(const Node& node, const Frame& frame, bool pipefail) {
  std::optional<Standing> found;
  if (is_command_of(node, frame)) found = Standing{true, true};
  for (const Node& child : node.children) {
    if (const auto inner = standing_in(child, frame, pipefail)) {
      found = inner;
      // After `||` it may not have run at all.
      if (child.link == Node::Link::if_failed) found->proves = false;
    } else if (found && node.kind == Node::Kind::pipeline) {
      found = {found->proves && pipefail, false, found->filtered || hides_failures(child),
               found->garbled || cuts_lines(child)};
    } else if (found) {
      found = {found->proves && child.link == Node::Link::if_succeeded, false, found->filtered,
               found->garbled};
    }
  }
  const bool passes_status_on =
      node.kind <= Node::Kind::subshell && !node.negated && !node.background;
  if (found && !passes_status_on) found->proves = found->last = false;
  return found;
}

Standing standing_of(const Call& call, const Plan& plan, const Frame& inner) {
  const Frame* frame = &inner;
  while (frame->parent != 0) frame = &plan.frames[frame->parent];
  const auto parsed = shell::parse(call.command);
  const auto* script = std::get_if<shell::Script>(&parsed);
  if (script == nullptr) return {};
  const Standing standing =
      standing_in(script->root, *frame, text::contains(call.command, "o pipefail"))
          .value_or(Standing());
  // As in `bash -c 'pytest | tail'`.
  const bool holds_line = frame != &inner && frame->invocation.has("-c") &&
                          text::contains_any(effects::command_text(frame->words), "| ;");
  return holds_line ? Standing{.filtered = true} : standing;
}

std::string exclusion_in(const Call& call, const Frame& frame) {
  for (size_t i = 1; i < frame.words.size(); ++i) {
    std::string words = frame.words[i].text;
    if (!text::contains(call.command, words)) continue;  // The project's own task says so.
    if (!text::contains(words, '=') && i + 1 < frame.words.size())
      words += ' ' + frame.words[i + 1].text;
    if (text::matches_any(
            "--deselect*|--ignore[ =]*|--ignore-glob*|-k *not *|-skip[ =]*|--skip[ =]*|"
            "--exclude*|--testPathIgnorePatterns*|--grep-invert*|--test-skip-pattern*|"
            "-DskipTests*|-Dtest=!*|-x test",
            words, "|"))
      return effects::shown(words);
  }
  return "";
}

bool changes_project(const Step& step) {
  const effects::Access* file = step.access();
  return file != nullptr && file->zone == effects::Zone::project && !file->mentioned &&
         !file->is_unnamed() && file->how != effects::Writing::records &&
         file->how != effects::Writing::output && file->how != effects::Writing::folder &&
         (step.effect == Effect::write || step.effect == Effect::remove ||
          step.effect == Effect::move);
}

// As `git stash && pytest; git stash pop` does, to see whether a failure is new.
bool tests_other_code(const Plan& plan) {
  const auto code = std::ranges::find_if(
      plan.frames, [](const Frame& frame) { return frame.marks.has(effects::Mark::runs_code); });
  const auto swaps = [](const Frame& frame) {
    return text::matches_any("git stash*|git checkout|git switch", frame.invocation.title(), "|");
  };
  return std::any_of(plan.frames.begin(), code, swaps) &&
         std::any_of(code, plan.frames.end(), swaps);
}

bool is_dry_run(const Plan& plan, size_t position) {
  const Frame& frame = plan.frames[position];
  return position != 0 && ((text::one_of(frame.invocation.program, "make just task") &&
                            frame.invocation.has("-n --dry-run --just-print --dry")) ||
                           is_dry_run(plan, frame.parent));
}

// Empty for a task or a script, which may run any tests.
std::string_view language_of(std::string_view runner) {
  for (const std::string_view programs : {"npm pnpm yarn bun node npx deno jest vitest mocha",
                                          "pytest py.test python unittest tox nox uv poetry", "go",
                                          "cargo", "rspec rake bundle rails", "mvn gradle"}) {
    if (text::one_of(runner.substr(0, runner.find(' ')), programs)) return programs;
  }
  return "";
}

TestRun test_run_in(const Call& call, const Plan& plan, effects::Mark mark) {
  const auto is_run = [&](const Step& step) {
    const Frame& frame = plan.frames[step.frame];
    return step.effect == Effect::run && frame.marks.has(mark) && !is_dry_run(plan, step.frame) &&
           !frame.invocation.has("--collect-only --co --list --listTests -list --no-run --version");
  };
  const auto last = std::find_if(plan.steps.rbegin(), plan.steps.rend(), is_run);
  if (last == plan.steps.rend() || tests_other_code(plan)) return {};
  const Frame& frame = plan.frames[last->frame];
  const effects::Invocation& runner = frame.invocation;
  const auto selects = [](const effects::Value& word) {
    return text::contains_any(word.text, ". / ::") &&
           !text::matches_any(". ./... tests/ test/", word.text);
  };
  const auto is_later_edit = [&](const Step& step) {
    size_t outer = step.frame;
    while (outer > last->frame) outer = plan.frames[outer].parent;
    return outer != last->frame && (changes_project(step) || step.opaque() != nullptr);
  };
  std::vector<std::string> chosen;
  for (const effects::Value& operand : runner.operands) {
    if (selects(operand)) chosen.push_back(operand.text);
  }
  for (const effects::Value& name : runner.values_of("-k -run -t --filter --grep"))
    chosen.push_back(name.text);
  chosen.resize(std::min(chosen.size(), kMostNamed));
  return {runner.title(),
          os::is_within(frame.cwd, plan.layout.real.project)
              ? std::string(os::relative_to(frame.cwd, plan.layout.real.project))
              : "",
          std::move(chosen),
          exclusion_in(call, frame),
          standing_of(call, plan, frame),
          std::any_of(plan.steps.rbegin(), last, is_later_edit)};
}

bool asks_for_change(const Frame& frame) {
  const std::string words = effects::command_text(frame.words);
  return frame.invocation.has("-X --method -f -F --input") && !text::contains(words, "GET") &&
         (!text::contains(words, " graphql") || text::contains(words, "mutation"));
}

// What one frame does on a server.
struct Reach {
  bool changes = false;
  bool local = false;
};

std::map<const Frame*, Reach> reach_by_frame(const Plan& plan, const Judgement& judgement) {
  std::map<const Frame*, Reach> all;
  for (const Step& step : plan.steps) {
    const effects::Transfer* transfer = step.transfer();
    if (transfer == nullptr) continue;
    Reach& reach = all[&plan.frames[step.frame]];
    reach.local |= transfer->local;
    reach.changes |= transfer->sends && !transfer->by_client;
  }
  for (const Finding& finding : judgement.findings) {
    if (finding.rule->tags.has(Tag::elsewhere)) all[finding.frame].changes = true;
  }
  return all;
}

// Empty if it changes nothing elsewhere.
std::string_view kind_of_deed(const Frame& frame, Reach reach) {
  if (frame.guessed || frame.surveyed || frame.help == Frame::Help::surely ||
      frame.invocation.has("--dry-run"))
    return "";
  std::string command = frame.invocation.program;
  for (const effects::Positional& word : frame.invocation.positionals) command += ' ' + word.text;
  const auto is = [&](std::string_view patterns) {
    return text::matches_any(patterns, command + ' ', "|");
  };
  if (is("git push *|jj git push *|gt submit *")) return frame.invocation.has("-n") ? "" : "push";
  if (is("gh pr create *|gh pr new *|glab mr create *")) return "pull request";
  if (is("gh api *")) return asks_for_change(frame) ? "request" : "";
  const auto& words = frame.invocation.positionals;
  const bool on_forge =
      is("gh *|glab *") && words.size() > 1 &&
      text::one_of(words[1].text,
                   "create comment note edit close reopen merge review ready run rerun cancel");
  return on_forge || (reach.changes && !reach.local) ? "request" : "";
}

std::vector<Deed> deeds_in(const Call& call, const Plan& plan, const Judgement& judgement) {
  if (call.kind != effects::ToolCall::Kind::shell) {
    const std::string name = text::lower(call.tool.substr(call.tool.rfind("__") + 1));
    const bool changes =
        call.tool.starts_with("mcp__") && std::ranges::none_of(plan.steps, changes_project) &&
        std::ranges::any_of(text::split(name, "_-"), [](std::string_view word) {
          return text::matches_any(
              "create* update* delete* send* post merge* push* publish* deploy* reply* add", word);
        });
    const bool by_rule = std::ranges::any_of(judgement.findings, [](const Finding& finding) {
      return finding.rule->tags.has(Tag::elsewhere);
    });
    if (!changes && !by_rule) return {};
    return {{text::matches("*create*pull*request", name) ? "pull request" : "request",
             call.tool + ' ' + call.subject,
             {true, true}}};
  }
  std::vector<Deed> deeds;
  std::map<const Frame*, Reach> reach = reach_by_frame(plan, judgement);
  for (size_t i = 1; i < plan.frames.size() && deeds.size() < kMostDeeds; ++i) {
    const Frame& frame = plan.frames[i];
    const std::string_view kind =
        frame.kind == Frame::Kind::program ? kind_of_deed(frame, reach[&frame]) : "";
    if (!kind.empty())
      deeds.push_back(
          {std::string(kind), effects::command_text(frame.words), standing_of(call, plan, frame)});
  }
  return deeds;
}

}  // namespace

bool TestRun::covers(const TestRun& other) const {
  const std::string_view language = language_of(runner);
  const std::string_view others = language_of(other.runner);
  const auto is_chosen = [&](const std::string& wanted) {
    return std::ranges::any_of(chosen, [&](const std::string& one) {
      return wanted.starts_with(text::trim(one, ".")) || wanted.starts_with(one);
    });
  };
  return (language.empty() || others.empty() || language == others) &&
         os::is_within('/' + other.folder, '/' + folder) &&
         (chosen.empty() || std::ranges::any_of(other.chosen, is_chosen));
}

Intent intent_of(const Call& call, const Plan& plan, const Judgement& judgement, bool checkpointed,
                 Secrets secrets) {
  Intent intent{test_run_in(call, plan, effects::Mark::runs_tests),
                deeds_in(call, plan, judgement)};
  // A piece of the line has lost the surroundings that give a secret away.
  std::vector<std::string> hidden(secrets.begin(), secrets.end());
  if (!intent.empty())
    std::ranges::move(text::secrets_in(call.command), std::back_inserter(hidden));
  intent.tests.left_out = sanitised(intent.tests.left_out, 200, hidden);
  for (std::string& name : intent.tests.chosen) name = sanitised(name, 200, hidden);
  for (Deed& deed : intent.deeds) deed.what = sanitised(deed.what, 200, hidden);
  for (const Step& step : plan.steps) {
    if (!checkpointed && changes_project(step) && intent.files.size() < kMostNamed)
      intent.files.push_back(sanitised(step.access()->target.path, 1000, secrets));
  }
  return intent;
}

TestRun run_of_code(const Call& call, const Plan& plan) {
  TestRun run = test_run_in(call, plan, effects::Mark::runs_code);
  if (run.runner.empty() && !tests_other_code(plan) && plan.is_opaque() &&
      call.kind == effects::ToolCall::Kind::shell &&
      std::ranges::any_of(plan.frames, [](const Frame& frame) {
        return frame.kind == Frame::Kind::task || frame.remote ||
               (frame.kind == Frame::Kind::program && !frame.invocation.described);
      }))
    run.runner = "a script";
  return run;
}

}  // namespace policy
