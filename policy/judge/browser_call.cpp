#include "policy/judge/browser_call.hpp"

#include <algorithm>

#include "os/path.hpp"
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

void judge_origins(const Findings& findings, const Json& arguments,
                   const std::vector<std::string>& listed) {
  for (const std::string& address : addresses_in(arguments)) {
    const std::string origin = text::origin_of(address);
    if (origin.empty()) {
      findings.raise(RuleId::browser_address, effects::shown(address));
      continue;
    }

    if (std::ranges::count(listed, origin) == 0) findings.raise(RuleId::browser_origin, origin);
  }
}

// Rules for single files cannot match a name that is not known yet, and a hidden folder is where
// a file takes effect by its name.
void judge_download(const Findings& findings, const effects::Location& file) {
  const effects::Layout& layout = findings.review.plan.layout;
  const bool in_project = os::is_within(file.path, layout.real.project);
  if (text::contains(file.path.substr(in_project ? layout.real.project.size() : 0), "/."))
    findings.raise(RuleId::browser_download, layout.display(file.path));
}

void judge_powers(const Findings& findings, const Json& arguments) {
  const auto given = [&](std::string_view name) { return text::string_field(arguments, name); };
  if (text::flag_field(arguments, "attach") || !given("chrome_folder").empty()) {
    findings.raise(RuleId::browser_attach, effects::shown(given("chrome_folder")));
  }
  if (text::flag_field(arguments, "allow_irreversible")) {
    findings.raise(RuleId::browser_irreversible, "any such step");
  } else if (!given("confirm").empty()) {
    findings.raise(RuleId::browser_irreversible, text::clip(given("confirm"), 400));
  }
  if (!given("page_tool").empty())
    findings.raise(RuleId::browser_page_tool, effects::shown(given("page_tool")));
  for (const effects::Step& step : findings.review.plan.steps) {
    if (step.effect == effects::Effect::write) judge_download(findings, step.access()->target);
    if (step.effect != effects::Effect::read) continue;
    const bool secret = !findings.review.secret_in({.sources = step.access()->source}).empty();
    findings.raise(secret ? RuleId::secret_send : RuleId::browser_upload,
                   effects::shown(step.access()->target.named));
  }
}

}  // namespace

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
  for (const char* key : {"origins", "downloads"}) {
    if (arguments.contains(key)) hidden[key] = arguments[key];
  }
  return hidden;
}

std::vector<std::string> paths_among_values(const Json& arguments) {
  std::vector<std::string> paths;
  for_each_value(arguments, [&](const std::string&, const std::string& value) {
    if (value.starts_with('/') && !text::contains(value, '\0')) paths.push_back(value);
  });
  return paths;
}

std::vector<effects::Operand> browser_operands(std::string_view tool, const Json& arguments) {
  std::vector<effects::Operand> operands;
  if (text::one_of(tool, "site_recall browse_finish site_learn site_forget")) return operands;
  for (const std::string& address : addresses_in(arguments)) {
    if (std::string origin = text::origin_of(address); !origin.empty())
      operands.push_back({effects::Operand::Use::fetch, std::move(origin)});
  }
  for (std::string& path : paths_among_values(arguments))
    operands.push_back({effects::Operand::Use::upload, std::move(path)});
  // The site names the file. The server replaces none, so any new name stands for it.
  if (const std::string& folder = text::string_field(arguments, "downloads"); !folder.empty())
    operands.push_back({effects::Operand::Use::overwrite, folder + "/(download)"});
  return operands;
}

void judge_browser_call(const Findings& findings, std::string_view tool, const Json& arguments,
                        const std::vector<std::string>& listed_origins) {
  if (!arguments.is_object())
    return findings.raise(RuleId::browser_address, "unreadable arguments");
  if (text::one_of(tool, "site_recall browse_finish")) return;
  if (tool == "site_learn") {
    const std::string host = text::host_of(text::string_field(arguments, "site"));
    const bool listed = std::ranges::count(listed_origins, host, text::host_of) > 0;
    if (!listed) findings.raise(RuleId::browser_learn, effects::shown(host));
    return;
  }
  if (tool == "site_forget") {
    return findings.raise(RuleId::browser_forget,
                          effects::shown(text::string_field(arguments, "site") + " " +
                                         text::string_field(arguments, "tool")));
  }
  judge_origins(findings, arguments, listed_origins);
  judge_powers(findings, arguments);
  // Only the server knows where a space is. Unless the user is asked, it keeps to listed origins.
  if (addresses_in(arguments).empty() &&
      (listed_origins.empty() || findings.review.judgement.level() >= Class::risky)) {
    findings.raise(RuleId::browser_space, "");
  }
}

}  // namespace policy
