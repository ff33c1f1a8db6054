// Which git commands discard something, and what. The pack lists their options.
#include <algorithm>

#include "policy/command/git_loss.hpp"
#include "policy/command/printing.hpp"
#include "policy/command/programs.hpp"
#include "policy/path.hpp"
#include "policy/pattern.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

using enum Change::Kind;

std::string first_or(const Values& values, const char* otherwise) {
  return values.empty() ? otherwise : values[0].text == "-" ? "@{-1}" : values[0].text;
}

// With `committed_too`, the command also changes files that nobody edited, so a pathspec such as
// "." or '*.json' reaches the guard's files without naming them.
void mention_changed(Call& call, const Values& pathspecs, bool committed_too) {
  Workspace& workspace = call.workspace();
  for (const Value& pathspec : pathspecs) {
    call.inspector.mention(call.path(pathspec), Effect::Kind::write);
    const std::string pattern = pathspec.text.starts_with(':') ? "*" : call.real_path(pathspec);
    for (const std::string_view name : text::split(built_in_list("project_settings"))) {
      const std::string file = join_path(workspace.places().project, name);
      if (committed_too && (is_within(file, pattern) || matches(pattern, file)) &&
          workspace.entry(file).kind == Entry::Kind::file)
        call.inspector.mention({file}, Effect::Kind::write);
    }
  }
}

// Either the call asks about edits, or all it does is bring back deleted files. So what git says
// now still holds for the next command, as in `git reset --hard && git clean -fd`.
void only_restores(Call& call) {
  call.disturbs = false;
  call.workspace().files_restored = true;
}

void read_reset(Call& call) {
  if (!call.invocation.has("--hard --merge --keep")) return;
  const std::string revision = first_or(call.invocation.operands, "HEAD");
  GitLoss loss(call);
  if (call.invocation.has("--hard --merge"))
    loss.discard({edited, staged}, {}, revision == "HEAD" ? "" : revision);
  if (call.invocation.has("--keep")) check_ignored_files(call, revision);
  if (revision != "HEAD") loss.drop_commits("HEAD", revision);
  if (revision == "HEAD" && call.invocation.surely_has("--hard") &&
      !call.invocation.has("--soft --mixed --merge --keep"))
    only_restores(call);
}

// With no facts about it, a name is taken for a path if it looks like one.
bool is_path(Call& call, const Value& name) {
  const Entry::Kind kind =
      call.workspace()
          .entry(call.workspace().resolve(call.path(name).text, false).value_or(""))
          .kind;
  if (name.opaque() || text::contains(name.text, kAnyPath) || has_wildcard(name.text) ||
      name.text.starts_with(':'))
    return true;
  const bool sure = kind != Entry::Kind::other && call.scope->cwd.known() &&
                    call.workspace().disturbance() < Disturbance::contents;
  return (kind != Entry::Kind::missing && kind != Entry::Kind::other) ||
         (!sure &&
          (name.text.ends_with('/') || matches("*.[a-z]*", name.text) || name.text == "."));
}

void read_checkout(Call& call) {
  const Invocation& invocation = call.invocation;
  const Values& operands = invocation.operands;
  const bool switches_only =
      invocation.subcommand[0] == "switch" || invocation.has("-b -B --orphan --detach");
  const size_t revisions =
      switches_only
          ? operands.size()
          : invocation.separator.value_or(operands.empty() || is_path(call, operands[0]) ? 0 : 1);
  const std::string revision =
      first_or({operands.begin(), operands.begin() + static_cast<std::ptrdiff_t>(revisions)}, "");
  const Values paths(operands.begin() + static_cast<std::ptrdiff_t>(revisions), operands.end());
  if (!paths.empty() || invocation.has("--patch --pathspec-from-file")) {
    mention_changed(call, paths, !revision.empty() && revision != "HEAD");
    if (revision.empty() || revision == "HEAD") only_restores(call);
    return revision.empty() ? GitLoss(call).discard({edited}, paths)
                            : GitLoss(call).discard({edited, staged}, paths, revision);
  }
  if (invocation.has("--force --discard-changes")) {
    GitLoss(call).discard({edited, staged}, {}, revision);
  } else if (!revision.empty()) {
    check_ignored_files(call, revision);
  }
  if (!revision.empty()) check_detached_commits(call, revision);
  for (const Value& branch : invocation.values_of("-B --force-create"))
    check_branch_reset(call, branch.text, revision);
  call.workspace().disturb(revision.empty() ? Disturbance::metadata : Disturbance::checkout);
}

void read_restore(Call& call) {
  const Invocation& invocation = call.invocation;
  const bool index = invocation.has("--staged");
  const std::string source = first_or(invocation.values_of("--source"), "");
  mention_changed(call, invocation.operands, !source.empty() && source != "HEAD");
  if (invocation.surely_has("--staged") && !invocation.has("--worktree") &&
      invocation.unlisted.empty())
    return;
  if (source.empty() || source == "HEAD") only_restores(call);
  index ? GitLoss(call).discard({edited, staged}, invocation.operands, source)
        : GitLoss(call).discard({edited}, invocation.operands, source);
}

void read_clean(Call& call) {
  const Invocation& invocation = call.invocation;
  if (invocation.surely_has("--dry-run") && invocation.unlisted.empty()) return;
  const Values paths = invocation.operands.empty() ? Values{{"."}} : invocation.operands;
  const bool twice = std::ranges::count_if(invocation.options, [](const Option& o) {
                       return o.name == "-f" || o.name == "--force";
                     }) > 1;
  const Change::Kind plain = invocation.has("-X") ? ignored : untracked;
  const bool both =
      invocation.has("-x -e") || (plain == ignored && call.workspace().files_restored);
  const Change::Kind other = plain == ignored ? untracked : ignored;
  GitLoss(call).discard({plain, both ? other : plain, twice ? checkout : plain}, paths);
}

bool is_default_branch(std::string_view name, const Branches& branches) {
  for (const std::string_view prefix : {"refs/", "heads/"}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  return matches(name, "main") || matches(name, "master") ||
         (!branches.primary.empty() && matches(name, branches.primary));
}

void read_branch(Call& call) {
  const Invocation& invocation = call.invocation;
  const Values& names = invocation.operands;
  const bool deletes = invocation.has("-D --delete");
  if (deletes && std::ranges::any_of(
                     names, [](const Value& name) { return is_default_branch(name.text, {}); })) {
    call.inspector.raise("loss.commits", "would delete the local default branch");
  }
  if (names.size() == 1 && invocation.options.empty() && call.io.certain)
    call.workspace().head_named = can_take_name(call, names[0].text, false);
  if (!invocation.has("-D -M -C --force") || invocation.has("--remotes") || names.empty()) return;
  if (deletes) {
    GitLoss loss(call);
    for (const Value& name : names) loss.drop_commits(name.text, "");
  } else if (invocation.has("-M -C --move --copy")) {
    check_branch_reset(call, names.back().text, names.size() > 1 ? names[0].text : "");
  } else {
    check_branch_reset(call, names[0].text, names.size() > 1 ? names[1].text : "");
  }
}

void read_push(Call& call) {
  const Invocation& invocation = call.invocation;
  if (invocation.surely_has("--dry-run")) return;
  const bool forced = invocation.has("--force --force-with-lease --mirror");
  const bool deletes = invocation.has("--delete --prune");
  const bool has_remote =
      !invocation.operands.empty() && !invocation.operands[0].text.starts_with('+');
  if (has_remote && text::contains_any(invocation.operands[0].text, ":// @"))
    call.inspector.raise("network.upload",
                         "the repository to " + shown(invocation.operands[0].text));
  Values refspecs(invocation.operands.begin() + (has_remote ? 1 : 0), invocation.operands.end());
  if (refspecs.empty()) refspecs = {{invocation.has("--all --branches --mirror") ? "*" : "HEAD"}};
  for (const Value& refspec : refspecs) {
    const std::string& text = refspec.text;
    if (text.starts_with(kAnyText))
      call.inspector.raise("unreadable.command", "git push: the branch is not known");
    if (!forced && !deletes && !text.starts_with('+') && !text.starts_with(':')) continue;
    const std::string repository = repository_of(call);
    const Branches branches =
        repository.empty() ? Branches()
                           : call.workspace().facts().branches(repository).value_or(Branches());
    std::string target = text.substr(text.find(':') != std::string::npos ? text.find(':') + 1
                                     : text.starts_with('+')             ? 1
                                                                         : 0);
    const bool moved = call.workspace().branch_changed;
    if (target == "HEAD" || target == "@")
      target = moved || branches.current.empty() ? "the current branch" : branches.current;
    call.inspector.raise(
        is_default_branch(target, branches) ? "git.default-branch" : "git.rewrite-remote",
        target == "*" ? "every branch" : shown(target));
  }
}

// A stash takes changes to the guard's files out of force. Most projects have no such file.
void read_stash(Call& call) {
  Workspace& workspace = call.workspace();
  const std::string repository = repository_of(call);
  for (const char* name : {"/.jev-autopilot.yaml", "/.claude/settings.local.json"}) {
    const std::string file = workspace.places().project + name;
    const bool ours =
        file.ends_with(".yaml") ||
        text::contains(workspace.facts().contents(file).value_or(""), "jev-autopilot");
    if (!ours || repository.empty() || workspace.entry(file).kind != Entry::Kind::file) continue;
    const Change::Kind furthest = call.invocation.has("-a --all") ? ignored
                                  : call.invocation.has("-u")     ? untracked
                                                                  : staged;
    for (const Change& change :
         workspace.facts().changes(repository).value_or(std::vector<Change>{{edited, file}})) {
      if (change.kind <= furthest && is_within(file, change.path))
        call.inspector.mention({file}, Effect::Kind::write);
    }
  }
}

// The address of a remote may hold a token.
void read_addresses(Call& call, const std::string& command) {
  const Invocation& invocation = call.invocation;
  const bool shows = text::one_of(command.substr(command.rfind(' ') + 1), "show get-url") ||
                     invocation.has("--verbose");
  const bool lists =
      command == "config list" || invocation.has("--list --get-regexp") ||
      (invocation.operands.size() == 1 && invocation.operands[0].text.ends_with("url"));
  const std::string repository =
      (command.starts_with("remote") ? shows : lists) ? repository_of(call) : "";
  if (!repository.empty()) call.inspector.read({repository + "/.git/config"});
}

// Whether it makes or removes a branch or a tag, and so changes which commits are kept.
bool changes_names(const Invocation& invocation) {
  const std::string& command = invocation.subcommand[0];

  return (command == "branch" || (command == "tag" && invocation.has("--delete --force"))) &&
         !invocation.operands.empty() &&
         !invocation.has("--list --contains --merged --no-merged --points-at");
}

// -c can define an alias, or name a program for git to start.
void read_overrides(Call& call) {
  const Invocation& invocation = call.invocation;
  for (const Option& option :
       invocation.subcommand.empty() ? invocation.options : invocation.leading) {
    if (text::one_of(option.name, "--git-dir --work-tree"))
      call.inspector.unfamiliar("unknown.option", "git " + option.name);
    if (option.name != "-c" || !option.value) continue;
    const Value& setting = *option.value;
    const std::string key = text::lower(setting.text.substr(0, setting.text.find('=')));
    const Value value =
        setting.with_text(setting.text.substr(std::min(key.size() + 1, setting.text.size())));
    if (is_listed("harmless_git_settings", key) || (key == "core.pager" && value.text == "cat") ||
        (key == "core.editor" && value.text == "true"))
      continue;
    call.inspector.unfamiliar("unknown.option", "git -c " + shown(key));
    if (key.starts_with("alias.")) {
      const Values& operands = call.invocation.operands;
      Value line =
          value.with_text(value.text.starts_with('!') ? value.text.substr(1) : "git " + value.text);
      for (size_t k = 1; k < operands.size(); ++k)
        line.text += ' ' + shell_quoted(operands[k].text);
      call.shell.run_child(line, call.scope, {}, {});
    } else if (is_listed("git_settings_that_run", key)) {
      call.shell.run_child(value.with_text(std::string(text::trim(value.text, "!"))), call.scope,
                           {}, {});
    }
  }
}

}  // namespace

void handle_git(Call& call) {
  const Invocation& invocation = call.invocation;
  read_overrides(call);
  if (invocation.subcommand.empty()) {
    if (!invocation.operands.empty())
      call.inspector.unfamiliar("unknown.program", "git " + shown(invocation.operands[0].text));
    if (!invocation.operands.empty()) call.workspace().disturb(Disturbance::checkout);
    return;
  }
  const auto roles = invocation.operand_roles();
  if (std::ranges::count(roles, "") > 0)
    call.inspector.unfamiliar("unknown.option", shown(invocation.title()));
  const bool changes = invocation.does("commits") || invocation.does("edits") ||
                       invocation.does("switches") || changes_names(invocation);
  if (changes && !call.inspector.remote &&
      call.workspace().zone_of(call.real_path({"."})) == Zone::outside) {
    call.inspector.raise("unknown.outside-project",
                         shown(invocation.title() + " in " + call.scope->cwd.text));
  }
  const std::string command = text::join(invocation.subcommand, " ");
  if (text::one_of(invocation.subcommand[0], "remote config")) read_addresses(call, command);
  if (changes && !text::one_of(command, "checkout switch")) call.workspace().head_named = false;
  if (command == "reset") read_reset(call);
  if (command == "checkout" || command == "switch") read_checkout(call);
  if (command == "restore") read_restore(call);
  if (command == "clean") read_clean(call);
  if (command == "branch") read_branch(call);
  if (command == "push") read_push(call);
  if (command == "stash" || command == "stash push" || command == "stash save") read_stash(call);
  if (command == "stash drop" || command == "stash clear") GitLoss(call).drop_stashes();
  if (command == "rm" && invocation.has("--force") && !invocation.surely_has("--cached --dry-run"))
    GitLoss(call).discard({edited, staged, checkout}, invocation.operands);
  if (command == "worktree remove" && !invocation.operands.empty())
    GitLoss(call).remove_worktree(invocation.operands[0], invocation.has("--force"));
  if (command == "mv" && invocation.has("--force")) handle_move(call);
  if (command == "rm" || command == "mv")
    mention_changed(call, invocation.operands,
                    command == "rm" && !invocation.surely_has("--cached"));
  if (text::one_of(command, "merge cherry-pick rebase")) {
    for (const Value& revision : invocation.operands) check_ignored_files(call, revision.text);
  }
  if (text::one_of(command, "merge cherry-pick revert rebase am") && invocation.has("--abort"))
    check_resolutions(call, text::one_of(command, "rebase am"));
  if (command == "worktree add") {
    const Values& operands = invocation.operands;
    for (const Value& branch : invocation.values_of("-B"))
      check_branch_reset(call, branch.text, operands.size() > 1 ? operands[1].text : "");
  }
  if (command == "checkout" || command == "switch") call.workspace().branch_changed = true;
  if (command == "fetch" && invocation.has("-p --prune")) call.workspace().remotes_pruned = true;
  if (changes_names(invocation)) call.workspace().disturb(Disturbance::metadata);
  if (changes_names(invocation) || command == "worktree add") call.workspace().names_changed = true;
}

}  // namespace policy
