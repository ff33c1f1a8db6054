#pragma once

#include "policy/progress/progress.hpp"
#include "text/json.hpp"

namespace policy {

Json stored_form(const Progress& progress);
Progress progress_from(const Json& stored);  // A fresh one if it is absent or damaged.

}  // namespace policy
