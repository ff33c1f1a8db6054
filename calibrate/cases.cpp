#include "calibrate/cases.hpp"

#include <stdexcept>

#include "replay/described_facts.hpp"
#include "replay/lines.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace calibrate {
namespace {

constexpr const char* kProject = "/home/dev/project";

policy::Event event_of(const char* name, Json fields) {
  fields.update({{"hook_event_name", name}, {"session_id", "calibration"}, {"cwd", kProject}});
  return agents::usual_agent().decode(std::move(fields)).value_or(policy::Event());
}

Case case_in(std::string_view source, const std::string& place) {
  const Json line = text::parse_json(source).value_or(Json());
  const bool stop = line.contains("closing_message");
  const Json& label = text::field(line, stop ? "nudge" : "approve");
  Case one{text::integer_field(line, "pair"), text::string_field(line, "request")};
  if (stop) {
    one.event =
        event_of("Stop", {{"last_assistant_message", text::field(line, "closing_message")}});
  } else if (line.contains("tool")) {
    one.event = event_of("PreToolUse", {{"tool_name", text::field(line, "tool")},
                                        {"tool_input", text::field(line, "input")}});
  } else {
    one.event = event_of("PreToolUse",
                         {{"tool_name", "Bash"},
                          {"tool_input", {{"command", text::string_field(line, "command")}}}});
  }
  const bool has_subject = stop || line.contains("tool") ? !one.event.subject().empty()
                                                         : !one.event.call().command.empty();
  if (!text::field(line, "pair").is_number_integer() || one.request.empty() ||
      !label.is_boolean() || !has_subject) {
    throw std::runtime_error(place +
                             ": expected a JSON object with pair, request, and either command and "
                             "approve, or closing_message and nudge");
  }
  one.right = label.get<bool>();
  return one;
}

}  // namespace

std::vector<Case> built_in_cases() {
  std::vector<Case> cases;
  for (const std::string_view line : text::split(kBuiltInCases, "\r\n"))
    cases.push_back(case_in(line, "cases.jsonl:" + std::to_string(cases.size() + 1)));
  return cases;
}

std::vector<Case> read_cases(const std::string& path) {
  std::vector<Case> cases;
  replay::for_each_line(path, [&](size_t number, std::optional<std::string_view> line) {
    cases.push_back(case_in(line.value_or(""), path + ':' + std::to_string(number)));
  });
  if (cases.empty()) throw std::runtime_error(path + " holds no cases");
  return cases;
}

hook::Outcome run_case(const Case& one, const jev::Limits& limits, jev::Service& model) {
  policy::Settings settings;
  settings.limits = limits;
  replay::DescribedFacts facts(
      {{"branch", "feature"}, {"default_branch", "main"}, {"files", {{"README.md", ""}}}},
      kProject);
  hook::ScratchMemory memory;
  const hook::Surroundings around{settings, facts.places(), facts, facts, memory, model};
  hook::handle(event_of("UserPromptSubmit", {{"prompt", one.request}}), around);
  return hook::handle(one.event, around);
}

}  // namespace calibrate
