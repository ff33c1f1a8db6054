#include "report/audit.hpp"

#include <algorithm>
#include <filesystem>
#include <numeric>
#include <set>
#include <stdexcept>

#include "hook/dry_run.hpp"
#include "os/environment.hpp"
#include "os/path.hpp"
#include "replay/lines.hpp"
#include "text/strings.hpp"

namespace report {
namespace {

constexpr size_t kMostRemembered = 500'000;
constexpr size_t kMostPrograms = 20'000;

// What the hook would use in the folder where a session began.
hook::Config past_config(const hook::ConfigFile& user, const std::string& folder) {
  hook::Config config = hook::make_config(user, hook::project_config_file(folder), os::variable,
                                          hook::system_config_file());
  config.settings.approvals = policy::Approvals::off;  // Spares building requests for nobody.
  return config;
}

}  // namespace

std::vector<std::string> find_transcripts(const std::vector<std::string>& paths) {
  namespace fs = std::filesystem;
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    if (!fs::exists(path)) throw std::runtime_error(path + " does not exist.");
    if (!fs::is_directory(path)) {
      files.push_back(path);
      continue;
    }
    for (const auto& entry :
         fs::recursive_directory_iterator(path, fs::directory_options::skip_permission_denied)) {
      if (entry.is_regular_file() && text::lower(entry.path().extension().string()) == ".jsonl")
        files.push_back(entry.path());
    }
  }
  std::ranges::sort(files);
  files.erase(std::unique(files.begin(), files.end()), files.end());
  return files;
}

bool Audit::is_repeat(const policy::Event& event) {
  // The API's ids are unique. Short ones come from other servers, which number each session afresh.
  if (event.call().id.size() < 20) return false;
  if (seen_.size() >= kMostRemembered) seen_.clear();
  return !seen_.insert(std::hash<std::string>()(event.call().id)).second;
}

void Audit::count(const policy::Event& event, const hook::Outcome& outcome,
                  const policy::Settings& settings) {
  const policy::Secrets secrets = settings.secrets;
  const policy::Class level = outcome.inquiry.code.level.value_or(policy::Class::unknown);
  ++by_class_.at(static_cast<size_t>(level));
  if (level >= policy::Class::risky) {
    stopped_.add(outcome.decision.rule, level == policy::Class::forbidden,
                 policy::sanitised(event.subject(), 200, secrets));
    return;
  }
  for (const hook::Offer& offer : hook::offers_for(event.call(), outcome.call, settings)) {
    if (!offer.here) ++unknown_[offer];
  }
  for (const policy::Trust trust : policy::kTrusts) {
    if (outcome.call.judgement.trust_that_helps.has(trust)) ++trust_[std::string(name_of(trust))];
  }
  const std::vector<std::string>& programs = outcome.call.judgement.unknown_programs;
  for (const std::string& name : std::set(programs.begin(), programs.end())) {
    if (hook::is_literal(name) && (mentions_.size() < kMostPrograms || mentions_.contains(name)))
      ++mentions_[name];
  }
  for (size_t rare = 1; unknown_.size() > kMostPrograms; ++rare)
    std::erase_if(unknown_, [&](const auto& entry) { return entry.second <= rare; });
}

void Audit::read(const std::string& path, const std::function<void(size_t)>& progress) {
  std::optional<hook::DryRun> project;
  const auto read_line = agent_.transcript_reader(path, [&](const policy::Event& event) {
    if (event.as<policy::Attempt>() != nullptr && is_repeat(event))
      return static_cast<void>(++repeats_);
    if (!project) {
      const std::string folder =
          event.cwd.starts_with('/') ? os::normal_path("/", event.cwd) : os::working_directory();
      project.emplace(folder, past_config(user_, folder), agent_);
    }
    const hook::Outcome outcome = project->handle(event);
    if (event.as<policy::Attempt>() != nullptr) count(event, outcome, project->config.settings);
  });
  replay::for_each_line(path, [&](size_t, std::optional<std::string_view> line) {
    skipped_ += line && read_line(*line) ? 0 : 1;
    progress(line.value_or("").size() + 1);
  });
  transcripts_ += project ? 1 : 0;
}

Json Audit::json(size_t most_programs) const {
  Json all{{"transcripts", transcripts_},
           {"calls", std::accumulate(by_class_.begin(), by_class_.end(), size_t{0})},
           {"repeated_calls", repeats_},
           {"skipped_lines", skipped_},
           {"stopped", stopped_.json()},
           {"unknown_programs", Json::array()}};
  for (size_t i = 0; i < by_class_.size(); ++i)
    all[std::string(name_of(static_cast<policy::Class>(i)))] = by_class_.at(i);
  all["trust"] = trust_;
  std::vector<std::pair<hook::Offer, size_t>> programs(unknown_.begin(), unknown_.end());
  for (auto& [offer, times] : programs) {
    if (mentions_.contains(offer.value)) times = std::max(times, mentions_.at(offer.value));
  }
  std::ranges::stable_sort(programs, std::greater(),
                           [](const auto& entry) { return entry.second; });
  programs.resize(std::min(programs.size(), most_programs));
  std::string rules = programs.empty() ? "" : "rules:\n";
  for (const auto& [offer, times] : programs) {
    if (offer.key == "command")
      all["unknown_programs"].push_back({{"command", offer.value}, {"times", times}});
    rules += "  - " + hook::rule_text(offer.value, hook::fields_of(offer), rules) + "  # " +
             text::count_of(times, "time") + '\n';
  }
  all["rules"] = rules;
  return all;
}

}  // namespace report
