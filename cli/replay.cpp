#include "replay/replay.hpp"

#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <map>
#include <set>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "os/environment.hpp"
#include "replay/summary.hpp"
#include "report/table.hpp"
#include "text/strings.hpp"

namespace cli {
namespace {

struct ReplayOptions {
  std::vector<std::string> files;
  bool json = false;
  bool brief = false;
  bool live = false;
  std::string record;
};

std::string replay_cell(std::string_view value, size_t width) {
  std::string shown = text::clip(text::printable(text::replace_all(value, "\n", " ")), width);
  return shown.append(width + 1 - std::min(width, report::width_of(shown)), ' ');
}

std::string answered_by(const replay::Result& result, const jev::Endpoint& endpoint) {
  const auto& reply = result.outcome.reply;
  if (!reply) return "-";
  if (reply->failure) return std::string(name_of(reply->failure->fault));
  if (result.source == "scripted") return result.source;
  return result.source + ' ' + (result.source == "live" ? endpoint.provider + '/' : "") +
         reply->model;
}

std::string replay_row(const replay::Result& result, const jev::Endpoint& endpoint) {
  const policy::Decision& decision = result.outcome.decision;
  std::string expected = !result.expected       ? ""
                         : result.as_expected() ? "yes"
                                                : "NO: " + std::string(name_of(*result.expected));
  if (!result.expected && result.logged && result.logged != decision.verdict)
    expected = "was " + std::string(name_of(*result.logged));
  const std::string source = answered_by(result, endpoint);
  return replay_cell(std::to_string(result.line),
                     std::max<size_t>(4, std::to_string(result.line).size())) +
         replay_cell((result.tool.empty() ? result.event : result.tool) + ": " + result.input, 52) +
         replay_cell(name_of(decision.verdict), 7) + replay_cell(expected, 9) +
         replay_cell(source, std::max<size_t>(10, source.size())) + text::printable(decision.rule) +
         '\n';
}

// Chooses the rows of --brief: for each verdict, short examples of its first two rules.
class Sampler {
 public:
  bool takes(const replay::Result& result) {
    const policy::Decision& decision = result.outcome.decision;
    std::set<std::string>& rules = shown_[decision.verdict];
    return decision.verdict != policy::Verdict::none && result.input.size() <= 44 &&
           (result.tool == "Bash" || result.tool.empty()) && rules.size() < 2 &&
           rules.insert(decision.rule).second;
  }

 private:
  std::map<policy::Verdict, std::set<std::string>> shown_;
};

std::string brief_row(const replay::Result& result) {
  const policy::Decision& decision = result.outcome.decision;
  return replay_cell(name_of(decision.verdict), 6) + replay_cell(result.input, 45) +
         text::printable(decision.rule) + '\n';
}

Json replay_json(const std::string& file, const replay::Result& result,
                 const jev::Endpoint& endpoint) {
  const hook::Outcome& outcome = result.outcome;
  Json row = Json::object();
  row["file"] = file;
  row["line"] = result.line;
  if (!result.error.empty()) {
    row["error"] = result.error;
    return row;
  }
  row["event"] = result.event;
  row["verdict"] = name_of(outcome.decision.verdict);
  row["source"] = result.source.empty() ? Json() : Json(result.source);
  for (const auto& [key, value] : {std::pair{"tool", &result.tool},
                                   {"input", &result.input},
                                   {"note", &result.note},
                                   {"rule", &outcome.decision.rule},
                                   {"reason", &outcome.decision.reason}}) {
    if (!value->empty()) row[key] = *value;
  }
  if (outcome.inquiry.code.level) row["class"] = name_of(*outcome.inquiry.code.level);
  if (result.expected) row["expect"] = name_of(*result.expected);
  if (result.expected) row["as_expected"] = result.as_expected();
  if (result.logged) row["logged"] = name_of(*result.logged);
  if (!outcome.scores.empty()) row["scores"] = outcome.scores;
  if (result.source == "live") row["provider"] = endpoint.provider;
  if (outcome.reply && !outcome.reply->model.empty()) row["jev_model"] = outcome.reply->model;
  if (outcome.reply && outcome.reply->failure)
    row["fault"] = name_of(outcome.reply->failure->fault);
  return row;
}

int run_replay(const ReplayOptions& options) {
  const hook::ConfigFile user = hook::user_config_file();
  const hook::Config config = hook::make_config(user, {}, os::variable);
  const auto tell = [](const std::string& message) {
    std::cerr << text::printable(message) << '\n';
  };
  std::ranges::for_each(config.errors, tell);
  std::ranges::for_each(config.warnings, tell);
  if (!options.live && !options.record.empty() && access(options.record.c_str(), F_OK) != 0) {
    throw std::runtime_error(options.record +
                             " does not exist. Add --live to record answers in it.");
  }
  std::optional<replay::PacedService> live;
  std::optional<replay::Recording> recording;
  if (options.live)
    live.emplace(config.endpoint, tell, "With --record, the same command goes on from here.")
        .announce_each_request();
  if (!options.record.empty()) recording.emplace(options.record, config.endpoint);
  const replay::Sources sources{
      user, os::variable, live ? &*live : nullptr, recording ? &*recording : nullptr,
      live || recording ? std::optional(config.endpoint.limits) : std::nullopt};

  replay::Summary summary;
  Sampler sampler;
  const bool tabulated = !options.json && !options.brief;
  for (const std::string& file : options.files) {
    if (tabulated) {
      std::cout << text::printable(file) << '\n'
                << replay_cell("line", 4) << replay_cell("event", 52)
                << "verdict expected  answers    why\n";
    }
    replay::replay_file(file, sources, [&](const replay::Result& result) {
      summary.add(result);
      if (!result.error.empty())
        tell(file + ':' + std::to_string(result.line) + ": " + result.error);
      if (options.json) {
        print_json(replay_json(file, result, config.endpoint), false);
      } else if (options.brief && !result.as_expected()) {
        std::cout << text::printable(file) << ':' << replay_row(result, config.endpoint);
      } else if (options.brief) {
        if (sampler.takes(result)) std::cout << brief_row(result);
      } else if (result.error.empty() && (result.outcome.decided || result.expected)) {
        std::cout << replay_row(result, config.endpoint);
      }
    });
    if (tabulated) std::cout << '\n';
  }
  std::cout << (options.json    ? text::dump({{"summary", summary.json()}}) + '\n'
                : options.brief ? '\n' + summary.totals()
                                : summary.totals() + summary.sweeps());
  return summary.passed() ? 0 : 1;
}

}  // namespace

void add_replay(CLI::App& app, Action& action) {
  const auto options = std::make_shared<ReplayOptions>();
  auto* replay =
      app.add_flag("--replay")
          ->description(
              "Replay FILEs of events, or a decision log. Exit 1 if an expectation fails");
  const auto choose = [options, replay, &action](const std::vector<std::string>& files) {
    if (replay->count() == 0)
      throw CLI::ValidationError("There is no command '" + text::printable(files.at(0)) + "'.");
    options->files = files;
    action = [options] { return run_replay(*options); };
  };
  replay->needs(
      app.add_option_function<std::vector<std::string>>("FILE", choose, "JSON lines to replay"));
  app.add_flag("--json", options->json, "One JSON object per line, then the summary")
      ->needs(replay);
  app.add_flag("--brief", options->brief,
               "Only a few verdicts, any that are unexpected, and the totals")
      ->needs(replay)
      ->excludes("--json");
  app.add_flag("--live", options->live,
               "Ask the configured model instead of using scripted answers")
      ->needs(replay);
  app.add_option("--record", options->record,
                 "Use the answers in this file; with --live, add those it lacks")
      ->type_name("FILE")
      ->needs(replay);
}

}  // namespace cli
