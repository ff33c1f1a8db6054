#include "effects/files/work.hpp"

#include <algorithm>

#include "effects/catalogue.hpp"
#include "effects/path.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

constexpr size_t kMostLookedAt = 5000;
constexpr int kDepthInOwnedFolder = 2;  // People leave things near the top of an output folder.

// How well a folder is known to hold a tool's output. Ordered.
enum class Evidence {
  none,
  likely,  // It is named as output, and a build's manifest lies beside it.
  owned,   // A tool has marked it, or is known to write there and git ignores it.
};

std::vector<std::string> names_in(Facts& facts, const std::string& folder) {
  return facts.children(folder).value_or(std::vector<std::string>());
}

Evidence evidence_for(Facts& facts, const std::string& folder, bool ignored) {
  const std::string name(base_name(folder));
  const auto any_in = [&](const std::string& place, List list, const std::string& prefix = "") {
    return std::ranges::any_of(names_in(facts, place), [&](const std::string& file) {
      return is_listed(list, prefix + file);
    });
  };
  // CMake can be run in a source folder, which then has its marker too.
  const bool named = is_listed(List::build_output, name);
  if ((named || (ignored && !any_in(folder, List::manifests))) &&
      any_in(folder, List::output_markers))
    return Evidence::owned;
  if (!named) return Evidence::none;
  if (is_listed(List::tool_folders, name)) return Evidence::owned;
  // With no git to say that it is ignored, a `build` beside setup.py may as well hold scripts.
  if (any_in(parent_of(folder), List::output_beside, name + '@'))
    return ignored ? Evidence::owned : Evidence::likely;
  return ignored && any_in(parent_of(folder), List::manifests) ? Evidence::likely : Evidence::none;
}

// Looks through one untracked or ignored path.
class Search {
 public:
  Search(Forecast& forecast, bool ignored)
      : forecast_(forecast), facts_(forecast.facts), ignored_(ignored) {}

  // The best evidence that the folders between the project and `path` give.
  Evidence evidence_above(const std::string& path) {
    Evidence best = Evidence::none;
    const std::string& project = forecast_.layout.real.project;
    for (std::string folder = parent_of(path); folder != project && is_within(folder, project);
         folder = parent_of(folder))
      best = std::max(best, evidence_for(facts_, folder, ignored_));
    return best;
  }

  void look_at(const std::string& path, Evidence evidence, int depth_left) {
    const std::string_view name = base_name(path);
    if (is_listed(List::regenerable, name)) return;
    const Entry entry = facts_.entry(path);
    if (entry.kind != Entry::Kind::directory || name == ".git") {
      if (is_work(path, entry, evidence)) add(path);
      return;
    }
    if (evidence != Evidence::owned)
      evidence = std::max(evidence, evidence_for(facts_, path, ignored_));
    const bool owned = evidence == Evidence::owned;
    if (owned && depth_left == 0) return;
    const auto names = facts_.children(path);
    if (!names) add(path);
    for (const std::string& inner : names.value_or(std::vector<std::string>())) {
      if (++looked_at_ > kMostLookedAt) {
        // Only so much can be looked at. The rest is work unless something says otherwise.
        if (evidence == Evidence::none && files_ == 0) add(path);
        return;
      }
      look_at(join_path(path, inner), evidence, depth_left - (owned ? 1 : 0));
    }
  }

  size_t files() const { return files_; }
  const std::string& first() const { return first_; }
  bool cut_short() const { return looked_at_ > kMostLookedAt; }

 private:
  bool is_work(const std::string& path, const Entry& entry, Evidence evidence) const {
    const std::string_view name = base_name(path);
    if (forecast_.agent_made(path)) return false;
    if (is_listed(List::precious, name) || is_listed(List::results, name)) return true;
    if (evidence == Evidence::owned || is_listed(List::artefacts, name)) return false;
    if (ignored_ && is_listed(List::ignored_artefacts, name)) return false;
    if (evidence == Evidence::likely &&
        (entry.kind == Entry::Kind::link || is_listed(List::built_files, name)))
      return false;
    return !(ignored_ && entry.executable && is_compiled(path));
  }

  // A file that is too large to read is no script.
  bool is_compiled(const std::string& path) const {
    const auto bytes = facts_.contents(path);
    return !text::contains(base_name(path), '.') &&
           (!bytes || text::contains(bytes->substr(0, 16), '\0'));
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

bool is_tool_output(Facts& facts, const std::string& folder) {
  return evidence_for(facts, folder, true) == Evidence::owned;
}

std::optional<Change> work_in(Forecast& forecast, Change change) {
  using enum Change::Kind;
  if (change.kind == deleted) return std::nullopt;  // The commit still has the file.
  if (change.kind == edited || change.kind == staged || change.kind == checkout) return change;
  if (forecast.layout.passes_through(change.path, List::regenerable)) return std::nullopt;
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
