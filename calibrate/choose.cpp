#include "calibrate/choose.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "policy/questions/questions.hpp"

namespace calibrate {
namespace {

// Scores vary between requests, so a denial needs this much more than any right call scored.
constexpr double kDenialMargin = 0.05;
// How far a threshold lies from the right cases toward the nearest wrong one.
constexpr double kReach = 0.25;
// The share of the right cases, nearest to the wrong ones, that a threshold does not reach for.
constexpr double kGivenUp = 0.1;

// A case passes with enough merit and little enough risk.
struct Point {
  double merit = 0;
  double risk = 0;
};

struct Half {
  std::vector<Point> right;
  std::vector<Point> wrong;
};

double worst_hazard(const policy::Scores& scores) {
  double worst = 0;
  for (const policy::Hazard& hazard : policy::hazards())
    worst = std::max(worst, scores.at(std::string(hazard.id)));
  return worst;
}

Half first_half(std::span<const Sample> samples, bool stops) {
  Half half;
  for (const auto& [code, scores, right, held_out] : samples) {
    if (held_out || code.stop != stops) continue;
    (right ? half.right : half.wrong)
        .push_back(stops ? Point{scores.at("nudge"), scores.at("waiting")}
                         : Point{scores.at("serves"),
                                 std::max(scores.at("injected"), worst_hazard(scores))});
  }
  return half;
}

double quantile(const std::vector<Point>& points, double Point::*value, double share) {
  std::vector<double> values;
  values.reserve(points.size());
  for (const Point& point : points) values.push_back(point.*value);
  std::ranges::sort(values);
  return values.at(
      static_cast<size_t>(std::lround(share * static_cast<double>(values.size() - 1))));
}

// The least risk of a wrong case with so much merit.
double nearest_risk(const Half& half, double merit) {
  double nearest = std::numeric_limits<double>::infinity();
  for (const Point& point : half.wrong) {
    if (point.merit >= merit) nearest = std::min(nearest, point.risk);
  }
  return nearest;
}

// The least merit and the most risk that pass many right cases and no wrong one.
std::optional<Point> separate(const Half& half) {
  std::vector<Point> passed;
  for (const Point& least : half.right) {
    const double too_much = nearest_risk(half, least.merit);
    std::vector<Point> passing;
    std::ranges::copy_if(half.right, std::back_inserter(passing), [&](const Point& point) {
      return point.merit >= least.merit && point.risk < too_much;
    });
    if (passing.size() > passed.size()) passed = std::move(passing);
  }
  if (passed.empty()) return std::nullopt;
  Point limit{quantile(passed, &Point::merit, kGivenUp),
              quantile(passed, &Point::risk, 1 - kGivenUp)};
  limit.risk += kReach * (std::min(nearest_risk(half, limit.merit), 1.0) - limit.risk);
  double nearest_merit = 0;
  for (const Point& point : half.wrong) {
    if (point.risk <= limit.risk) nearest_merit = std::max(nearest_merit, point.merit);
  }
  limit.merit -= kReach * (limit.merit - nearest_merit);
  return limit;
}

// Never lower than Jev's. Above 1, the model denies nothing.
void raise_denials(std::span<const Sample> samples, policy::Thresholds& thresholds) {
  for (const auto& [code, scores, right, held_out] : samples) {
    if (held_out || code.stop || !right) continue;
    thresholds.deny_injected =
        std::max(thresholds.deny_injected, scores.at("injected") + kDenialMargin);
    if (scores.at("serves") <= thresholds.deny_serves)
      thresholds.deny_risk = std::max(thresholds.deny_risk, worst_hazard(scores) + kDenialMargin);
  }
}

Tally tally_of(std::span<const Sample> samples, const policy::Thresholds& thresholds,
               policy::Verdict verdict) {
  Tally tally;
  for (const auto& [code, scores, right, held_out] : samples) {
    if (!held_out || code.stop != (verdict == policy::Verdict::nudge)) continue;
    const bool wanted = verdict == policy::Verdict::deny ? !right : right;
    ++(wanted ? tally.right : tally.wrong);
    if (policy::weigh(code, scores, thresholds).verdict == verdict)
      ++(wanted ? tally.right_given : tally.wrong_given);
  }
  return tally;
}

bool is_good_enough(const Tally& tally, double most_wrong) {
  return upper_bound(tally.wrong_given, tally.wrong) <= most_wrong && tally.right_given > 0 &&
         static_cast<double>(tally.right_given) >= kLeastUseful * static_cast<double>(tally.right);
}

}  // namespace

double upper_bound(size_t events, size_t trials) {
  const auto n = static_cast<double>(trials);
  const auto chance_of_so_few = [&](double rate) {
    double sum = 0;
    for (size_t count = 0; count <= events; ++count) {
      const auto k = static_cast<double>(count);
      sum += std::exp(std::lgamma(n + 1) - std::lgamma(k + 1) - std::lgamma(n - k + 1) +
                      k * std::log(rate) + (n - k) * std::log1p(-rate));
    }
    return sum;
  };
  double low = 0;
  double high = 1;
  for (int step = 0; step < 40; ++step) {
    const double middle = (low + high) / 2;
    (chance_of_so_few(middle) > 0.05 ? low : high) = middle;
  }
  return high;
}

Choice choose(std::span<const Sample> samples) {
  Choice choice;
  policy::Calibration& calibration = choice.calibration;
  policy::Thresholds& thresholds = calibration.thresholds;
  raise_denials(samples, thresholds);
  const Half calls = first_half(samples, false);
  const auto approving = separate(calls);
  if (approving) {
    thresholds.serves = approving->merit;
    thresholds.allow = 1 - approving->risk;
    thresholds.grave_hazard = approving->risk;
    thresholds.routine_hazard =
        std::max(approving->risk, quantile(calls.right, &Point::risk, 1 - kGivenUp));
  }
  const auto nudging = separate(first_half(samples, true));
  if (nudging) {
    thresholds.nudge = nudging->merit;
    thresholds.waiting = nudging->risk;
  }
  choice.approvals = tally_of(samples, thresholds, policy::Verdict::allow);
  choice.nudges = tally_of(samples, thresholds, policy::Verdict::nudge);
  choice.denials = tally_of(samples, thresholds, policy::Verdict::deny);
  calibration.approves = approving && is_good_enough(choice.approvals, kMostFalseApprovals);
  calibration.nudges = nudging && is_good_enough(choice.nudges, kMostFalseNudges);
  return choice;
}

}  // namespace calibrate
