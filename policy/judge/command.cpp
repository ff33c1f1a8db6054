#include <algorithm>

#include "os/path.hpp"
#include "policy/judge/steps.hpp"
#include "policy/rules/command_rules.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

// `gh api` takes fields for a GET too, and for a GraphQL query, which changes nothing.
bool only_queries(const effects::Invocation& invocation) {
  const effects::Values methods = invocation.values_of("--method");
  const auto is_query_field = [](const effects::Value& field) {
    return !field.text.starts_with(effects::kAnyText) && !text::contains(field.text, "=@") &&
           (!field.text.starts_with("query=") ||
            (!field.opaque() && !text::contains(field.text, "mutation")));
  };
  if (invocation.has("--input") || invocation.operands.size() != 1) return false;
  if (!methods.empty() && invocation.operands[0].text != "graphql")
    return std::ranges::all_of(methods,
                               [](const effects::Value& method) { return method.text == "GET"; });
  return methods.empty() && invocation.operands[0].text == "graphql" &&
         std::ranges::all_of(invocation.values_of("-f -F"), is_query_field);
}

// Whether a command that no pack describes in full is given a path or an address beyond the
// project.
bool names_place_outside(const effects::Layout& layout, const effects::Frame& frame) {
  const effects::Invocation& invocation = frame.invocation;
  if (invocation.entry != nullptr && invocation.unlisted.empty() &&
      invocation.rest_role != effects::Role::script)
    return false;
  return std::any_of(frame.words.begin() + 1, frame.words.end(), [&](const effects::Value& word) {
    const std::string place =
        word.text.substr(word.text.starts_with('-') ? word.text.find('=') + 1 : 0);
    if (text::matches_any("s3://* gs://* ssh://* ftp://* *@*:/*", place)) return true;
    const std::string path = os::normal_path(frame.cwd, place);
    // A base path of a site, such as /docs/, starts with a slash too.
    const bool real_place =
        os::is_within(path, layout.named.home) || text::contains(place, "../") ||
        text::matches_any("/etc/* /opt/* /srv/* /var/* /mnt/* /media/* /Volumes/* /usr/local/*",
                          path);
    return place.starts_with("~/") || (real_place && !os::is_within(path, layout.named.project) &&
                                       layout.zone_of(path) == effects::Zone::outside);
  });
}

// True if the user marked the command routine.
bool apply_command_rules(const Findings& findings, const effects::Invocation& invocation) {
  bool routine = false;
  for (const Rule* rule : findings.review.rules.command_rules(invocation.program)) {
    if (rule->trust || !rule_matches(*rule, invocation, findings.frame.words)) continue;
    if (rule == &built_in_rule(RuleId::github_api_change) && only_queries(invocation)) continue;
    // On macOS, -j has date read a time without setting it.
    if (invocation.program == "date" && invocation.surely_has("-j") && is_built_in(*rule)) continue;
    routine = routine || rule->level == Class::routine;
    findings.raise(*rule, effects::shown(command_text(findings.frame.words)));
  }
  return routine;
}

}  // namespace

// A rule names subcommands that no pack describes, as in `gh repo delete --help`.
bool only_prints_help(const Findings& findings) {
  const effects::Frame& frame = findings.frame;
  if (frame.help != effects::Frame::Help::perhaps)
    return frame.help == effects::Frame::Help::surely;
  return std::ranges::any_of(
      findings.review.rules.command_rules(frame.invocation.program), [&](const Rule* rule) {
        return is_built_in(*rule) && !rule->trust && rule->arguments.empty() &&
               rule_matches(*rule, frame.invocation, frame.words);
      });
}

Waiver judge_command(const Findings& findings) {
  const effects::Frame& frame = findings.frame;
  const Rulebook& rules = findings.review.rules;
  if (frame.kind == effects::Frame::Kind::builtin &&
      !rules.command_rules(frame.words[0].text).empty())
    apply_command_rules(findings,
                        read_invocation(rules.added.programs, frame.words[0].text, frame.words));
  if (!frame.secret_variable.empty())
    findings.unfamiliar(RuleId::secret_variable, frame.secret_variable);
  if (frame.invocation.program.empty() || only_prints_help(findings)) return findings.waiver;
  if (!frame.leak.empty()) findings.raise(RuleId::secret_published, frame.leak);
  if (!frame.misspelt.empty()) findings.raise(RuleId::package_near_miss, frame.misspelt);
  if (apply_command_rules(findings, frame.invocation)) return Waiver::all;
  const bool stands_out = findings.waiver == Waiver::unfamiliar &&
                          (sounds_consequential(frame.invocation, frame.words) ||
                           names_place_outside(findings.review.plan.layout, frame));
  return stands_out ? Waiver::none : findings.waiver;
}

}  // namespace policy
