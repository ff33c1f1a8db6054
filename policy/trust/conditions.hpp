#pragma once

#include "policy/trust/coverage.hpp"

// The conditions of each name in `trust`. Each function is in the file named in its comment.
namespace policy {

// code.cpp
bool is_project_code(const Site& site, RuleId finding);
// Whether no word of the command names another machine, a place outside, or something drastic.
bool has_plain_arguments(const effects::Frame& frame);
// The innermost task of the project's that the frame lies in; null if a task on the way is named as
// a risky or an unusual one, or the command stands out.
const effects::Frame* ordinary_task_around(const Site& site);

// installs.cpp
bool installs_from_registry(const Site& site);

// services.cpp
bool is_local_request(const Site& site);
bool is_contained(const Site& site);
bool has_local_database(const Site& site);

// web.cpp
bool only_reads_web(const Site& site);

}  // namespace policy
