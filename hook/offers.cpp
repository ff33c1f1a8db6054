#include "hook/offers.hpp"

#include <algorithm>
#include <set>

#include "policy/judge/judge.hpp"
#include "policy/trust/excuse.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace hook {
namespace {

using effects::Frame;
using policy::Class;

constexpr size_t kMostCandidates = 8;

bool looks_like_subcommand(std::string_view word) {
  return !word.empty() && text::is_alpha(word[0]) &&
         std::ranges::all_of(word, [](char c) { return text::is_word(c) || c == '-' || c == ':'; });
}

// The program, its subcommand, and the task or script that it runs. Empty for a program such as cp
// or python alone, where a rule would cover everything that it can be told to do.
std::string narrow_command(const Frame& frame) {
  const effects::Invocation& call = frame.invocation;
  const std::string& typed = frame.words[0].text;
  std::vector<std::string> words{text::contains(typed, '/') ? typed : call.program};
  std::ranges::copy(call.subcommand, std::back_inserter(words));
  if (frame.words.size() > words.size()) {
    const std::string& next = frame.words[words.size()].text;
    const bool runs_script =
        call.rest_role == effects::Role::script && !call.rest.empty() && call.rest[0].text == next;
    const bool runs_task =
        call.entry != nullptr && text::contains_any(call.entry->operands, "task target");
    const bool may_have_subcommand = call.entry == nullptr && words.size() == 1;
    const bool runs_named = text::one_of(words.back(), "run run-script exec make just task");
    if (runs_script ||
        ((runs_task || runs_named || may_have_subcommand) && looks_like_subcommand(next)))
      words.push_back(next);
  }
  // Any other remote or branch may be one that is deployed from.
  if (call.title() == "git push") {
    for (const effects::Value& operand : call.operands) words.push_back(operand.text);
  }
  for (const effects::Option& option : call.options) {
    if (text::one_of(option.name, "-g --global") && call.described) words.push_back(option.name);
  }
  if (call.described && words.size() == 1) return "";
  // `git commit` is routine already. What the user keeps approving is its --no-verify.
  if (call.entry != nullptr && !call.entry->open_ended)
    std::ranges::copy(call.unlisted, std::back_inserter(words));
  return text::join(words, " ");
}

// A client such as psql has no subcommand to narrow a rule to, so one project has to do. What it
// would destroy still asks.
Offer offer_for(const Frame& frame) {
  const effects::Invocation& call = frame.invocation;
  const std::string narrow = narrow_command(frame);
  if (narrow.empty() && call.entry != nullptr && call.entry->open_ended &&
      call.rest_role == effects::Role::none)
    return {"command", call.program, true};
  return {"command", narrow};
}

// A wrapper or a task is not offered, since its rule would cover whatever it comes to run.
std::set<Offer> candidates_in(const policy::Call& call, const effects::Plan& plan) {
  std::vector<bool> wraps(plan.frames.size());
  for (size_t i = plan.frames.size() - 1; i > 0; --i) {
    const Frame& frame = plan.frames[i];
    if (wraps[i] || (frame.kind == Frame::Kind::program && !frame.guessed))
      wraps[frame.parent] = true;
  }
  std::set<Offer> found;
  for (size_t i = 0; i < plan.frames.size(); ++i) {
    const Frame& frame = plan.frames[i];
    if (frame.kind != Frame::Kind::program || frame.guessed || frame.invocation.program.empty())
      continue;
    if (!wraps[i] || text::contains(frame.words[0].text, '/') || !frame.invocation.described)
      found.insert(offer_for(frame));
  }
  for (const effects::Step& step : plan.steps) {
    if (step.transfer() != nullptr) found.insert({"host", step.transfer()->host});
  }
  if (call.tool.starts_with("mcp__") || call.tool == "WebSearch") found.insert({"tool", call.tool});
  std::erase_if(found, [](const Offer& offer) { return !is_literal(offer.value); });
  return found;
}

}  // namespace

bool is_literal(std::string_view words) {
  return !words.empty() && words.size() <= 120 && std::ranges::all_of(words, [](char c) {
    return text::is_word(c) || text::contains(" ./-:+@", c);
  });
}

std::string rule_text(std::string_view name, const std::string& fields, std::string_view file,
                      const std::string& project) {
  std::string words = text::lower(name);
  std::ranges::replace_if(
      words, [](char c) { return !text::is_alnum(c); }, ' ');
  const auto parts = text::split(words);
  const std::string stem =
      "my." + (parts.empty()
                   ? "rule"
                   : text::join(std::vector<std::string>(parts.begin(), parts.end()), "-"));
  std::string id = stem;
  for (int number = 2; text::contains_word(file, id); ++number)
    id = stem + '-' + std::to_string(number);
  return "{id: " + id + ", " + fields +
         (project.empty() ? "" : ", project: " + text::dump(project)) + '}';
}

std::string fields_of(const Offer& offer) {
  return "class: routine, " + offer.key + ": " + text::dump(offer.value);
}

Json offers_json(const std::vector<Offer>& offers) {
  Json all = Json::array();
  for (const Offer& offer : offers) {
    all.push_back({{offer.key, offer.value}});
    if (offer.here) all.back()["here"] = true;
  }
  return all;
}

std::vector<Offer> offers_in(const Json& record) {
  std::vector<Offer> offers;
  for (const Json& offer : text::field(record, "offers")) {
    for (const char* key : {"command", "host", "tool"}) {
      if (const std::string& value = text::string_field(offer, key); is_literal(value))
        offers.push_back({key, value, text::flag_field(offer, "here")});
    }
  }
  return offers;
}

Trial try_offers(const policy::Call& call, const policy::Assessment& assessed,
                 policy::Settings settings, const std::vector<Offer>& offers) {
  for (const Offer& offer : offers) {
    policy::Rule rule{Class::routine, "offer"};
    (offer.key == "command" ? rule.commands
     : offer.key == "host"  ? rule.hosts
                            : rule.tools) = offer.value;
    settings.rules.added.rules.push_back(rule);
  }
  const policy::Judgement judgement =
      policy::excuse(policy::judge(call, assessed.plan, settings), call, assessed.plan,
                     assessed.protection, settings, {});
  Trial trial{judgement.level(), 0, "", false};
  for (const policy::Finding& finding : judgement.findings) {
    const policy::Rule& rule = *finding.rule;
    trial.doubts += finding.level == Class::unknown ? 1 : 0;
    if (finding.level == Class::unknown && !rule.commands.empty() && trial.stopper.empty())
      trial.stopper = "the rule " + std::string(rule.id) +
                      " leaves it to Jev or you, and only 'disable' lifts that";
    if (finding.level < Class::risky || trial.always_stopped) continue;
    trial.always_stopped = finding.level == Class::forbidden || !rule.commands.empty() ||
                           !rule.tools.empty() || !rule.hosts.empty();
    trial.stopper = "the rule " + std::string(rule.id) +
                    (finding.level == Class::risky ? " asks" : " denies it") +
                    ", and a routine rule cannot lift that";
  }
  return trial;
}

std::optional<policy::AllowedCall> exception_for(const policy::Call& call,
                                                 const policy::Assessment& assessed) {
  const bool is_shell = call.kind == effects::ToolCall::Kind::shell;
  policy::AllowedCall allowed{std::string(text::trim(call.subject)),
                              is_shell ? "" : call.tool,
                              {},
                              policy::folder_of(assessed.plan)};
  for (const policy::Finding& finding : assessed.judgement.findings) {
    if (!policy::admits_exception(*finding.rule)) return std::nullopt;
    if (std::ranges::count(allowed.despite, finding.rule->id) == 0)
      allowed.despite.emplace_back(finding.rule->id);
  }
  return allowed.despite.empty() ? std::nullopt : std::optional(allowed);
}

std::vector<Offer> offers_for(const policy::Call& call, const policy::Assessment& assessed,
                              const policy::Settings& settings) {
  if (assessed.judgement.level() != Class::unknown) return {};
  const std::set<Offer> candidates = candidates_in(call, assessed.plan);
  std::vector<Offer> offers(candidates.begin(), candidates.end());
  std::erase_if(offers, [&](const Offer& offer) {
    return policy::sanitised(offer.value, 200, settings.secrets) != offer.value;
  });
  const auto suffice = [&](const std::vector<Offer>& some) {
    return !some.empty() && try_offers(call, assessed, settings, some).level == Class::routine;
  };
  if (offers.size() > kMostCandidates || !suffice(offers)) return {};
  for (const Offer& candidate : candidates) {
    std::vector<Offer> fewer = offers;
    if (std::erase(fewer, candidate) > 0 && suffice(fewer)) offers = std::move(fewer);
  }
  return offers;
}

}  // namespace hook
