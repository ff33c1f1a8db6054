#pragma once

#include "effects/files/file_steps.hpp"

namespace effects {

// Short names for the parts of a forecast, for the code that follows shells and programs.
struct Forecaster {
  Forecast& forecast;

  Facts& facts() const { return forecast.facts; }
  FileView& files() const { return forecast.files; }
  Drift& drift() const { return forecast.drift; }
  const Layout& layout() const { return forecast.layout; }
  PlanBuilder& plan() const { return forecast.plan; }
  FileSteps will() const { return FileSteps(forecast); }  // As in will().remove(path, true).
  void spend(size_t steps = 1) const { forecast.budget.spend(steps); }
};

}  // namespace effects
