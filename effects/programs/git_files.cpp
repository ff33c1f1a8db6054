#include "effects/programs/git_files.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "effects/catalogue.hpp"
#include "os/path.hpp"
#include "project/work.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace effects {
namespace {

using enum Change::Kind;

// Past this, a checkpoint of the project's own work costs less than one of the committed files.
constexpr size_t kMostCommittedFiles = 1000;

class GitFiles {
 public:
  GitFiles(ProgramCall& call, const GitUpdate& update)
      : call_(call), update_(update), repository_(repository_of(call)) {}

  // False if some cannot be found.
  bool find() {
    if (repository_.empty() || !facts_hold()) return false;
    for (const Value& pathspec : update_.pathspecs)
      std::ranges::move(patterns_of(call_, repository_, pathspec), std::back_inserter(patterns_));
    if (patterns_.empty()) patterns_ = {repository_};
    const auto changes = call_.facts().changes(repository_, repository_);
    if (!changes || !add_files_of_the_line()) return false;
    const bool complete = add_committed_files();
    call_.spend(changes->size() * patterns_.size() / 64);
    for (const Change& change : *changes) add_change(change);
    return complete && (!update_.removes_folders || add_folders(*changes));
  }

  void add_steps() const {
    // Git has already paid for finding them, so the files are not charged to the budget one by one.
    call_.spend(steps_.size() / 64);
    for (const auto& [step, sure] : steps_) {
      const auto& [path, below, tree, effect] = step;
      const auto unsure = call_.plan().perhaps(!sure);
      call_.will().by_git(effect, {path, path, below}, tree);
    }
  }

 private:
  // Whether the names in the command still mean what they do now.
  bool facts_hold() const {
    const Records records = call_.drift().records;
    const std::string& source = update_.source;
    if (source.empty() || source == "HEAD") return records < Records::unknown;
    // Each run of `git reset --hard HEAD~1` goes further back.
    if (call_.drift().repeating && update_.pathspecs.empty() && text::contains_any(source, "~ ^ @"))
      return false;
    const bool is_older_stash = source.starts_with("stash@") && !source.starts_with("stash@{0}");
    return Value{source}.known() && records < (is_older_stash ? Records::index : Records::refs) &&
           !call_.files().exists(repository_ + "/.gitmodules");
  }

  bool takes(Change::Kind kind) const { return std::ranges::count(update_.takes, kind) > 0; }

  void add(const std::string& path, Effect effect, bool sure) {
    if (is_covered(call_.files(), patterns_, path))
      steps_[{path, std::nullopt, false, effect}] |= sure;
  }

  // Git has not seen what earlier commands in the line change, and may undo any of it.
  bool add_files_of_the_line() {
    const std::string records = repository_ + "/.git";
    call_.spend(call_.plan().steps().size() / 16);
    for (const Step& step : call_.plan().steps()) {
      const Access* access = step.access();
      if (access == nullptr || step.effect == Effect::read || step.effect == Effect::list ||
          access->how == Writing::records)
        continue;
      const auto& [path, named, below] = access->target;
      if (os::is_within(path, records) || (access->tree && !below && os::is_within(records, path)))
        return false;
      if (!os::is_within(path, repository_) && !os::is_within(repository_, path)) continue;
      ignoring_changed_ = ignoring_changed_ || text::matches(below.value_or(""), ".gitignore") ||
                          os::base_name(path) == ".gitignore";
      if (!is_covered(call_.files(), patterns_, path) && !access->tree) continue;
      for (const Effect effect : {Effect::write, Effect::remove})
        steps_.try_emplace({path, below, access->tree, effect}, false);
    }
    return true;
  }

  bool add_committed_files() {
    const bool elsewhere = !update_.source.empty() && update_.source != "HEAD";
    if (!elsewhere && !update_.removes_tracked) return true;
    std::string source = elsewhere ? update_.source : "HEAD";
    auto held = call_.facts().files_in(repository_, source);
    // Git makes a branch from the remote's one of that name.
    if (!held && elsewhere) held = call_.facts().files_in(repository_, source.insert(0, "origin/"));
    const auto files = held && elsewhere ? call_.facts().changed_since(repository_, source) : held;
    if (held) incoming_.insert(held->begin(), held->end());
    if (!files) return false;
    call_.spend(files->size() * patterns_.size() / 64);
    const size_t most = steps_.size() + kMostCommittedFiles;
    for (const std::string& path : *files) {
      if (steps_.size() > most) return false;
      const bool stays = elsewhere && incoming_.contains(path);
      add(path, stays ? Effect::write : Effect::remove, takes(edited));
      // A merge follows a file that one side has renamed.
      if (update_.merges) add(path, Effect::write, false);
    }
    return true;
  }

  void add_change(const Change& change) {
    const std::string& path = change.path;
    const bool tracked = change.kind <= staged || change.kind == deleted;
    // After `git add` or `git reset`, or with other rules for ignoring, one kind may be another.
    const bool in_doubt =
        change.kind == ignored
            ? ignoring_changed_ && takes(untracked)
            : change.kind != checkout && !update_.takes.empty() &&
                  (call_.drift().records > Records::same || (ignoring_changed_ && takes(ignored)));
    if (in_doubt) {
      add(path, Effect::remove, false);
      if (change.kind != ignored) add(path, Effect::write, false);
    }
    // A file gives way to a folder that is brought in.
    const auto inside = incoming_.lower_bound(path + '/');
    if (inside != incoming_.end() && os::is_within(*inside, path) &&
        !call_.files().is_directory(path))
      add(path, Effect::write, false);
    if (!takes(change.kind == deleted ? edited : change.kind)) return;
    if (!tracked || update_.removes_tracked) return add(path, Effect::remove, true);
    if (update_.source.empty()) return add(path, Effect::write, true);
    if (update_.source != "HEAD") {
      if (!incoming_.empty())
        add(path, incoming_.contains(path) ? Effect::write : Effect::remove, false);
      return;
    }
    add(path, change.added ? Effect::remove : Effect::write, true);
    // In a conflict, either side may be the one that has the file.
    if (change.added && change.kind == edited) add(path, Effect::write, false);
    if (change.kind == deleted && call_.files().exists(path)) add(path, Effect::remove, false);
  }

  bool add_folders(const std::vector<Change>& changes) {
    const auto folders = call_.facts().untracked_folders(repository_);
    if (!folders) return false;
    std::set<std::string> checkouts;
    for (const Change& change : changes) {
      if (change.kind == checkout) checkouts.insert(change.path);
    }
    for (const std::string& folder : *folders) {
      if (!checkouts.contains(folder)) add(folder, Effect::remove, false);
    }
    return true;
  }

  ProgramCall& call_;
  const GitUpdate& update_;
  std::string repository_;
  std::vector<std::string> patterns_;
  std::set<std::string> incoming_;
  bool ignoring_changed_ = false;
  // The path, `below` and `tree` of each step, its effect, and whether it is sure.
  std::map<std::tuple<std::string, std::optional<std::string>, bool, Effect>, bool> steps_;
};

}  // namespace

void list_git_files(ProgramCall& call, const GitUpdate& update) {
  if (call.plan().remote() || has_no_repository(call)) return;
  GitFiles files(call, update);
  const bool complete = files.find();
  files.add_steps();
  if (!complete) call.plan().opaque(Cause::unlisted_changes, shown(call.invocation.title()));
}

bool is_redirected(const ProgramCall& call) {
  return std::ranges::any_of(call.invocation.leading,
                             [](const Option& option) {
                               return text::one_of(option.name, "--git-dir --work-tree");
                             }) ||
         std::ranges::any_of(call.scope->variables, [](const auto& variable) {
           return variable.first.starts_with("GIT_") &&
                  !is_listed(List::harmless_variables, variable.first) &&
                  !is_listed(List::command_variables, variable.first);
         });
}

std::string repository_of(ProgramCall& call) {
  const std::string cwd = call.real_path({"."});
  if (is_redirected(call) || !call.files().exists(cwd)) return "";
  return call.files().repository_of(cwd).value_or("");
}

bool has_no_repository(ProgramCall& call) {
  std::string folder = call.real_path({"."});
  if (folder.empty() || is_redirected(call) || call.drift().records == Records::unknown ||
      !call.facts().variable("GIT_DIR").empty() || call.files().was_filled(folder) ||
      call.forecast.may_appear(folder))
    return false;
  if (!call.files().is_directory(folder)) return true;
  // A bare repository has no .git, but holds HEAD itself.
  for (;; folder = os::parent_of(folder)) {
    if (call.files().exists(os::join_path(folder, ".git")) ||
        call.files().exists(os::join_path(folder, "HEAD")))
      return false;
    if (folder == "/") return true;
  }
}

std::vector<std::string> patterns_of(ProgramCall& call, const std::string& repository,
                                     const Value& pathspec) {
  if (pathspec.text.starts_with(':') || !pathspec.known()) return {repository};
  const std::string real =
      call.files().resolve(call.path(pathspec).text, false).value_or(repository);
  // Git takes ".." by the letter, even after a link.
  const std::string literal = os::normal_path(call.real_path({"."}), pathspec.text);
  if (literal == real) return {real};
  return {real, literal};
}

// A wildcard may match inside an ignored folder, which git lists as one change.
bool is_covered(FileView& files, const std::vector<std::string>& patterns,
                const std::string& path) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    if (os::is_within(text::folded(path), text::folded(pattern)) || os::is_within(pattern, path))
      return true;
    if (!text::has_wildcard(pattern)) return false;
    if (text::matches(pattern + '*', path, text::Case::folded)) return true;
    if (!path.starts_with(pattern.substr(0, pattern.find_first_of("*?["))) ||
        project::is_regenerable(os::base_name(path)))
      return false;
    const auto inside = files.search(path, '*' + std::string(os::base_name(pattern)));
    return !inside || !inside->empty();
  });
}

}  // namespace effects
