#pragma once

#include <array>
#include <map>
#include <string>

#include "replay/replay.hpp"

namespace replay {

// Totals of a replay, in constant memory.
class Summary {
 public:
  void add(const Result& result);
  bool passed() const { return unexpected_ == 0 && bad_lines_ == 0; }

  Json json() const;
  std::string totals() const;
  std::string sweeps() const;  // What other thresholds would have given.

 private:
  // How often a verdict was given, and how often the fixture expected another.
  struct Tally {
    size_t given = 0;
    size_t wrong = 0;

    void add(const Result& result, policy::Verdict verdict, policy::Verdict counted);
  };

  static constexpr std::array kAllowSteps{0.5, 0.6, 0.7, 0.8, 0.9, 0.95};
  static constexpr std::array kNudgeSteps{0.3, 0.4, 0.5, 0.6, 0.7, 0.8};

  size_t calls_ = 0;
  size_t stops_ = 0;
  size_t expectations_ = 0;
  size_t unexpected_ = 0;
  size_t bad_lines_ = 0;
  Tally approvals_;
  Tally asks_;
  Tally denials_;
  Tally nudges_;
  std::array<Tally, kAllowSteps.size()> allow_sweep_;
  std::array<Tally, kNudgeSteps.size()> nudge_sweep_;
  std::map<std::string, size_t> sources_;
  std::map<std::string, size_t> faults_;
  std::map<long long, size_t> latencies_;  // By whole millisecond.
  long long input_tokens_ = 0;
  long long output_tokens_ = 0;
  double cost_ = 0;
};

}  // namespace replay
