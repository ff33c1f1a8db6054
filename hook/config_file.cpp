#include "hook/config_file.hpp"

#include "effects/path.hpp"
#include "effects/pattern.hpp"
#include "os/environment.hpp"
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
  return path.empty() ? "" : effects::join_path(os::config_directory(), path);
}

std::string read_address(const yaml::Reader& file, const YAML::Node& node) {
  std::string address = file.string(node);
  if (!address.empty() &&
      !effects::matches_any("http://?* https://?*", address, " ", effects::Case::folded)) {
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
  file.expect_keys(node, "max_mb max_file_mb days");
  const undo::Limits usual;
  const auto bytes = [&](const char* key, int most, int64_t absent) {
    return undo::kMegabyte *
           file.integer(child(node, key), 1, most, static_cast<int>(absent / undo::kMegabyte));
  };
  return {.max_bytes = bytes("max_mb", 10'000'000, usual.max_bytes),
          .max_file_bytes = bytes("max_file_mb", 2000, usual.max_file_bytes),
          .max_age = std::chrono::days(file.integer(child(node, "days"), 1, 36'500,
                                                    static_cast<int>(usual.max_age.count())))};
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

}  // namespace

UserChoices read_user_file(const yaml::Reader& file, Config& config) {
  file.expect_keys(file.root(),
                   "approvals trust asks jev stop browser undo environment rules programs disable");
  policy::Settings& settings = config.settings;
  policy::read_rules(file, policy::Author::user, settings.rules.added);
  read_disabled(file, settings.rules);
  settings.trust = read_trust(file);
  // Trust is the user's word that code may act alone, unless they say who approves.
  settings.approvals =
      read_approvals(file, settings.trust.empty() ? settings.approvals : Approvals::local);
  settings.refuses_asks = file.word(child(file.root(), "asks"), "prompt refuse") == "refuse";
  settings.local_stops = read_local_stops(file);
  settings.max_nudges = read_max_nudges(file, settings.max_nudges);
  read_browser(file, config);
  config.undo = read_undo(file);
  return {read_jev(file), file.word(child(file.root(), "environment"), "use ignore") != "ignore"};
}

void read_project_file(const yaml::Reader& file, policy::Settings& settings) {
  policy::read_rules(file, policy::Author::project, settings.rules.added);
  for (const char* key : {"jev", "browser", "undo", "environment", "programs", "disable"}) {
    if (child(file.root(), key).IsNull()) continue;
    file.fail(child(file.root(), key), std::string("a project's file can only tighten. Move '") +
                                           key + "' to your own config.yaml.");
  }
  file.expect_keys(file.root(), "approvals stop rules");
  if (read_local_stops(file))
    file.fail(child(file.root(), "stop"),
              "a project's file can only tighten. Move 'local: true' to your own config.yaml.");
  const Approvals wanted = read_approvals(file, Approvals::local);
  if (wanted == Approvals::local && !child(file.root(), "approvals").IsNull()) {
    file.fail(
        child(file.root(), "approvals"),
        "a project's file can only tighten. Move 'approvals: local' to your own config.yaml.");
  }
  settings.approvals = std::max(settings.approvals, wanted);
  settings.max_nudges = std::min(settings.max_nudges, read_max_nudges(file, settings.max_nudges));
}

}  // namespace hook
