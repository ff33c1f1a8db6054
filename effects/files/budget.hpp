#pragma once

#include <string>

namespace effects {

// Thrown when following a call would take too long. Its plan then ends in an opaque step.
struct TooComplex {
  std::string what;
};

// The work that one call may cost. It counts steps and not time, so a verdict never depends on
// load.
class Budget {
 public:
  void spend(size_t steps = 1) {
    spent_ += steps;
    if (spent_ > kMostSteps) throw TooComplex{"following it takes over 200,000 steps"};
  }

 private:
  static constexpr size_t kMostSteps = 200'000;

  size_t spent_ = 0;
};

}  // namespace effects
