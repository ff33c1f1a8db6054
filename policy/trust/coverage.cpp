#include "policy/trust/coverage.hpp"

#include <algorithm>

#include "effects/catalogue.hpp"
#include "effects/task_names.hpp"
#include "policy/rules/command_rules.hpp"
#include "policy/trust/conditions.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

using effects::Access;
using effects::Cause;
using effects::Frame;
using effects::Invocation;
using effects::List;
using effects::Mark;
using effects::Opaque;
using effects::Option;
using effects::Role;
using effects::Value;
using effects::Zone;

bool has_only_listed_options(const Rule& rule, const Invocation& invocation) {
  const auto listed = [&](const Option& option) {
    return text::matches_any(rule.only, option.name);
  };
  // `git -C` and the file of `docker compose -f` have been followed already.
  const auto followed = [](const Option& option) {
    return text::one_of(option.name, "-C -f --file -P --no-pager --profile");
  };
  const size_t own =
      invocation.separator && rule.trust == Trust::code ? 0 : invocation.options.size();
  return std::ranges::all_of(invocation.leading, followed) &&
         std::ranges::all_of(std::span(invocation.options).first(own), listed);
}

// For gh: it posts to the project's own repository, and nothing from outside the project.
bool stays_with_project(const Site& site) {
  const Invocation& invocation = site.frame.invocation;
  const auto reads_outside = [](const effects::Step& step) {
    return step.effect == effects::Effect::read && step.access()->zone == Zone::outside;
  };
  return std::ranges::all_of(invocation.values_of("--method"),
                             [](const Value& method) { return method.text == "POST"; }) &&
         std::ranges::none_of(
             invocation.operands,
             [](const Value& word) { return text::contains_any(word.text, ":// .. ? #"); }) &&
         site.frame.marks.has(Mark::own_repository) &&
         (!invocation.has("-F --body-file") ||
          std::ranges::none_of(site.plan.steps, reads_outside));
}

// What a rule's words cannot say.
bool meets_conditions(const Site& site, RuleId rule) {
  const Frame& frame = site.frame;
  const Invocation& invocation = frame.invocation;
  switch (rule) {
    case RuleId::trust_code_runners:
      return has_plain_arguments(frame) &&
             (invocation.operands.empty() || !text::one_of(invocation.program, "go nix") ||
              invocation.operands[0].text.starts_with('.') ||
              text::matches("[!@]*.go", invocation.operands[0].text));
    case RuleId::trust_build_tools:
    case RuleId::trust_generators:
      return has_plain_arguments(frame);
    case RuleId::trust_javascript_installs:
    case RuleId::trust_python_installs:
    case RuleId::trust_other_installs:
      return installs_from_registry(site) &&
             !text::matches("bun upgrade*", effects::command_text(frame.words));  // Of Bun itself.
    case RuleId::trust_pull_and_rebase:
      return invocation.title() != "git pull" || frame.marks.has(Mark::own_remote);
    case RuleId::trust_push:
      return frame.marks.has(Mark::own_remote) && frame.marks.has(Mark::side_branch);
    case RuleId::trust_pull_requests:
      return stays_with_project(site) && !site.frame.marks.has(Mark::instructs_bot);
    case RuleId::trust_detached:  // What outlives the session is no local service if it calls out.
      return std::ranges::none_of(site.plan.steps, [](const effects::Step& step) {
        return step.transfer() != nullptr && !step.transfer()->local;
      });
    case RuleId::trust_development_servers:
      // This one serves the folder's files, to the whole network unless it is told otherwise.
      return (invocation.program != "http.server" ||
              std::ranges::any_of(frame.words,
                                  [](const Value& word) {
                                    return text::contains_any(word.text, "127.0.0.1 localhost");
                                  })) &&
             !(invocation.has("--debug") &&
               std::ranges::any_of(
                   frame.words,
                   [](const Value& word) { return word.text.ends_with("0.0.0.0"); })) &&
             (invocation.program != "vite" || invocation.operands.size() <= 1);
    case RuleId::trust_containers:
      return is_contained(site);
    case RuleId::trust_migrations:
      return has_local_database(site);
    case RuleId::trust_database_reads:
      return frame.marks.has(Mark::reads_database);
    case RuleId::trust_own_processes:
      return frame.marks.has(Mark::own_processes);
    default:
      return false;
  }
}

// The findings that only say that the command is not known to be routine, and the asks that the
// user lifts by naming the trust.
bool excuses(const Site& site, RuleId rule, RuleId finding) {
  const Opaque* opaque = site.step != nullptr ? site.step->opaque() : nullptr;
  // A package that must be fetched first is nobody's own.
  if (opaque != nullptr && opaque->cause == Cause::foreign_program) return false;
  switch (finding) {
    case RuleId::unknown_program:
    case RuleId::unknown_option:
    case RuleId::unknown_needs_judgement:
      return true;
    case RuleId::unknown_task:
    case RuleId::database_migrate_live:
    case RuleId::database_migrate:
      return rule == RuleId::trust_migrations;
    case RuleId::unknown_code:
    case RuleId::secret_variable:
      return rule == RuleId::trust_database_reads;
    case RuleId::git_rewrite_remote:
      return rule == RuleId::trust_push;
    case RuleId::github_api_change:
      return rule == RuleId::trust_pull_requests;
    default:
      return false;
  }
}

std::optional<Cover> cover_by_command(const Site& site, RuleId finding) {
  const Frame& frame = site.frame;
  const bool at_home = frame.marks.has(Mark::in_project) || frame.marks.has(Mark::own_processes);
  if (!frame.marks.has(Mark::installed) || !at_home) return std::nullopt;
  for (const Rule* rule : site.rules.command_rules(frame.invocation.program)) {
    if (rule->trust && excuses(site, id_of(*rule), finding) &&
        rule_matches(*rule, frame.invocation, {{frame.invocation.program}}) &&
        has_only_listed_options(*rule, frame.invocation) && meets_conditions(site, id_of(*rule)))
      return Cover{*rule->trust, rule};
  }
  return std::nullopt;
}

// `python -m uvicorn` is covered as `uvicorn` is.
std::optional<Cover> cover_by_wrapped(const Site& site, RuleId finding) {
  const auto& frames = site.plan.frames;
  if (site.step == nullptr || site.frame.invocation.rest_role != Role::run ||
      finding != RuleId::unknown_program || site.step->frame + 1 == frames.size() ||
      frames[site.step->frame + 1].parent != site.step->frame)
    return std::nullopt;
  return cover_by_command(
      {site.call, site.plan, site.rules, frames[site.step->frame + 1], site.step}, finding);
}

bool starts_server(const Site& site, RuleId finding) {
  const Frame* task = ordinary_task_around(site);
  return task != nullptr && has_word_from(List::server_tasks, task->name) &&
         is_project_code(site, finding);
}

bool is_discard(const Site& site, RuleId finding) {
  const Access* file = site.step != nullptr ? site.step->access() : nullptr;
  if (file == nullptr || !file->stake || file->zone != Zone::project) return false;
  return finding == RuleId::loss_uncommitted || finding == RuleId::loss_stash ||
         (finding == RuleId::loss_stale_facts && !file->by_git) ||
         (finding == RuleId::loss_commits && file->stake->kind == effects::Stake::Kind::commits);
}

}  // namespace

std::optional<Cover> cover_for(const Site& site, RuleId finding) {
  if (site.frame.remote) return std::nullopt;
  if (is_discard(site, finding)) return Cover{Trust::discards};
  if (auto cover = cover_by_command(site, finding)) return cover;
  if (auto cover = cover_by_wrapped(site, finding)) return cover;
  const bool about_request = finding == RuleId::network_send || finding == RuleId::network_fetch ||
                             finding == RuleId::unknown_tool;
  const bool about_method = finding == RuleId::network_method ||
                            finding == RuleId::network_delete ||
                            finding == RuleId::unknown_needs_judgement;
  if ((about_request || about_method) && is_local_request(site))
    return Cover{Trust::local_services};
  if (about_request && only_reads_web(site)) return Cover{Trust::web};
  if (!is_project_code(site, finding)) return std::nullopt;
  return Cover{.trust = Trust::code,
               .or_else = starts_server(site, finding) ? std::optional(Trust::local_services)
                                                       : std::nullopt};
}

}  // namespace policy
