#pragma once

#include "browser/adviser.hpp"
#include "browser/caller.hpp"
#include "browser/progress.hpp"

namespace browser {

// What every part of one task works with.
struct Job {
  const Task& task;
  Progress& progress;
  text::Secrets& secrets;
  Adviser& adviser;
  Caller& caller;
  const Log& log;
};

}  // namespace browser
