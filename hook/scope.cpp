#include "hook/scope.hpp"

#include <algorithm>
#include <set>

#include "os/environment.hpp"
#include "os/file.hpp"
#include "os/path.hpp"
#include "project/disk.hpp"
#include "project/services/service.hpp"
#include "project/services/services.hpp"
#include "text/strings.hpp"
#include "undo/store/state.hpp"

namespace hook {
namespace {

// A file outside the project that a program is merely given is most often read. It is saved in case
// it is written, unless that would slow the call.
constexpr int64_t kLargestMentionedFile = undo::kMegabyte;

// A path among the words of a program that cannot be followed. The project is saved in any case.
void add_mention(undo::Scope& scope, const effects::Access& access, const effects::Places& places) {
  const std::string& path = access.target.path;
  if (access.zone == effects::Zone::outside && !os::is_within(path, places.home)) return;
  const bool is_wide =
      os::is_within(places.home, path) || path == "/tmp" || path == places.temporary;
  const bool is_saved = os::is_within(path, places.project) && places.project != places.home;
  if (access.mentioned == effects::Mention::changed) {
    scope.targets.push_back({path, !is_wide && !is_saved, false});
  } else if (scope.opaque && !is_saved && access.before == effects::Entry::Kind::file &&
             access.zone != effects::Zone::temporary &&
             undo::state_of(path).size <= kLargestMentionedFile) {
    scope.targets.push_back({path, false, false});
  }
}

// An opaque call saves one checkout. Whatever else counts as the project's is saved as a target, if
// the call works there.
void add_other_folders(undo::Scope& scope, const effects::Plan& plan, const std::string& checkout) {
  const effects::Layout& layout = plan.layout;
  std::set<std::string> folders;
  const auto add = [&](const std::string& path) {
    if (path.empty() || layout.zone_of(path) != effects::Zone::project ||
        os::is_within(path, checkout))
      return;
    const std::string annex = layout.annex_of(path);
    folders.insert(annex.empty() ? layout.real.project : annex);
  };
  for (const effects::Step& step : plan.steps) {
    if (step.opaque() != nullptr) add(plan.frames[step.frame].cwd);
    if (const effects::Access* access = step.access();
        access != nullptr && (access->mentioned || access->invented))
      add(access->target.path);
  }
  for (const std::string& folder : folders) scope.targets.push_back({folder, true, false});
}

void add_change(undo::Scope& scope, effects::Effect effect, const effects::Access& access) {
  const std::string& path = access.target.path;
  // Names that a program makes up are found by comparing the project, or the folder if it is new.
  const bool in_new_folder = access.target.below && !undo::state_of(path).exists();
  if (!access.resolved || (access.invented && !in_new_folder)) {
    scope.opaque = scope.opaque || !access.resolved || access.zone == effects::Zone::project;
    // That leaves out output and other places. Other programs' files would fit a wider pattern, or
    // any in the temporary folder.
    const std::string names = access.target.below.value_or("*");
    if (access.resolved && access.zone != effects::Zone::temporary &&
        !text::trim(names, "*?").empty())
      scope.patterns.push_back({path, names});
  } else if (effect == effects::Effect::write && access.how == effects::Writing::records) {
    scope.repositories.push_back(os::parent_of(path));
    if (!undo::state_of(path).exists()) scope.targets.push_back({path, true, true});
  } else {
    // A formatter that is given a folder rewrites what is in it, and is not expected to remove any.
    const bool in_folder =
        effect == effects::Effect::write && access.before == effects::Entry::Kind::directory;
    scope.targets.push_back({path, access.tree || in_folder, !in_folder || access.replaces});
    if (effect == effects::Effect::remove && !access.by_git && !access.target.below)
      scope.doomed.push_back(path);
  }
}

}  // namespace

undo::Scope scope_of(const effects::Plan& plan, const std::string& checkout) {
  using enum effects::Effect;
  undo::Scope scope{.opaque = plan.is_opaque()};
  for (const effects::Step& step : plan.steps) {
    const effects::Access* access = step.access();
    if (access == nullptr) continue;
    if (access->mentioned) {
      add_mention(scope, *access, plan.layout.real);
    } else if (step.effect == write || step.effect == remove || step.effect == move ||
               step.effect == chmod) {
      add_change(scope, step.effect, *access);
    }
  }
  for (const effects::Connection& connection : plan.connections) {
    const auto is_same = [&](const project::Service& other) {
      return other.database == connection.service.database &&
             other.port_or_default() == connection.service.port_or_default();
    };
    if (connection.service.is_saveable() && std::ranges::none_of(scope.databases, is_same))
      scope.databases.push_back(connection.service);
  }
  if (scope.opaque) add_other_folders(scope, plan, os::real_path(checkout));
  return scope;
}

std::string checkout_for(const policy::Event& event, const std::string& project) {
  const bool strays = event.cwd.starts_with('/') && !os::is_within(event.cwd, project);
  const auto top = strays ? top_of_work_tree(os::normal_path("/", event.cwd)) : std::nullopt;
  return top ? *top : top_of_work_tree(project).value_or(project);
}

std::vector<project::Service> databases_in(const Config& config, const std::string& project) {
  if (!config.undo.enabled || !config.undo.databases) return {};
  auto services = project::services_of(project::real_disk(), {project, project});
  std::erase_if(services, [](const project::Service& service) { return !service.is_saveable(); });
  return services;
}

undo::Settings undo_settings(const Config& config, const std::string& project) {
  return {config.undo, os::state_directory(), os::home_directory(), project};
}

}  // namespace hook
