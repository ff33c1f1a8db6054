#include "effects/plan.hpp"

#include <algorithm>
#include <array>

#include "os/path.hpp"
#include "text/url.hpp"

namespace effects {

std::string_view name_of(Effect effect) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"run", "list", "read", "write", "delete", "move", "chmod", "connect", "send", "opaque"});
  return kNames.at(static_cast<size_t>(effect));
}

std::string_view name_of(Writing how) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"create", "folder", "append", "edit", "replace", "output", "tree", "records", "restore"});
  return kNames.at(static_cast<size_t>(how));
}

std::string Location::pattern() const {
  return below ? os::join_path(path, "**/" + *below) : path;
}

bool Plan::has(Mark mark) const {
  return std::ranges::any_of(frames, [&](const Frame& frame) { return frame.marks.has(mark); });
}

bool Plan::only_reads() const {
  return std::ranges::all_of(steps, [](const Step& step) { return step.effect <= Effect::read; });
}

bool Plan::is_opaque() const {
  return std::ranges::count(steps, Effect::opaque, &Step::effect) > 0;
}

std::string Plan::subject_of(const Step& step) const {
  if (const Access* access = step.access()) return access->target.pattern();
  if (const Transfer* transfer = step.transfer()) return transfer->host;
  if (const Opaque* opaque = step.opaque()) return opaque->detail;
  return command_text(frames.at(step.frame).words);
}

std::vector<std::string> Plan::through(const Step& step) const {
  std::vector<std::string> names;
  size_t frame = step.effect == Effect::run ? frames.at(step.frame).parent : step.frame;
  for (; frame != 0; frame = frames[frame].parent) {
    const Frame& outer = frames[frame];
    std::string name = outer.kind == Frame::Kind::program ? outer.invocation.title() : outer.name;
    if (!name.empty()) names.push_back(std::move(name));
  }
  std::ranges::reverse(names);
  return names;
}

bool is_stated(const Step& step) {
  if (const Transfer* transfer = step.transfer())
    return step.effect == Effect::send || !transfer->by_client;
  const Access* access = step.access();
  if (access == nullptr) return step.effect == Effect::run;
  if (access->is_unnamed()) return false;
  return access->mentioned ? access->zone == Zone::outside && access->before != Entry::Kind::missing
                           : !access->by_git && !access->names_only && !access->passing;
}

bool is_outside(const Step& step) {
  if (const Transfer* transfer = step.transfer()) return !text::is_loopback(transfer->host);
  return step.access() != nullptr && step.access()->zone == Zone::outside;
}

std::string command_text(const Values& words) {
  std::string line;
  for (const Value& word : words) {
    if (line.size() < 1024) line.append(line.empty() ? "" : " ").append(word.text, 0, 1024);
  }
  return line;
}

}  // namespace effects
