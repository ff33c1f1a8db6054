#pragma once

#include <cstddef>
#include <map>

namespace replay {

// The time within which `share` of the answers came, from counts by whole millisecond.
inline long long latency_at(const std::map<long long, size_t>& latencies, double share) {
  size_t total = 0;
  for (const auto& [milliseconds, count] : latencies) total += count;
  size_t seen = 0;
  for (const auto& [milliseconds, count] : latencies) {
    seen += count;
    if (static_cast<double>(seen) >= share * static_cast<double>(total)) return milliseconds;
  }
  return 0;
}

}  // namespace replay
