#include "replay/described_facts.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "agents/agent.hpp"
#include "os/path.hpp"
#include "project/protection.hpp"
#include "text/strings.hpp"
#include "undo/capture/coverage.hpp"

namespace replay {
namespace {

constexpr auto kChangeKeys = std::to_array<std::pair<const char*, effects::Change::Kind>>(
    {{"edited", effects::Change::Kind::edited},
     {"staged", effects::Change::Kind::staged},
     {"untracked", effects::Change::Kind::untracked},
     {"ignored", effects::Change::Kind::ignored},
     {"checkouts", effects::Change::Kind::checkout}});

void check_description(const Json& description) {
  constexpr std::string_view kTexts = "home project branch default_branch config shell";
  constexpr std::string_view kLists = "edited staged untracked ignored checkouts unsaved";
  const std::string known = std::string(kTexts).append(" files unpushed stashes ").append(kLists);
  if (!description.is_null() && !description.is_object())
    throw std::invalid_argument("facts must be an object");
  for (const auto& [key, value] : description.items()) {
    if (!text::one_of(key, known))
      throw std::invalid_argument("unknown fact '" + key + "'." + text::suggestion(key, known));
    const char* wanted = text::one_of(key, kTexts)   ? "string"
                         : text::one_of(key, kLists) ? "array"
                         : key == "stashes"          ? "number"
                                                     : "object";
    if (value.type_name() != std::string_view(wanted))
      throw std::invalid_argument("the fact '" + key + "' must be a JSON " + wanted);
  }
}

std::string home_above(const std::string& project) {
  const auto names = text::split(project, "/");
  const bool usual = names.size() >= 2 && text::one_of(names[0], "home Users");
  return usual                             ? os::normal_path(names[0], names[1])
         : os::is_within(project, "/root") ? "/root"
                                           : "/home/dev";
}

}  // namespace

DescribedFacts::DescribedFacts(Json description, const std::string& cwd)
    : description_(std::move(description)) {
  check_description(description_);
  const auto text_or = [&](const char* key, const std::string& otherwise) {
    return description_.contains(key) ? os::normal_path("/", text::string_field(description_, key))
                                      : otherwise;
  };
  const std::string project =
      text_or("project", cwd.starts_with('/') ? os::normal_path("/", cwd) : "/home/dev/project");
  const std::string home = text_or("home", home_above(project));
  places_ = {.home = home,
             .project = project,
             .config = home + "/.config/jev-autopilot",
             .state = home + "/.local/state/jev-autopilot",
             .data = home + "/.local/share/jev-autopilot",

             .program = "/usr/bin/jev-autopilot",
             .relay = "/usr/bin/jev-autopilot-relay"};
  agents::add_agent_folders(places_, nullptr);
  for (const auto& [name, content] : text::field(description_, "files").items()) add(name, content);
  for (const auto& [key, kind] : kChangeKeys) {
    for (const std::string& name : text::strings_field(description_, key)) {
      changes_.push_back({kind, add(name, "")});
      if (changes_.back().kind != effects::Change::Kind::checkout) continue;
      files_[changes_.back().path] = {{effects::Entry::Kind::directory}};
      add(os::join_path(name, ".git/"), "");
    }
  }
  if (!description_.contains("files") && std::ranges::none_of(kChangeKeys, [&](const auto& key) {
        return description_.contains(key.first);
      }))
    return;
  for (const std::string& folder :
       {std::string(".git/"), std::string("/tmp/"), places_.config + '/', places_.state + '/'})
    add(folder, "");
}

std::string DescribedFacts::add(const std::string& name, const Json& content) {
  std::string path = name.starts_with("~/") ? os::normal_path(places_.home, name.substr(2))
                                            : os::normal_path(places_.project, name);
  const std::string& target = text::string_field(content, "link");
  const effects::Entry::Kind kind = !target.empty()       ? effects::Entry::Kind::link
                                    : name.ends_with('/') ? effects::Entry::Kind::directory
                                                          : effects::Entry::Kind::file;
  files_.try_emplace(path,
                     File{{kind, target}, content.is_string() ? content.get<std::string>() : ""});
  for (std::string folder = path; folder != "/";)
    files_.try_emplace(folder = os::parent_of(folder), File{{effects::Entry::Kind::directory}});
  return path;
}

effects::Entry DescribedFacts::entry(const std::string& path) {
  if (files_.empty())
    return {os::is_within(places_.project, path) ? effects::Entry::Kind::directory
                                                 : effects::Entry::Kind::other};
  const auto found = files_.find(path);
  return found == files_.end() ? effects::Entry() : found->second.entry;
}

std::optional<std::vector<std::string>> DescribedFacts::children(const std::string& folder) {
  std::vector<std::string> names;
  const std::string start = os::join_path(folder, "");
  for (auto file = files_.upper_bound(start);
       file != files_.end() && file->first.starts_with(start); ++file) {
    if (file->first.find('/', start.size()) == std::string::npos)
      names.push_back(file->first.substr(start.size()));
  }
  return names;
}

std::optional<std::string> DescribedFacts::contents(const std::string& path) {
  const auto found = files_.find(path);
  if (found == files_.end() || found->second.entry.kind != effects::Entry::Kind::file)
    return std::nullopt;
  return found->second.contents;
}

std::optional<std::vector<effects::Change>> DescribedFacts::changes(const std::string& repository,
                                                                    const std::string&) {
  return knows(repository) ? std::optional(changes_) : std::nullopt;
}

std::optional<effects::Branches> DescribedFacts::branches(const std::string&) {
  return effects::Branches{text::string_field(description_, "branch"),
                           text::string_field(description_, "default_branch")};
}

std::optional<size_t> DescribedFacts::stashes(const std::string& repository) {
  if (!knows(repository)) return std::nullopt;
  return static_cast<size_t>(std::max(text::integer_field(description_, "stashes"), 0LL));
}

std::string DescribedFacts::variable(const std::string& name) {
  return name == "SHELL" ? text::string_field(description_, "shell") : "";
}

project::Protection DescribedFacts::protect(const policy::Event& /*event*/,
                                            const effects::Plan& plan) {
  if (!checkpoints_) return {.gaps = {undo::whole_gap(project::Lack::off)}};
  project::Protection protection;
  for (const std::string& name : text::strings_field(description_, "unsaved")) {
    const std::string path = os::normal_path(places_.project, name);
    const auto changes_it = [&](const effects::Step& step) {
      return step.access() != nullptr && step.effect > effects::Effect::read &&
             os::is_within(path, step.access()->target.path);
    };
    if (plan.is_opaque() || std::ranges::any_of(plan.steps, changes_it))
      protection.add({project::Lack::too_large, path, name, "it is too large"});
  }
  return protection;
}

bool DescribedFacts::has_revision(const std::string& revision) const {
  std::string name = revision.substr(0, revision.find_first_of("~^"));
  for (const std::string_view prefix : {"refs/heads/", "origin/"}) {
    if (name.starts_with(prefix)) name.erase(0, prefix.size());
  }
  return name == "HEAD" || name == text::string_field(description_, "branch") ||
         name == text::string_field(description_, "default_branch") ||
         text::field(description_, "unpushed").contains(name);
}

std::optional<std::vector<std::string>> DescribedFacts::files_in(const std::string& repository,
                                                                 const std::string& revision) {
  if (!knows(repository) || !has_revision(revision)) return std::nullopt;
  std::vector<std::string> committed;
  for (const auto& [path, file] : files_) {
    const auto holds = [&, &name = path](const effects::Change& change) {
      return change.kind >= effects::Change::Kind::untracked && os::is_within(name, change.path);
    };
    if (file.entry.kind == effects::Entry::Kind::file && os::is_within(path, repository) &&
        std::ranges::none_of(changes_, holds))
      committed.push_back(path);
  }
  return committed;
}

std::optional<size_t> DescribedFacts::commits_left(const std::string& repository,
                                                   const std::string& branch,
                                                   const std::string& revision) {
  if (!knows(repository) || !has_revision(branch) || (!revision.empty() && !has_revision(revision)))
    return std::nullopt;
  const std::string& name = branch == "HEAD" ? text::string_field(description_, "branch") : branch;
  return static_cast<size_t>(
      std::max(text::integer_field(text::field(description_, "unpushed"), name), 0LL));
}

}  // namespace replay
