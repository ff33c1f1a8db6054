#pragma once

#include <map>
#include <string>

#include "effects/tool_call.hpp"
#include "text/json.hpp"

namespace policy {

inline constexpr size_t kMaxEventBytes = size_t{32} << 20;

// Which verdicts an agent would honour for one event. Every agent can be denied a call.
struct Abilities {
  bool ask = false;
  bool approve = false;  // An approval would remove a prompt, and skip no other check.
  bool continue_stop = false;
};

// What an agent tells a hook, in no agent's own terms. agents/ decodes it.
struct Event {
  enum class Kind {
    session_start,
    prompt,
    tool_call,
    skill_command,
    permission_request,
    tool_done,  // Ran to its end, with or without success.
    tool_interrupted,
    stop,
    config_change,
    other,
  };

  Kind kind = Kind::other;
  std::string agent = "claude";  // Its name, and the words for the event and the mode, for logs.
  std::string name;
  std::string mode;
  std::string session;
  std::string subagent;  // Empty for the main one.
  std::string cwd;
  std::string model;
  Abilities can;
  bool shows_no_notice = false;  // News reaches the user only through the model.
  bool fixes_project = false;  // `cwd` is where the session began. That of later events may stray.

  // What the event is about: the prompt, the closing message, the settings file that changed, or a
  // call's command, path or address. Not redacted.
  std::string text;

  // Of a call and its end.
  effects::ToolCall call;
  std::string call_id;
  Json input;  // The arguments as Jev may see them: without the agent's own account of the call.
  bool about_file = false;     // `text` is a path, and `input` may hold that file's content.
  bool unprompted = false;     // The agent would not prompt for it, if it stays in the project.
  bool asks_user = false;      // It puts a question to the user, and waits.
  std::string browser_tool;    // Without the server's name. `input` has its secret values hidden.
  std::string browser_digest;  // Stands for a browser tool's arguments as they came.
  std::string result;          // The text that it brought into the conversation.
  bool created_file = false;   // It made the file that `text` names.
  bool failed = false;
  // What it did to the agent's own task list: by id, whether the item is open now.
  std::map<std::string, bool> tasks;
  bool lists_all_tasks = false;
  bool changes_no_file = false;  // No pack describes the tool, but the agent's adapter knows this.
  bool in_background = false;    // It runs on after its end is reported.

  std::vector<std::string> scheduled;  // Of a call or a stop: prompts that the agent has scheduled.

  bool by_person = false;  // Of a prompt, as far as the event itself can tell.
  bool compacted = false;  // A session starts again only because its context was shortened.
  bool users_own = false;  // The settings that changed are the user's, and not a project's.

  // Of a stop.
  bool planning = false;     // The agent may only plan, and waits for the user.
  bool continued = false;    // A hook has already kept this turn going.
  bool accumulates = false;  // `text` then begins with the turn's earlier closing messages.
  bool background_work = false;

  bool is_call() const {
    return kind == Kind::tool_call || kind == Kind::skill_command ||
           kind == Kind::permission_request;
  }
};

}  // namespace policy
