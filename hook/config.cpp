#include "hook/config.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "agents/agent.hpp"
#include "hook/calibration_file.hpp"
#include "hook/config_file.hpp"
#include "jev/client.hpp"
#include "os/environment.hpp"
#include "os/file.hpp"
#include "os/path.hpp"
#include "project/disk.hpp"
#include "project/repository.hpp"
#include "text/digest.hpp"
#include "text/strings.hpp"
#include "yaml/reader.hpp"

namespace hook {
namespace {

void read_threshold(Config& config, const jev::Variables& variable, const char* name, double lowest,
                    double policy::Thresholds::*threshold) {
  const std::string_view typed = text::trim(variable(name));
  if (typed.empty()) return;
  const std::string setting = std::string(name) + '=' + text::clip(typed, 40);
  const double value = text::parse_number(typed).value_or(-1);
  if (value >= lowest && value <= 1) {
    config.settings.thresholds.*threshold = value;
    for (policy::Calibration& calibration : config.settings.calibrations)
      calibration.thresholds.*threshold = value;
    config.overrides.push_back(setting);
  } else {
    config.warnings.push_back(setting + " is ignored: it must be from " + text::fixed(lowest, 1) +
                              " to 1.");
  }
}

void read_overrides(Config& config, const jev::Variables& variable) {
  using policy::Thresholds;
  read_threshold(config, variable, "JEV_AUTOPILOT_ALLOW", 0.5, &Thresholds::allow);
  read_threshold(config, variable, "JEV_AUTOPILOT_DENY_RISK", 0, &Thresholds::deny_risk);
  read_threshold(config, variable, "JEV_AUTOPILOT_NUDGE_THRESHOLD", 0, &Thresholds::nudge);
  read_threshold(config, variable, "JEV_AUTOPILOT_PROGRESS_THRESHOLD", 0, &Thresholds::progress);
  const std::string observe = text::lower(text::trim(variable("JEV_AUTOPILOT_OBSERVE")));
  if (text::one_of(observe, "1 true yes on")) {
    config.observe = true;
    config.overrides.emplace_back("JEV_AUTOPILOT_OBSERVE=1 (nothing is blocked or approved)");
  } else if (!observe.empty() && !text::one_of(observe, "0 false no off")) {
    config.warnings.emplace_back("JEV_AUTOPILOT_OBSERVE is ignored: it must be 1 or 0.");
  }
}

// False if the file is broken.
template <typename Read>
bool read_guarded(const ConfigFile& file, Config& config, Read read) {
  if (!file.misnamed.empty())
    config.warnings.push_back(file.misnamed + " is not read. Rename it to end in .yaml.");
  if (!file.text) {
    config.errors.push_back(file.path +
                            ": cannot be read. It must be a readable file of at most 1 MiB.");
    return false;
  }
  try {
    if (!file.text->empty()) read(yaml::Reader(file.path, *file.text));
    return true;
  } catch (const yaml::Error& error) {
    config.errors.emplace_back(error.what());
    return false;
  }
}

}  // namespace

ConfigFile read_config_file(std::string path) {
  auto text = os::read_file(path, yaml::kMaxBytes);
  if (text || (errno != ENOENT && errno != ENOTDIR)) return {std::move(path), std::move(text)};
  std::string other = path.substr(0, path.rfind('.')) + ".yml";
  if (access(other.c_str(), F_OK) != 0) other.clear();
  return {.path = std::move(path), .misnamed = std::move(other)};
}

ConfigFile user_config_file() {
  return read_config_file(os::config_directory() + "/config.yaml");
}

ConfigFile system_config_file() {
  return read_config_file(std::string(kSystemFile));
}

ConfigFile project_config_file(const std::string& project) {
  ConfigFile file = read_config_file(os::join_path(project, kProjectFile));
  const auto top = file.text == "" ? top_of_work_tree(project) : std::nullopt;
  if (top && top != project) file = read_config_file(os::join_path(*top, kProjectFile));
  file.project = project;
  file.accepted = file.text && !file.text->empty() &&
                  os::read_file(acceptance_path(file.path), 100) == text::digest(*file.text);
  return file;
}

std::string acceptance_path(const std::string& path) {
  return os::data_directory() + "/accepted/" + text::digest(path);
}

Config make_config(const ConfigFile& user, const ConfigFile& project,
                   const jev::Variables& variable, const ConfigFile& system) {
  Config config;
  UserChoices choices;
  config.user_file_broken = !read_guarded(user, config, [&](const auto& file) {
    choices = read_user_file(file, project.project, config);
  });
  if (config.user_file_broken) {
    // The limits that the user meant may be wider than the usual ones, so nothing is dropped.
    config.undo = {.drops_old = false};
    config.settings.rules.disabled.clear();
    config.settings.local_stops = false;
    config.notify.clear();
    config.settings.services.clear();
    config.settings.writable.clear();
    config.settings.fence = true;
    std::erase_if(config.settings.rules.added.rules,
                  [](const auto& rule) { return rule.level == policy::Class::routine; });
    choices.use_environment = !text::contains(text::lower(user.text.value_or("ignore")), "ignore");
  }
  read_guarded(project, config, [&](const auto& file) {
    read_project_file(file, project.accepted && !config.user_file_broken, config);
  });
  if (!config.loosenings.empty() && !project.accepted) {
    config.warnings.push_back("The routine rules and trust in " + project.path +
                              " are ignored until you run: jev-autopilot policy accept");
  }
  if (!read_guarded(system, config,
                    [&](const auto& file) { read_system_file(file, choices, config); })) {
    // It is not known what the administrator allows.
    config.settings.rules.disabled.clear();
    config.settings.local_stops = choices.use_environment = false;
  }
  if (!config.errors.empty()) {
    config.settings.approvals = policy::Approvals::off;
    config.settings.trust = {};
    config.settings.calls.clear();
  }

  config.settings.calibrations = read_calibrations(config.warnings);
  config.uses_environment = choices.use_environment;
  if (choices.use_environment) read_overrides(config, variable);
  config.endpoint = jev::resolve_endpoint(choices.jev, variable, choices.use_environment);
  config.settings.limits = config.endpoint.limits;
  config.key_file = choices.jev.key_file;
  std::ranges::copy(config.endpoint.overrides, std::back_inserter(config.overrides));
  std::ranges::copy(config.endpoint.warnings, std::back_inserter(config.warnings));
  config.settings.secrets = jev::keys_in(variable);
  if (!config.endpoint.key.empty()) config.settings.secrets.push_back(config.endpoint.key);
  if (config.user_file_broken) {
    config.endpoint.key.clear();
    config.endpoint.keyless = false;
  }
  return config;
}

Config load_config(const std::string& project) {
  return make_config(user_config_file(), project_config_file(project), os::variable,
                     system_config_file());
}

std::string why_nothing_is_approved(const Config& config) {
  if (config.settings.approvals == policy::Approvals::off)
    return "Approvals are off here, so even a routine call prompts.";
  if (config.settings.approvals == policy::Approvals::local || config.endpoint.usable()) return "";
  return "Each approval waits for Jev, and there is no key, so even a routine call prompts. To let "
         "code approve alone, run: jev-autopilot install --approvals local";
}

std::optional<std::string> top_of_work_tree(const std::string& folder) {
  std::string top = project::work_tree_of(project::real_disk(), folder, os::home_directory());
  return top.empty() ? std::nullopt : std::optional(std::move(top));
}

std::string project_of(const std::string& cwd) {
  const std::string named = agents::named_project();
  if (named.starts_with('/')) return os::normal_path("/", named);
  const std::string start =
      os::normal_path("/", cwd.starts_with('/') ? cwd : os::working_directory());
  return top_of_work_tree(start).value_or(start);
}

effects::Places live_places(const std::string& project, const Config& config,
                            const agents::Agent& agent) {
  const auto tidy = [](std::string_view path) {
    return path.starts_with('/') ? os::normal_path("/", path) : "";
  };
  const std::string program = os::executable_path();
  effects::Places places{.home = tidy(os::home_directory()),
                         .project = project,
                         .temporary = tidy(os::variable("TMPDIR")),
                         .config = tidy(os::config_directory()),
                         .state = tidy(os::state_directory()),
                         .data = tidy(os::data_directory()),
                         .program = program,
                         .relay = jev::relay_beside(program),
                         .key_file = tidy(config.key_file),
                         .checkout = top_of_work_tree(project).value_or("")};
  agents::add_agent_folders(places, &agent);
  return places;
}

}  // namespace hook
