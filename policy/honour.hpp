#pragma once

#include "policy/decide.hpp"

// The last step of a decision: making it one that can be carried out.
namespace policy {

// Where nobody can be asked, what would wait for a person is denied, with a way to go on.
Decision without_waiting(Decision decision, const Event& event, const Inquiry& inquiry,
                         const Settings& settings);

}  // namespace policy
