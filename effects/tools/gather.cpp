#include "effects/tools/gather.hpp"

#include <algorithm>

#include "effects/task_names.hpp"
#include "effects/tools/comments.hpp"
#include "effects/tools/packages.hpp"
#include "os/path.hpp"
#include "project/find_below.hpp"
#include "project/services/services.hpp"
#include "text/json.hpp"
#include "text/pattern.hpp"
#include "text/redact.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

// Settings that many projects commit on purpose, such as .env.development, may hold no secret.
bool is_plain_settings(Facts& facts, const std::string& path) {
  const auto stored = facts.contents(path);
  return stored && text::redact(*stored) == *stored &&
         std::ranges::all_of(text::lines(*stored), [](std::string_view line) {
           return text::trim(line).empty() || line.starts_with('#') || text::contains(line, '=');
         });
}

bool holds_only_settings(Facts& facts, const std::string& path) {
  const std::string_view name = os::base_name(path);
  const std::string stored =
      text::one_of(name, ".npmrc .envrc") ? facts.contents(path).value_or("") : "";
  if (stored.empty()) return false;
  if (name == ".npmrc")
    return !text::contains_any(text::lower(stored), "_auth _password token key") &&
           is_plain_settings(facts, path);
  return std::ranges::all_of(text::lines(stored), [](std::string_view line) {
    const auto words = text::split(line);
    return words.empty() ||
           (words.size() <= 3 &&
            text::one_of(words[0], "use layout dotenv watch_file source_up PATH_add") &&
            !text::contains_any(line, "= --"));
  });
}

// A list of requirements can name an address, another index or another list.
bool names_only_packages(const Plan& plan, Facts& facts, const Frame& frame, const Value& file,
                         int depth = 0) {
  const std::string path = os::normal_path(frame.cwd, file.text);
  if (!file.known() || depth > 3 || plan.layout.zone_of(path) != Zone::project) return false;
  const bool written = std::ranges::any_of(plan.steps, [&](const Step& step) {
    return step.effect == Effect::write && step.access()->target.named == path;
  });
  const std::string source = facts.contents(path).value_or("");
  return !written && std::ranges::all_of(text::lines(source), [&](std::string_view line) {
    line = text::trim(line.substr(0, line.find('#')));
    if (line.starts_with("-r ") || line.starts_with("-c "))
      return names_only_packages(plan, facts, frame,
                                 {os::join_path(os::parent_of(path), text::trim(line.substr(3)))},
                                 depth + 1);
    return !text::contains_any(line, ":// git+") &&
           (!line.starts_with('-') || line.starts_with("-e .") || line.starts_with("--hash"));
  });
}

bool has_plain_requirements(const Plan& plan, Facts& facts, const Frame& frame) {
  Values lists = frame.invocation.values_of("-r --requirement -c --constraint");
  std::ranges::copy_if(frame.invocation.operands, std::back_inserter(lists),
                       [](const Value& word) { return word.text.ends_with(".txt"); });
  return std::ranges::all_of(
      lists, [&](const Value& list) { return names_only_packages(plan, facts, frame, list); });
}

bool is_contained(const Plan& plan, Facts& facts, const Frame& frame) {
  const Invocation& invocation = frame.invocation;
  if (!project::has_local_docker(facts, plan.layout.real.home)) return false;
  if (!text::contains(invocation.title(), "compose")) return true;
  std::vector<std::string> files;
  for (const auto* options : {&invocation.leading, &invocation.options}) {
    for (const Option& option : *options) {
      if (text::one_of(option.name, "-f --file") && option.value)
        files.push_back(option.value->text);
    }
  }
  for (const std::string& name : facts.names_in(frame.cwd)) {
    if (text::matches_any("*compose.y*ml *compose.override.y*ml", name)) files.push_back(name);
  }
  return std::ranges::all_of(files, [&](const std::string& name) {
    const std::string path = os::normal_path(frame.cwd, name);
    const std::string source = text::replace_all(facts.contents(path).value_or(""), "\"", "");
    return plan.layout.zone_of(path) == Zone::project && !has_word_from(List::live_words, name) &&
           !text::matches_any(
               "*.sock*|*privileged: true*|*pid: host*|*cap_add*|*- /:*|*- ~*|*- ${HOME*|*- "
               "$HOME*|*- /home*|*- /Users*|*- /etc:*",
               source, "|");
  });
}

bool names_own_repository(const Plan& plan, Facts& facts, const Frame& frame) {
  return std::ranges::all_of(frame.invocation.values_of("--repo"), [&](const Value& name) {
    const auto remotes = facts.remotes(plan.layout.real.project);
    return remotes &&
           std::ranges::all_of(
               name.text, [](char c) { return text::is_word(c) || text::contains("/.-", c); }) &&
           text::contains(name.text, '/') &&
           text::matches_any(
               "*github.com[:/]" + name.text + " *github.com[:/]" + name.text + ".git",
               remotes->own_address);
  });
}

void gather_for_program(const Plan& plan, Facts& facts, Frame& frame) {
  const std::string& program = frame.invocation.program;
  gather_packages(plan, facts, frame);
  if (program == "gh") gather_posted_text(plan, facts, frame);
  if (program == "gh" && names_own_repository(plan, facts, frame))
    frame.marks.add(Mark::own_repository);
  if (text::one_of(program, "pip uv poetry pdm pipenv") &&
      has_plain_requirements(plan, facts, frame))
    frame.marks.add(Mark::plain_requirements);
  if (text::one_of(program, "docker podman docker-compose") && is_contained(plan, facts, frame))
    frame.marks.add(Mark::contained);
}

void gather_for_file(Plan& plan, const Knowledge& known, Effect effect, Access& access) {
  const std::string& path = access.target.path;
  if (access.passing && access.matching) {
    for (const std::string& file : access.tree ? *access.matching : std::vector{path}) {
      if (known.is_private(plan.layout, {{file, file}, access.zone}) &&
          !is_plain_settings(known.facts, file))
        access.secrets_passed.push_back(file);
    }
    return;
  }
  if (effect == Effect::read) access.plain_settings = holds_only_settings(known.facts, path);
  const auto look_below = [&](Effect done, const Access& folder) {
    for (std::string& inner : known.protected_below(plan.layout, done, folder)) {
      if (known.facts.exists(inner)) plan.protected_present.insert(std::move(inner));
    }
  };
  if (!access.by_git && (access.tree || effect == Effect::chmod))
    look_below(effect == Effect::move ? Effect::remove : effect, access);
  if (known.is_protected && access.tree && access.target.below.value_or("*") == "*" &&
      effect != Effect::read && effect != Effect::write && access.zone == Zone::project) {
    const Effect done = effect == Effect::move ? Effect::remove : effect;
    access.holds_protected = project::find_below(known.facts, path, [&](const std::string& inner) {
      return known.is_protected(plan.layout, done, inner);
    });
  }
  for (const Location& folder : access.empties)
    look_below(Effect::remove, {folder, plan.layout.zone_of(folder.path)});
}

}  // namespace

void gather_facts(Plan& plan, const Knowledge& known) {
  for (Frame& frame : plan.frames) {
    if (frame.kind == Frame::Kind::program && !frame.remote)
      gather_for_program(plan, known.facts, frame);
  }
  for (Step& step : plan.steps) {
    if (auto* access = std::get_if<Access>(&step.detail))
      gather_for_file(plan, known, step.effect, *access);
  }
}

}  // namespace effects
