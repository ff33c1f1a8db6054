#include <unistd.h>

#include <thread>
#include "agents/translated/translated.hpp"
#include "effects/path.hpp"
#include "os/file.hpp"
#include "text/strings.hpp"

namespace agents {
namespace {

using policy::Event;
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

// Events that are registered in camel case do not say what they are.
std::string name_by_fields(const Json& payload) {
  if (payload.contains("hookName")) return "Other";
  if (payload.contains("tool_result")) return "PostToolUse";
  if (payload.contains("tool_name"))
    return payload.contains("error") ? "PostToolUseFailure" : "PreToolUse";
  if (payload.contains("stopReason")) return payload.contains("agentName") ? "Other" : "Stop";
  if (payload.contains("source")) return "SessionStart";
  return payload.contains("prompt") ? "UserPromptSubmit" : "Other";
}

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
  if (transcript.empty() || access(effects::parent_of(transcript).c_str(), F_OK) != 0)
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

void translate_copilot_call(Json& payload) {
  const std::string own = string_field(payload, "tool_name");
  std::string tool = reworded(own, kCopilotTools);
  if (const size_t dash = tool.find('-'); dash != std::string::npos)
    tool = "mcp__" + tool.replace(dash, 1, "__");
  payload["tool_name"] = tool;
  Json& input = payload["tool_input"];
  if (input.is_string()) {
    // Some versions pass the arguments as JSON in a string.
    const auto parsed = text::parse_json(input.get_ref<const std::string&>());
    input = parsed && parsed->is_object() ? *parsed : Json{{"patch", input}};
  }
  if (!input.is_object()) return;
  if (own == "apply_patch") rename_member(input, "input", "patch");
  if (own == "write_bash") rename_member(input, "input", "command");
  if (tool == "Bash" && (string_field(input, "mode") == "async" || input.contains("detach")))
    input["run_in_background"] = true;
  if (tool == "Grep" || tool == "Glob") {
    if (const auto places = text::strings_field(input, "paths"); places.size() == 1)
      input["path"] = places[0];
    if (field(input, "paths").is_string()) rename_member(input, "paths", "path");
  }
  if (!text::one_of(tool, "Read Write Edit")) return;
  rename_member(input, "path", "file_path");
  rename_member(input, "file_text", "content");
  rename_member(input, "old_str", "old_string");
  rename_member(input, "new_str", "new_string");
}

class Copilot : public TranslatedAgent {
 public:
  std::string_view name() const override { return "copilot"; }
  std::string user_folder() const override { return folder_from("COPILOT_HOME", ".copilot"); }
  std::string transcript_folder() const override { return user_folder() + "/session-state"; }

  // Never `allow`: it overrides the user's own --deny-tool.
  std::string encode(const Event& event, const policy::Decision& decision,
                     const std::string& /*notice*/, const std::string& warning) const override {
    const std::string reason = signed_text(decision.reason);
    // A loss in the background is found at a stop, and only going on can tell of it.
    if (event.kind == Event::Kind::stop && !warning.empty())
      return line_of({{"decision", "block"}, {"reason", warning_for_agent(warning)}});
    if (decision.verdict == policy::Verdict::nudge)
      return line_of({{"decision", "block"}, {"reason", reason}});
    if (decision.verdict == policy::Verdict::deny || decision.verdict == policy::Verdict::ask) {
      return line_of({{"permissionDecision", name_of(decision.verdict)},
                      {"permissionDecisionReason", reason}});
    }
    if (event.kind != Event::Kind::tool_done || warning.empty()) return "";
    return line_of({{"additionalContext", warning_for_agent(warning)}});
  }

 private:
  Json translate(Json payload) const override {
    rename_member(payload, "sessionId", "session_id");
    rename_member(payload, "toolName", "tool_name");
    rename_member(payload, "toolArgs", "tool_input");
    rename_member(payload, "toolResult", "tool_result");
    rename_member(payload, "transcriptPath", "transcript_path");
    if (!payload.contains("hook_event_name")) {
      if (!payload.contains("session_id")) return payload;
      payload["hook_event_name"] = name_by_fields(payload);
    }
    if (payload.contains("tool_name")) translate_copilot_call(payload);
    if (Json result = field(payload, "tool_result"); result.is_object()) {
      rename_member(result, "textResultForLlm", "text_result_for_llm");
      const std::string& said = string_field(result, "text_result_for_llm");
      payload["tool_response"] = {{"type", said.starts_with("Created file") ? "create" : ""},
                                  {"text", said}};
    }
    if (payload["hook_event_name"] == "Stop" && !payload.contains("last_assistant_message")) {
      const std::string message = closing_message_in(string_field(payload, "transcript_path"));
      payload["last_assistant_message"] = message;
    }
    return payload;
  }

  void complete(Event& event) const override {
    event.can.ask = true;
    event.shows_no_notice = true;
    // Copilot joins an MCP server and its tool with a hyphen, and either may have hyphens too.
    if (!event.call.tool.starts_with("mcp__")) return;
    std::string joined = event.call.tool.substr(0, 200);
    const size_t first = joined.find("__", 5);
    if (first == std::string::npos) return;
    joined.replace(first, 2, "-");
    for (size_t dash = first; (dash = joined.find('-', dash + 1)) != std::string::npos;)
      event.call.other_names.push_back(std::string(joined).replace(dash, 1, "__"));
  }

  std::vector<Json> payloads_in(const Json& record, const std::string& /*path*/,
                                Json& notes) const override {
    const std::string& type = string_field(record, "type");
    const Json& data = field(record, "data");
    if (const Json& context = field(data, "context"); context.contains("cwd"))
      notes["cwd"] = context["cwd"];
    if (type == "user.message") return {Json{{"prompt", string_field(data, "content")}}};
    if (type != "tool.execution_start") return {};
    return {
        Json{{"toolName", string_field(data, "toolName")}, {"toolArgs", field(data, "arguments")}}};
  }
};

}  // namespace

const Agent& copilot() {
  static const Copilot agent;
  return agent;
}

}  // namespace agents
