#include <iostream>

#include "cli/commands.hpp"
#include "cli/explain_rule.hpp"
#include "cli/terminal.hpp"
#include "effects/value.hpp"
#include "hook/config.hpp"
#include "hook/dry_run.hpp"
#include "hook/pipeline.hpp"
#include "os/environment.hpp"
#include "project/protection.hpp"
#include "project/services/service.hpp"
#include "report/plan_json.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace cli {
namespace {

struct ExplainOptions {
  std::vector<std::string> words;
  std::string tool = "Bash";
  std::string mode = "default";
  bool json = false;
};

Json explanation_of(const hook::Outcome& outcome, const hook::Config& config) {
  const policy::Inquiry& inquiry = outcome.inquiry;
  const policy::Assessment& call = outcome.call;
  const auto clean = [&](const std::string& text) {
    return policy::sanitised(text, 2000, config.settings.secrets);
  };
  Json all{{"effects", Json::array()},
           {"facts", Json::array()},
           {"rules", Json::array()},
           {"class", name_of(call.judgement.level())},
           {"verdict", name_of(outcome.decision.verdict)},
           {"rule", outcome.decision.rule},
           {"reason", outcome.decision.reason}};
  const effects::Plan& plan = call.plan;
  all["plan"] = report::plan_json(plan, config.settings.secrets);
  for (const effects::Step& step : plan.steps) {
    if (!is_stated(step)) continue;
    all["effects"].push_back(
        {{"kind",
          name_of(step.effect == effects::Effect::move ? effects::Effect::remove : step.effect)},
         {"subject", clean(effects::shown(plan.subject_of(step)))}});
  }
  for (const effects::Connection& connection : plan.connections) {
    const project::Service& service = connection.service;
    all["facts"].push_back(
        clean("It may use " +
              (service.remote             ? service.name()
               : service.database.empty() ? "a local server"
                                          : "the local database " + service.database) +
              (service.source.empty() ? "" : ", by " + service.source) + '.'));
  }
  for (const project::Gap& gap : call.protection.gaps)
    all["facts"].push_back(clean("No checkpoint would hold " + gap.name + ": " + gap.why + '.'));
  for (const std::string& fact : call.judgement.facts) all["facts"].push_back(clean(fact));
  for (const policy::Finding& finding : call.judgement.findings) {
    all["rules"].push_back({{"id", finding.rule->id},
                            {"class", name_of(finding.level)},
                            {"detail", clean(finding.detail)}});
  }
  for (const policy::Rule* rule : call.judgement.loosened_by)
    all["rules"].push_back({{"id", rule->id}, {"class", "routine"}});
  if (inquiry.request)
    all["request"] = Json::parse(jev::request_body(*inquiry.request, config.endpoint.model));
  return all;
}

void print_explanation(const Json& all, const effects::Layout& layout, const hook::Config& config) {
  const auto line = [](std::string_view label, const std::string& value) {
    std::cout << label << std::string(10 - label.size(), ' ') << text::printable(value) << '\n';
  };
  using text::string_field;
  for (const Json& step : all["plan"]) line("effect", report::plan_line(step, layout));
  for (const std::string& fact : text::strings_field(all, "facts")) line("fact", fact);
  for (const Json& rule : all["rules"])
    line("rule", string_field(rule, "id") + " (" + string_field(rule, "class") + ") " +
                     string_field(rule, "detail"));
  line("class", string_field(all, "class"));
  const bool open = all.contains("request") && all["verdict"] == "none";
  line("verdict",
       string_field(all, "verdict") +
           (!open                      ? ""
            : config.user_file_broken  ? ", as Jev is not asked until the configuration is fixed"
            : config.endpoint.usable() ? ", unless Jev's answers decide it"
                                       : ", as there is no key to ask Jev with"));
  line("reason", string_field(all, "reason"));
  if (!all.contains("request"))
    return line("questions", "none: Jev could not change this, so nothing is sent");
  for (const auto& [id, question] : all["request"]["questions"].items())
    line("question", id + ": " + string_field(question, "instructions"));
  line("request", "to " + effects::shown(config.endpoint.route.url) +
                      ", with these questions, the session's last prompts, and:");
  const std::string state = text::dump(all["request"]["state"], 2);
  for (const std::string_view row : text::lines(state)) line("", std::string(row));
}

// Spells one of these `names` properly, and leaves any other as it is.
auto in_any_case(std::string_view names) {
  return [names](const std::string& typed) {
    for (const std::string_view name : text::split(names)) {
      if (text::lower(name) == text::lower(typed)) return std::string(name);
    }
    return typed;
  };
}

std::string why_unapproved(const policy::Event& event, const hook::Outcome& outcome,
                           const hook::Config& config) {
  if (!event.can.approve)
    return "The guard approves only where that saves a prompt, in the default and acceptEdits "
           "modes. In " +
           event.mode + " mode it leaves the call to the agent.";
  return outcome.inquiry.unprompted ? "The agent does not prompt for it."
                                    : hook::why_nothing_is_approved(config);
}

int run_explain(const ExplainOptions& options) {
  const std::string cwd = os::working_directory();
  const std::string project = hook::project_of(cwd);
  const hook::Config config = hook::load_config(project);
  for (const std::string& error : config.errors) std::cerr << text::printable(error) << '\n';
  if (options.words.size() == 1 && options.tool == "Bash" &&
      explain_rule(options.words[0], config, options.json))
    return 0;

  const policy::Event event = agents::usual_agent().sample_call(
      options.tool, text::join(options.words, " "), cwd, options.mode);
  hook::DryRun run(project, config);
  const hook::Outcome outcome = run.handle(event);
  Json all = explanation_of(outcome, config);
  if (outcome.decision.verdict == policy::Verdict::none &&
      rests_on(outcome.decision, policy::Ground::routine))
    all["reason"] =
        text::trim(outcome.decision.reason + ' ' + why_unapproved(event, outcome, config));
  if (options.json) print_json(all, false);
  if (!options.json) print_explanation(all, outcome.call.plan.layout, config);
  return 0;
}

}  // namespace

void add_explain(CLI::App& app, Action& action) {
  const auto options = std::make_shared<ExplainOptions>();
  auto* command = app.add_subcommand(
      "explain", "Show a command's verdict here, or what a rule is for. Nothing is run or sent");
  command
      ->add_option("COMMAND", options->words,
                   "A shell command in quotes, or a rule's id; for another tool, its path, address "
                   "or JSON input")
      ->required();
  command->add_option("--tool", options->tool, "The tool that makes the call")
      ->transform(in_any_case("Bash Read Write Edit Glob Grep NotebookEdit WebFetch WebSearch"))
      ->capture_default_str();
  command->add_option("--mode", options->mode, "The agent's permission mode")
      ->transform(in_any_case("default acceptEdits auto plan dontAsk bypassPermissions"))
      ->capture_default_str();
  command->add_flag("--json", options->json, "Print JSON, with the whole request to Jev");
  command->footer(
      "Examples:\n  jev-autopilot explain 'git reset --hard'\n  jev-autopilot explain --tool Write "
      "src/app.js\n  jev-autopilot explain secret.file");
  command->callback([options, &action] { action = [options] { return run_explain(*options); }; });
}

}  // namespace cli
