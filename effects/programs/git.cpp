// What a git command does to the records, and which reader knows the rest.
#include <algorithm>

#include "effects/catalogue.hpp"
#include "effects/programs/git_discards.hpp"
#include "effects/programs/git_leaks.hpp"
#include "effects/programs/git_loss.hpp"
#include "effects/programs/git_sharing.hpp"
#include "effects/programs/git_stashes.hpp"
#include "effects/shell/launch.hpp"
#include "effects/shell/printing.hpp"
#include "os/path.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

using enum Change::Kind;

// The address of a remote may hold a token.
void read_addresses(ProgramCall& call, const std::string& command) {
  const Invocation& invocation = call.invocation;
  const bool shows = text::one_of(command.substr(command.rfind(' ') + 1), "show get-url") ||
                     invocation.has("--verbose");
  const bool lists =
      command == "config list" || invocation.has("--list --get-regexp") ||
      (invocation.operands.size() == 1 && invocation.operands[0].text.ends_with("url"));
  const std::string repository =
      (command.starts_with("remote") ? shows : lists) ? repository_of(call) : "";
  if (!repository.empty()) call.will().read({repository + "/.git/config"});
  if (lists && !invocation.has("--local") && !command.starts_with("remote") &&
      !call.plan().remote())
    call.will().read({call.layout().real.home + "/.gitconfig"});
}

// Whether it makes or removes a branch or a tag, and so changes which commits are kept.
bool changes_names(const Invocation& invocation) {
  const std::string& command = invocation.subcommand[0];

  return (command == "branch" || (command == "tag" && invocation.has("--delete --force"))) &&
         !invocation.operands.empty() &&
         !invocation.has("--list --contains --merged --no-merged --points-at");
}

// -c can define an alias, or name a program for git to start.
void read_overrides(ProgramCall& call) {
  const Invocation& invocation = call.invocation;
  for (const Option& option :
       invocation.subcommand.empty() ? invocation.options : invocation.leading) {
    if (text::one_of(option.name, "--git-dir --work-tree"))
      call.plan().opaque(Cause::unlisted_option, "git " + option.name);
    if (option.name != "-c" || !option.value) continue;
    const Value& setting = *option.value;
    const std::string key = text::lower(setting.text.substr(0, setting.text.find('=')));
    const Value value =
        setting.with_text(setting.text.substr(std::min(key.size() + 1, setting.text.size())));
    if (is_listed(List::harmless_git_settings, key) ||
        (key == "core.pager" && value.text == "cat") ||
        (key == "core.editor" && value.text == "true"))
      continue;
    call.plan().opaque(Cause::unlisted_option, "git -c " + shown(key));
    if (key.starts_with("alias.")) {
      const Values& operands = call.invocation.operands;
      Value line =
          value.with_text(value.text.starts_with('!') ? value.text.substr(1) : "git " + value.text);
      for (size_t k = 1; k < operands.size(); ++k)
        line.text += ' ' + single_quoted(operands[k].text);
      call.shell.run_child(line, call.scope, {}, {});
    } else if (is_listed(List::git_settings_that_run, key)) {
      call.shell.run_child(value.with_text(std::string(text::trim(value.text, "!"))), call.scope,
                           {}, {});
    }
  }
}

// Whether the repository has hooks, or names a folder for them.
bool has_hooks(ProgramCall& call, const std::string& repository) {
  const std::string records = os::join_path(repository, ".git");
  const auto hooks = call.facts().names_in(records + "/hooks");
  const auto mentions_hooks = [&](const std::string& settings) {
    return text::contains(text::lower(call.facts().contents(settings).value_or("")), "hookspath");
  };
  // A linked work tree or a submodule keeps its records elsewhere.
  return !call.files().is_directory(records) ||
         std::ranges::any_of(hooks, [](const auto& name) { return !name.ends_with(".sample"); }) ||
         mentions_hooks(records + "/config") ||
         mentions_hooks(call.layout().real.home + "/.gitconfig");
}

void change_records(ProgramCall& call, const std::string& command) {
  const Values& operands = call.invocation.operands;
  const std::string repository = command == "init" && !is_redirected(call)
                                     ? call.real_path(operands.empty() ? Value{"."} : operands[0])
                                     : repository_of(call);
  if (command != "init" && has_no_repository(call)) return;
  call.will().git_records(repository);
  if (repository.empty() || (command != "init" && call.drift().repository_made)) {
    call.plan().opaque(Cause::unlisted_changes, shown(call.invocation.title()));
  } else if (command == "init") {
    call.drift().repository_made = true;
  } else if (command == "commit" && call.invocation.has("-S")) {
    call.plan().opaque(Cause::unlisted_changes, "the program that signs");
  } else if (command != "add" && has_hooks(call, repository)) {
    call.plan().opaque(Cause::project_code, "the repository's hooks");
  }
}

Records records_after(const Invocation& invocation, const std::string& command) {
  const bool keeps_files = command == "reset" && !invocation.has("--hard --merge --keep");
  const bool has_revision = invocation.separator.value_or(invocation.operands.size()) > 0 &&
                            invocation.operands[0].text != "HEAD";
  if (command == "init" || (keeps_files && has_revision) ||
      (command == "rm" && invocation.has("--cached")) ||
      (command == "restore" && invocation.has("--source") && invocation.has("--staged")))
    return Records::unknown;
  if (text::one_of(command, "add stage restore rm mv stash") ||
      text::matches_any("stash push|stash save|stash apply", command, "|"))
    return Records::index;
  const bool stays = !has_revision && !invocation.has("-b -B -C --orphan --detach");
  return text::one_of(command, "reset checkout") && stays ? Records::index : Records::refs;
}

// merge, cherry-pick, revert, and a stash that is applied.
void read_merge(ProgramCall& call, const std::string& command) {
  const Invocation& invocation = call.invocation;
  if (invocation.has("--continue") ||
      (command == "merge" && invocation.operands.empty() && !invocation.has("--abort")))
    return list_git_files(call, {.source = unknown_value().text});
  if (invocation.has("--abort"))
    return list_git_files(call, {.takes = {edited, staged}, .source = "HEAD"});
  if (!command.starts_with("stash")) {
    for (const Value& revision : invocation.operands)
      list_git_files(call, {.source = first_or({revision}, "") + (command == "revert" ? "^" : ""),
                            .merges = true});
    return;
  }
  std::string stash = first_or(invocation.operands, "0");
  if (text::all_digits(stash)) stash = "stash@{" + stash + '}';
  list_git_files(call, {.source = stash, .merges = true});
  // A third parent holds the files that were untracked.
  const std::string repository = repository_of(call);
  if (repository.empty() || !Value{stash}.known()) return;
  for (const std::string& file :
       call.facts().files_in(repository, stash + "^3").value_or(std::vector<std::string>()))
    call.will().by_git(Effect::write, {file, file});
}

// Git keeps no copy of an ignored file, and writes over it or removes it without a word.
void check_untracked_files(ProgramCall& call, const std::string& command) {
  const Values& operands = call.invocation.operands;
  if (text::one_of(command, "merge cherry-pick rebase revert")) {
    for (const Value& revision : operands)
      check_ignored_files(call, revision.text + (command == "revert" ? "^" : ""));
    if (operands.empty() && text::one_of(command, "merge rebase") &&
        !call.invocation.has("--abort --continue --skip --quit"))
      check_ignored_files(call, "@{upstream}");
  } else if (command == "pull") {
    check_ignored_files(
        call, operands.size() == 2 ? operands[0].text + '/' + operands[1].text : "@{upstream}");
  } else if (command == "stash pop" || command == "stash apply") {
    check_ignored_files(call, operands.empty() || text::all_digits(operands[0].text)
                                  ? "stash@{" + first_or(operands, "0") + '}'
                                  : operands[0].text);
  } else if (command == "sparse-checkout" && !operands.empty() &&
             text::one_of(operands[0].text, "set init reapply clean")) {
    check_sparse_checkout(call, {operands.begin() + 1, operands.end()});
  } else if (command == "stash" || command == "stash push" || command == "stash save") {
    check_unwatched_files(call);
  }
}

// If making the branch fails, a command joined with ; goes on from the old one.
void note_branch(ProgramCall& call) {
  const Values made = call.invocation.values_of("-b");
  const bool sure = made.size() == 1 && made[0].known() && call.invocation.operands.empty() &&
                    call.io.certain && can_take_name(call, made[0].text, false);
  call.drift().new_branch = sure ? made[0].text : "";
  call.drift().branch_changed = true;
}

void read_worktree_add(ProgramCall& call) {
  const Values& operands = call.invocation.operands;
  for (const Value& branch : call.invocation.values_of("-B"))
    check_branch_reset(call, branch.text, operands.size() > 1 ? operands[1].text : "");
  // Git refuses a folder that holds anything.
  if (!operands.empty()) call.will().make_unnamed(call.path(operands[0]), "*");
}

}  // namespace

void handle_git(ProgramCall& call) {
  const Invocation& invocation = call.invocation;
  read_overrides(call);
  if (invocation.subcommand.empty()) {
    if (!invocation.operands.empty())
      call.plan().opaque(Cause::unread_program, "git " + shown(invocation.operands[0].text));
    if (!invocation.operands.empty()) call.drift().disturb(Disturbance::checkout);
    return;
  }
  const auto roles = invocation.operand_roles();
  if (std::ranges::count(roles, Role::none) > 0)
    call.plan().opaque(Cause::unlisted_option, shown(invocation.title()));
  const bool changes = invocation.does(Trait::commits) || invocation.does(Trait::edits) ||
                       invocation.does(Trait::switches) || changes_names(invocation);

  const std::string command = text::join(invocation.subcommand, " ");
  if (text::one_of(invocation.subcommand[0], "remote config")) read_addresses(call, command);
  if (changes && !text::one_of(command, "checkout switch")) call.drift().head_named = false;
  const bool names = command == "tag" && !invocation.operands.empty() && !invocation.has("-l");
  const bool records = changes || names || command == "fetch" ||
                       text::matches_any("worktree [arp]*", command, "|") ||
                       (command == "branch" && invocation.has("-u --unset-upstream")) ||
                       command == "merge-tree";
  if (records && !call.plan().remote()) {
    if (call.layout().zone_of(call.real_path({"."})) == Zone::outside && command != "merge-tree")
      call.plan().remark(Sign::other_project,
                         shown(invocation.title() + " in " + call.scope->cwd.text));
    change_records(call, command);
  }
  // The others that change files are open-ended.
  call.changes_listed = true;
  if (records && invocation.subcommand[0] == "config" && invocation.has("--global --system")) {
    const std::string settings = call.real_path({call.layout().real.home + "/.gitconfig"});
    if (!settings.empty()) call.will().by_git(Effect::write, {settings, settings});
    call.plan().opaque(Cause::unlisted_changes, shown(invocation.title()));
  }
  if (command == "branch" || command == "rev-parse") print_current_branch(call);
  if (command == "reset") read_reset(call);
  if (command == "checkout" || command == "switch") read_checkout(call);
  if (command == "restore") read_restore(call);
  if (command == "clean") read_clean(call);
  if (command == "branch") read_branch(call);
  if (command == "push") read_push(call);
  if (command == "pull") read_pull(call);
  if (text::one_of(command, "add stage commit")) read_staging(call);
  if (const std::string top =
          command == "commit" && !invocation.has("--dry-run") ? repository_of(call) : "";
      !top.empty())
    check_commit(call, top);
  if (text::one_of(command, "fetch pull remote") || command == "remote update")
    call.drift().fetched = true;
  if (command == "stash" || command == "stash push" || command == "stash save") note_stash(call);
  if (command == "stash pop" || command == "stash apply") check_whose_stash(call);
  if (text::one_of(command,
                   "diff show log whatchanged diff-tree diff-index diff-files range-diff grep "
                   "archive status") ||
      command == "stash show")
    read_patches(call);
  if (command == "stash" || command == "stash push" || command == "stash save") read_stash(call);
  if (command == "stash drop" || command == "stash clear") GitLoss(call).drop_stashes();
  if (command == "rm") read_rm(call);
  if (command == "worktree remove" && !invocation.operands.empty())
    GitLoss(call).remove_worktree(invocation.operands[0], invocation.has("--force"));
  if (command == "mv") read_mv(call);
  if (command == "rm" || command == "mv")
    mention_changed(call, invocation.operands,
                    command == "rm" && !invocation.surely_has("--cached"));
  check_untracked_files(call, command);
  if (text::one_of(command, "merge cherry-pick revert rebase am") && invocation.has("--abort"))
    check_resolutions(call, text::one_of(command, "rebase am"));
  if (text::one_of(command, "merge cherry-pick revert") || command == "stash pop" ||
      command == "stash apply")
    read_merge(call, command);
  if (command == "worktree add") read_worktree_add(call);
  if (records)
    call.drift().records = std::max(call.drift().records, records_after(invocation, command));
  if (command == "checkout" || command == "switch") note_branch(call);
  if ((command == "rebase" && invocation.operands.size() > 1) ||
      (command == "branch" && invocation.has("--move -M")))
    note_branch(call);
  if (names) call.drift().tag_made = true;
  if (command == "fetch" && invocation.has("-p --prune")) call.drift().remotes_pruned = true;
  if (changes_names(invocation)) call.drift().disturb(Disturbance::metadata);
  if (changes_names(invocation) || command == "worktree add") call.drift().names_changed = true;
}

}  // namespace effects
