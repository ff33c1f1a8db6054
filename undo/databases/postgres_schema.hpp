#pragma once

#include <string_view>
#include <vector>

#include "undo/databases/engine.hpp"

namespace undo {

// The parts in the output of `pg_dump --schema-only`. Each sequence is among the counters of one.
std::vector<Part> parts_in_dump(std::string_view dump);

// PostgreSQL refuses to drop what something else depends on. This adds each such part, to be
// dropped and made again as it is now, and orders all so that each comes after what it needs.
std::vector<Replacement> with_dependents(std::vector<Replacement> parts, const DatabaseState& now);

}  // namespace undo
