#pragma once

#include <map>
#include <string>
#include <vector>

#include "hook/offers.hpp"

namespace report {

// The command that writes these rules.
std::string allow_command(const std::vector<hook::Offer>& offers);

// The command that would keep a logged call from interrupting again; empty if there is none.
std::string remedy_for(const Json& record);

// Interruptions by cause. Calls that one command would cure have the same cause.
class Interruptions {
 public:
  void add(const Json& record);
  size_t count() const { return count_; }
  Json json() const;  // Commonest first.

 private:
  struct Cause {
    size_t times = 0;
    std::string rule;
    std::string remedy;
    std::string example;
  };

  size_t count_ = 0;
  std::map<std::string, Cause> causes_;
};

}  // namespace report
