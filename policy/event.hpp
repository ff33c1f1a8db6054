#pragma once

#include <optional>
#include <string>

#include "text/json.hpp"

namespace policy {

inline constexpr size_t kMaxEventBytes = size_t{32} << 20;

// What Claude Code tells a hook.
struct Event {
  enum class Kind {
    session_start,
    prompt,
    tool_call,
    skill_command,
    permission_request,
    tool_done,  // Ran to its end, with or without success.
    stop,
    config_change,
    other,
  };

  Kind kind = Kind::other;
  std::string name;
  std::string session;
  std::string cwd;
  std::string mode;
  std::string model;
  std::string tool;
  std::string tool_use_id;
  Json input;  // Of a browser tool: with its secret values hidden, so that no later step has them.
  std::string call_digest;  // Of a browser tool: stands for the input as it came.
  Json output;
  std::string text;    // The prompt, the closing message, or the settings file that changed.
  std::string source;  // Of a session or a change of settings.
  bool failed = false;
  bool continued = false;  // A Stop hook has already kept this turn going.
  bool background_work = false;

  bool is_call() const {
    return kind == Kind::tool_call || kind == Kind::skill_command ||
           kind == Kind::permission_request;
  }
};

// Nothing unless `payload` names its event and, for a call, its tool.
std::optional<Event> read_event(Json payload);

// The command, path or address that a call is about; else its whole input. Not redacted.
std::string subject_of(const Event& event);

}  // namespace policy
