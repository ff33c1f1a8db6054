#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "policy/context.hpp"
#include "policy/questions/weigh.hpp"

namespace agents {

// Everything that is particular to one coding agent. Events go in, verdicts come out, and each
// decoded event says which verdicts the agent would honour.
class Agent {
 public:
  using Listener = std::function<void(const policy::Event&)>;
  using TranscriptReader = std::function<bool(std::string_view line)>;  // False if it is no record.

  virtual ~Agent() = default;

  virtual std::string_view name() const = 0;  // As `--agent` takes it.

  // Nothing unless `payload` names its event and, for a call, its tool.
  virtual std::optional<policy::Event> decode(Json payload) const = 0;

  // What the agent reads from the hook: one line of JSON, or nothing. Only the user sees `notice`.
  // The user sees `warning` too, and so does the agent where that would not set it working again.
  virtual std::string encode(const policy::Event& event, const policy::Decision& decision,
                             const std::string& notice, const std::string& warning) const = 0;

  // A call as the agent would make it. `subject` is the command, path or address that `tool` takes,
  // or all its arguments as JSON.
  virtual policy::Event sample_call(const std::string& tool, const std::string& subject,
                                    const std::string& cwd, const std::string& mode) const = 0;

  // Turns the lines of a past session back into events. No agent documents the format, so whatever
  // is not recognised is passed over.
  virtual TranscriptReader transcript_reader(const std::string& path, Listener listener) const = 0;
  virtual std::string transcript_folder() const = 0;

  // What the hook's environment says.
  virtual std::string user_folder() const = 0;
  virtual bool attended() const = 0;  // A person is there to be asked.

  // What the agent's own settings say about a call. The result may refer to `facts`.
  virtual policy::AgentSettings settings_for(const policy::Event& event,
                                             const effects::Places& places,
                                             effects::Facts& facts) const = 0;

  // The prompts of schedules that the agent keeps on disk, beyond one session.
  virtual std::vector<std::string> stored_schedules(const effects::Places& places,
                                                    effects::Facts& facts) const = 0;

  // By settings file, a digest of the guard's hooks in it.
  virtual std::map<std::string, std::string> registrations(const effects::Places& places,
                                                           effects::Facts& facts) const = 0;

  // How the guard would be weakened by a call that changes the agent's settings, and by a change
  // that has been made. Empty if it would not.
  virtual std::string threat_in_call(const policy::Event& event, const effects::Plan& plan,
                                     effects::Facts& facts) const = 0;
  virtual std::string threat_in_change(const policy::Event& event,
                                       const policy::Context& context) const = 0;
};

const Agent& claude_code();
const Agent& codex();
const Agent& gemini();
const Agent& copilot();

inline constexpr std::string_view kAgentNames = "claude codex gemini copilot";

const Agent* named(std::string_view name);  // Null for any other name.

// For an event that comes without `--agent`, as when Copilot runs the hooks in a project's Claude
// Code settings.
const Agent& sender_of(const Json& payload);

// Text from the guard, as every agent is shown it.
std::string signed_text(const std::string& text);
std::string warning_for_agent(const std::string& warning);

}  // namespace agents
