#pragma once

#include <optional>
#include <string>

#include "hook/pipeline.hpp"

// The decision log: one JSON object per line; docs/replay.md lists the fields. Past 16 MiB the file
// becomes NAME.1, replacing the one before.
namespace hook {

inline constexpr int kLogFormat = 1;

// The event of a record that holds no verdict, but work that a call destroyed unforeseen.
inline constexpr std::string_view kSurpriseEvent = "Surprise";

std::string log_path(const std::string& state_directory);

// Everything in it is redacted. It has no time, which `append_to_log` adds.
Json log_record(const policy::Event& event, const Outcome& outcome, policy::Secrets secrets);

// Adds the time, the user and the host, and appends to the decision log or to a file like it.
bool append_record(const std::string& path, Json record);
bool append_to_log(const std::string& state_directory, Json record);

// Whether a line is a log record and not a hook event.
bool is_log_record(const Json& line);
bool is_surprise(const Json& line);

// Besides verdicts, the log tells of incidents: a surprise, a refusal by the fence, and a call that
// the agent's own classifier blocked.
inline constexpr std::string_view kRefusalEvent = "FenceRefusal";
inline constexpr std::string_view kBlockEvent = "PermissionDenied";
bool is_incident(const Json& line);
void log_incident(const policy::Event& event, const std::string& project, policy::Secrets secrets,
                  Json line);

void log_block(const policy::Event& event, const policy::Blocked& blocked,
               const std::string& project, policy::Secrets secrets);

// What `log_record` kept of these.
policy::CodeDecision code_decision_in(const Json& record);
policy::Scores scores_in(const Json& record);

}  // namespace hook
