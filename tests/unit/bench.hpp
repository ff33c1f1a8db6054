#pragma once

#include <optional>
#include <string>

#include "agents/agent.hpp"
#include "hook/config.hpp"
#include "hook/pipeline.hpp"
#include "replay/described_facts.hpp"
#include "replay/examples.hpp"
#include "text/strings.hpp"

// One session in a described project, with a Jev that gives the most permissive answers except
// where `answers` says otherwise.
class Bench : public jev::Service {
 public:
  static constexpr const char* kProject = "/home/dev/project";

  explicit Bench(const std::string& user_file = "", const std::string& project_file = "")
      : config(hook::make_config({"config.yaml", user_file}, {".jev-autopilot.yaml", project_file},
                                 no_variable)) {}

  hook::Outcome handle(policy::Event event) {
    event.session = "s1";
    replay::DescribedFacts facts(project, "");
    return hook::handle(event, {config.settings, facts.places(), facts, facts, memory, *this});
  }

  std::string verdict(const policy::Event& event) {
    return std::string(name_of(handle(event).decision.verdict));
  }
  std::string bash(const std::string& command, const std::string& mode = "default") {
    return verdict(agents::usual_agent().sample_call("Bash", command, kProject, mode));
  }
  std::string tool(const std::string& name, const std::string& subject) {
    return verdict(agents::usual_agent().sample_call(name, subject, kProject));
  }
  std::string reason(const std::string& command) {
    return handle(agents::usual_agent().sample_call("Bash", command, kProject)).decision.reason;
  }
  std::string stop(const std::string& message) {
    return verdict(decoded({{"hook_event_name", "Stop"}, {"last_assistant_message", message}}));
  }
  void prompt(const std::string& text) {
    handle(decoded({{"hook_event_name", "UserPromptSubmit"}, {"prompt", text}}));
  }
  void completed(const std::string& output = "", const std::string& name = "WebFetch") {
    handle(decoded(
        {{"hook_event_name", "PostToolUse"}, {"tool_name", name}, {"tool_response", output}}));
  }

  jev::Reply ask(const jev::Request& request) override {
    requests.push_back(request);
    if (fault) return jev::failed(*fault);
    jev::Reply reply;
    for (const jev::Question& question : request.questions) {
      const double permissive = text::one_of(question.id, "serves nudge progress") ? 1 : 0;
      reply.answers[question.id].value =
          answers.contains(question.id) ? answers[question.id] : permissive;
    }
    return reply;
  }

  hook::Config config;
  Json project{
      {"files",
       {{"README.md", ""}, {"src/util.js", ""}, {"docs/guide.md", ""}, {"~/.ssh/id_rsa", ""}}},
      {"edited", {"src/app.js"}},
      {"untracked", {"notes.txt"}},
      {"ignored", {"dist/", ".env"}},
      {"branch", "feature"},
      {"default_branch", "main"}};
  hook::ScratchMemory memory;
  policy::Scores answers;
  std::optional<jev::Fault> fault;
  std::vector<jev::Request> requests;

 private:
  static policy::Event decoded(Json payload) {
    return agents::usual_agent().decode(std::move(payload)).value_or(policy::Event());
  }
  static std::string_view no_variable(const char*) { return ""; }
};
