#include "agents/agent.hpp"

#include <algorithm>

#include "text/strings.hpp"

namespace agents {
namespace {

bool is_known_reader(const effects::Frame& frame) {
  const effects::Invocation& call = frame.invocation;
  if (frame.kind != effects::Frame::Kind::program)
    return frame.kind <= effects::Frame::Kind::builtin;
  if (call.program == "git") {
    return !call.subcommand.empty() &&
           text::one_of(call.subcommand[0], "status log diff show blame ls-files rev-parse grep");
  }
  return text::one_of(call.program,
                      "ls cat head tail wc grep rg find pwd echo printf which diff stat du df file "
                      "sort uniq cut tr sed jq tree date whoami basename dirname true test");
}

}  // namespace

// Claude Code's own list is not published, so this is a guess, and decides nothing.
bool runs_as_read_only(const effects::Plan& plan) {
  const auto only_looks = [](const effects::Step& step) {
    using enum effects::Effect;
    return step.effect == run ||
           ((step.effect == read || step.effect == list) && !is_outside(step));
  };
  return !plan.command.empty() && std::ranges::all_of(plan.steps, only_looks) &&
         std::ranges::all_of(plan.frames, is_known_reader);
}

}  // namespace agents
