#include "agents/other_tools.hpp"
#include "agents/translated/translated.hpp"
#include "effects/path.hpp"
#include "os/environment.hpp"
#include "os/file.hpp"
#include "text/strings.hpp"

namespace agents {
namespace {

using policy::Event;
using text::field;
using text::string_field;

constexpr std::string_view kGeminiEvents =
    "BeforeAgent=UserPromptSubmit BeforeTool=PreToolUse AfterTool=PostToolUse AfterAgent=Stop";
constexpr std::string_view kGeminiTools =
    "run_shell_command=Bash write_file=Write replace=Edit read_file=Read list_directory=LS "
    "glob=Glob grep_search=Grep search_file_content=Grep read_many_files=Grep web_fetch=WebFetch "
    "google_web_search=WebSearch write_todos=TodoWrite ask_user=AskUserQuestion "
    "invoke_agent=Agent activate_skill=Skill enter_plan_mode=EnterPlanMode "
    "exit_plan_mode=ExitPlanMode complete_task=StructuredOutput update_topic=StructuredOutput "
    "get_internal_docs=ToolSearch list_mcp_resources=ListMcpResourcesTool "
    "read_mcp_resource=ReadMcpResourceTool tracker_create_task=TaskList "
    "tracker_update_task=TaskList tracker_get_task=TaskList tracker_list_tasks=TaskList "
    "tracker_add_dependency=TaskList tracker_visualize=TaskList";

// web_fetch takes prose, and fetches each address in it.
std::vector<std::string> addresses_in(std::string_view prose) {
  std::vector<std::string> addresses;
  for (const std::string_view word : text::split(prose)) {
    const size_t start = text::lower(word).find("http");
    if (start != std::string::npos && text::contains(word.substr(start), "://"))
      addresses.emplace_back(text::trim(word.substr(start), ".,;:!?)]>\"'`"));
  }
  return addresses;
}

void translate_gemini_call(Json& payload) {
  const std::string tool = string_field(payload, "tool_name");
  const Json& server = field(payload, "mcp_context");
  if (server.is_object()) {
    payload["tool_name"] =
        "mcp__" + string_field(server, "server_name") + "__" + string_field(server, "tool_name");
    return;
  }
  payload["tool_name"] = reworded(tool, kGeminiTools);
  Json& input = payload["tool_input"];
  if (!input.is_object()) return;
  if (tool == "run_shell_command") {
    rename_member(input, "is_background", "run_in_background");
    const std::string folder =
        effects::join_path(string_field(payload, "cwd"), string_field(input, "dir_path"));
    if (input.contains("dir_path")) payload["cwd"] = effects::normal_path("/", folder);
  } else if (tool == "web_fetch") {
    const std::vector<std::string> addresses =
        addresses_in(string_field(input, "url") + ' ' + string_field(input, "prompt"));
    input = {{"url", addresses.empty() ? "" : addresses[0]}, {"addresses", addresses}};
  } else if (tool == "read_many_files") {
    input["glob"] = text::join(text::strings_field(input, "include"), ",");
  } else {
    input.erase("instruction");  // The agent's own account of an edit.
    rename_member(input, "dir_path", "path");
    rename_member(input, "include_pattern", "glob");
  }
}

class Gemini : public TranslatedAgent {
 public:
  std::string_view name() const override { return "gemini"; }
  std::string user_folder() const override {
    const std::string home(os::variable("GEMINI_CLI_HOME"));
    return (home.empty() ? os::home_directory() : home) + "/.gemini";
  }
  std::string transcript_folder() const override { return user_folder() + "/tmp"; }

  // Never `ask`: it hangs a run without a terminal, and turns the user's own denial into a prompt.
  std::string encode(const Event& event, const policy::Decision& decision,
                     const std::string& notice, const std::string& warning) const override {
    Json response;
    if (const std::string told(text::trim(notice + ' ' + warning)); !told.empty())
      response["systemMessage"] = signed_text(told);
    if (decision.verdict == policy::Verdict::deny || decision.verdict == policy::Verdict::nudge) {
      response["decision"] = event.kind == Event::Kind::stop ? "block" : "deny";
      response["reason"] = signed_text(decision.reason);
    } else if (event.kind == Event::Kind::tool_done && !warning.empty()) {
      response["hookSpecificOutput"] = {{"hookEventName", "AfterTool"},
                                        {"additionalContext", warning_for_agent(warning)}};
    }
    return line_of(response);
  }

  policy::AgentSettings settings_for(const Event& /*event*/, const effects::Places& /*places*/,
                                     effects::Facts& /*facts*/) const override {
    return {.loaded_file = ".env"};
  }

 private:
  Json translate(Json payload) const override {
    payload["hook_event_name"] = reworded(string_field(payload, "hook_event_name"), kGeminiEvents);
    rename_member(payload, "prompt_response", "last_assistant_message");
    if (payload.contains("tool_name")) translate_gemini_call(payload);
    if (Json result = field(payload, "tool_response"); result.is_object()) {
      const Json content = field(result, "llmContent");
      const std::string said = text_in(content, "");
      const bool failed = result.contains("error") || text::contains(said, "\nExit Code: ");
      if (failed) payload["hook_event_name"] = "PostToolUseFailure";
      payload[failed ? "error" : "tool_response"] = {
          {"type", said.starts_with("Successfully created") ? "create" : ""}, {"text", content}};
    }
    return payload;
  }

  void complete(Event& event) const override { event.accumulates = event.continued; }

  std::vector<Json> payloads_in(const Json& record, const std::string& path,
                                Json& notes) const override {
    if (!notes.contains("cwd")) {
      const std::string marker = effects::parent_of(effects::parent_of(path)) + "/.project_root";
      notes["cwd"] = text::trim(os::read_file(marker, 4096).value_or(""));
    }
    std::vector<Json> payloads;
    const Json& content = field(record, "content");
    if (string_field(record, "type") == "user" &&
        !(content.is_array() && !content.empty() && content[0].contains("functionResponse")))
      payloads.push_back({{"hook_event_name", "BeforeAgent"}, {"prompt", text_in(content, "")}});
    // A message is written again whenever it grows.
    const bool again = field(notes, "id") == field(record, "id");
    const Json& calls = field(record, "toolCalls");
    if (!calls.is_array()) return payloads;
    for (size_t i = again ? notes.value("calls", size_t{0}) : 0; i < calls.size(); ++i) {
      payloads.push_back({{"hook_event_name", "BeforeTool"},
                          {"tool_name", string_field(calls[i], "name")},
                          {"tool_input", field(calls[i], "args")}});
    }
    notes["id"] = field(record, "id");
    notes["calls"] = calls.size();
    return payloads;
  }
};

}  // namespace

const Agent& gemini() {
  static const Gemini agent;
  return agent;
}

}  // namespace agents
