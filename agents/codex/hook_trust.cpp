#include "agents/codex/hook_trust.hpp"

#include <algorithm>
#include <stdexcept>

#include "agents/registration/settings_file.hpp"
#include "effects/tasks/toml.hpp"
#include "text/digest.hpp"
#include "text/strings.hpp"

namespace agents {
namespace {

std::string in_snake_case(std::string_view event) {
  std::string name;
  for (const char c : event) {
    if (text::is_upper(c) && !name.empty()) name += '_';
    name += text::to_lower(c);
  }
  return name;
}

bool opens_state_of(std::string_view header, const std::string& key) {
  const Json table = effects::parse_toml(header).value_or(Json());
  return text::field(text::field(table, "hooks"), "state").contains(key);
}

// Takes out the table's header, its values, and the blank line above it. Comments stay.
std::string without_state(std::string_view config, const std::string& key) {
  std::string kept;
  size_t blank_line = 0;
  for (bool inside = false; !config.empty();) {
    const std::string_view line =
        config.substr(0, std::min(config.find('\n'), config.size() - 1) + 1);
    config.remove_prefix(line.size());
    const std::string_view bare = text::trim(line);
    if (bare.starts_with('[')) {
      inside = opens_state_of(bare, key);
      if (inside) kept.resize(kept.size() - blank_line);
    }
    if (!inside || bare.empty() || bare.starts_with('#')) kept += line;
    blank_line = bare.empty() ? line.size() : 0;
  }
  return kept;
}

std::vector<std::string> keys_of(const std::string& hooks_path,
                                 const std::vector<ListedHook>& hooks, bool ours) {
  std::vector<std::string> keys;
  for (const ListedHook& hook : hooks) {
    if (hook.runs_guard() == ours) keys.push_back(trust_key(hooks_path, hook));
  }
  return keys;
}

}  // namespace

std::string trust_key(const std::string& hooks_path, const ListedHook& hook) {
  return hooks_path + ':' + in_snake_case(hook.event) + ':' + hook.path.at(2) + ':' +
         hook.path.at(4);
}

std::string trust_digest(const ListedHook& hook) {
  Json handler{{"async", false}, {"timeout", 600}};
  for (const char* key : {"type", "command", "async", "timeout", "onFailure", "statusMessage"}) {
    if (hook.handler.contains(key)) handler[key] = hook.handler[key];
  }
  Json identity{{"event_name", in_snake_case(hook.event)}, {"hooks", Json::array({handler})}};
  if (!hook.matcher.empty()) identity["matcher"] = hook.matcher;
  return "sha256:" + text::digest(text::dump(identity));
}

Json read_codex_config(const std::string& path) {
  auto config = effects::parse_toml(read_if_present(path).value_or(""));
  if (!config) throw std::runtime_error(path + " does not parse: it is not TOML, or is too large");
  return std::move(*config);
}

std::string with_trust(std::string config, const std::string& hooks_path,
                       const std::vector<ListedHook>& before,
                       const std::vector<ListedHook>& after) {
  if (!effects::parse_toml(config)) throw std::runtime_error("it is not TOML, or is too large");
  const std::string newline = text::contains(config, "\r\n") ? "\r\n" : "\n";
  for (const std::string& key : keys_of(hooks_path, before, true))
    config = without_state(config, key);
  // The user's hooks keep their order and only move up, each into a place that is free by then.
  const std::vector<std::string> from = keys_of(hooks_path, before, false);
  const std::vector<std::string> to = keys_of(hooks_path, after, false);
  for (size_t i = 0; i < from.size(); ++i) {
    if (from[i] == to.at(i)) continue;
    config =
        text::replace_all(without_state(config, to[i]), text::dump(from[i]), text::dump(to[i]));
  }
  for (const ListedHook& hook : after) {
    if (!hook.runs_guard()) continue;
    const std::string key = trust_key(hooks_path, hook);
    config = without_state(config, key);
    if (!config.empty()) config += config.ends_with('\n') ? newline : newline + newline;
    config.append("[hooks.state.").append(text::dump(key)).append("]").append(newline);
    config.append("trusted_hash = ").append(text::dump(trust_digest(hook))).append(newline);
  }
  if (!effects::parse_toml(config))
    throw std::runtime_error("hooks.state is written inline. Write it as [tables], and try again");
  return config;
}

}  // namespace agents
