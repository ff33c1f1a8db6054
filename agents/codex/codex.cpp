// Codex's events, verdicts and transcripts.

#include <array>

#include "agents/agent.hpp"
#include "agents/other_tools.hpp"
#include "agents/tools.hpp"
#include "os/file.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace agents {
namespace {

using policy::Attempt;
using policy::Event;
using policy::Verdict;
using text::field;
using text::string_field;

constexpr std::string_view kCodexTools =
    "view_image=Read update_plan=TodoWrite spawn_agent=Agent send_input=Agent wait_agent=Agent "
    "close_agent=Agent resume_agent=Agent";

constexpr std::string_view kUnsandboxed = "danger-full-access";

// Only the transcript says which sandbox a turn has.
bool is_unsandboxed(const std::string& transcript) {
  const os::Mapping file(transcript);
  const size_t at = file.bytes().rfind(R"("sandbox_policy":{)");
  return at != std::string_view::npos && text::contains(file.bytes().substr(at, 60), kUnsandboxed);
}

policy::Call codex_call(Json& payload) {
  const std::string tool = string_field(payload, "tool_name");
  Json& input = payload["tool_input"];
  policy::Call call = tool == "apply_patch" ? call_of_patch(string_field(input, "command"))
                                            : call_of(reworded(tool, kCodexTools), std::move(input),
                                                      {.file = "path file_path"});
  call.id = string_field(payload, "tool_use_id");
  return call;
}

policy::Call past_patch(const Json& item) {
  std::string patch;
  for (const auto& [path, change] : field(item, "changes").items()) {
    const std::string& type = string_field(change, "type");
    patch += type == "add" ? "*** Add" : type == "delete" ? "*** Delete" : "*** Update";
    patch.append(" File: ").append(path).append("\n");
    if (const std::string& moved = string_field(change, "move_path"); !moved.empty())
      patch.append("*** Move to: ").append(moved).append("\n");
  }
  return call_of_patch(patch);
}

class Codex final : public Agent {
 public:
  std::string_view name() const override { return "codex"; }
  std::string_view title() const override { return "Codex"; }
  std::string user_folder() const override { return folder_from("CODEX_HOME", ".codex"); }
  std::string transcript_folder() const override { return user_folder() + "/sessions"; }

  TranscriptReader transcript_reader(const std::string& /*path*/,
                                     Listener listener) const override {
    return record_reader(std::move(listener),
                         [](Json& record, std::string& cwd, const Happened& happened) {
                           const Json& payload = field(record, "payload");
                           if (payload.contains("cwd")) cwd = string_field(payload, "cwd");
                           if (string_field(payload, "type") == "item_completed")
                             read_item(field(payload, "item"), cwd, happened);
                         });
  }

  AgentSettings settings_for(const Event& event, const effects::Places& places,
                             effects::Facts& facts) const override {
    // The agent chooses a shell for each call, and the event does not say which.
    const bool zsh = text::contains(facts.variable("SHELL"), "zsh");
    return {.shell = zsh ? effects::Dialect::zsh : effects::Dialect::either,
            .rule_over = [&facts, folders = std::array{user_folder(), places.project + "/.codex"}](
                             const effects::ToolCall&, const effects::Plan& plan) -> std::string {
              for (const std::string& folder : folders) {
                const std::string file = folder + "/config.toml";
                if (text::contains(facts.contents(file).value_or(""), "approval_mode"))
                  return plan.layout.display(file) + " says which tools need approval.";
              }
              return "";
            },
            .confining = event.mode == kUnsandboxed ? Confining::by_fence : Confining::by_sandbox};
  }

 private:
  void read(Json& payload, Event& event) const override {
    const std::string name = string_field(payload, "hook_event_name");
    if (name == "PreToolUse") {
      event.what = Attempt{Attempt::Stage::tool_call, codex_call(payload)};
      if (!event.call().command.empty() && is_unsandboxed(string_field(payload, "transcript_path")))
        event.mode = kUnsandboxed;
    } else if (name == "PermissionRequest") {
      event.what = Attempt{Attempt::Stage::permission_request, codex_call(payload)};
    } else if (name == "PostToolUse") {
      policy::Result result =
          result_of(codex_call(payload), field(payload, "tool_response"), false);
      result.has_status = false;
      event.what = std::move(result);
    } else if (name == "UserPromptSubmit") {
      event.what = prompt_of(string_field(payload, "prompt"), event);
    } else if (name == "Stop") {
      event.what = policy::Stop{.message = string_field(payload, "last_assistant_message"),
                                .continued = text::flag_field(payload, "stop_hook_active")};
    } else if (name == "SessionStart") {
      event.what = policy::SessionStart{.compacted = string_field(payload, "source") == "compact"};
    } else {
      event.what = policy::UnusedEvent{name};
    }
  }

  void complete(Event& event) const override {
    event.cwd_strays = true;  // The agent chooses a folder for each call.
    event.can.ask = event.is_at(Attempt::Stage::permission_request);
    // Its other prompts are for leaving the sandbox, or come from the user's own rules.
    event.can.approve = event.can.ask && event.call().tool.starts_with("mcp__");
    if (auto* attempt = std::get_if<Attempt>(&event.what)) attempt->call.takes_unseen_input = true;
  }

  // Codex takes `ask`, `allow` and any key that it does not know for a failure of the hook.
  Json response_to(const Event& event, const Response& response) const override {
    Json json = with_system_message(response);
    const Verdict verdict = response.decision.verdict;
    const std::string reason = signed_text(response.decision.reason);
    Json output;
    if (verdict == Verdict::nudge) {
      json["decision"] = "block";
      json["reason"] = reason;
    } else if (event.is_at(Attempt::Stage::permission_request)) {
      if (verdict == Verdict::allow) output["decision"] = {{"behavior", "allow"}};
      if (verdict == Verdict::deny)
        output["decision"] = {{"behavior", "deny"}, {"message", reason}};
    } else if (verdict == Verdict::deny) {
      output = {{"permissionDecision", "deny"}, {"permissionDecisionReason", reason}};
    } else if (!response.input.is_null()) {
      output = {{"permissionDecision", "allow"},
                {"updatedInput", response.input}};  // It removes no prompt.
    } else if (takes_context(event) && !context_for_agent(response).empty()) {
      output["additionalContext"] = context_for_agent(response);
    }
    if (output.is_null()) return json;
    output["hookEventName"] = event.name();
    json["hookSpecificOutput"] = std::move(output);
    return json;
  }

  static void read_item(const Json& item, std::string& cwd, const Happened& happened) {
    const std::string& type = string_field(item, "type");
    if (type == "CommandExecution") {
      // A transcript has a command as the words of `bash -lc LINE`, with a folder of its own.
      const std::vector<std::string> words = text::strings_field(item, "command");
      const bool through_shell = words.size() == 3 && text::one_of(words[1], "-c -lc");
      const std::string& folder = string_field(item, "cwd");
      const std::string usual =
          std::exchange(cwd, folder.starts_with("file://") ? folder.substr(7) : cwd);
      happened(
          Attempt{.call = call_of(
                      "Bash", {{"command", through_shell ? words[2] : text::join(words, " ")}})});
      cwd = usual;
    } else if (type == "FileChange") {
      happened(Attempt{.call = past_patch(item)});
    } else if (type == "McpToolCall") {
      happened(Attempt{.call = call_of("mcp__" + string_field(item, "server") + "__" +
                                           string_field(item, "tool"),
                                       field(item, "arguments"))});
    } else if (type == "UserMessage") {
      happened(prompt_of(text_in(field(item, "content"), "type"), {}));
    }
  }
};

}  // namespace

const Agent& codex() {
  static constexpr Codex kAgent;
  return kAgent;
}

}  // namespace agents
