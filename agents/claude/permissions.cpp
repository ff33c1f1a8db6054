#include "agents/claude/permissions.hpp"

#include <algorithm>

#include "os/path.hpp"
#include "project/repository.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace agents::claude {
namespace {

using effects::Effect;
using effects::Step;

constexpr size_t kMostLookedAt = 20'000;

// In a rule for a command, a tool or a host, only the star is special.
bool matches_stars(std::string_view rule, std::string_view text) {
  std::string pattern;
  for (const char c : rule)
    c == '*' ? pattern.push_back(c) : text::append_escaped(pattern, {&c, 1});
  return text::matches(pattern, text, text::Case::folded);
}

// A command as it was typed, and as it is without the program's folder and its own options: `git -C
// . commit` is `git commit`.
std::vector<std::string> spellings_of(const effects::Frame& frame) {
  std::string arguments;
  for (const effects::Value& word : std::span(frame.words).subspan(1)) arguments += ' ' + word.text;
  std::vector<std::string> spellings{frame.words[0].text + arguments};
  const effects::Invocation& invocation = frame.invocation;
  if (invocation.program.empty()) return spellings;
  spellings.push_back(invocation.program + arguments);
  std::string options;
  std::string operands;
  for (const effects::Option& option : invocation.options)
    options += ' ' + option.name + (option.value ? ' ' + option.value->text : "");
  for (const effects::Value& operand : invocation.operands) operands += ' ' + operand.text;
  spellings.push_back(invocation.title() + options + operands);
  spellings.push_back(invocation.title() + operands + options);
  return spellings;
}

bool covers_command(std::string rule, const effects::Frame& frame) {
  if (rule.ends_with(":*")) rule.replace(rule.size() - 2, 1, " ");
  // Quotes are gone from a plan's words.
  std::erase_if(rule, [](char c) { return c == '"' || c == '\'' || c == '\\'; });
  const std::string_view fixed = std::string_view(rule).substr(0, rule.find('*'));
  return std::ranges::any_of(spellings_of(frame), [&](std::string& command) {
    std::erase_if(command, [](char c) { return c == '"' || c == '\'' || c == '\\'; });
    // What is not known could be the rest of the rule.
    const size_t hole = command.find_first_of(effects::kHoles);
    if (hole != std::string::npos && (fixed.starts_with(command.substr(0, hole)) ||
                                      (!fixed.empty() && command.starts_with(fixed))))
      return true;
    return matches_stars(rule, command) ||
           (rule.ends_with(" *") && matches_stars(rule, command + ' '));
  });
}

// A rule's path, which is written as in .gitignore: what matches a folder matches all it holds.
class PathRule {
 public:
  PathRule(std::string_view typed, const PermissionRule& rule, const effects::Layout& layout,
           const std::string& cwd) {
    const auto add = [&](const std::string& folder, std::string_view rest) {
      const std::string pattern = os::normal_path("/", rest).substr(1);
      // Names are matched by the letter, so ".." must be taken out of the folder instead.
      std::string base = folder;
      for (rest = text::trim(rest, "/"); rest.starts_with("../"); rest.remove_prefix(3))
        base = os::parent_of(base);
      anchors_.emplace_back(base, os::join_path(pattern, "**"));
    };
    if (typed.starts_with("~/") || typed == "~") {
      for (const auto* places : {&layout.named, &layout.real}) add(places->home, typed.substr(1));
      return;
    }
    if (typed.starts_with('/'))
      add("/", typed);  // With one slash it is not absolute, but is often meant so.
    if (typed.starts_with("//")) return;
    if (typed.starts_with('/')) add(rule.root, typed);
    // One name, or one folder with all it holds, matches at any depth.
    std::string_view name = typed.starts_with("./") ? typed.substr(2) : typed;
    if (name.ends_with("/**")) name.remove_suffix(3);
    const bool anywhere = !typed.starts_with('/') && !text::contains(text::trim(name, "/"), '/');
    for (const std::string& folder : {layout.named.project, layout.real.project, cwd})
      add(folder, anywhere ? "**/" + std::string(name) : std::string(typed));
  }

  bool matches(const std::string& path) const {
    return std::ranges::any_of(anchors_, [&](const auto& anchor) {
      return os::is_within(path, anchor.first) &&
             text::matches_path(anchor.second, os::relative_to(path, anchor.first),
                                text::Case::folded);
    });
  }

  // Whether something below `folder` matches, or there is too much to look through.
  bool matches_inside(const std::string& folder, const std::string& names,
                      effects::Facts& facts) const {
    const bool related = std::ranges::any_of(anchors_, [&](const auto& anchor) {
      return os::is_within(folder, anchor.first) || os::is_within(anchor.first, folder);
    });
    std::vector<std::string> pending;
    if (related) pending.push_back(folder);
    for (size_t next = 0, looked_at = 0; next < pending.size(); ++next) {
      for (const std::string& name : facts.names_in(pending[next])) {
        std::string path = os::join_path(pending[next], name);
        if (++looked_at > kMostLookedAt ||
            (text::matches(names, name, text::Case::folded) && matches(path)))
          return true;
        if (name != ".git" && name != "node_modules" &&
            facts.entry(path).kind == effects::Entry::Kind::directory)
          pending.push_back(std::move(path));
      }
    }
    return false;
  }

 private:
  std::vector<std::pair<std::string, std::string>> anchors_;  // A folder, and a pattern below it.
};

bool covers_file(const PathRule& rule, const Step& step, effects::Facts& facts) {
  const effects::Access& file = *step.access();
  // What git records is no edit of the user's files.
  if (file.how == effects::Writing::records) return false;
  if (!file.resolved || rule.matches(file.target.path) || rule.matches(file.target.named))
    return true;
  const bool reaches_inside =
      file.tree || (step.effect == Effect::write && file.before == effects::Entry::Kind::directory);
  return reaches_inside &&
         rule.matches_inside(file.target.path, file.target.below.value_or("*"), facts);
}

bool covers_tracked(const PathRule& rule, const effects::Frame& frame, effects::Facts& facts) {
  if (!frame.marks.has(effects::Mark::shows_tracked)) return false;
  const std::string top = project::work_tree_of(facts, frame.cwd);
  return std::ranges::any_of(facts.files_in(top, "HEAD").value_or(std::vector<std::string>()),
                             [&](const std::string& file) { return rule.matches(file); });
}

// What cannot be followed may do anything to a path that it is given.
bool may_change(const Step& step) {
  return step.access()->mentioned == effects::Mention::read || step.effect == Effect::write ||
         step.effect == Effect::remove || step.effect == Effect::move ||
         step.effect == Effect::chmod || step.access()->mentioned == effects::Mention::changed;
}

}  // namespace

bool covers(const PermissionRule& rule, const effects::ToolCall& call, const effects::Plan& plan,
            const std::string& cwd, effects::Facts& facts) {
  const std::string_view typed = text::trim(rule.text);
  const std::string tool(text::trim(typed.substr(0, typed.find('('))));
  std::string specifier(text::trim(typed.substr(std::min(typed.find('('), typed.size()))));
  if (!specifier.empty())
    specifier =
        text::trim(specifier.substr(1, specifier.size() - (specifier.ends_with(')') ? 2 : 1)));
  const auto any_step = [&](auto test) { return std::ranges::any_of(plan.steps, test); };
  const bool same_tool = matches_stars(tool, call.tool) || call.tool.starts_with(tool + "__");
  const bool shell = text::lower(tool) == "bash";
  if (specifier.empty() || specifier == "*")
    return same_tool || (shell && call.kind == effects::ToolCall::Kind::shell);

  if (shell) {
    // As in Bash(run_in_background:true), a rule may name an argument of the tool.
    if (text::matches_any("run_in_background:* timeout:* dangerouslyDisableSandbox:* description:*",
                          specifier))
      return same_tool;
    return (call.kind == effects::ToolCall::Kind::shell &&
            matches_stars(specifier, text::trim(call.command))) ||
           any_step([&](const Step& step) {
             return step.effect == Effect::run &&
                    covers_command(specifier, plan.frames[step.frame]);
           });
  }
  if (specifier.starts_with("domain:")) {
    return any_step([&](const Step& step) {
      return step.transfer() != nullptr &&
             matches_stars(text::trim(specifier.substr(7), " ."), step.transfer()->host);
    });
  }
  const bool reading = text::one_of(text::lower(tool), "read grep glob");
  if (!reading && !text::one_of(text::lower(tool), "edit write multiedit notebookedit"))
    return same_tool;
  const PathRule paths(specifier, rule, plan.layout, cwd);
  if (reading && std::ranges::any_of(plan.frames, [&](const effects::Frame& frame) {
        return covers_tracked(paths, frame, facts);
      }))
    return true;
  // What may not be read may not be edited either.
  return any_step([&](const Step& step) {
    return step.access() != nullptr && (reading || may_change(step)) &&
           covers_file(paths, step, facts);
  });
}

}  // namespace agents::claude
