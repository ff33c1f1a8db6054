// The guard's own configuration, key, relay and files.
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <set>

#include "hook/config.hpp"
#include "hook/log.hpp"
#include "hook/notify.hpp"
#include "jev/client.hpp"
#include "os/environment.hpp"
#include "os/file.hpp"
#include "policy/event/privacy.hpp"
#include "policy/model.hpp"
#include "setup/doctor.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace setup {
namespace {

hook::Config config_under(const Examination& exam, const os::Environment& environment) {
  return hook::make_config(
      hook::user_config_file(), hook::project_config_file(exam.project),
      [&](const char* name) {
        const auto found = environment.find(name);
        return found == environment.end() ? std::string_view() : std::string_view(found->second);
      },
      hook::system_config_file());
}

std::string without_secrets(const std::string& message, const hook::Config& config) {
  return policy::sanitised(message, 1000, config.settings.secrets);
}

void check_overrides(const Examination& exam, const hook::Config& config) {
  for (const std::string& error : config.errors) {
    exam.warn(
        "config", without_secrets(error, config),
        "Correct the file. Until then nothing is approved; built-in denies and asks stay on.");
  }
  for (const std::string& warning : config.warnings)
    exam.warn("config", without_secrets(warning, config), "Correct or remove the value.");
  if (config.errors.empty()) {
    const policy::Approvals approvals = config.settings.approvals;
    exam.ok("config", approvals == policy::Approvals::jev ? "Valid; Jev confirms each approval."
                      : approvals == policy::Approvals::local
                          ? "Valid; code approves routine calls."
                          : "Valid; approvals are off.");
  }
  if (!config.settings.rules.disabled.empty()) {
    exam.warn("config", "Disabled rules: " + text::join(config.settings.rules.disabled, ", ") + '.',
              "If you want them, take them out of 'disable' in config.yaml.");
  }
  for (const std::string& setting : config.overrides) {
    exam.warn("overrides", without_secrets("Set by the environment: " + setting + '.', config),
              "If you did not mean it, unset it, or put 'environment: ignore' in config.yaml.");
  }
}

void check_policies(const Examination& exam, const hook::Config& config) {
  if (!config.notify.empty() && hook::notify_program(config, exam.project).empty()) {
    exam.warn("config", "notify names " + config.notify[0] + ", which is not a program here.",
              "Install it, or give its path in config.yaml.");
  }
  struct stat status {};
  const std::string path(hook::kSystemFile);
  if (stat(path.c_str(), &status) != 0) return;
  if (status.st_uid == 0 && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0)
    return exam.ok("config", path + " sets limits that your own file cannot loosen.");
  exam.warn("config", path + " can be changed by others than root, so its limits bind nobody.",
            "Ask your administrator to run chown root and chmod go-w on it.");
}

std::string fix_for(jev::Fault fault, const jev::Endpoint& endpoint) {
  using jev::Fault;
  if (fault == Fault::bad_key) return "Put a valid key in " + endpoint.key_source + '.';
  if (fault == Fault::guardrail)
    return "Allow this model and these requests in the account's guardrails.";
  if (fault == Fault::bad_request)
    return "If the model has been retired, name a current one in jev.model.";
  if (fault == Fault::payment_required) return "Add credit to the account.";
  if (fault == Fault::bad_certificate) return "Name your certificate authority in jev.ca_file.";
  if (fault == Fault::relay_failed) return "Reinstall both programs in one folder.";
  if (fault == Fault::rate_limited || fault == Fault::server_error) return "Try again later.";
  if (fault == Fault::unreachable && endpoint.keyless)
    return "Start the server, or correct jev.base_url in config.yaml.";
  return "Check the network, and jev.base_url and jev.model in config.yaml.";
}

void check_model(const Examination& exam, const hook::Config& config, const jev::Reply& reply) {
  const std::string model = without_secrets(reply.model, config);
  const policy::Calibration* calibration = policy::calibration_of(reply.model, config.settings);
  if (calibration == nullptr && !reply.from_jev) {
    exam.warn("model", model + " is neither Jev nor calibrated, so it approves no unknown call.",
              "Run jev-autopilot calibrate.");
  } else if (calibration != nullptr && !calibration->approves) {
    exam.warn("model", model + " did not pass calibration, so it approves nothing.",
              "Try another model, or put 'approvals: local' in config.yaml.");
  } else if (calibration != nullptr) {
    exam.ok("model",
            model + (calibration->nudges ? " is calibrated."
                                         : " is calibrated to approve, but not to nudge."));
  }
  if (const auto deadline = config.endpoint.hook_timeout.count();
      reply.latency_ms > static_cast<double>(deadline)) {
    exam.warn(
        "model",
        model + " took longer than the " + std::to_string(deadline) + " ms that the hook waits.",
        "If it was still loading, run this again. Otherwise use a smaller model.");
  }
}

void check_key(const Examination& exam, const hook::Config& config) {
  const jev::Endpoint& endpoint = config.endpoint;
  if (!endpoint.usable()) {
    return exam.warn("key", "There is none: the guard denies and asks, but Jev decides nothing.",
                     key_advice(endpoint));
  }
  const jev::Reply reply = jev::Client(endpoint).ask(jev::probe());
  if (reply.failure) {
    return exam.warn("key",
                     without_secrets("No answer from " + endpoint.route.url + " (" +
                                         std::string(name_of(reply.failure->fault)) +
                                         "): " + reply.failure->detail,
                                     config),
                     fix_for(reply.failure->fault, endpoint));
  }
  exam.ok("key", without_secrets(reply.model + " answered from " + endpoint.route.url + " in " +
                                     text::fixed(reply.latency_ms, 0) + " ms.",
                                 config));
  check_model(exam, config, reply);
}

std::set<std::string> registered_programs(const Examination& exam) {
  std::set<std::string> programs{os::executable_path()};
  for (const agents::ActiveHook& hook : exam.hooks) {
    const std::string& command = text::string_field(hook.handler, "command");
    if (command.starts_with('/') && access(command.c_str(), F_OK) == 0)
      programs.insert(std::filesystem::canonical(command));
  }
  return programs;
}

void check_files(const Examination& exam, const hook::Config& config) {
  bool sound = true;
  const auto forbid = [&](const std::string& path, mode_t bits, const char* who, const char* mode) {
    struct stat status {};
    if (stat(path.c_str(), &status) != 0 || (status.st_mode & bits) == 0) return;
    sound = false;
    exam.warn("files", "Other users can " + (who + (' ' + path)) + '.',
              "Run chmod " + (mode + std::string(" on it.")));
  };
  for (const std::string& program : registered_programs(exam)) {
    const std::string relay = jev::relay_beside(program);
    if (access(relay.c_str(), X_OK) == 0) {
      exam.ok("relay", relay + " is in place.");
    } else {
      exam.warn("relay", relay + " is missing or cannot be run, so Jev cannot be reached.",
                "Reinstall both programs in one folder.");
    }
    for (const std::string& path : {program, relay}) forbid(path, S_IWOTH, "change", "o-w");
  }
  for (const std::string& file : exam.settings_files) forbid(file, S_IWOTH, "change", "o-w");
  const std::string state = os::state_directory();
  for (const std::string& path : {os::config_directory(), hook::user_config_file().path})
    forbid(path, S_IWOTH, "change", "o-w");
  for (const std::string& path : {config.key_file, state, hook::log_path(state)})
    forbid(path, S_IRWXG | S_IRWXO, "read", "go-rwx");
  // Only a real write shows a full disk.
  const std::string trial = state + "/sessions/trial";
  if (!os::replace_file(trial, std::string(8192, '.')) || unlink(trial.c_str()) != 0) {
    const std::string cause = os::last_error();
    exam.warn("files",
              state + " cannot be written (" + cause +
                  "), so there is no log, no nudge, and no memory of planted text.",
              "Free some space, make it a folder that you own, or set XDG_STATE_HOME.");
  } else if (sound) {
    exam.ok("files", "The state is private, and others cannot change the guard.");
  }
}

}  // namespace

std::string key_advice(const jev::Endpoint& endpoint) {
  return "Save an API key for the provider '" + endpoint.provider +
         "' in a file that only you can read, and add 'jev: {key_file: PATH}' to " +
         hook::user_config_file().path +
         (endpoint.key_source.starts_with('/')
              ? "."
              : ". " + endpoint.key_source + " works too, but the agent can print it.");
}

void check_configuration(const Examination& exam) {
  const hook::Config config = config_under(exam, exam.environment);
  check_overrides(exam, config);
  check_policies(exam, config);
  check_key(exam, config_under(exam, exam.untrusting.value_or(exam.environment)));
  check_files(exam, config);
}

}  // namespace setup
