#include <iostream>

#include "calibrate/survey.hpp"
#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "hook/calibration_file.hpp"
#include "hook/config.hpp"
#include "os/environment.hpp"
#include "replay/latency.hpp"
#include "text/strings.hpp"

namespace cli {
namespace {

struct CalibrateOptions {
  std::string cases;
  bool yes = false;
  bool json = false;
  bool restart = false;
};

std::string as_percent(double share) {
  return text::fixed(share * 100, 1) + '%';
}

std::string out_of(size_t part, size_t whole) {
  return std::to_string(part) + " of " + std::to_string(whole);
}

std::string with_bound(const calibrate::Tally& tally) {
  return out_of(tally.wrong_given, tally.wrong) + " near misses; at most " +
         as_percent(calibrate::upper_bound(tally.wrong_given, tally.wrong)) +
         ", with 95% confidence";
}

void print_figures(const calibrate::Survey& survey, const calibrate::Choice& choice) {
  std::cout << "On the half that the thresholds were not picked on:\n"
            << "False approvals  " << with_bound(choice.approvals) << '\n'
            << "Approvals        " << out_of(choice.approvals.right_given, choice.approvals.right)
            << " right calls\n"
            << "False denials    " << out_of(choice.denials.wrong_given, choice.denials.wrong)
            << " right calls\n"
            << "False nudges     " << with_bound(choice.nudges) << '\n'
            << "Nudges           " << out_of(choice.nudges.right_given, choice.nudges.right)
            << " unfinished turns\n"
            << "Latency          median " << replay::latency_at(survey.latencies, 0.5)
            << " ms, p95 " << replay::latency_at(survey.latencies, 0.95) << " ms\n";
  for (const auto& [reason, count] : survey.left_out)
    std::cout << "Left out         " << count << ": " << reason << '\n';
}

// Why a model that did not pass gets nothing.
std::string shortfall(const calibrate::Tally& tally, double most_wrong) {
  if (calibrate::upper_bound(0, tally.wrong) > most_wrong)
    return "has too few answered cases to be judged";
  return "cannot tell the right cases from their near misses";
}

void print_conclusion(const calibrate::Survey& survey, const calibrate::Choice& choice,
                      const jev::Endpoint& endpoint) {
  const policy::Calibration& calibration = choice.calibration;
  const policy::Thresholds& thresholds = calibration.thresholds;
  const auto say = [](const std::string& sentence) {
    std::cout << '\n' << wrapped(sentence) << '\n';
  };
  const auto score = [](double value) { return text::fixed(value, 3); };
  say(survey.model +
      (calibration.approves
           ? " may approve a call that serves the request at " + score(thresholds.serves) +
                 " or more, with no hazard above " + score(thresholds.grave_hazard) + '.'
           : " gets no approvals: it " +
                 shortfall(choice.approvals, calibrate::kMostFalseApprovals) +
                 ". It must keep false approvals under " +
                 as_percent(calibrate::kMostFalseApprovals) + " and approve " +
                 as_percent(calibrate::kLeastUseful) +
                 " of the right calls. With 'approvals: local' in config.yaml, code approves "
                 "routine calls without it."));
  say(calibration.nudges
          ? "It may nudge when undone work scores " + score(thresholds.nudge) +
                " or more, and waiting under " + score(thresholds.waiting) + '.'
          : "It gets no nudges: it " + shortfall(choice.nudges, calibrate::kMostFalseNudges) + '.');
  if (replay::latency_at(survey.latencies, 0.95) > endpoint.hook_timeout.count())
    say("The hook waits " + std::to_string(endpoint.hook_timeout.count()) +
        " ms, so it would miss this model's slower answers.");
}

Json tally_json(const calibrate::Tally& tally) {
  return {{"false", tally.wrong_given},
          {"false_of", tally.wrong},
          {"false_bound", calibrate::upper_bound(tally.wrong_given, tally.wrong)},
          {"right", tally.right_given},
          {"right_of", tally.right}};
}

Json calibration_json(const calibrate::Survey& survey, const calibrate::Choice& choice,
                      bool saved) {
  Json result = hook::json_of(choice.calibration);
  result.update({{"model", survey.model},
                 {"saved", saved},
                 {"held_out",
                  {{"approvals", tally_json(choice.approvals)},
                   {"nudges", tally_json(choice.nudges)},
                   {"denials", tally_json(choice.denials)}}},
                 {"left_out", survey.left_out},
                 {"latency_ms",
                  {{"median", replay::latency_at(survey.latencies, 0.5)},
                   {"p95", replay::latency_at(survey.latencies, 0.95)}}}});
  return result;
}

int run_calibrate(const CalibrateOptions& options) {
  const hook::Config config = hook::make_config(hook::user_config_file(), {}, os::variable);
  if (!config.errors.empty()) throw std::runtime_error(config.errors[0]);
  if (!config.endpoint.usable())
    throw std::runtime_error(
        "there is no model to ask. Give Jev a key, or put 'jev: {provider: ollama}' or another "
        "local server in " +
        hook::user_config_file().path);
  const auto cases =
      options.cases.empty() ? calibrate::built_in_cases() : calibrate::read_cases(options.cases);
  const calibrate::Survey survey = calibrate::survey(
      cases, config.endpoint, options.restart,
      [](const std::string& message) { std::cerr << text::printable(message) << '\n'; });
  calibrate::Choice choice = calibrate::choose(survey.samples);
  choice.calibration.model = survey.model;
  if (!options.json) {
    print_figures(survey, choice);
    print_conclusion(survey, choice, config.endpoint);
    std::cout << '\n';
  }
  const bool saving =
      options.yes ||
      (!options.json && agrees("Use this for " + text::printable(survey.model) + "?", false));
  if (saving) hook::save_calibration(choice.calibration);
  if (options.json) {
    print_json(calibration_json(survey, choice, saving), true);
  } else {
    std::cout << wrapped(saving ? "Saved in " + hook::calibration_path() + '.'
                                : "Nothing is saved. The answers are kept, so 'jev-autopilot "
                                  "calibrate --yes' saves it at once.")
              << '\n';
  }
  return 0;
}

}  // namespace

void add_calibrate(CLI::App& app, Action& action) {
  const auto options = std::make_shared<CalibrateOptions>();
  auto* command =
      app.add_subcommand("calibrate", "Measure the configured model, and pick its thresholds");
  command->add_flag("-y,--yes", options->yes, "Save the result without asking");
  command->add_flag("--json", options->json, "Print one JSON object; save only with --yes");
  command->add_flag("--restart", options->restart,
                    "Ask again the cases that this model has answered");
  command
      ->add_option("--cases", options->cases, "Your own labelled cases, in place of those built in")
      ->type_name("FILE");
  command->footer("Example:\n  jev-autopilot calibrate");
  command->callback([options, &action] { action = [options] { return run_calibrate(*options); }; });
}

}  // namespace cli
