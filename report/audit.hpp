#pragma once

#include <array>
#include <functional>
#include <map>
#include <string>
#include <unordered_set>
#include <vector>

#include "hook/config.hpp"
#include "hook/offers.hpp"
#include "report/totals.hpp"

// Past transcripts through the hook's own pipeline: Jev is not asked, and nothing is written.
namespace report {

// The files themselves, and the .jsonl files below folders. Throws if a path does not exist.
std::vector<std::string> find_transcripts(const std::vector<std::string>& paths);

class Audit {
 public:
  explicit Audit(const agents::Agent& agent) : agent_(agent) {}

  // `progress` hears the size of each line. Throws std::runtime_error if the file cannot be read.
  void read(const std::string& path, const std::function<void(size_t)>& progress);
  Json json(size_t most_programs) const;

 private:
  void count(const policy::Event& event, const hook::Outcome& outcome,
             const policy::Settings& settings);
  bool is_repeat(const policy::Event& event);

  const agents::Agent& agent_;
  hook::ConfigFile user_ = hook::user_config_file();
  size_t transcripts_ = 0;
  size_t skipped_ = 0;
  size_t repeats_ = 0;
  std::array<size_t, 4> by_class_{};
  RiskyAttempts stopped_;
  std::map<hook::Offer, size_t> unknown_;
  Counts mentions_;  // Of unknown programs, also in calls that need more than a rule.
  Counts trust_;     // The calls that each name would help to make routine.
  std::unordered_set<size_t> seen_;  // A resumed or forked session repeats the earlier calls.
};

}  // namespace report
