#include "policy/event/event.hpp"

namespace policy {

const Call& Event::call() const {
  if (const auto* attempt = as<Attempt>()) return attempt->call;
  if (const auto* result = as<Result>()) return result->call;
  if (const auto* blocked = as<Blocked>()) return blocked->call;
  static const Call kNone;
  return kNone;
}

const std::string& Event::subject() const {
  if (const auto* prompt = as<Prompt>()) return prompt->text;
  if (const auto* stop = as<Stop>()) return stop->message;
  if (const auto* change = as<SettingsChange>()) return change->path;
  return call().subject;
}

std::string_view Event::name() const {
  if (is_at(Attempt::Stage::tool_call)) return "PreToolUse";
  if (is_at(Attempt::Stage::skill_command)) return "PreSkillShellCommand";
  if (is_at(Attempt::Stage::permission_request)) return "PermissionRequest";
  if (const auto* result = as<Result>())
    return result->ending == Result::Ending::succeeded ? "PostToolUse" : "PostToolUseFailure";
  if (as<Blocked>() != nullptr) return "PermissionDenied";
  if (as<SessionStart>() != nullptr) return "SessionStart";
  if (as<Prompt>() != nullptr) return "UserPromptSubmit";
  if (as<Stop>() != nullptr) return "Stop";
  if (as<SettingsChange>() != nullptr) return "ConfigChange";
  return as<UnusedEvent>()->name;
}

}  // namespace policy
