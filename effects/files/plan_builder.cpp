#include "effects/files/plan_builder.hpp"

namespace effects {
namespace {

constexpr size_t kMostDefinitions = 200;
constexpr size_t kLongestDefinition = 65536;  // More than Jev is shown, so that a cut is noticed.

}  // namespace

Scoped<size_t> PlanBuilder::enter(Frame inner) {
  inner.parent = frame_;
  inner.surveyed = frame().surveyed || inner.kind == Frame::Kind::survey;
  inner.guessed = frame().guessed || inner.surveyed || inner.kind == Frame::Kind::guess;
  inner.remote = frame().remote || inner.kind == Frame::Kind::remote;
  plan_.frames.push_back(std::move(inner));
  return {frame_, plan_.frames.size() - 1};
}

std::string_view PlanBuilder::program() const {
  size_t frame = frame_;
  while (frame != 0 && plan_.frames[frame].kind != Frame::Kind::program)
    frame = plan_.frames[frame].parent;
  return plan_.frames[frame].invocation.program;
}

size_t PlanBuilder::add(Effect effect, decltype(Step::detail) detail) {
  const Access* access = std::get_if<Access>(&detail);
  const bool vague = access != nullptr && (access->target.below || access->mentioned ||
                                           access->assumed || !access->resolved);
  plan_.steps.push_back({effect, sure_ && !frame().guessed && !vague, frame_, std::move(detail)});
  return plan_.steps.size() - 1;
}

void PlanBuilder::opaque(Cause cause, std::string detail) {
  add(Effect::opaque, Opaque{cause, std::move(detail)});
}

void PlanBuilder::remark(Sign sign, std::string detail, Taint taint) {
  plan_.remarks.push_back({sign, std::move(detail), std::move(taint), frame_, plan_.steps.size()});
}

void PlanBuilder::define(const std::string& name, std::string_view text) {
  if (plan_.definitions.size() < kMostDefinitions)
    plan_.definitions.emplace_back(name, text.substr(0, kLongestDefinition));
}

uint64_t PlanBuilder::source_of(const std::string& path) {
  return uint64_t{1} << sources_.try_emplace(path, sources_.size()).first->second % 64;
}

}  // namespace effects
