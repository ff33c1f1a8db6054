#include "report/plan_json.hpp"

#include "text/strings.hpp"

namespace report {
namespace {

void add_access(Json& step, effects::Effect effect, const effects::Access& access) {
  if (access.resolved) step["path"] = access.target.path;
  if (access.target.below) step["below"] = *access.target.below;
  if (access.tree && !access.target.below) step["tree"] = true;
  if (effect == effects::Effect::write) step["how"] = name_of(access.how);
  if (!access.to.empty()) step["to"] = access.to;
}

}  // namespace

Json plan_json(const effects::Plan& plan, policy::Secrets secrets) {
  const auto clean = [&](const std::string& text) {
    return policy::sanitised(effects::shown(text), 2000, secrets);
  };
  Json steps = Json::array();
  for (const effects::Step& step : plan.steps) {
    const effects::Access* access = step.access();
    // Most words that might be a path are none.
    if (access != nullptr && access->mentioned && access->before == effects::Entry::Kind::missing)
      continue;
    Json row{{"effect", name_of(step.effect)}, {"sure", step.sure}, {"through", Json::array()}};
    for (const std::string& name : plan.through(step)) row["through"].push_back(clean(name));
    if (access != nullptr) add_access(row, step.effect, *access);
    if (step.effect == effects::Effect::run) row["command"] = clean(plan.subject_of(step));
    if (step.transfer() != nullptr && !step.transfer()->by_client)
      row["host"] = clean(step.transfer()->host);
    if (const effects::Opaque* opaque = step.opaque()) {
      row["cause"] = description_of(opaque->cause);
      row["detail"] = clean(opaque->detail);
    }
    if (plan.frames[step.frame].remote) row["remote"] = true;
    if (steps.empty() || steps.back() != row) steps.push_back(std::move(row));
  }
  return steps;
}

std::string plan_line(const Json& step, const effects::Layout& layout) {
  using text::string_field;
  const auto path = [&](const char* key) { return layout.display(string_field(step, key)); };
  std::string line = string_field(step, "effect") + ' ';
  line += string_field(step, "command") + string_field(step, "host");
  if (step.contains("path")) line += path("path");
  if (step.contains("below")) line += "/**/" + string_field(step, "below");
  if (step.contains("to")) line += " to " + path("to");
  if (step.contains("cause"))
    line += string_field(step, "detail") + ": " + string_field(step, "cause");
  std::vector<std::string> notes;
  if (step.contains("how")) notes.push_back(string_field(step, "how"));
  if (!text::flag_field(step, "sure")) notes.emplace_back("perhaps");
  if (step.contains("remote")) notes.emplace_back("on another machine");
  if (const auto through = text::strings_field(step, "through");
      step.contains("command") && !through.empty())
    notes.push_back("through " + text::join(through, " > "));
  return notes.empty() ? line : line + "  (" + text::join(notes, ", ") + ')';
}

}  // namespace report
