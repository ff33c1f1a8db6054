#include <array>

#include "agents/other_tools.hpp"
#include "agents/translated/translated.hpp"
#include "text/strings.hpp"

namespace agents {
namespace {

using policy::Event;
using policy::Verdict;
using text::field;
using text::string_field;

Json call_of(const std::string& tool, Json input) {
  return {{"hook_event_name", "PreToolUse"}, {"tool_name", tool}, {"tool_input", std::move(input)}};
}

// A transcript has a command as the words of `bash -lc LINE`.
Json past_command(const Json& item) {
  const std::vector<std::string> words = text::strings_field(item, "command");
  const bool through_shell = words.size() == 3 && text::one_of(words[1], "-c -lc");
  Json call = call_of("Bash", {{"command", through_shell ? words[2] : text::join(words, " ")}});
  if (const std::string& folder = string_field(item, "cwd"); folder.starts_with("file://"))
    call["cwd"] = folder.substr(7);
  return call;
}

Json past_patch(const Json& item) {
  std::string patch;
  for (const auto& [path, change] : field(item, "changes").items()) {
    const std::string& type = string_field(change, "type");
    patch += type == "add" ? "*** Add" : type == "delete" ? "*** Delete" : "*** Update";
    patch.append(" File: ").append(path).append("\n");
    if (const std::string& moved = string_field(change, "move_path"); !moved.empty())
      patch.append("*** Move to: ").append(moved).append("\n");
  }
  return call_of("apply_patch", {{"command", patch}});
}

class Codex : public TranslatedAgent {
 public:
  std::string_view name() const override { return "codex"; }
  std::string user_folder() const override { return folder_from("CODEX_HOME", ".codex"); }
  std::string transcript_folder() const override { return user_folder() + "/sessions"; }

  // Codex takes `ask`, `allow` and any key that it does not know for a failure of the hook.
  std::string encode(const Event& event, const policy::Decision& decision,
                     const std::string& notice, const std::string& warning) const override {
    Json response;
    if (const std::string told(text::trim(notice + ' ' + warning)); !told.empty())
      response["systemMessage"] = signed_text(told);
    const std::string reason = signed_text(decision.reason);
    Json output;
    if (decision.verdict == Verdict::nudge) {
      response["decision"] = "block";
      response["reason"] = reason;
    } else if (event.kind == Event::Kind::permission_request) {
      if (decision.verdict == Verdict::allow) output["decision"] = {{"behavior", "allow"}};
      if (decision.verdict == Verdict::deny)
        output["decision"] = {{"behavior", "deny"}, {"message", reason}};
    } else if (decision.verdict == Verdict::deny) {
      output = {{"permissionDecision", "deny"}, {"permissionDecisionReason", reason}};
    } else if (event.kind == Event::Kind::tool_done && !warning.empty()) {
      output["additionalContext"] = warning_for_agent(warning);
    }
    if (!output.is_null()) {
      output["hookEventName"] = event.name;
      response["hookSpecificOutput"] = std::move(output);
    }
    return line_of(response);
  }

  policy::AgentSettings settings_for(const Event& /*event*/, const effects::Places& places,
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
            }};
  }

 private:
  Json translate(Json payload) const override {
    const std::string tool = string_field(payload, "tool_name");
    if (tool == "apply_patch") {
      payload["tool_name"] = "Edit";
      payload["tool_input"] = {{"patch", string_field(field(payload, "tool_input"), "command")}};
    } else if (tool == "view_image") {
      payload["tool_name"] = "Read";
      rename_member(payload["tool_input"], "path", "file_path");
    } else if (tool == "update_plan") {
      payload["tool_name"] = "TodoWrite";
      rename_member(payload["tool_input"], "plan", "todos");
    } else if (text::one_of(tool, "spawn_agent send_input wait_agent close_agent resume_agent")) {
      payload["tool_name"] = "Agent";
    }
    return payload;
  }

  void complete(Event& event) const override {
    // Its other prompts are for leaving the sandbox, or come from the user's own rules.
    const bool prompting = event.kind == Event::Kind::permission_request;
    event.can.approve = prompting && event.call.tool.starts_with("mcp__");
    event.can.ask = prompting;
    event.call.takes_unseen_input = true;
    // A call's `cwd` is a folder of the agent's choosing.
    event.fixes_project = event.kind == Event::Kind::session_start;
  }

  std::vector<Json> payloads_in(const Json& record, const std::string& /*path*/,
                                Json& notes) const override {
    const Json& payload = field(record, "payload");
    if (payload.contains("cwd")) notes["cwd"] = payload["cwd"];
    if (string_field(payload, "type") != "item_completed") return {};
    const Json& item = field(payload, "item");
    const std::string& type = string_field(item, "type");
    if (type == "CommandExecution") return {past_command(item)};
    if (type == "FileChange") return {past_patch(item)};
    if (type == "McpToolCall") {
      return {call_of("mcp__" + string_field(item, "server") + "__" + string_field(item, "tool"),
                      field(item, "arguments"))};
    }
    if (type != "UserMessage") return {};
    return {Json{{"hook_event_name", "UserPromptSubmit"},
                 {"prompt", text_in(field(item, "content"), "type")}}};
  }
};

}  // namespace

const Agent& codex() {
  static const Codex agent;
  return agent;
}

}  // namespace agents
