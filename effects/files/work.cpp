#include "effects/files/work.hpp"

#include <algorithm>

#include "effects/catalogue.hpp"
#include "os/path.hpp"
#include "project/work.hpp"

namespace effects {
namespace {

constexpr size_t kMostLookedAt = 5000;
constexpr int kDepthInOwnedFolder = 2;  // People leave things near the top of an output folder.

using project::Evidence;

// Looks through one untracked or ignored path.
class Search {
 public:
  Search(Forecast& forecast, bool ignored)
      : forecast_(forecast), facts_(forecast.facts), ignored_(ignored) {}

  // The best evidence that the folders between the project and `path` give.
  Evidence evidence_above(const std::string& path) {
    Evidence best = Evidence::none;
    const std::string& project = forecast_.layout.real.project;
    for (std::string folder = os::parent_of(path);
         folder != project && os::is_within(folder, project); folder = os::parent_of(folder))
      best = std::max(best, project::evidence_for(facts_, folder, ignored_));
    return best;
  }

  void look_at(const std::string& path, Evidence evidence, int depth_left) {
    const std::string_view name = os::base_name(path);
    if (project::is_regenerable(name)) return;
    const Entry entry = facts_.entry(path);
    if (entry.kind != Entry::Kind::directory || name == ".git") {
      if (is_work(path, entry, evidence)) add(path);
      return;
    }
    if (evidence != Evidence::owned)
      evidence = std::max(evidence, project::evidence_for(facts_, path, ignored_));
    const bool owned = evidence == Evidence::owned;
    if (owned && depth_left == 0) return;
    const auto names = facts_.children(path);
    if (!names) add(path);
    for (const std::string& inner : names.value_or(std::vector<std::string>())) {
      if (++looked_at_ > kMostLookedAt) {
        // Only so much can be looked at. The rest is work unless something says otherwise.
        if (evidence <= Evidence::named && files_ == 0) add(path);
        return;
      }
      look_at(os::join_path(path, inner), evidence, depth_left - (owned ? 1 : 0));
    }
  }

  size_t files() const { return files_; }
  const std::string& first() const { return first_; }
  bool cut_short() const { return looked_at_ > kMostLookedAt; }

 private:
  bool is_work(const std::string& path, const Entry& entry, Evidence evidence) const {
    const auto standing = [&] {
      return ignored_ ? project::Standing::ignored : project::Standing::unversioned;
    };
    return !forecast_.agent_made(path) &&
           project::nature_of(facts_, path, entry, evidence, standing) <= project::Nature::doubtful;
  }

  void add(const std::string& path) {
    if (files_++ == 0) first_ = path;
  }

  Forecast& forecast_;
  Facts& facts_;
  bool ignored_;
  size_t looked_at_ = 0;
  size_t files_ = 0;
  std::string first_;
};

}  // namespace

std::optional<Change> work_in(Forecast& forecast, Change change) {
  using enum Change::Kind;
  if (change.kind == deleted) return std::nullopt;  // The commit still has the file.
  if (change.kind == edited || change.kind == staged || change.kind == checkout) return change;
  if (forecast.layout.passes_through(change.path, project::is_regenerable)) return std::nullopt;
  // Someone who has a repository and leaves a file unignored may mean to commit it.
  if (change.kind == untracked)
    return forecast.agent_made(change.path) ? std::nullopt : std::optional(change);

  Search search(forecast, change.kind == ignored);
  search.look_at(change.path, search.evidence_above(change.path), kDepthInOwnedFolder);
  if (search.files() == 0) return std::nullopt;
  change.files = search.files();
  change.more_files = search.cut_short();
  if (search.files() == 1) change.path = search.first();
  return change;
}

}  // namespace effects
