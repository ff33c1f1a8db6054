#include "effects/files/stakes.hpp"

#include <algorithm>

#include "effects/catalogue.hpp"
#include "effects/files/work.hpp"
#include "os/path.hpp"
#include "project/work.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace effects {
namespace {

bool is_selected(const Location& target, const Change& change, FileView& files) {
  if (!target.below) return true;
  const auto names = text::split(os::relative_to(change.path, target.path), "/");
  const auto selects = [&](std::string_view name) {
    return text::matches(*target.below, name, text::Case::folded);
  };
  if (selects(os::base_name(target.path)) || std::ranges::any_of(names, selects)) return true;
  // Git does not list what is in an ignored folder.
  if (!files.is_directory(change.path) || project::is_regenerable(*target.below) ||
      project::is_regenerable(os::base_name(change.path)))
    return false;
  const auto found = files.search(change.path, *target.below);
  return !found || !found->empty() || project::is_precious(*target.below);
}

// A search by name also enters .git, where only an ordinary extension is sure to find nothing.
bool could_match_git_files(std::string_view pattern) {
  const std::string_view extension = pattern.substr(std::min(pattern.rfind('.'), pattern.size()));
  return !project::is_regenerable(pattern) && (extension.empty() || text::has_wildcard(extension) ||
                                               text::one_of(extension, ".git .pack .idx .rev"));
}

bool is_changed_by_line(Forecast& forecast, const Location& target) {
  const FileView::Written* own = forecast.files.written(target.path);
  if (own != nullptr && own->fresh) return false;
  if (forecast.layout.is_disposable(target.below ? os::join_path(target.path, *target.below)
                                                 : target.path))
    return false;
  return forecast.drift.level >= Disturbance::contents ||
         std::ranges::any_of(forecast.files.all_written(), [&](const auto& written) {
           return !written.second.fresh && os::is_within(written.first, target.path);
         });
}

bool is_earlier_output(const Change& change) {
  const std::string_view name = os::base_name(change.path);
  return project::could_be_built(name) &&
         (change.kind == Change::Kind::ignored ||
          (change.kind == Change::Kind::untracked && !text::contains(name, ".")));
}

// The parts of `changes` that lie in `target`. Case and the form of accents are ignored, as macOS
// does.
std::vector<Change> changes_in(FileView& files, const Location& target, Loss loss,
                               const std::vector<Change>& changes) {
  const std::string folded = text::folded(target.path);
  std::vector<Change> inside;
  for (const Change& change : changes) {
    if (loss == Loss::rebuild && is_earlier_output(change)) continue;
    const std::string path = text::folded(change.path);
    if (os::is_within(path, folded)) {
      if (is_selected(target, change, files)) inside.push_back(change);
    } else if (os::is_within(folded, path) &&
               !(target.below && project::is_regenerable(*target.below))) {
      inside.push_back({change.kind, target.path});
    }
  }
  return inside;
}

}  // namespace

std::optional<Stake> moved_work_in(Forecast& forecast, const std::string& path) {
  forecast.budget.spend(forecast.files.all_written().size() / 16);
  for (const auto& [place, written] : forecast.files.all_written()) {
    if (written.holds_work && (os::is_within(place, path) || os::is_within(path, place)))
      return Stake{Stake::Kind::outdated,
                   "the same line moves files to " + forecast.layout.display(place)};
  }
  return std::nullopt;
}

Stake stake_among(Forecast& forecast, std::string_view verb, std::vector<Change> changes) {
  Stake stake{Stake::Kind::files, std::string(verb)};
  for (Change& change : changes) {
    if (auto work = work_in(forecast, std::move(change))) stake.files.push_back(std::move(*work));
  }
  if (!stake.files.empty()) return stake;
  return {Stake::Kind::nothing,
          "would " + stake.words + " only what is committed or can be made again"};
}

Stake unanswered(Forecast& forecast, const std::string& repository, const std::string& words) {
  const std::string obstacle = repository.empty() ? "" : forecast.facts.obstacle(repository);
  return {Stake::Kind::unanswered, obstacle.empty() ? words : words + ", as " + obstacle};
}

Stake stake_in(Forecast& forecast, const Location& target, Loss loss) {
  FileView& files = forecast.files;
  const std::string name = forecast.layout.display(target.path);
  const std::string_view verb = loss == Loss::remove      ? "delete"
                                : loss == Loss::move_away ? "move away"
                                : loss == Loss::rewrite   ? "rewrite"
                                                          : "overwrite";
  if (auto moved = moved_work_in(forecast, target.path)) return std::move(*moved);
  const bool folder = files.is_directory(target.path);
  if (!folder && forecast.agent_made(target.path))
    return {Stake::Kind::nothing, "the agent made " + name};
  if (loss != Loss::rebuild && loss != Loss::rewrite && is_changed_by_line(forecast, target))
    return {Stake::Kind::outdated, "an earlier command in the line may change " + name};
  if (forecast.facts.entry(target.path).kind == Entry::Kind::missing)
    return {Stake::Kind::nothing, name + " does not exist"};

  const bool spares_git = (loss == Loss::overwrite || loss == Loss::rewrite) &&
                          target.path == forecast.layout.real.project;
  const bool has_git = folder && !spares_git && files.exists(os::join_path(target.path, ".git"));
  if (has_git && (!target.below || could_match_git_files(*target.below)))
    return stake_among(forecast, verb, {{Change::Kind::checkout, target.path}});
  const auto repository = files.repository_of(folder ? target.path : os::parent_of(target.path));
  if (!repository) {
    if (target.below && project::is_regenerable(*target.below)) return {};
    std::vector<Change> found{{Change::Kind::unversioned, target.path}};
    if (const auto matching = target.below && !target.below->ends_with('*')
                                  ? files.search(target.path, *target.below)
                                  : std::nullopt) {
      found.clear();
      for (const std::string& path : *matching) found.push_back({Change::Kind::unversioned, path});
    }
    return stake_among(forecast, verb, std::move(found));
  }
  if (os::is_within(target.path, os::join_path(*repository, ".git")))
    return {Stake::Kind::git_files, name};
  const auto changes = forecast.facts.changes(*repository, target.path);
  if (!changes) return unanswered(forecast, *repository, "git did not say what is in " + name);
  forecast.budget.spend(changes->size() / 64);
  return stake_among(forecast, verb, changes_in(files, target, loss, *changes));
}

}  // namespace effects
