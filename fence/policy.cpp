#include "fence/policy.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "effects/catalogue.hpp"
#include "os/environment.hpp"
#include "os/file.hpp"
#include "os/path.hpp"
#include "project/credentials.hpp"
#include "project/disk.hpp"
#include "project/repository.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace fence {
namespace {

using effects::Frame;
using effects::Plan;

bool is_in_any(const std::string& path, const std::vector<std::string>& folders) {
  return std::ranges::any_of(
      folders, [&](const std::string& folder) { return os::is_within(path, folder); });
}

bool mentions(const std::string& file, std::string_view words) {
  return text::contains_any(text::lower(project::real_disk().contents(file).value_or("")), words);
}

// As the line sets it for any of its programs, or else as the agent has it.
std::string variable_for(const Plan& plan, const std::string& name) {
  for (const Frame& frame : plan.frames) {
    if (frame.exported.contains(name)) return frame.exported.at(name);
  }
  return std::string(os::variable(name.c_str()));
}

void add_caches(const Plan& plan, std::vector<std::string>& writable) {
  const std::string& home = plan.layout.real.home;
  for (std::string_view entry : text::split(effects::patterns_in(effects::List::tool_caches))) {
    const std::string_view programs = entry.substr(0, entry.find(':'));
    entry.remove_prefix(programs.size() + 1);
    const std::string variable(entry.substr(0, entry.find(':')));
    const std::string_view usual = entry.substr(variable.size() + 1);
    const std::string moved = variable.empty() ? "" : variable_for(plan, variable);
    const std::string folder = moved.starts_with('/') ? moved.substr(0, moved.find(':'))
                               : usual.empty()        ? ""
                                                      : os::join_path(home, usual);
    if (folder.empty() || os::is_within(home, os::normal_path("/", folder))) continue;
    const auto is_installed = [](std::string_view program) {
      return !os::find_program(program).empty();
    };
    std::error_code ignored;
    if (project::real_disk().exists(folder) ||
        ((!moved.empty() || std::ranges::any_of(text::split(programs, ","), is_installed)) &&
         std::filesystem::create_directories(folder, ignored)))
      writable.push_back(folder);
  }
}

// The programs that the call is known to run, in the form that Credentials::needed_by matches.
std::vector<std::string> commands_in(const Plan& plan) {
  constexpr size_t kMostWords = 8;
  const effects::Places& places = plan.layout.real;
  std::vector<std::string> commands;
  for (const Frame& frame : plan.frames) {
    if (frame.kind != Frame::Kind::program || frame.guessed || frame.surveyed) continue;
    std::string command = frame.invocation.program;
    if (command == "git") {
      // Only its subcommand, so that a commit's message asks for nothing.
      commands.push_back(text::replace_all(frame.invocation.title(), " ", "@"));
      const auto folders = project::git_folders_of(
          project::real_disk(), project::work_tree_of(project::real_disk(), frame.cwd));
      const auto signs = [](const std::string& file) {
        return mentions(file, "gpgsign signingkey");
      };
      if (text::matches_any(
              "git?commit git?tag git?merge git?rebase git?cherry-pick git?revert git?am git?pull",
              commands.back()) &&
          (signs(places.home + "/.gitconfig") || signs(places.home + "/.config/git/config") ||
           (folders && signs(folders->common + "/config"))))
        commands.emplace_back("git@sign");
      if (!frame.invocation.described && !frame.invocation.operands.empty())
        commands.push_back("git@" + frame.invocation.operands[0].text);
      continue;
    }
    for (size_t i = 1; i < std::min(frame.words.size(), kMostWords); ++i)
      command += '@' + frame.words[i].text.substr(0, 64);
    commands.push_back(command);
    // A dependency in a private repository is fetched with git.
    const auto has_private_dependency = [&](const char* manifest) {
      return mentions(os::join_path(frame.cwd, manifest), "git+ssh ssh:// git@ github:");
    };
    if (text::matches_any(
            "*@install* *@i *@ci *@sync* *@update* *@fetch* *@get* *@mod@* cargo@* yarn bundle",
            command) &&
        (!variable_for(plan, "GOPRIVATE").empty() ||
         mentions(places.home + "/.config/go/env", "goprivate") ||
         std::ranges::any_of(std::array{"package.json", "pyproject.toml", "requirements.txt",
                                        "Cargo.toml", "Gemfile"},
                             has_private_dependency)))
      commands.emplace_back("git@fetch");
  }
  return commands;
}

void withhold_credentials(const Plan& plan, Policy& policy) {
  const std::string& home = plan.layout.real.home;
  const std::vector<std::string> commands = commands_in(plan);
  // Other settings are kept in these too, and an .npmrc may name any variable for its token.
  const auto has_no_token = [](const std::string& store) {
    return text::matches_any("*/.npmrc */.docker/config.json", store) &&
           !mentions(store, R"(_auth _password "auth" "identitytoken")");
  };
  const std::string registry_settings =
      project::real_disk().contents(plan.layout.real.project + "/.npmrc").value_or("");
  for (const project::Credentials& kind : project::kinds_of_credentials()) {
    const bool needed = std::ranges::any_of(commands, [&](const std::string& command) {
      return text::matches_any(kind.needed_by, command);
    });
    for (const std::string_view name : text::split(kind.stores)) {
      const std::string store = os::join_path(home, name);
      if (!project::real_disk().exists(store) || has_no_token(store)) continue;
      // A tool keeps locks and fresh tokens in its own folder.
      if (needed && std::filesystem::is_directory(store))
        policy.writable.push_back(name == ".ssh" ? store + "/known_hosts" : store);
      if (!needed) policy.hidden.push_back(store);
    }
    for (const std::string_view name : text::split(needed ? "" : kind.variables)) {
      if (!text::contains(registry_settings, name)) policy.withheld.emplace_back(name);
    }
  }
}

// A remote may be a folder on this machine.
void add_local_remotes(const Plan& plan, std::vector<std::string>& writable) {
  for (const Frame& frame : plan.frames) {
    if (frame.guessed || frame.surveyed || frame.invocation.title() != "git push") continue;
    const std::string tree = project::work_tree_of(project::real_disk(), frame.cwd);
    const auto git = project::git_folders_of(project::real_disk(), tree);
    const std::string settings =
        git ? project::real_disk().contents(git->common + "/config").value_or("") : "";
    for (const std::string_view line : text::lines(settings)) {
      const std::string address =
          text::replace_all(text::trim(line.substr(line.find('=') + 1), " \t\""), "file://", "");
      const std::string folder = address.starts_with("~/")
                                     ? plan.layout.real.home + address.substr(1)
                                     : os::normal_path(tree, address);
      const auto has = [&](const char* name) { return project::real_disk().exists(folder + name); };
      if (text::matches_any("url* pushurl*", text::trim(line)) && (has("/objects") || has("/.git")))
        writable.push_back(has("/.git") ? folder + "/.git" : folder);
    }
  }
}

void add_named_targets(const Plan& plan, std::vector<std::string>& writable) {
  using enum effects::Effect;
  for (const effects::Step& step : plan.steps) {
    const effects::Access* file = step.access();
    const Frame& frame = plan.frames[step.frame];
    if (file == nullptr || !file->resolved || file->mentioned || frame.guessed || frame.surveyed ||
        frame.remote || file->zone != effects::Zone::outside ||
        (step.effect != write && step.effect != remove && step.effect != move))
      continue;
    // Making, replacing or removing a name is a change to its folder.
    std::string place = file->target.path;
    const bool in_place = step.effect == write && (file->how == effects::Writing::append ||
                                                   file->before == effects::Entry::Kind::directory);
    if (!in_place) place = os::parent_of(place);
    while (place != "/" && !project::real_disk().exists(place)) place = os::parent_of(place);
    writable.push_back(os::is_within(plan.layout.real.home, place) ? file->target.path : place);
  }
}

}  // namespace

bool Policy::lets_write(const std::string& path) const {
  // The innermost place decides.
  for (const std::string_view place : os::and_above(path)) {
    if (std::ranges::count(writable, place) > 0) return true;
    if (std::ranges::count(read_only, place) > 0) return false;
  }
  return false;
}

bool Policy::hides(const std::string& path) const {
  return is_in_any(path, hidden);
}

Policy policy_for(const Plan& plan, const Surroundings& around) {
  const effects::Places& places = plan.layout.real;
  Policy policy{.writable = {"/dev", "/proc", "/tmp", "/var/tmp", places.project, places.checkout,
                             plan.layout.worktree},
                .withheld = around.own_variables};
  std::vector<std::string>& writable = policy.writable;
#ifdef __APPLE__
  writable.emplace_back("/private/var/folders");
#endif
  for (const std::string& tree : {places.checkout, plan.layout.worktree}) {
    if (const auto git =
            tree.empty() ? std::nullopt : project::git_folders_of(project::real_disk(), tree))
      writable.insert(writable.end(), {git->own, git->common});
  }
  writable.insert(writable.end(), places.added.begin(), places.added.end());
  writable.insert(writable.end(), around.also_writable.begin(), around.also_writable.end());
  add_caches(plan, writable);
  add_local_remotes(plan, writable);
  add_named_targets(plan, writable);
  withhold_credentials(plan, policy);
  policy.hidden.push_back(places.key_file);

  std::vector<std::string> guarded{places.config, places.state, places.data, places.plugin};
  for (const std::string& program : {places.program, places.relay}) {
    if (!os::is_within(program, places.project)) guarded.push_back(program);
  }
  for (const auto& [name, folder] : places.agents) {
    for (const char* file :
         {"/settings.json", "/config.toml", "/hooks.json", "/hooks", "/plugins", ".json"})
      guarded.push_back(folder.empty() ? "" : folder + file);
  }
  for (std::vector<std::string>* paths : {&writable, &policy.hidden, &guarded}) {
    std::erase(*paths, "");
    for (std::string& path : *paths) path = os::real_path(path);
  }
  std::erase_if(writable, [&](const std::string& path) {
    return is_in_any(path, guarded) || is_in_any(path, policy.hidden);
  });
  policy.read_only = std::move(guarded);
  // A home folder may lie in the temporary one.
  if (!os::is_within(places.home, places.project)) policy.read_only.push_back(places.home);
  std::ranges::copy(policy.hidden, std::back_inserter(policy.read_only));
  return policy;
}

}  // namespace fence
