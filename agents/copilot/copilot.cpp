// Copilot CLI's events, verdicts and transcripts.
#include <unistd.h>

#include <thread>

#include "agents/agent.hpp"
#include "agents/tools.hpp"
#include "os/file.hpp"
#include "os/path.hpp"
#include "text/json.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace agents {
namespace {

using policy::Attempt;
using policy::Event;
using policy::Verdict;
using text::field;
using text::string_field;

constexpr std::string_view kCopilotTools =
    "bash=Bash write_bash=Bash powershell=PowerShell write_powershell=PowerShell view=Read "
    "create=Write edit=Edit str_replace=Edit apply_patch=Edit grep=Grep rg=Grep glob=Glob "
    "web_fetch=WebFetch web_search=WebSearch read_bash=BashOutput list_bash=BashOutput "
    "stop_bash=KillShell task=Agent read_agent=TaskOutput list_agents=TaskOutput "
    "write_agent=SendMessage skill=Skill ask_user=AskUserQuestion report_intent=StructuredOutput "
    "update_todo=TaskList task_complete=StructuredOutput exit_plan_mode=ExitPlanMode "
    "fetch_copilot_cli_documentation=ToolSearch";

// Whether the records reach as far as the start of the stop hook that is running now.
bool reaches_this_stop(std::string_view records) {
  const size_t started = records.rfind(R"("type":"hook.start")");
  if (started == std::string_view::npos) return false;
  const std::string_view since = records.substr(started);
  return text::contains(since, R"("hookType":"agentStop")") &&
         !text::contains(since, R"("type":"hook.end")");
}

// Copilot writes its records about a tenth of a second late. Read at once, the last message in the
// transcript would be an earlier one, and after a short turn there may be no file yet.
void await_transcript(const std::string& transcript) {
  if (transcript.empty() || access(os::parent_of(transcript).c_str(), F_OK) != 0)
    return;  // A replayed event.
  const os::Deadline deadline = os::Clock::now() + std::chrono::seconds(2);
  while (os::Clock::now() < deadline) {
    const os::Mapping file(transcript);
    if (reaches_this_stop(file.bytes())) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

// A stop comes without it. The transcript only grows.
std::string closing_message_in(const std::string& transcript) {
  await_transcript(transcript);
  const os::Mapping file(transcript);
  const std::string_view records = file.bytes();
  const size_t found = records.rfind(R"("type":"assistant.message")");
  if (found == std::string_view::npos) return "";
  const size_t start = records.rfind('\n', found) + 1;
  const auto record = text::parse_json(records.substr(start, records.find('\n', found) - start));
  return record ? string_field(field(*record, "data"), "content") : "";
}

// A field is spelled in snake case or in camel case, as its event was registered.
const Json& either(const Json& object, std::string_view snake, std::string_view camel) {
  return field(object, object.contains(snake) ? snake : camel);
}

std::string either_text(const Json& object, std::string_view snake, std::string_view camel) {
  return string_field(object, object.contains(snake) ? snake : camel);
}

// Events that are registered in camel case do not say what they are.
std::string name_of_event(const Json& payload) {
  if (payload.contains("hook_event_name") || either(payload, "session_id", "sessionId").is_null())
    return string_field(payload, "hook_event_name");
  if (payload.contains("hookName")) return "Other";
  if (payload.contains("toolResult")) return "PostToolUse";
  if (payload.contains("toolName"))
    return payload.contains("error") ? "PostToolUseFailure" : "PreToolUse";
  if (payload.contains("stopReason")) return payload.contains("agentName") ? "Other" : "Stop";
  if (payload.contains("source")) return "SessionStart";
  return payload.contains("prompt") ? "UserPromptSubmit" : "Other";
}

policy::Call copilot_call(const std::string& own, Json input) {
  std::string tool = reworded(own, kCopilotTools);
  if (input.is_string()) {
    // Some versions pass the arguments as JSON in a string. Any other string is a patch.
    const auto parsed = text::parse_json(input.get_ref<const std::string&>());
    input = parsed && parsed->is_object() ? *parsed : Json{{"patch", input}};
  }
  if (tool == "Edit" && (input.contains("patch") || input.contains("input")))
    return call_of_patch(either_text(input, "patch", "input"));
  // It joins an MCP server and its tool with a hyphen, and either may have hyphens too.
  std::vector<std::string> readings;
  for (size_t dash = 0; (dash = tool.find('-', dash)) < 200; ++dash)
    readings.push_back("mcp__" + std::string(tool).replace(dash, 1, "__"));
  policy::Call call =
      call_of(readings.empty() ? tool : readings[0], std::move(input),
              {.command = "command input", .file = "path file_path", .places = "paths path"});
  if (!readings.empty()) call.other_names.assign(readings.begin() + 1, readings.end());
  call.in_background = string_field(call.input, "mode") == "async" || call.input.contains("detach");
  return call;
}

class Copilot final : public Agent {
 public:
  std::string_view name() const override { return "copilot"; }
  std::string_view title() const override { return "Copilot CLI"; }
  std::string user_folder() const override { return folder_from("COPILOT_HOME", ".copilot"); }
  std::string transcript_folder() const override { return user_folder() + "/session-state"; }

  TranscriptReader transcript_reader(const std::string& /*path*/,
                                     Listener listener) const override {
    return record_reader(
        std::move(listener), [](Json& record, std::string& cwd, const Happened& happened) {
          const std::string& type = string_field(record, "type");
          const Json& data = field(record, "data");
          if (const Json& context = field(data, "context"); context.contains("cwd"))
            cwd = string_field(context, "cwd");
          if (type == "user.message") happened(prompt_of(string_field(data, "content"), {}));
          if (type == "tool.execution_start")
            happened(Attempt{
                .call = copilot_call(string_field(data, "toolName"), field(data, "arguments"))});
        });
  }

  AgentSettings settings_for(const Event&, const effects::Places&,
                             effects::Facts& facts) const override {
    const bool unasked = facts.variable("COPILOT_ALLOW_ALL") == "true" ||
                         was_started_with(facts, "--yolo --allow-all --allow-all-tools");
    return {.confining = unasked ? Confining::by_fence : Confining::by_prompt};
  }

 private:
  void read(Json& payload, Event& event) const override {
    const std::string name = name_of_event(payload);
    event.session = either_text(payload, "session_id", "sessionId");
    const auto call = [&] {
      return copilot_call(either_text(payload, "tool_name", "toolName"),
                          either(payload, "tool_input", "toolArgs"));
    };
    if (name == "PreToolUse") {
      event.what = Attempt{.call = call()};
    } else if (name == "PostToolUse") {
      const std::string said = either_text(either(payload, "tool_result", "toolResult"),
                                           "text_result_for_llm", "textResultForLlm");
      const bool exited = text::matches("*exit code [0-9]*>", text::trim(said));
      policy::Result result = result_of(call(), said, exited && !text::trim(said).ends_with(" 0>"));
      result.has_status = exited;
      result.created_file = result.call.tool == "Write" && said.starts_with("Created file");
      event.what = std::move(result);
    } else if (name == "PostToolUseFailure") {
      event.what = result_of(call(), field(payload, "error"), true);
    } else if (name == "UserPromptSubmit") {
      event.what = prompt_of(string_field(payload, "prompt"), event);
    } else if (name == "Stop") {
      event.what = policy::Stop{.message = payload.contains("last_assistant_message")
                                               ? string_field(payload, "last_assistant_message")
                                               : closing_message_in(either_text(
                                                     payload, "transcript_path", "transcriptPath")),
                                .continued = text::flag_field(payload, "stop_hook_active")};
    } else if (name == "SessionStart") {
      event.what = policy::SessionStart();
    } else {
      event.what = policy::UnusedEvent{name};
    }
  }

  // Never `allow`: it overrides the user's own --deny-tool.
  void complete(Event& event) const override { event.can = {.ask = true, .show_notice = false}; }

  Json response_to(const Event& event, const Response& response) const override {
    const Verdict verdict = response.decision.verdict;
    const std::string reason = signed_text(response.decision.reason);
    // A loss in the background is found at a stop, and only going on can tell of it.
    if (event.as<policy::Stop>() != nullptr && !response.warning.empty())
      return {{"decision", "block"}, {"reason", context_for_agent(response)}};
    if (verdict == Verdict::nudge) return {{"decision", "block"}, {"reason", reason}};
    if (verdict == Verdict::deny || verdict == Verdict::ask)
      return {{"permissionDecision", name_of(verdict)}, {"permissionDecisionReason", reason}};
    if (!response.input.is_null()) return {{"modifiedArgs", response.input}};
    if (event.as<policy::Result>() == nullptr || context_for_agent(response).empty()) return {};
    return {{"additionalContext", context_for_agent(response)}};
  }
};

}  // namespace

const Agent& copilot() {
  static constexpr Copilot kAgent;
  return kAgent;
}

}  // namespace agents
