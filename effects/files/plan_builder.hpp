#pragma once

#include <map>

#include "effects/files/scoped.hpp"
#include "effects/plan.hpp"

namespace effects {

// Adds to a plan, and keeps track of the frame that new steps belong to.
class PlanBuilder {
 public:
  explicit PlanBuilder(Plan& plan) : plan_(plan) {}

  // Steps belong to the new frame for as long as the result lives.
  [[nodiscard]] Scoped<size_t> enter(Frame frame);
  // Steps only perhaps happen, if `condition` holds, for as long as the result lives.
  [[nodiscard]] Scoped<bool> perhaps(bool condition = true) { return {sure_, sure_ && !condition}; }

  Frame& frame() { return plan_.frames[frame_]; }
  const std::vector<Step>& steps() const { return plan_.steps; }
  std::string_view program() const;  // The innermost one that is being followed.
  bool remote() const { return plan_.frames[frame_].remote; }

  size_t add(Effect effect, decltype(Step::detail) detail = {});  // Returns the step's position.
  void opaque(Cause cause, std::string detail);
  Access& access_at(size_t step) { return std::get<Access>(plan_.steps.at(step).detail); }

  void remark(Sign sign, std::string detail, Taint taint = {});
  void define(const std::string& name, std::string_view text);
  const std::string& command() const { return plan_.command; }
  void note_settings(const std::string& file) { plan_.settings_loaded.push_back(file); }
  void set_command(std::string_view command) { plan_.command = command; }

  // The bit of Taint::sources that stands for a file.
  uint64_t source_of(const std::string& path);

 private:
  Plan& plan_;
  size_t frame_ = 0;
  bool sure_ = true;
  std::map<std::string, size_t> sources_;
};

}  // namespace effects
