#include "agents/agent.hpp"
#include "agents/claude/decode.hpp"
#include "agents/claude/encode.hpp"
#include "agents/claude/scopes.hpp"
#include "agents/claude/settings.hpp"
#include "agents/claude/transcript.hpp"
#include "os/environment.hpp"

namespace agents {
namespace {

using policy::Event;

class ClaudeCode : public Agent {
 public:
  std::string_view name() const override { return "claude"; }
  std::optional<Event> decode(Json payload) const override {
    return claude::decode(std::move(payload));
  }
  std::string encode(const Event& event, const policy::Decision& decision,
                     const std::string& notice, const std::string& warning) const override {
    return claude::encode(event, decision, notice, warning);
  }
  Event sample_call(const std::string& tool, const std::string& subject, const std::string& cwd,
                    const std::string& mode) const override {
    return claude::sample_call(tool, subject, cwd, mode);
  }

  TranscriptReader transcript_reader(const std::string& /*path*/,
                                     Listener listener) const override {
    return [transcript = claude::Transcript(std::move(listener))](std::string_view line) mutable {
      return transcript.read(line);
    };
  }
  std::string transcript_folder() const override { return user_folder() + "/projects"; }

  std::string user_folder() const override { return os::claude_directory(); }

  bool attended() const override { return os::variable("CLAUDE_CODE_SESSION_ATTENDED") != "0"; }

  policy::AgentSettings settings_for(const Event& event, const effects::Places& places,
                                     effects::Facts& facts) const override {
    return claude::settings_for(event, places, facts);
  }
  std::vector<std::string> stored_schedules(const effects::Places& places,
                                            effects::Facts& facts) const override {
    return claude::stored_schedules(places, facts);
  }
  std::map<std::string, std::string> registrations(const effects::Places& places,
                                                   effects::Facts& facts) const override {
    return claude::registrations_of(places, facts);
  }
  std::string threat_in_call(const Event& event, const effects::Plan& plan,
                             effects::Facts& facts) const override {
    return claude::threat_of_call(event, plan, facts);
  }
  std::string threat_in_change(const Event& event, const policy::Context& context) const override {
    return event.text.ends_with(".json") ? claude::threat_of_change(event, context) : "";
  }
};

}  // namespace

const Agent& claude_code() {
  static const ClaudeCode agent;
  return agent;
}

}  // namespace agents
