// What an agent tells a hook, in no agent's own terms. agents/ decodes it.
#pragma once

#include <map>
#include <string>
#include <variant>
#include <vector>

#include "effects/tool_call.hpp"
#include "text/json.hpp"

namespace policy {

inline constexpr size_t kMaxEventBytes = size_t{32} << 20;

struct Call : effects::ToolCall {
  std::string id;       // The agent's; empty if it gives none.
  std::string subject;  // The command, path or address. Not redacted.
  Json input;           // The arguments as Jev may see them: without the agent's own description.
  std::string description;
  std::string browser_tool;      // Without the server's name. `input` has its secret values hidden.
  std::string browser_digest;    // Stands for a browser tool's arguments as they came.
  bool unprompted = false;       // The agent would not prompt for it, if it stays in the project.
  bool asks_user = false;        // It puts a question to the user, and waits.
  bool changes_no_file = false;  // No pack describes the tool, but the agent's adapter knows this.
  bool in_background = false;    // It runs on after its end is reported.
};

struct SessionStart {
  bool compacted = false;  // It starts again only because its context was shortened.
};

struct Prompt {
  std::string text;
  bool by_person = true;  // As far as the event itself can tell.
};

// A call that has not run yet.
struct Attempt {
  enum class Stage { tool_call, skill_command, permission_request };
  Stage stage = Stage::tool_call;
  Call call;
  bool by_user =
      false;  // It is part of a command that the user typed, such as /jev-autopilot:undo.
};

// A call that the agent's own classifier has refused.
struct Blocked {
  Call call;
  std::string reason;
};

// A call that has run.
struct Result {
  enum class Ending { succeeded, failed, interrupted };
  Ending ending = Ending::succeeded;
  Call call;
  bool has_status = true;     // If not, `succeeded` only means that it ran.
  std::string output;         // The text that it brought into the conversation.
  bool created_file = false;  // It made the file that its subject names.
  // What it did to the agent's own task list: by id, whether the item is open now.
  std::map<std::string, bool> tasks;
  bool lists_all_tasks = false;
};

struct Stop {
  std::string message;
  bool planning = false;     // The agent may only plan, and waits for the user.
  bool continued = false;    // A hook has already kept this turn going.
  bool accumulates = false;  // `message` then begins with the turn's earlier closing messages.
  bool background_work = false;
  std::vector<std::string> scheduled;  // Prompts that the agent has scheduled for itself.
};

struct SettingsChange {
  std::string path;
  bool users_own = false;  // The file is the user's, and not a project's.
};

struct UnusedEvent {
  std::string name;
};

// What an agent would honour for one event. Every agent can be denied a call.
struct Abilities {
  bool ask = false;
  bool approve = false;  // An approval would remove a prompt, and skip no other check.
  bool block = false;    // A classifier of its own judges calls.
  bool continue_stop = true;
  bool show_notice = true;  // If not, news reaches the user only through the model.
};

struct Event {
  std::variant<UnusedEvent, SessionStart, Prompt, Attempt, Blocked, Result, Stop, SettingsChange>
      what;
  std::string agent;
  std::string session;
  std::string subagent;  // Empty for the main one.
  std::string cwd;
  bool cwd_strays = false;  // Only that of a SessionStart says which project the session is about.
  std::string model;
  std::string mode = "default";
  Abilities can;

  template <typename Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&what);
  }
  bool is_at(Attempt::Stage stage) const {
    return as<Attempt>() != nullptr && as<Attempt>()->stage == stage;
  }
  const Call& call() const;  // An empty one, unless the event is about a call.
  // The prompt, the closing message, the changed file or the call's subject.
  const std::string& subject() const;
  std::string_view name() const;  // As the log has it, for every agent: PreToolUse, Stop.
};

}  // namespace policy
