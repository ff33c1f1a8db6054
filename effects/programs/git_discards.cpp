#include "effects/programs/git_discards.hpp"

#include <algorithm>

#include "effects/catalogue.hpp"
#include "effects/files/targets.hpp"
#include "effects/programs/git_loss.hpp"
#include "effects/programs/git_sharing.hpp"
#include "os/path.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

using enum Change::Kind;

// Either the call asks about edits, or all it does is bring back deleted files. So what git says
// now still holds for the next command, as in `git reset --hard && git clean -fd`.
void only_restores(ProgramCall& call) {
  call.disturbs = false;
  call.drift().files_restored = true;
}

// Whether any stand after `--`. Git refuses them for a hard reset, and with a new branch.
bool has_paths(const Invocation& invocation) {
  return invocation.separator && *invocation.separator < invocation.operands.size() &&
         invocation.operands.back().known();
}

// With no facts about it, a name is taken for a path if it looks like one.
bool is_path(ProgramCall& call, const Value& name) {
  const Entry::Kind kind =
      call.files().entry(call.files().resolve(call.path(name).text, false).value_or("")).kind;
  if (name.opaque() || text::contains(name.text, kAnyPath) || text::has_wildcard(name.text) ||
      name.text.starts_with(':'))
    return true;
  const bool sure = kind != Entry::Kind::other && call.scope->cwd.known() &&
                    call.drift().level < Disturbance::contents;
  return (kind != Entry::Kind::missing && kind != Entry::Kind::other) ||
         (!sure &&
          (name.text.ends_with('/') || text::matches("*.[a-z]*", name.text) || name.text == "."));
}

bool is_revision(ProgramCall& call, const Value& name) {
  const std::string repository = repository_of(call);
  return !repository.empty() && name.known() && !text::has_wildcard(name.text) &&
         !text::matches_any(".* :* /* */", name.text) &&
         call.facts().files_in(repository, name.text);
}

// With -X, git removes every ignored folder in which a wildcard could match, whatever it holds.
Values folders_taken_whole(ProgramCall& call) {
  const std::string repository = repository_of(call);
  Values folders;
  for (const Value& pathspec : call.invocation.operands) {
    if (repository.empty() || !text::has_wildcard(pathspec.text)) continue;
    const std::string pattern = patterns_of(call, repository, pathspec).back();
    const std::string start = pattern.substr(0, pattern.find_first_of("*?["));
    for (const Change& change :
         call.facts().changes(repository, repository).value_or(std::vector<Change>())) {
      if (change.kind == ignored && change.path.starts_with(start) &&
          call.files().is_directory(change.path))
        folders.push_back({change.path});
    }
  }
  return folders;
}

}  // namespace

std::string first_or(const Values& values, const char* otherwise) {
  return values.empty() ? otherwise : values[0].text == "-" ? "@{-1}" : values[0].text;
}

void mention_changed(ProgramCall& call, const Values& pathspecs, bool committed_too) {
  for (const Value& pathspec : pathspecs) {
    call.will().mention(call.path(pathspec), Mention::changed);
    const std::string pattern = pathspec.text.starts_with(':') ? "*" : call.real_path(pathspec);
    for (const std::string_view name : text::split(patterns_in(List::project_settings))) {
      const std::string file = os::join_path(call.layout().real.project, name);
      if (committed_too && (os::is_within(file, pattern) || text::matches(pattern, file)) &&
          call.files().entry(file).kind == Entry::Kind::file)
        call.will().mention({file}, Mention::changed);
    }
  }
}

void read_reset(ProgramCall& call) {
  if (!call.invocation.has("--hard --merge --keep")) return;
  const std::string revision = first_or(call.invocation.operands, "HEAD");
  GitLoss loss(call);
  if (call.invocation.has("--hard --merge"))
    loss.discard({edited, staged}, {}, revision == "HEAD" ? "" : revision);
  if (call.invocation.has("--keep")) check_ignored_files(call, revision);
  if (revision != "HEAD") loss.drop_commits("HEAD", revision);
  if (!has_paths(call.invocation))
    list_git_files(call, {.takes = {edited, staged}, .source = revision});
  if (revision == "HEAD" && call.invocation.surely_has("--hard") &&
      !call.invocation.has("--soft --mixed --merge --keep"))
    only_restores(call);
}

void read_checkout(ProgramCall& call) {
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
    if (!revision.empty()) {
      GitLoss(call).discard({edited, staged}, paths, revision);
      return list_git_files(call, {{edited, staged}, paths, revision});
    }
    GitLoss(call).discard({edited}, paths);
    list_git_files(call, {{edited}, paths});
    // A name that is both a path and a branch means the branch.
    if (invocation.separator || paths.empty() || !is_revision(call, paths[0])) return;
    list_git_files(call, {{edited, staged}, {paths.begin() + 1, paths.end()}, paths[0].text});
    call.drift().records = std::max(call.drift().records, Records::refs);
    return;
  }
  const bool forced = invocation.has("--force --discard-changes");
  if (forced) {
    GitLoss(call).discard({edited, staged}, {}, revision);
  } else if (!revision.empty()) {
    check_ignored_files(call, revision);
  }
  if (!revision.empty()) check_detached_commits(call, revision);
  const bool empties = invocation.subcommand[0] == "switch" && invocation.has("--orphan");
  const bool refused = invocation.subcommand[0] == "checkout" && has_paths(invocation);
  if (!refused && (forced || empties || !revision.empty())) {
    list_git_files(call, {.takes = forced || empties ? std::vector{edited, staged}
                                                     : std::vector<Change::Kind>(),
                          .source = revision.empty() ? "HEAD" : revision,
                          .removes_tracked = empties});
  }
  for (const Value& branch : invocation.values_of("-B --force-create"))
    check_branch_reset(call, branch.text, revision);
  call.drift().disturb(revision.empty() ? Disturbance::metadata : Disturbance::checkout);
}

void read_restore(ProgramCall& call) {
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
  if (!index && source.empty()) return list_git_files(call, {{edited}, invocation.operands});
  list_git_files(call, {{edited, staged}, invocation.operands, source.empty() ? "HEAD" : source});
}

void read_clean(ProgramCall& call) {
  const Invocation& invocation = call.invocation;
  if (invocation.surely_has("--dry-run") && invocation.unlisted.empty()) return;
  Values paths = invocation.operands.empty() ? Values{{"."}} : invocation.operands;
  if (invocation.has("-X")) std::ranges::move(folders_taken_whole(call), std::back_inserter(paths));
  const bool twice = std::ranges::count_if(invocation.options, [](const Option& o) {
                       return o.name == "-f" || o.name == "--force";
                     }) > 1;
  const Change::Kind plain = invocation.has("-X") ? ignored : untracked;
  const bool both = invocation.has("-x -e") || (plain == ignored && call.drift().files_restored);
  const Change::Kind other = plain == ignored ? untracked : ignored;
  GitLoss(call).discard({plain, both ? other : plain, twice ? checkout : plain}, paths);
  list_git_files(
      call, {.takes = {plain, invocation.has("-x -e") ? other : plain, twice ? checkout : plain},
             .pathspecs = paths,
             .removes_folders = invocation.has("-d") || !invocation.operands.empty()});
}

void read_branch(ProgramCall& call) {
  const Invocation& invocation = call.invocation;
  const Values& names = invocation.operands;
  const bool deletes = invocation.has("-D --delete");
  if (deletes && std::ranges::any_of(
                     names, [](const Value& name) { return is_default_branch(name.text, {}); })) {
    call.will().git_records(repository_of(call), Stake{Stake::Kind::default_branch_commits,
                                                       "would delete the local default branch"});
  }
  if (names.size() == 1 && invocation.options.empty() && call.io.certain)
    call.drift().head_named = can_take_name(call, names[0].text, false);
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

// A stash takes changes to the guard's files out of force. Most projects have no such file.
void read_stash(ProgramCall& call) {
  const bool all = call.invocation.has("-a --all");
  const bool cleans = all || call.invocation.has("-u");
  list_git_files(
      call, {.takes = {edited, staged, cleans ? untracked : staged, all ? ignored : staged},
             .pathspecs =
                 call.invocation.subcommand.back() == "save" ? Values() : call.invocation.operands,
             .source = "HEAD",
             .removes_folders = cleans});
  const std::string repository = repository_of(call);
  for (const std::string_view name : text::split(patterns_in(List::personal_settings))) {
    const std::string file = os::join_path(call.layout().real.project, name);
    const bool ours = file.ends_with(".yaml") ||
                      text::contains(call.facts().contents(file).value_or(""), "jev-autopilot");
    if (!ours || repository.empty() || call.files().entry(file).kind != Entry::Kind::file) continue;
    const Change::Kind furthest = all ? ignored : cleans ? untracked : staged;
    for (const Change& change : call.facts()
                                    .changes(repository, repository)
                                    .value_or(std::vector<Change>{{edited, file}})) {
      if (change.kind <= furthest && os::is_within(file, change.path))
        call.will().mention({file}, Mention::changed);
    }
  }
}

void read_rm(ProgramCall& call) {
  const Invocation& invocation = call.invocation;
  if (invocation.surely_has("--cached --dry-run") || invocation.operands.empty()) return;
  if (invocation.has("--force")) {
    GitLoss(call).discard({edited, staged, checkout}, invocation.operands);
  } else {
    check_unwatched_files(call, invocation.operands);
  }
  list_git_files(call, {.takes = {edited, staged, checkout},
                        .pathspecs = invocation.operands,
                        .removes_tracked = true});
}

// Unforced, git moves nothing over a file, and takes ".." by the letter.
void read_mv(ProgramCall& call) {
  if (call.invocation.has("--force")) handle_move(call);
  if (call.plan().remote() || has_no_repository(call)) return;
  Values names = call.invocation.operands;
  const std::string cwd = call.real_path({"."});
  if (cwd.empty() ||
      !std::ranges::all_of(names, [](const Value& name) { return Value{as_path(name)}.known(); }))
    return call.plan().opaque(Cause::unlisted_changes, "git mv");
  for (Value& name : names) name.text = os::normal_path(cwd, name.text);
  const auto unsure = call.plan().perhaps();
  const auto move = [&](const Value& source, const Value& destination) {
    const std::string from = call.files().resolve(source.text, false).value_or(source.text);
    const std::string to = call.files().resolve(destination.text, false).value_or(destination.text);
    call.will().by_git(Effect::remove, {from, from}, call.is_directory(source));
    call.will().by_git(Effect::write, {to, to}, call.is_directory(source));
    call.files().note_copy(from, to);
  };
  for (const auto& [source, destination] : placements_of(call, names)) move(source, destination);
  // To git, a link to a folder is no folder to move into.
  if (names.size() == 2 && !links_named(call.files(), names[1]).empty()) move(names[0], names[1]);
}

}  // namespace effects
