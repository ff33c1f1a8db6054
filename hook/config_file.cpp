#include "hook/config_file.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include "os/environment.hpp"
#include "os/path.hpp"
#include "policy/settings/allowed_call.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"
#include "text/url.hpp"

namespace hook {
namespace {

using policy::Approvals;
using yaml::child;

constexpr int kMostNudges = 100;

Approvals read_approvals(const yaml::Reader& file, Approvals absent) {
  const std::string word = file.word(child(file.root(), "approvals"), "jev local off");
  return word.empty()    ? absent
         : word == "jev" ? Approvals::jev
         : word == "off" ? Approvals::off
                         : Approvals::local;
}

int read_max_nudges(const yaml::Reader& file, int absent) {
  const YAML::Node stop = child(file.root(), "stop");
  file.expect_keys(stop, "max_nudges local");
  return file.integer(child(stop, "max_nudges"), 0, kMostNudges, absent);
}

bool read_local_stops(const yaml::Reader& file) {
  return text::one_of(
      file.word(child(child(file.root(), "stop"), "local"), "true false yes no on off"),
      "true yes on");
}

policy::TrustSet read_trust(const yaml::Reader& file) {
  const YAML::Node node = child(file.root(), "trust");
  policy::TrustSet trust;
  for (const YAML::Node& name : node.IsScalar() ? std::vector{node} : file.items(node))
    policy::add_named(trust, file.word(name, policy::kTrustWords));
  return trust;
}

// A relative path is taken from the file's own folder, never from the project's.
std::string read_path(const yaml::Reader& file, const YAML::Node& node) {
  const std::string path = file.string(node);
  if (path.starts_with("~/")) return os::home_directory() + path.substr(1);
  return path.empty() ? "" : os::join_path(os::config_directory(), path);
}

std::string read_address(const yaml::Reader& file, const YAML::Node& node) {
  std::string address = file.string(node);
  if (!address.empty() &&
      !text::matches_any("http://?* https://?*", address, " ", text::Case::folded)) {
    file.fail(node, "expected an address that starts with http:// or https://");
  }
  return address;
}

jev::Settings read_jev(const yaml::Reader& file) {
  const YAML::Node node = child(file.root(), "jev");
  file.expect_keys(
      node,
      "provider model base_url key_file ca_file timeout_ms task_timeout_ms max_options max_tokens");
  const int longest = static_cast<int>(jev::kLongestDeadline.count());
  return {file.word(child(node, "provider"), jev::kProviderNames),
          file.string(child(node, "model")),
          read_address(file, child(node, "base_url")),
          read_path(file, child(node, "key_file")),
          read_path(file, child(node, "ca_file")),
          std::chrono::milliseconds(file.integer(child(node, "timeout_ms"), 1, longest, longest)),
          std::chrono::milliseconds(file.integer(child(node, "task_timeout_ms"), 1,
                                                 jev::kLongestTaskDeadline.count(), 0)),
          {static_cast<size_t>(file.integer(child(node, "max_options"), 8, jev::kJevOptions, 0)),
           static_cast<size_t>(file.integer(child(node, "max_tokens"), 256, jev::kJevTokens, 0))}};
}

void read_browser(const yaml::Reader& file, Config& config) {
  const YAML::Node node = child(file.root(), "browser");
  file.expect_keys(node, "origins executable");
  const YAML::Node executable = child(node, "executable");
  const bool is_path = text::contains(file.string(executable), "/");
  config.browser_executable = is_path ? read_path(file, executable) : file.string(executable);
  for (const YAML::Node& origin : file.items(child(node, "origins"))) {
    const std::string address = read_address(file, origin);
    if (text::origin_of(address).empty() || text::after_origin(address).size() > 1) {
      file.fail(origin, "expected an origin with no path or wildcard, such as https://example.com");
    }
    config.settings.browser_origins.push_back(text::origin_of(address));
  }
}

undo::Limits read_undo(const yaml::Reader& file) {
  const YAML::Node node = child(file.root(), "undo");
  if (node.IsScalar())
    return {.enabled = text::one_of(file.word(node, "on off true false"), "on true")};
  file.expect_keys(node, "max_mb max_file_mb days databases max_database_mb");
  const undo::Limits usual;
  const auto bytes = [&](const char* key, int most, int64_t absent) {
    return undo::kMegabyte *
           file.integer(child(node, key), 1, most, static_cast<int>(absent / undo::kMegabyte));
  };
  return {.max_bytes = bytes("max_mb", 10'000'000, usual.max_bytes),
          .max_file_bytes = bytes("max_file_mb", 2000, usual.max_file_bytes),
          .max_age = std::chrono::days(file.integer(child(node, "days"), 1, 36'500,
                                                    static_cast<int>(usual.max_age.count()))),
          .databases =
              !text::one_of(file.word(child(node, "databases"), "on off true false"), "off false"),
          .max_database_bytes = bytes("max_database_mb", 2000, usual.max_database_bytes)};
}

void read_disabled(const yaml::Reader& file, policy::Rulebook& rules) {
  const YAML::Node node = child(file.root(), "disable");
  for (const std::string& typed : file.strings(node)) {
    const std::string id = text::lower(typed);
    if (policy::built_in_rule(id) == nullptr) {
      std::string known;
      for (const policy::Rule* rule : policy::Rulebook().all_rules())
        known.append(rule->id).append(" ");
      const std::string nearest = text::suggestion(id, known);
      file.fail(node, "no built-in rule has the id '" + id + "'." +
                          (nearest.size() < 80 ? nearest : " See: jev-autopilot policy list"));
    }
    rules.disabled.push_back(id);
  }
}

std::vector<policy::AllowedCall> read_calls(const yaml::Reader& file,
                                            const policy::IsHere& is_here) {
  std::vector<policy::AllowedCall> calls;
  for (const YAML::Node& entry : file.items(child(file.root(), "calls"))) {
    file.expect_keys(entry, "call tool despite project in");
    policy::AllowedCall call{file.string(child(entry, "call")), file.string(child(entry, "tool")),
                             file.strings(child(entry, "despite")),
                             std::string(text::trim(file.string(child(entry, "in")), "/"))};
    const std::string project = file.string(child(entry, "project"));
    if (call.subject.empty() || call.despite.empty() ||
        !(project.starts_with('/') || project.starts_with("~/")))
      file.fail(entry,
                "an entry needs a call, the rules that it is allowed 'despite', and a project that "
                "starts with / or ~/.");
    for (std::string& id : call.despite) {
      id = text::lower(id);
      const policy::Rule* rule = policy::built_in_rule(id);
      if (rule == nullptr || !policy::admits_exception(*rule))
        file.fail(entry,
                  "no call can be allowed despite this rule. See: jev-autopilot explain " + id);
    }
    if (is_here(project)) calls.push_back(std::move(call));
  }
  return calls;
}

std::vector<std::string> read_notify(const yaml::Reader& file) {
  const YAML::Node node = child(file.root(), "notify");
  std::vector<std::string> command = file.strings(node);
  if (command.empty()) return command;
  if (node.IsScalar() && text::contains(command[0], ' '))
    file.fail(
        node,
        "write the program and its arguments as a list, such as [notify-send, jev-autopilot]");
  if (text::contains(command[0], '/'))
    command[0] = read_path(file, node.IsScalar() ? node : node[0]);
  return command;
}

bool read_refuses_asks(const yaml::Reader& file) {
  return file.word(child(file.root(), "asks"), "prompt refuse") == "refuse";
}

bool read_uses_environment(const yaml::Reader& file) {
  return file.word(child(file.root(), "environment"), "use ignore") != "ignore";
}

// What both a project and the administrator can make stricter.
void tighten(const yaml::Reader& file, policy::Settings& settings) {
  settings.approvals = std::max(settings.approvals, read_approvals(file, Approvals::local));
  settings.max_nudges = std::min(settings.max_nudges, read_max_nudges(file, settings.max_nudges));
  settings.refuses_asks = read_refuses_asks(file) || settings.refuses_asks;
  if (!child(child(file.root(), "stop"), "local").IsNull() && !read_local_stops(file))
    settings.local_stops = false;
}

// Reads another's rules, and returns a description of each routine one, kept or not.
std::vector<std::string> read_others_rules(const yaml::Reader& file, bool may_loosen,
                                           policy::RuleSet& set) {
  policy::RuleSet read;
  std::exception_ptr fault;
  try {
    policy::read_rules(file, read);
  } catch (const yaml::Error&) {
    fault = std::current_exception();
  }
  std::ranges::copy(read.storage, std::back_inserter(set.storage));
  std::vector<std::string> routine;
  for (const policy::Rule& rule : read.rules) {
    if (may_loosen || rule.level != policy::Class::routine) set.rules.push_back(rule);
    if (rule.level != policy::Class::routine) continue;
    const std::string subject =
        std::string(rule.commands).append(rule.paths).append(rule.hosts).append(rule.tools);
    routine.push_back("routine: " + text::replace_all(subject, "\n", ", "));
  }
  if (fault) std::rethrow_exception(fault);
  return routine;
}

}  // namespace

UserChoices read_user_file(const yaml::Reader& file, const std::string& project, Config& config) {
  policy::Settings& settings = config.settings;
  // These two come before anything else that can fail, so that they hold even then.
  const YAML::Node asks = child(file.root(), "asks");
  settings.refuses_asks = asks.IsScalar() && text::lower(asks.Scalar()) == "refuse";
  const policy::IsHere is_here = [&](const std::string& folder) {
    const std::string named = folder[0] == '~' ? os::home_directory() + folder.substr(1) : folder;
    return !project.empty() && os::is_within(project, os::normal_path("/", named));
  };
  policy::read_rules(file, settings.rules.added, is_here);
  file.expect_keys(
      file.root(),
      "approvals trust asks notify jev stop browser undo fence write services environment rules "
      "programs disable calls");
  for (const std::string& host : file.strings(child(file.root(), "services")))
    settings.services.push_back(text::lower(host));
  settings.fence =
      !text::one_of(file.word(child(file.root(), "fence"), "on off true false"), "off false");
  for (const std::string& path : file.strings(child(file.root(), "write"))) {
    if (!path.starts_with('/') && !path.starts_with("~/"))
      file.fail(child(file.root(), "write"),
                "each place must start with / or ~/, and '" + path + "' does not.");
    settings.writable.push_back(
        os::normal_path("/", path[0] == '~' ? os::home_directory() + path.substr(1) : path));
  }
  policy::read_programs(file, settings.rules.added);
  read_disabled(file, settings.rules);
  settings.trust = read_trust(file);
  // Trust is the user's word that code may act alone, unless they say who approves.
  settings.approvals =
      read_approvals(file, settings.trust.empty() ? settings.approvals : Approvals::local);
  config.names_approver = !child(file.root(), "approvals").IsNull() || !settings.trust.empty();
  settings.calls = read_calls(file, is_here);
  settings.refuses_asks = read_refuses_asks(file);
  config.notify = read_notify(file);
  settings.local_stops = read_local_stops(file);
  settings.max_nudges = read_max_nudges(file, settings.max_nudges);
  read_browser(file, config);
  config.undo = read_undo(file);
  return {read_jev(file), read_uses_environment(file)};
}

void read_project_file(const yaml::Reader& file, bool accepted, Config& config) {
  policy::Settings& settings = config.settings;
  // Before anything that can fail, so that its denies hold even then.
  config.loosenings = read_others_rules(file, accepted, settings.rules.added);
  const auto refuse = [&](const char* key, const std::string& what) {
    file.fail(child(file.root(), key),
              "a project's file can only tighten, or add routine rules and trust. Move '" + what +
                  "' to your own config.yaml.");
  };
  for (const char* key : {"jev", "browser", "undo", "fence", "write", "services", "notify",
                          "environment", "programs", "disable", "calls"}) {
    if (!child(file.root(), key).IsNull()) refuse(key, key);
  }
  file.expect_keys(file.root(), "approvals trust asks stop rules");
  if (read_local_stops(file)) refuse("stop", "local: true");
  if (read_approvals(file, Approvals::off) == Approvals::local)
    refuse("approvals", "approvals: local");
  const policy::TrustSet trust = read_trust(file);
  for (const policy::Trust one : policy::kTrusts) {
    if (!trust.has(one)) continue;
    config.loosenings.push_back("trust: " + std::string(name_of(one)));
    if (accepted) settings.trust.add(one);
  }
  tighten(file, settings);
}

void read_system_file(const yaml::Reader& file, UserChoices& choices, Config& config) {
  policy::Settings& settings = config.settings;
  if (!read_others_rules(file, false, settings.rules.added).empty())
    config.warnings.push_back("The routine rules in " + std::string(kSystemFile) +
                              " are ignored: it only sets limits.");
  file.expect_keys(file.root(), "approvals trust asks stop undo environment rules disable");
  tighten(file, settings);
  choices.use_environment = read_uses_environment(file) && choices.use_environment;
  if (!child(file.root(), "undo").IsNull() && read_undo(file).enabled) config.undo.enabled = true;

  // Each of these lists is the most that a user may choose.
  std::vector<std::string> withheld;
  if (!child(file.root(), "trust").IsNull()) {
    const policy::TrustSet most = read_trust(file);
    const policy::TrustSet wanted = std::exchange(settings.trust, {});
    for (const policy::Trust one : policy::kTrusts) {
      if (wanted.has(one) && most.has(one)) settings.trust.add(one);
      if (wanted.has(one) && !most.has(one))
        withheld.push_back("trust: " + std::string(name_of(one)));
    }
  }
  if (!child(file.root(), "disable").IsNull()) {
    policy::Rulebook most;
    read_disabled(file, most);
    for (const std::string& id : std::exchange(settings.rules.disabled, {})) {
      if (most.is_disabled(id)) settings.rules.disabled.push_back(id);
      if (!most.is_disabled(id)) withheld.push_back("disable: " + id);
    }
    for (policy::AllowedCall& call : settings.calls) {
      std::erase_if(call.despite, [&](const std::string& id) {
        if (!most.is_disabled(id)) withheld.push_back("a call despite " + id);
        return !most.is_disabled(id);
      });
    }
  }
  if (!withheld.empty())
    config.warnings.push_back(std::string(kSystemFile) + " does not allow " +
                              text::join(withheld, ", ") + '.');
}

}  // namespace hook
