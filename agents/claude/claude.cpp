// Claude Code's events, verdicts and transcripts.
#include "agents/agent.hpp"

#include <map>
#include "agents/claude/scopes.hpp"
#include "agents/claude/settings.hpp"
#include "agents/tools.hpp"
#include "os/environment.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace agents {
namespace {

using policy::Attempt;
using policy::Event;
using text::field;
using text::flag_field;
using text::string_field;

constexpr size_t kMostRunning = 64;
constexpr size_t kLongestLine = size_t{16} << 20;  // Parsing takes five times as much memory.

policy::Call claude_call(Json& payload) {
  policy::Call call = call_of(string_field(payload, "tool_name"), std::move(payload["tool_input"]));
  call.id = string_field(payload, "tool_use_id");
  call.in_background = call.tool == "Monitor" || flag_field(call.input, "run_in_background") ||
                       field(payload, "tool_response").contains("backgroundTaskId");
  return call;
}

policy::Result claude_result(policy::Call call, const Json& output, bool failed) {
  policy::Result result = result_of(std::move(call), output, failed);
  result.created_file = result.call.tool == "Write" && string_field(output, "type") == "create";
  return result;
}

policy::Prompt claude_prompt(const std::string& text) {
  return {text, !text::trim(text).starts_with("<task-notification>")};
}

policy::Stop claude_stop(const Json& payload) {
  policy::Stop stop{.message = string_field(payload, "last_assistant_message"),
                    .planning = string_field(payload, "permission_mode") == "plan",
                    .continued = flag_field(payload, "stop_hook_active")};
  for (const Json& task : field(payload, "background_tasks")) {
    if (!text::one_of(string_field(task, "status"), "completed failed killed stopped"))
      stop.background_work = true;
  }
  for (const Json& schedule : field(payload, "session_crons"))
    stop.scheduled.push_back(string_field(schedule, "prompt"));
  return stop;
}

class ClaudeCode final : public Agent {
 public:
  std::string_view name() const override { return "claude"; }
  std::string_view title() const override { return "Claude Code"; }
  std::string user_folder() const override { return claude::user_folder(); }
  std::string transcript_folder() const override { return user_folder() + "/projects"; }
  bool attended() const override { return os::variable("CLAUDE_CODE_SESSION_ATTENDED") != "0"; }

  std::vector<std::string> instruction_files(const effects::Places& places,
                                             effects::Facts& facts) const override {
    return claude::instruction_files(places, facts);
  }

  bool is_my_shell() const override { return os::variable("CLAUDECODE") == "1"; }

  std::string session_of_shell() const override {
    return std::string(os::variable("CLAUDE_CODE_SESSION_ID"));
  }

  std::string shell_file() const override { return std::string(os::variable("CLAUDE_ENV_FILE")); }

  // The user's own allow rules would no longer match it.
  bool lets_rewrite(const Event& /*event*/, policy::Verdict verdict) const override {
    return verdict == policy::Verdict::allow;
  }

  TranscriptReader transcript_reader(const std::string& /*path*/,
                                     Listener listener) const override {
    auto reader = record_reader(
        std::move(listener),
        [running = Running()](Json& record, std::string& cwd, const Happened& happened) mutable {
          if (!text::one_of(string_field(record, "type"), "user assistant") ||
              !field(record, "message").is_object())
            return;
          if (const std::string& folder = string_field(record, "cwd"); !folder.empty())
            cwd = folder;
          Json content = std::move(record["message"]["content"]);
          if (content.is_string()) content = Json::array({{{"type", "text"}, {"text", content}}});
          for (Json& block : content) read_block(record, block, running, happened);
        });
    return [reader = std::move(reader)](std::string_view line) {
      if (line.size() > kLongestLine || !line.starts_with('{') || !line.ends_with('}'))
        return false;
      // Most bytes are in records of other types, which this spares the parser.
      return !text::contains_any(line, R"("user" "tool_use")") || reader(line);
    };
  }

  AgentSettings settings_for(const Event& event, const effects::Places& places,
                             effects::Facts& facts) const override {
    return claude::settings_for(event, places, facts);
  }
  std::vector<std::string> stored_schedules(const effects::Places& places,
                                            effects::Facts& facts) const override {
    return claude::stored_schedules(places, facts);
  }
  std::map<std::string, std::string> registrations(const effects::Places& places,
                                                   effects::Facts& facts) const override {
    return claude::registrations_of(places, facts);
  }
  std::vector<std::string> unheard_events(const effects::Places& places,
                                          effects::Facts& facts) const override {
    return claude::unheard_events(places, facts);
  }
  std::string threat_in_call(const policy::Call& call, const effects::Plan& plan,
                             effects::Facts& facts) const override {
    return claude::threat_of_call(call, plan, facts);
  }
  std::string threat_in_change(const policy::SettingsChange& change, const policy::Session& session,
                               const effects::Places& places,
                               effects::Facts& facts) const override {
    return change.path.ends_with(".json") ? claude::threat_of_change(change, session, places, facts)
                                          : "";
  }

 private:
  using Running = std::map<std::string, policy::Call>;  // By id, the calls that await their result.

  void read(Json& payload, Event& event) const override {
    const std::string name = string_field(payload, "hook_event_name");
    if (payload.contains("permission_mode")) event.mode = string_field(payload, "permission_mode");
    if (name == "PreToolUse") {
      event.what = Attempt{Attempt::Stage::tool_call, claude_call(payload)};
    } else if (name == "PreSkillShellCommand") {
      event.what = Attempt{Attempt::Stage::skill_command, claude_call(payload),
                           string_field(payload, "invoked_by") == "user"};
    } else if (name == "PermissionDenied") {
      event.what = policy::Blocked{claude_call(payload), string_field(payload, "reason")};
    } else if (name == "PermissionRequest") {
      event.what = Attempt{Attempt::Stage::permission_request, claude_call(payload)};
    } else if (name == "PostToolUse" || name == "PostToolUseFailure") {
      const bool failed = name != "PostToolUse";
      auto result = claude_result(claude_call(payload),
                                  field(payload, failed ? "error" : "tool_response"), failed);
      if (failed && flag_field(payload, "is_interrupt"))
        result.ending = policy::Result::Ending::interrupted;
      event.what = std::move(result);
    } else if (name == "UserPromptSubmit") {
      event.what = claude_prompt(string_field(payload, "prompt"));
    } else if (name == "Stop") {
      event.what = claude_stop(payload);
    } else if (name == "SessionStart") {
      event.what = policy::SessionStart{.compacted = string_field(payload, "source") == "compact"};
    } else if (name == "ConfigChange") {
      event.what = policy::SettingsChange{string_field(payload, "file_path"),
                                          string_field(payload, "source") == "user_settings"};
    } else {
      event.what = policy::UnusedEvent{name};
    }
  }

  void complete(Event& event) const override {
    event.can.ask = true;
    event.can.block = event.mode == "auto";
    auto* attempt = std::get_if<Attempt>(&event.what);
    if (attempt == nullptr) return;
    // In other modes an approval would skip auto mode's classifier, or override dontAsk.
    event.can.approve = attempt->stage == Attempt::Stage::tool_call &&
                        text::one_of(event.mode, "default acceptEdits") &&
                        !flag_field(attempt->call.input, "dangerouslyDisableSandbox");
    if (attempt->call.kind == effects::ToolCall::Kind::edit && event.mode == "acceptEdits")
      attempt->call.unprompted = true;
  }

  Json response_to(const Event& event, const Response& response) const override {
    Json json = with_system_message(response);
    const bool stops = event.as<policy::Stop>() != nullptr;
    const std::string reason = signed_text(response.decision.reason);
    Json output;
    if (response.retry) output["retry"] = true;
    if (!response.input.is_null()) output["updatedInput"] = response.input;
    if (!context_for_agent(response).empty() && !stops)
      output["additionalContext"] = context_for_agent(response);
    if (response.decision.verdict == policy::Verdict::none) {
      // There is only news, if that.
    } else if (event.as<policy::SettingsChange>() != nullptr) {
      json = {{"decision", "block"}, {"reason", reason}, {"systemMessage", reason}};
    } else if (stops) {
      output["additionalContext"] = reason;
    } else if (event.is_at(Attempt::Stage::permission_request)) {
      output["decision"] = {{"behavior", "deny"}, {"message", reason}};
    } else {
      output["permissionDecision"] = name_of(response.decision.verdict);
      output["permissionDecisionReason"] = reason;
    }
    if (output.is_null()) return json;
    output["hookEventName"] = event.name();
    json["hookSpecificOutput"] = std::move(output);
    return json;
  }

  static void read_block(Json& record, Json& block, Running& running, const Happened& happened) {
    const std::string type = string_field(block, "type");
    if (type == "tool_use") {
      policy::Call call = call_of(string_field(block, "name"), std::move(block["input"]));
      call.id = string_field(block, "id");
      if (running.size() >= kMostRunning) running.clear();
      // Only what names the call waits for its result, not the contents of a file.
      running.insert_or_assign(
          call.id, policy::Call{{call.kind, call.tool}, call.id, text::clip(call.subject, 4096)});
      happened(Attempt{.call = std::move(call)});
    } else if (type == "tool_result") {
      auto call = running.extract(string_field(block, "tool_use_id"));
      if (!call || record.contains("toolDenialKind")) return;
      const Json& output =
          record["toolUseResult"].is_null() ? block["content"] : record["toolUseResult"];
      happened(claude_result(std::move(call.mapped()), output, flag_field(block, "is_error")));
    } else if (type == "text" && record["type"] == "user" && !flag_field(record, "isMeta") &&
               !flag_field(record, "isCompactSummary")) {
      happened(claude_prompt(string_field(block, "text")));
    }
  }
};

}  // namespace

const Agent& claude_code() {
  static constexpr ClaudeCode kAgent;
  return kAgent;
}

}  // namespace agents
