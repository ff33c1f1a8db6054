// Gemini CLI's events, verdicts and transcripts.

#include "agents/agent.hpp"
#include "agents/other_tools.hpp"
#include "agents/tools.hpp"
#include "os/environment.hpp"
#include "os/file.hpp"
#include "os/path.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace agents {
namespace {

using policy::Attempt;
using policy::Event;
using policy::Verdict;
using text::field;
using text::string_field;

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

policy::Call gemini_call(const std::string& tool, Json input) {
  if (tool == "web_fetch") {
    const std::vector<std::string> addresses =
        addresses_in(string_field(input, "url") + ' ' + string_field(input, "prompt"));
    input = {{"url", addresses.empty() ? "" : addresses[0]}, {"addresses", addresses}};
  }
  policy::Call call = call_of(reworded(tool, kGeminiTools), std::move(input),
                              {.places = "dir_path path", .globs = "include_pattern include"});
  call.in_background = text::flag_field(call.input, "is_background");
  call.guesses_paths =
      call.kind == effects::ToolCall::Kind::read || call.kind == effects::ToolCall::Kind::edit;
  return call;
}

// The event's `cwd` does not follow the folder that a command is to run in.
std::string folder_of_call(const policy::Call& call, const std::string& cwd) {
  const bool moves = call.kind == effects::ToolCall::Kind::shell && call.input.contains("dir_path");
  return moves ? os::normal_path(cwd, string_field(call.input, "dir_path")) : cwd;
}

policy::Result gemini_result(policy::Call call, const Json& response) {
  const Json& content = field(response, "llmContent");
  const std::string said = text_in(content, "");
  policy::Result result =
      result_of(std::move(call), content,
                response.contains("error") || text::contains(said, "\nExit Code: "));
  result.created_file = result.call.tool == "Write" && said.starts_with("Successfully created");
  return result;
}

class Gemini final : public Agent {
 public:
  std::string_view name() const override { return "gemini"; }
  std::string_view title() const override { return "Gemini CLI"; }
  std::string user_folder() const override {
    const std::string home(os::variable("GEMINI_CLI_HOME"));
    return (home.empty() ? os::home_directory() : home) + "/.gemini";
  }
  std::string transcript_folder() const override { return user_folder() + "/tmp"; }

  TranscriptReader transcript_reader(const std::string& path, Listener listener) const override {
    const std::string marker = os::parent_of(os::parent_of(path)) + "/.project_root";
    const std::string project(text::trim(os::read_file(marker, 4096).value_or("")));
    return record_reader(
        std::move(listener), [project, last_id = Json(), calls_read = size_t{0}](
                                 Json& record, std::string& cwd, const Happened& happened) mutable {
          cwd = project;
          const Json& content = field(record, "content");
          if (string_field(record, "type") == "user" &&
              !(content.is_array() && !content.empty() && content[0].contains("functionResponse")))
            happened(prompt_of(text_in(content, ""), {}));
          const Json& calls = field(record, "toolCalls");
          if (!calls.is_array()) return;
          // A message is written again whenever it grows.
          if (std::exchange(last_id, field(record, "id")) != field(record, "id")) calls_read = 0;
          for (; calls_read < calls.size(); ++calls_read) {
            policy::Call call = gemini_call(string_field(calls[calls_read], "name"),
                                            field(calls[calls_read], "args"));
            cwd = folder_of_call(call, project);
            happened(Attempt{.call = std::move(call)});
          }
        });
  }

  AgentSettings settings_for(const Event&, const effects::Places&,
                             effects::Facts& facts) const override {
    return {.loaded_file = ".env",
            .confining = !facts.variable("SANDBOX").empty() ? Confining::by_sandbox
                         : was_started_with(facts, "-y --yolo yolo --approval-mode=yolo")
                             ? Confining::by_fence
                             : Confining::by_prompt};
  }

 private:
  void read(Json& payload, Event& event) const override {
    const std::string name = string_field(payload, "hook_event_name");
    if (name == "BeforeTool" || name == "AfterTool") {
      const Json& server = field(payload, "mcp_context");
      const std::string tool = server.is_object() ? "mcp__" + string_field(server, "server_name") +
                                                        "__" + string_field(server, "tool_name")
                                                  : string_field(payload, "tool_name");
      policy::Call call = gemini_call(tool, std::move(payload["tool_input"]));
      event.cwd = folder_of_call(call, event.cwd);
      if (name == "BeforeTool") {
        event.what = Attempt{.call = std::move(call)};
      } else {
        event.what = gemini_result(std::move(call), field(payload, "tool_response"));
      }
    } else if (name == "BeforeAgent") {
      event.what = prompt_of(string_field(payload, "prompt"), event);
    } else if (name == "AfterAgent") {
      const bool continued = text::flag_field(payload, "stop_hook_active");
      event.what = policy::Stop{.message = string_field(payload, "prompt_response"),
                                .continued = continued,
                                .accumulates = continued};
    } else if (name == "SessionStart") {
      event.what = policy::SessionStart();
    } else {
      event.what = policy::UnusedEvent{name};
    }
  }

  // Its `ask` hangs a run without a terminal, and turns the user's own denial into a prompt.
  void complete(Event& /*event*/) const override {}

  bool is_my_shell() const override { return os::variable("GEMINI_CLI") == "1"; }

  Json response_to(const Event& event, const Response& response) const override {
    Json json = with_system_message(response);
    const Verdict verdict = response.decision.verdict;
    if (verdict == Verdict::deny || verdict == Verdict::nudge) {
      json["decision"] = verdict == Verdict::nudge ? "block" : "deny";
      json["reason"] = signed_text(response.decision.reason);
    } else if (!response.input.is_null()) {
      json["hookSpecificOutput"] = {{"hookEventName", "BeforeTool"},
                                    {"tool_input", response.input}};
    } else if (takes_context(event) && !context_for_agent(response).empty()) {
      json["hookSpecificOutput"] = {
          {"hookEventName", event.as<policy::Prompt>() != nullptr ? "BeforeAgent" : "AfterTool"},
          {"additionalContext", context_for_agent(response)}};
    }
    return json;
  }
};

}  // namespace

const Agent& gemini() {
  static constexpr Gemini kAgent;
  return kAgent;
}

}  // namespace agents
