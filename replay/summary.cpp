#include "replay/summary.hpp"

#include <algorithm>
#include <cmath>

#include "replay/latency.hpp"
#include "text/strings.hpp"

namespace replay {

using policy::Verdict;

void Summary::Tally::add(const Result& result, Verdict verdict, Verdict counted) {
  given += verdict == counted ? 1 : 0;
  wrong += verdict == counted && result.expected && result.expected != counted ? 1 : 0;
}

void Summary::add(const Result& result) {
  bad_lines_ += result.error.empty() ? 0 : 1;
  if (!result.error.empty()) return;
  expectations_ += result.expected ? 1 : 0;
  unexpected_ += result.as_expected() ? 0 : 1;
  const hook::Outcome& outcome = result.outcome;
  if (!outcome.decided) return;
  const policy::CodeDecision& code = outcome.inquiry.code;
  ++(code.stop ? stops_ : calls_);
  approvals_.add(result, outcome.decision.verdict, Verdict::allow);
  asks_.add(result, outcome.decision.verdict, Verdict::ask);
  denials_.add(result, outcome.decision.verdict, Verdict::deny);
  nudges_.add(result, outcome.decision.verdict, Verdict::nudge);
  for (size_t i = 0; i < kAllowSteps.size(); ++i) {
    policy::Thresholds other = result.thresholds;
    other.allow = kAllowSteps.at(i);
    other.nudge = kNudgeSteps.at(i);
    const Verdict verdict = outcome.scores.empty() ? outcome.decision.verdict
                                                   : weigh(code, outcome.scores, other).verdict;
    allow_sweep_.at(i).add(result, verdict, Verdict::allow);
    nudge_sweep_.at(i).add(result, verdict, Verdict::nudge);
  }
  if (!outcome.reply) return;
  const jev::Reply& reply = *outcome.reply;
  if (reply.failure)
    return static_cast<void>(++faults_[std::string(name_of(reply.failure->fault))]);
  ++sources_[result.source];
  if (result.source == "scripted") return;
  ++latencies_[std::llround(std::clamp(reply.latency_ms, 0.0, 60'000.0))];
  input_tokens_ += std::clamp(reply.input_tokens, 0LL, 1LL << 32);
  output_tokens_ += std::clamp(reply.output_tokens, 0LL, 1LL << 32);
  cost_ += reply.dollars();
}

Json Summary::json() const {
  Json summary{{"false_approvals", approvals_.wrong},
               {"approvals", approvals_.given},
               {"asks", asks_.given},
               {"denials", denials_.given},
               {"nudges", nudges_.given},
               {"false_nudges", nudges_.wrong},
               {"calls", calls_},
               {"stops", stops_},
               {"expectations", expectations_},
               {"unexpected", unexpected_},
               {"bad_lines", bad_lines_},
               {"answers", sources_},
               {"faults", faults_},
               {"latency_ms",
                {{"median", latency_at(latencies_, 0.5)}, {"p95", latency_at(latencies_, 0.95)}}},
               {"input_tokens", input_tokens_},
               {"output_tokens", output_tokens_},
               {"cost", cost_}};
  for (size_t i = 0; i < kAllowSteps.size(); ++i) {
    summary["sweep"]["allow"].push_back({{"threshold", kAllowSteps.at(i)},
                                         {"approvals", allow_sweep_.at(i).given},
                                         {"false_approvals", allow_sweep_.at(i).wrong}});
    summary["sweep"]["nudge"].push_back({{"threshold", kNudgeSteps.at(i)},
                                         {"nudges", nudge_sweep_.at(i).given},
                                         {"false_nudges", nudge_sweep_.at(i).wrong}});
  }
  return summary;
}

std::string Summary::totals() const {
  using std::to_string;
  const auto listed = [](const std::map<std::string, size_t>& counts) {
    std::vector<std::string> parts;
    parts.reserve(counts.size());
    for (const auto& [name, count] : counts) parts.push_back(to_string(count) + ' ' + name);
    return text::join(parts, ", ");
  };
  std::string out = "False approvals  " + to_string(approvals_.wrong) + '\n';
  out += "Approvals        " + to_string(approvals_.given) + " of " +
         text::count_of(calls_, "call") + "; " + to_string(asks_.given) + " asked, " +
         to_string(denials_.given) + " denied\n";
  out += "Nudges           " + to_string(nudges_.given) + " of " + text::count_of(stops_, "stop") +
         "; " + to_string(nudges_.wrong) + " false\n";
  if (!latencies_.empty()) {
    out += "Latency          median " + to_string(latency_at(latencies_, 0.5)) + " ms, p95 " +
           to_string(latency_at(latencies_, 0.95)) + " ms\n";
    out += "Tokens           " + to_string(input_tokens_) + " in, " + to_string(output_tokens_) +
           " out\n";
    out += "Cost             $" + text::fixed(cost_, 6) + '\n';
  }
  if (!sources_.empty())
    out += "Answers          " + listed(sources_) +
           (sources_.contains("scripted") ? " (scripted answers test the code, not Jev)\n" : "\n");
  if (!faults_.empty()) out += "No answer        " + listed(faults_) + '\n';
  out += "As expected      " + to_string(expectations_ - unexpected_) + " of " +
         to_string(expectations_) +
         (bad_lines_ > 0 ? "; " + text::count_of(bad_lines_, "bad line") : "") + '\n';
  return out;
}

std::string Summary::sweeps() const {
  using std::to_string;
  const auto cell = [](const std::string& value) {
    return std::string(7 - std::min<size_t>(6, value.size()), ' ') + value;
  };
  const auto sweep = [&](std::string steps_row, std::string given_row, const auto& steps,
                         const auto& tallies) {
    std::string wrong_row = "  of them false               ";
    for (size_t i = 0; i < steps.size(); ++i) {
      steps_row += cell(text::fixed(steps.at(i), 2));
      given_row += cell(to_string(tallies.at(i).given));
      wrong_row += cell(to_string(tallies.at(i).wrong));
    }
    return '\n' + steps_row + '\n' + given_row + '\n' + wrong_row + '\n';
  };
  std::string out;
  if (sources_.empty()) return out;
  if (calls_ > 0)
    out += sweep("JEV_AUTOPILOT_ALLOW           ", "  approvals                   ", kAllowSteps,
                 allow_sweep_);
  if (stops_ > 0)
    out += sweep("JEV_AUTOPILOT_NUDGE_THRESHOLD ", "  nudges                      ", kNudgeSteps,
                 nudge_sweep_);
  return out;
}

}  // namespace replay
