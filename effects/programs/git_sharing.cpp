#include "effects/programs/git_sharing.hpp"

#include <algorithm>

#include "effects/catalogue.hpp"
#include "effects/programs/git_files.hpp"
#include "effects/programs/git_leaks.hpp"
#include "effects/programs/search.hpp"
#include "effects/shell/printing.hpp"
#include "os/path.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

std::vector<std::string> selected_by(ProgramCall& call, const std::string& repository,
                                     const Values& pathspecs) {
  std::vector<std::string> patterns;
  for (const Value& pathspec : pathspecs)
    std::ranges::move(patterns_of(call, repository, pathspec), std::back_inserter(patterns));
  return patterns.empty() ? std::vector{repository} : patterns;
}

// The branch that the line will be on; empty if that is not known.
std::string current_branch(ProgramCall& call, const Branches& branches) {
  return call.drift().branch_changed ? call.drift().new_branch : branches.current;
}

bool names_side_branch(ProgramCall& call, const std::string& repository, const Branches& branches,
                       const std::string& remote, const Value& refspec) {
  const size_t colon = refspec.text.find(':');
  std::string target = refspec.text.substr(colon + 1);
  if (target == "HEAD" && colon == std::string::npos) target = current_branch(call, branches);
  const auto is_plain = [](char c) { return text::is_word(c) || text::contains("/.-", c); };
  if (target.empty() || colon == 0 || !refspec.known() || refspec.text.starts_with('+') ||
      !std::ranges::all_of(target, is_plain) ||
      text::matches_any("refs/* heads/* tags/* HEAD", target))
    return false;
  // A lease is for rewriting a branch's own history, not for putting another in its place.
  std::string source = refspec.text.substr(0, colon);
  if (source == "HEAD") source = current_branch(call, branches);
  if (call.invocation.has("--force-with-lease") && source != target) return false;
  const bool may_be_tag =
      call.drift().tag_made ||
      call.facts().files_in(repository, "refs/tags/" + refspec.text.substr(0, colon));
  call.plan().frame().branches.push_back(target);
  if (may_be_tag || is_default_branch(target, branches) ||
      is_listed(List::deployed_branches, text::lower(target)))
    return false;
  // A lease protects only the commits that have not been fetched. After a fetch it protects none.
  const bool leased = call.invocation.has("--force-with-lease");
  if (leased && (call.drift().fetched || !call.invocation.values_of("--force-with-lease").empty()))
    return false;
  const std::string other = call.facts().other_author(repository, remote, target, leased);
  if (!other.empty())
    call.plan().remark(Sign::others_work, shown(target) + " holds commits by " + shown(other));
  return other.empty();
}

// Marks the command if it talks only to the project's remote. Returns the repository if so.
std::string mark_own_remote(ProgramCall& call, bool pushes) {
  const Values& operands = call.invocation.operands;
  std::string repository = call.plan().frame().guessed ? "" : repository_of(call);
  if (!call.in_project({"."}) && !os::is_within(call.layout().real.project, repository)) return "";
  const auto remotes = repository.empty() ? std::nullopt : call.facts().remotes(repository);
  if (!remotes || remotes->own.empty() || (pushes && remotes->redirected)) return "";
  const auto is_own = [&](const auto& followed) { return followed.second == remotes->own; };
  const auto followed = remotes->followed.find(
      current_branch(call, call.facts().branches(repository).value_or(Branches())));
  const bool own =
      !operands.empty() ? operands[0].text == remotes->own
      : followed != remotes->followed.end()
          ? is_own(*followed)
          : !call.drift().branch_changed || std::ranges::all_of(remotes->followed, is_own);
  if (!own) return "";
  call.plan().frame().marks.add(Mark::own_remote);
  return repository;
}

void mark_push(ProgramCall& call, const Values& refspecs) {
  const std::string repository = mark_own_remote(call, true);
  const auto branches = repository.empty() ? std::nullopt : call.facts().branches(repository);
  if (branches && std::ranges::all_of(refspecs, [&](const Value& refspec) {
        return names_side_branch(call, repository, *branches,
                                 call.facts().remotes(repository).value_or(Remotes()).own, refspec);
      }))
    call.plan().frame().marks.add(Mark::side_branch);
}

// Adding lines to a .gitignore is taken to ignore no less.
bool may_ignore_less(ProgramCall& call) {
  return std::ranges::any_of(call.plan().steps(), [](const Step& step) {
    return step.access() != nullptr && os::base_name(step.access()->target.path) == ".gitignore" &&
           (step.effect == Effect::remove || step.effect == Effect::move ||
            (step.effect == Effect::write && step.access()->how != Writing::append &&
             step.access()->before != Entry::Kind::missing));
  });
}

// Whether the list of patterns in the file `list` takes `path`, which is relative, once the line
// has changed it.
bool ignores(ProgramCall& call, const std::string& list, std::string_view path) {
  Value rules = call.files().contents(list).value_or(Value());
  if (!rules.known()) {
    // An edit that cannot be followed is taken to leave alone what the line does not speak of.
    if (text::contains(call.plan().command(), os::base_name(path).substr(0, 4)))
      return !may_ignore_less(call);
    rules.text = call.facts().contents(list).value_or("");
  }
  bool ignored = false;
  for (const std::string_view line : text::lines(rules.text)) {
    const std::string_view typed = text::trim(line, "! \r");
    const bool anchored = text::contains(typed, '/') && typed.find('/') + 1 < typed.size();
    const std::string pattern =
        (anchored ? "" : "**/") + std::string(text::trim(typed, "/")) + "/**";
    if (!typed.empty() && text::matches_path(pattern, path, text::Case::exact))
      ignored = !line.starts_with('!');
  }
  return ignored;
}

// Git cannot be asked before `git init`, or about what the line changes. `file` will lie at
// `place`, with the .gitignore files of its folders as far up as `original`.
bool will_be_ignored(ProgramCall& call, const std::string& top, const std::string& original,
                     const std::string& file, const std::string& place) {
  const auto in_folders = [&](const std::string& path, const std::string& highest, bool moved) {
    for (std::string folder = os::parent_of(path); os::is_within(folder, highest);
         folder = os::parent_of(folder)) {
      const std::string list = os::join_path(folder, ".gitignore");
      if ((moved || !call.files().may_be_gone(list)) &&
          ignores(call, list, os::relative_to(path, folder)))
        return true;
      if (folder == "/") break;
    }
    return false;
  };
  return in_folders(place, top, false) || (file != place && in_folders(file, original, true)) ||
         ignores(call, top + "/.git/info/exclude", os::relative_to(place, top)) ||
         ignores(call, call.layout().real.home + "/.config/git/ignore",
                 os::relative_to(place, top));
}

// The files of secrets that git's present answers leave out, as the line has not yet run.
void stage_unlisted_secrets(ProgramCall& call, const std::string& top, bool all) {
  const auto patterns = selected_by(call, top, call.invocation.operands);
  const auto stage_from = [&](const std::string& original, const std::string& copy) {
    for (const std::string& file : secret_files_near(call, original)) {
      const std::string place = os::join_path(copy, os::relative_to(file, original));
      if (call.files().exists(file) && is_covered(call.files(), patterns, place) &&
          !will_be_ignored(call, top, original, file, place))
        call.will().pass_on(file, Passing::staged);
    }
  };
  if (all) stage_from(top, top);
  for (const auto& [copy, original] : call.files().all_copies()) {
    if (os::is_within(copy, top)) stage_from(original, copy);
  }
}

}  // namespace

bool is_default_branch(std::string_view name, const Branches& branches) {
  for (const std::string_view prefix : {"refs/", "heads/"}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  return text::matches(name, "main") || text::matches(name, "master") ||
         (!branches.primary.empty() && text::matches(name, branches.primary));
}

void read_staging(ProgramCall& call) {
  const Invocation& invocation = call.invocation;
  const bool commits = invocation.subcommand[0] == "commit";
  const std::string repository = repository_of(call);
  if (invocation.surely_has("--dry-run") ||
      (commits && !invocation.has("-a --all") && invocation.operands.empty()))
    return;
  const bool tracked_only = commits || invocation.surely_has("-u --update");
  const std::string top = repository.empty() ? call.real_path({"."}) : repository;
  const bool is_new = call.drift().repository_made &&
                      call.facts().entry(top + "/.git").kind == Entry::Kind::missing;
  if (!tracked_only && !top.empty() && (is_new || !repository.empty()))
    stage_unlisted_secrets(call, top, is_new || may_ignore_less(call));
  if (repository.empty()) return;
  const auto patterns = selected_by(call, repository, invocation.operands);
  const std::string within = patterns.size() == 1 && !text::has_wildcard(patterns[0]) &&
                                     os::is_within(patterns[0], repository)
                                 ? patterns[0]
                                 : repository;
  std::vector<Change> changes =
      call.facts().changes(repository, within).value_or(std::vector<Change>());
  for (const auto& [path, written] : call.files().all_written()) {
    if (os::is_within(path, repository) && written.entry.kind == Entry::Kind::file && written.fresh)
      changes.push_back({Change::Kind::untracked, path});
  }
  call.spend(changes.size() / 16);
  for (const Change& change : changes) {
    const bool taken = change.kind == Change::Kind::edited ||
                       (!tracked_only && change.kind == Change::Kind::untracked) ||
                       (change.kind == Change::Kind::ignored && invocation.has("-f --force"));
    if (taken && !change.unwatched && is_covered(call.files(), patterns, change.path))
      call.will().pass_on(change.path, Passing::staged);
  }
}

// Only .env files near the top are looked for, since git is asked nothing unless there is one.
void read_patches(ProgramCall& call) {
  const Invocation& invocation = call.invocation;
  const std::string& command = invocation.subcommand[0];
  const bool summary = invocation.has(
                           "--stat* --name-only --name-status --numstat --shortstat --quiet "
                           "--check --no-patch -s") &&
                       !invocation.has("-p --patch");
  const bool on_request = !text::one_of(command, "diff show range-diff grep archive");
  const bool names_only =
      command == "grep"
          ? invocation.has("-l -L -c --count --files-with-matches --name-only")
          : summary || (on_request &&
                        !invocation.has(command == "status" ? "-v --verbose" : "-p -u --patch"));
  // Given a place outside the checkout, git compares every file, ignored or not.
  const auto is_outside = [&](const Value& path) {
    return call.is_directory(path) && !call.in_project(path);
  };
  if (command == "diff" && !names_only &&
      (invocation.has("--no-index") || std::ranges::any_of(invocation.operands, is_outside))) {
    for (const Value& folder : invocation.operands) {
      if (!call.is_directory(folder)) continue;
      for (const std::string& file : secret_files_near(call, call.real_path(folder)))
        call.will().pass_on(file, Passing::shown);
    }
  }
  const std::string repository = names_only ? "" : repository_of(call);
  if (repository.empty()) return;
  Values paths;
  bool names_a_version = false;
  std::string since = command == "show" ? "HEAD^" : "";
  const size_t first = command == "grep" && !invocation.has("-e") ? 1 : 0;  // After its pattern.
  for (size_t i = first; i < invocation.operands.size(); ++i) {
    const Value& operand = invocation.operands[i];
    if (i >= invocation.separator.value_or(SIZE_MAX) ||
        call.files().exists(call.real_path(operand))) {
      paths.push_back(operand);
    } else if (text::one_of(command, "grep archive stash")) {
      continue;
    } else if (text::contains(operand.text, ':')) {
      names_a_version = true;
    } else if (i == 0 && operand.known()) {
      since = operand.text.substr(0, operand.text.find("..")) + (command == "show" ? "^" : "");
    }
  }
  // A file of a revision, or one that is there now, has a step of its own.
  const auto is_there = [&](const Value& path) {
    return call.files().entry(call.real_path(path)).kind == Entry::Kind::file;
  };
  const bool is_narrowed = paths.empty() ? names_a_version && invocation.operands.size() == 1
                                         : std::ranges::all_of(paths, is_there);
  if (!is_narrowed || command == "status" || invocation.has("--full-diff --follow") ||
      (names_a_version && !text::matches("?*:?*", invocation.operands[0].text)))
    call.plan().frame().marks.add(Mark::shows_tracked);
  if (names_a_version) return;
  const auto patterns = selected_by(call, repository, paths);
  for (const std::string& file : secret_files_near(call, repository)) {
    if (!is_covered(call.files(), patterns, file) ||
        text::matches_any("*example* *sample* *template*", os::base_name(file)))
      continue;
    const auto changes = call.facts().changes(repository, file).value_or(std::vector<Change>());
    const auto change = std::ranges::find(changes, file, &Change::path);
    if (change != changes.end() && change->kind > Change::Kind::staged) continue;
    const auto differing =
        since.empty() ? std::nullopt : call.facts().changed_since(repository, since);
    const bool shown_now = differing
                               ? std::ranges::count(*differing, file) > 0
                               : change != changes.end() || !text::one_of(command, "diff status");
    if (shown_now)
      call.will().pass_on(file, command == "archive" ? Passing::packed : Passing::shown);
  }
}

void print_current_branch(ProgramCall& call) {
  const std::string typed = joined({call.words.begin() + 1, call.words.end()}).text;
  if (call.io.out == nullptr || call.plan().remote() || call.drift().repeating ||
      (typed != "branch --show-current" && typed != "rev-parse --abbrev-ref HEAD"))
    return;
  const std::string repository = repository_of(call);
  const auto branches = repository.empty() ? std::nullopt : call.facts().branches(repository);
  if (branches && !current_branch(call, *branches).empty())
    call.output = Value{current_branch(call, *branches) + '\n'};
}

void read_pull(ProgramCall& call) {
  // A refspec with a colon would also move a branch here.
  if (std::ranges::none_of(call.invocation.operands, [](const Value& word) {
        return !word.known() || text::contains(word.text, ':');
      }))
    mark_own_remote(call, false);
}

void read_push(ProgramCall& call) {
  const Invocation& invocation = call.invocation;
  if (invocation.surely_has("--dry-run")) return;
  const bool forced = invocation.has("--force --force-with-lease --mirror");
  const bool deletes = invocation.has("--delete --prune");
  const bool has_remote =
      !invocation.operands.empty() && !invocation.operands[0].text.starts_with('+');
  if (has_remote && text::contains_any(invocation.operands[0].text, ":// @"))
    call.plan().remark(Sign::uploads, "the repository to " + shown(invocation.operands[0].text));
  Values refspecs(invocation.operands.begin() + (has_remote ? 1 : 0), invocation.operands.end());
  if (refspecs.empty()) refspecs = {{invocation.has("--all --branches --mirror") ? "*" : "HEAD"}};
  mark_push(call, refspecs);
  for (const Value& refspec : refspecs) {
    const std::string& text = refspec.text;
    if (text.starts_with(kAnyText))
      call.plan().opaque(Cause::hidden_command, "git push: the branch is not known");
    const std::string source(text::trim(std::string_view(text).substr(0, text.find(':')), "+"));
    if (const std::string top = repository_of(call);
        !top.empty() && !deletes && refspec.known() && !source.empty() && !source.starts_with('-'))
      check_push(call, top,
                 source == "*"                                                      ? "--branches"
                 : call.drift().branch_changed && source == call.drift().new_branch ? "HEAD"
                                                                                    : source);
    if (!forced && !deletes && !text.starts_with('+') && !text.starts_with(':')) continue;
    const std::string repository = repository_of(call);
    const Branches branches =
        repository.empty() ? Branches() : call.facts().branches(repository).value_or(Branches());
    std::string target = text.substr(text.find(':') != std::string::npos ? text.find(':') + 1
                                     : text.starts_with('+')             ? 1
                                                                         : 0);
    const bool moved = call.drift().branch_changed;
    if (target == "HEAD" || target == "@")
      target = moved || branches.current.empty() ? "the current branch" : branches.current;
    call.plan().remark(
        is_default_branch(target, branches) ? Sign::rewrites_default_branch : Sign::rewrites_branch,
        target == "*" ? "every branch" : shown(target));
  }
}

}  // namespace effects
