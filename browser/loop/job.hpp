#pragma once

#include "browser/loop/adviser.hpp"
#include "browser/loop/caller.hpp"
#include "browser/loop/progress.hpp"

namespace browser {

// What every part of one task works with.
struct Job {
  const PageTask& task;
  Progress& progress;
  text::Secrets& secrets;
  Adviser& adviser;
  Caller& caller;
  const Log& log;
};

}  // namespace browser
