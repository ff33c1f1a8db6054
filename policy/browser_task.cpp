#include "policy/browser_task.hpp"

#include <algorithm>

#include "policy/inspector.hpp"
#include "text/digest.hpp"
#include "text/redact.hpp"
#include "text/secrets.hpp"
#include "text/strings.hpp"
#include "text/url.hpp"

namespace policy {
namespace {

// Far more than the server accepts. Past these, secrets are not searched for: the call is dropped.
constexpr size_t kMostBrowserValues = 200;
constexpr size_t kLongestBrowserCall = size_t{1} << 20;

// Calls `use` with the name and text of each value. A list holds several under one name.
template <typename Use>
void for_each_value(const Json& arguments, Use use) {
  for (const auto& [name, item] : text::field(arguments, "values").items()) {
    for (const Json& one : item.is_array() ? item : Json::array({item})) {
      use(name, one.is_string() ? one.template get<std::string>() : text::dump(one));
    }
  }
}

std::vector<std::string> addresses_in(const Json& arguments) {
  std::vector<std::string> addresses = text::strings_field(arguments, "origins");
  const std::string& url = text::string_field(arguments, "url");
  if (!url.empty()) addresses.insert(addresses.begin(), url);
  return addresses;
}

void read_origins(const Json& arguments, const std::vector<std::string>& listed,
                  Inspector& inspector) {
  for (const std::string& address : addresses_in(arguments)) {
    const std::string origin = text::origin_of(address);
    if (origin.empty()) {
      inspector.raise("browser.address", shown(address));
      continue;
    }
    inspector.connect(text::host_of(origin));
    if (std::ranges::count(listed, origin) == 0) inspector.raise("browser.origin", origin);
  }
}

void read_powers(const Json& arguments, Inspector& inspector) {
  const auto given = [&](std::string_view name) { return text::string_field(arguments, name); };
  if (text::flag_field(arguments, "attach") || !given("chrome_folder").empty()) {
    inspector.raise("browser.attach", shown(given("chrome_folder")));
  }
  if (text::flag_field(arguments, "allow_irreversible")) {
    inspector.raise("browser.irreversible", "any such step");
  } else if (!given("confirm").empty()) {
    inspector.raise("browser.irreversible", text::clip(given("confirm"), 400));
  }
  if (!given("page_tool").empty()) inspector.raise("browser.page-tool", shown(given("page_tool")));
  for (const std::string& path : files_named_by(arguments, inspector.workspace().facts())) {
    const std::string secret = inspector.read({path}).taint.secret;
    inspector.raise(secret.empty() ? "browser.upload" : "secret.send", shown(path));
  }
}

}  // namespace

std::string_view browser_tool_of(std::string_view tool) {
  for (const std::string_view server :
       {"mcp__jev-autopilot__", "mcp__plugin_jev-autopilot_jev-autopilot__"}) {
    if (tool.starts_with(server)) return tool.substr(server.size());
  }
  return "";
}

std::string digest_of_call(std::string_view browser_tool, const Json& arguments) {
  return text::digest(std::string(browser_tool) + '\n' + text::dump(arguments));
}

Json without_secret_values(const Json& arguments) {
  size_t count = 0;
  for_each_value(arguments, [&](const std::string&, const std::string&) { ++count; });
  if (count > kMostBrowserValues || text::dump(arguments).size() > kLongestBrowserCall) return {};
  text::Secrets secrets;
  std::vector<std::string> secret_names;
  for_each_value(arguments, [&](const std::string& name, const std::string& value) {
    if (!text::is_secret_value(name, value)) return;
    secrets.add(value);
    secret_names.push_back(name);
  });
  if (secret_names.empty() || !text::field(arguments, "values").is_object()) return arguments;
  Json hidden = secrets.scrub_json(arguments);
  for (const std::string& name : secret_names) hidden["values"][name] = text::kRedacted;
  const std::string& url = text::string_field(arguments, "url");
  if (const std::string origin = text::origin_of(url); !origin.empty()) {
    hidden["url"] = origin + secrets.scrub(text::after_origin(url));
  }
  if (arguments.contains("origins")) hidden["origins"] = arguments["origins"];
  return hidden;
}

std::vector<std::string> files_named_by(const Json& arguments, Facts& facts) {
  std::vector<std::string> files;
  for_each_value(arguments, [&](const std::string&, const std::string& value) {
    if (!value.starts_with('/') || text::contains(value, std::string_view("\0", 1))) return;
    const Entry::Kind kind = facts.entry(value).kind;
    if (kind == Entry::Kind::file || kind == Entry::Kind::link) files.push_back(value);
  });
  return files;
}

void read_browser_call(const Event& event, const std::vector<std::string>& listed_origins,
                       Inspector& inspector) {
  const std::string_view tool = browser_tool_of(event.tool);
  const Json& arguments = event.input;
  if (!arguments.is_object()) return inspector.raise("browser.address", "unreadable arguments");
  if (text::one_of(tool, "site_recall browse_finish")) return;
  if (tool == "site_learn") {
    const std::string host = text::host_of(text::string_field(arguments, "site"));
    const bool listed = std::ranges::count(listed_origins, host, text::host_of) > 0;
    if (!listed) inspector.raise("browser.learn", shown(host));
    return;
  }
  if (tool == "site_forget") {
    return inspector.raise("browser.forget", shown(text::string_field(arguments, "site") + " " +
                                                   text::string_field(arguments, "tool")));
  }
  read_origins(arguments, listed_origins, inspector);
  read_powers(arguments, inspector);
  // Only the server knows where a space is. Unless the user is asked, it keeps to listed origins.
  if (addresses_in(arguments).empty() &&
      (listed_origins.empty() || inspector.assessment().level() >= Class::risky)) {
    inspector.raise("browser.space", "");
  }
}

}  // namespace policy
