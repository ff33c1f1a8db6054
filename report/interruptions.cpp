#include "report/interruptions.hpp"

#include <algorithm>

#include "text/json.hpp"
#include "text/strings.hpp"

namespace report {
namespace {

constexpr size_t kMostCauses = 2000;

}  // namespace

std::string allow_command(const std::vector<hook::Offer>& offers) {
  std::vector<std::string> commands;
  commands.reserve(offers.size());
  for (const auto& [key, value, here] : offers) {
    const std::string subject = key == "host" ? "https://" + value : value;
    commands.push_back("jev-autopilot allow " + std::string(here ? "--here " : "") +
                       text::shell_quoted(subject));
  }
  return text::join(commands, " && ");
}

std::string remedy_for(const Json& record) {
  const std::vector<std::string> trust = text::strings_field(record, "trust");
  const auto is_name = [](const std::string& word) {
    return text::one_of(word, policy::kTrustWords);
  };
  if (!trust.empty() && std::ranges::all_of(trust, is_name))
    return "jev-autopilot install --trust " + text::join(trust, ",");
  if (text::flag_field(record, "needs_jev")) return "jev-autopilot install --approvals local";
  const std::vector<hook::Offer> offers = hook::offers_in(record);
  if (offers.empty() && text::flag_field(record, "allowable"))
    return "jev-autopilot allow --here " + text::shell_quoted(text::string_field(record, "input"));
  return allow_command(offers);
}

void Interruptions::add(const Json& record) {
  ++count_;
  const std::string remedy = remedy_for(record);
  const std::string& rule = text::string_field(record, "rule");
  const std::string& name = remedy.empty() ? rule : remedy;
  if (causes_.size() >= kMostCauses && !causes_.contains(name)) return;
  Cause& cause = causes_[name];
  if (++cause.times == 1) cause = {1, rule, remedy, text::string_field(record, "input")};
}

Json Interruptions::json() const {
  std::vector<Json> all;
  all.reserve(causes_.size());
  for (const auto& [name, cause] : causes_) {
    all.push_back({{"rule", cause.rule},
                   {"times", cause.times},
                   {"remedy", cause.remedy},
                   {"example", cause.example}});
  }
  std::ranges::stable_sort(all, std::greater(),
                           [](const Json& cause) { return text::integer_field(cause, "times"); });
  return all;
}

}  // namespace report
