#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "report/interruptions.hpp"
#include "text/json.hpp"

// Counts from decision logs. Memory grows with the number of sessions, not of lines.
namespace report {

using Counts = std::map<std::string, size_t>;

struct RuleCount {
  size_t asked = 0;
  size_t denied = 0;
  std::string example;
};

// By rule. An observed verdict counts like one that was given.
class RiskyAttempts {
 public:
  void add(const std::string& rule, bool denied, const std::string& example);
  Json json() const;  // Commonest first.

 private:
  std::map<std::string, RuleCount> rules_;
};

class Totals {
 public:
  void add(const Json& record);
  void add_worked_nudge() { ++nudges_followed_by_work_; }
  // Until some prompt has been `seen`, every call that the guard left open counts as one.
  Json json(bool seen) const;

 private:
  void add_interruption(const Json& record);
  void add_request(const Json& record);

  size_t calls_ = 0;
  size_t approved_ = 0;
  size_t prompts_saved_ = 0;
  size_t asked_ = 0;
  size_t denied_ = 0;
  size_t observed_ = 0;
  size_t stops_ = 0;
  size_t asked_to_continue_ = 0;
  size_t nudges_ = 0;
  size_t observed_nudges_ = 0;
  size_t nudges_followed_by_work_ = 0;
  size_t settings_blocked_ = 0;
  size_t surprises_ = 0;
  size_t refused_ = 0;
  Interruptions expected_;
  Interruptions seen_;
  RiskyAttempts risky_;
  Counts faults_;
  std::map<long long, size_t> latencies_;  // By whole millisecond.
  long long input_tokens_ = 0;
  long long output_tokens_ = 0;
  double cost_ = 0;
};

class LogReport {
 public:
  // Oldest file first. Throws std::runtime_error if it cannot be read, or is not a decision log.
  void read(const std::string& path);
  Json json() const;

 private:
  struct SessionTotals {
    Totals totals;
    std::string started;
    std::string origin;        // The key in `origins_`.
    std::string model;         // The latest; events about settings and skills name none.
    Totals* nudged = nullptr;  // The model whose last stop was nudged.
  };

  void add(const Json& record);
  void add_prompt(const Json& record);
  void add_browsing(const Json& record);

  Totals all_;
  std::map<std::string, SessionTotals> sessions_;
  std::map<std::string, Totals> models_;
  std::map<std::string, std::pair<Json, Totals>> origins_;  // By project, user and host.
  bool prompts_seen_ = false;
  std::deque<Json> refusals_;  // The latest.
  size_t browser_tasks_ = 0;   // Their records name no session.
  long long browser_tokens_ = 0;
  // The latest of each kind of incident.
  std::deque<Json> surprises_;
  std::deque<Json> fenced_;
  std::deque<Json> blocked_;
  size_t skipped_ = 0;
  std::vector<std::string> skipped_at_;  // The first few, as file:line.
};

// The user's own log: the rotated file and the current one, then those of prompts, as far as they
// exist.
std::vector<std::string> own_logs();

}  // namespace report
