#pragma once

#include "agents/agent.hpp"

namespace agents {

// An agent whose events are reworded as Claude Code's and then read as those are. So one set of
// tool names serves every agent in rules, fixtures and the log.
class TranslatedAgent : public Agent {
 public:
  std::optional<policy::Event> decode(Json payload) const final;
  policy::Event sample_call(const std::string& tool, const std::string& subject,
                            const std::string& cwd, const std::string& mode) const final;
  TranscriptReader transcript_reader(const std::string& path, Listener listener) const final;

  // None of them says whether a person is there, keeps schedules or reports a change of settings.
  // A call that changes their settings asks, whatever it writes.
  bool attended() const final { return true; }
  std::vector<std::string> stored_schedules(const effects::Places& /*places*/,
                                            effects::Facts& /*facts*/) const final {
    return {};
  }
  std::map<std::string, std::string> registrations(const effects::Places& /*places*/,
                                                   effects::Facts& /*facts*/) const final {
    return {};
  }
  std::string threat_in_change(const policy::Event& /*event*/,
                               const policy::Context& /*context*/) const final {
    return "";
  }
  std::string threat_in_call(const policy::Event& /*event*/, const effects::Plan& /*plan*/,
                             effects::Facts& /*facts*/) const final {
    return "";
  }
  policy::AgentSettings settings_for(const policy::Event& /*event*/,
                                     const effects::Places& /*places*/,
                                     effects::Facts& /*facts*/) const override {
    return {};
  }

 protected:
  // A patch becomes a call of Edit with the argument `patch`.
  virtual Json translate(Json payload) const = 0;

  // Says what the agent would honour, and what else Claude Code's wording has no place for.
  virtual void complete(policy::Event& event) const = 0;

  // The payloads that a hook would have had for one record of the transcript at `path`, without
  // their `cwd` if it is `notes["cwd"]`. `notes` is kept from record to record.
  virtual std::vector<Json> payloads_in(const Json& record, const std::string& path,
                                        Json& notes) const = 0;
};

// Moves the member `from` of an object to `to`, if it is there.
void rename_member(Json& object, const char* from, const char* to);

// The value of `variable`, or else the folder `name` in the user's home.
std::string folder_from(const char* variable, std::string_view name);

// `pairs` is a list such as "view=Read create=Write". A name that it lacks stays as it is.
std::string reworded(const std::string& name, std::string_view pairs);

std::string line_of(const Json& response);  // Empty for null.

}  // namespace agents
