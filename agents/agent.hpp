#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "effects/plan.hpp"
#include "policy/event/event.hpp"
#include "policy/questions/weigh.hpp"
#include "policy/session/session.hpp"

namespace agents {

// How a shell call's code can be kept inside the project.
enum class Confining {
  by_fence,
  by_sandbox,  // The agent runs it in a sandbox of its own.
  by_prompt,   // Only a changed command could be fenced, which the agent would then prompt for.
};

// What the user has told the agent itself, as far as it bears on a call.
struct AgentSettings {
  effects::Dialect shell = effects::Dialect::bash;
  std::vector<std::string> added_folders;  // They count as the project's.
  std::string session_mark;      // NAME=VALUE, which every process of this session inherits.
  std::string_view loaded_file;  // The name of files that set variables for the agent's hooks.
  // A deny or ask rule of the user's that covers some part of a plan, in words; empty if there is
  // none. Our approval would get the call past it, where the agent cannot read the command itself.
  std::function<std::string(const effects::ToolCall&, const effects::Plan&)> rule_over =
      [](const effects::ToolCall&, const effects::Plan&) { return ""; };
  Confining confining = Confining::by_fence;
};

// What the hook has to say about an event.
struct Response {
  policy::Decision decision;
  std::string notice;  // For the user alone.
  std::string
      warning;         // For the user, and for the agent where that would not set it working again.
  std::string advice;  // For the agent alone.
  Json input;          // If not null, the call's arguments as it is to run.
  bool retry = false;  // The agent may try a blocked call once more.
};

// Everything that is particular to one coding agent while it runs; registration/ has how the guard
// gets into it. Events go in and verdicts come out.
class Agent {
 public:
  using Listener = std::function<void(const policy::Event&)>;
  using TranscriptReader = std::function<bool(std::string_view line)>;  // False if it is no record.

  virtual std::string_view name() const = 0;  // As `--agent` takes it, and of the agent's program.
  virtual std::string_view title() const = 0;

  // Nothing unless `payload` names its event and, for a call, its tool.
  std::optional<policy::Event> decode(Json payload) const;
  // What the agent reads from the hook: one line of JSON, or nothing.
  std::string encode(const policy::Event& event, const Response& response) const;

  // A call as the agent would make it. `subject` is the command, path or address that `tool` takes,
  // or all its arguments as JSON.
  policy::Event sample_call(const std::string& tool, const std::string& subject,
                            const std::string& cwd, const std::string& mode = "default") const;

  // Turns the lines of a past session back into events. No agent documents the format, so whatever
  // is not recognised is passed over.
  virtual TranscriptReader transcript_reader(const std::string& path, Listener listener) const = 0;
  virtual std::string transcript_folder() const = 0;

  virtual std::string user_folder() const = 0;
  virtual bool attended() const { return true; }  // A person is there to be asked.

  // Whether this process was started from its shell, where there is no terminal to ask on.
  virtual bool is_my_shell() const { return false; }
  virtual std::string session_of_shell() const { return ""; }  // Empty if it does not say.

  // Where the user may have written standing instructions for it. The files need not exist.
  virtual std::vector<std::string> instruction_files(const effects::Places&,
                                                     effects::Facts&) const {
    return {};
  }

  // At the start of a session, a file of lines for its shell to run before each command; else
  // empty.
  virtual std::string shell_file() const { return ""; }
  // Whether a call could be changed without making the agent prompt for it.
  virtual bool lets_rewrite(const policy::Event&, policy::Verdict) const { return true; }

  // The result may refer to `facts`.
  virtual AgentSettings settings_for(const policy::Event&, const effects::Places&,
                                     effects::Facts&) const {
    return {};
  }
  // The prompts of schedules that the agent keeps on disk, beyond one session.
  virtual std::vector<std::string> stored_schedules(const effects::Places&, effects::Facts&) const {
    return {};
  }
  // By settings file, a digest of the guard's hooks in it.
  virtual std::map<std::string, std::string> registrations(const effects::Places&,
                                                           effects::Facts&) const {
    return {};
  }
  // The events that `install` would register, and that the settings which start the guard lack.
  virtual std::vector<std::string> unheard_events(const effects::Places&, effects::Facts&) const {
    return {};
  }
  // How the guard would be weakened by a call, if that changes the agent's settings, and by a
  // change that has been made. Empty if it would not.
  virtual std::string threat_in_call(const policy::Call&, const effects::Plan&,
                                     effects::Facts&) const {
    return "";
  }
  virtual std::string threat_in_change(const policy::SettingsChange&, const policy::Session&,
                                       const effects::Places&, effects::Facts&) const {
    return "";
  }

 protected:
  ~Agent() = default;

  // Fills in `what`, and any other field that the agent does not spell as most do.
  virtual void read(Json& payload, policy::Event& event) const = 0;
  // Says which verdicts the agent would honour.
  virtual void complete(policy::Event& event) const = 0;
  virtual Json response_to(const policy::Event& event, const Response& response) const = 0;

  // For a transcript of one JSON record to a line. `read` is given each record, the folder that
  // the session is in so far, and a function that takes what happened.
  using Happened = std::function<void(decltype(policy::Event::what))>;
  TranscriptReader record_reader(
      Listener listener,
      std::function<void(Json& record, std::string& cwd, const Happened&)> read) const;
};

const Agent& claude_code();
const Agent& codex();
const Agent& gemini();
const Agent& copilot();

std::array<const Agent*, 4> all_agents();
const Agent& usual_agent();                 // The one that is meant where none is named.
const Agent* named(std::string_view name);  // Null for any other name.
std::vector<std::string> agent_names();
// For an event that comes without `--agent`, as when Copilot runs the hooks in a project's Claude
// Code settings.
const Agent& sender_of(const Json& payload);

// The folder that the agent says the session is about; empty if it says none.
std::string named_project();
// Adds the agents' own folders to `places`, whose home is set, under the names that rules use.
void add_agent_folders(effects::Places& places, const Agent* live_caller);
// Whether the agent would run this shell call without a prompt. It is only for counting prompts.
bool runs_as_read_only(const effects::Plan& plan);

// For the adapters.
std::string signed_text(
    const std::string& text);  // Text from the guard, as every agent is shown it.
std::string context_for_agent(const Response& response);  // Empty if it has nothing to hear.
bool takes_context(const policy::Event& event);           // A prompt or a result.
Json with_system_message(const Response& response);
// A nudge may come back as a prompt, and the prompt of a subagent is the main agent's.
policy::Prompt prompt_of(const std::string& text, const policy::Event& event);
// Whether the agent's own process was given one of these options. Only Linux shows that.
bool was_started_with(effects::Facts& facts, std::string_view options);

// The value of `variable`, or else the folder `name` in the user's home.
std::string folder_from(const char* variable, std::string_view name);

}  // namespace agents
