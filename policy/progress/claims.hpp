#pragma once

#include <string_view>

namespace policy {

enum class Claim {
  none,
  checks_pass,  // This may mean a linter only, so it is no claim that tests have run.
  tests_pass,
};

// What a closing message in English says of the present. One that admits a failing or unrun test
// claims nothing, whatever else it says.
Claim claim_in(std::string_view message);

}  // namespace policy
