#include <algorithm>

#include "effects/catalogue.hpp"
#include "effects/task_names.hpp"
#include "policy/trust/conditions.hpp"
#include "text/json.hpp"
#include "text/pattern.hpp"
#include "text/redact.hpp"
#include "text/strings.hpp"
#include "text/url.hpp"

namespace policy {
namespace {

using effects::Frame;
using effects::Invocation;
using effects::List;
using effects::Operand;
using effects::ToolCall;
using effects::Value;
using effects::Values;

bool is_loopback_address(const Value& address) {
  const std::string_view text = address.text;
  const size_t start = text.find("://") == std::string_view::npos ? 0 : text.find("://") + 3;
  const std::string_view authority = text.substr(start, text.find_first_of("/?#", start) - start);
  const std::string_view port = authority.substr(authority.rfind(':') + 1);
  return Value{std::string(authority)}.known() && !text::contains_any(authority, "{ \\ @") &&
         text::is_loopback(text::host_of(text)) && !is_listed(List::daemon_ports, port) &&
         !port.starts_with('0') && !text::contains(port, '-');
}

}  // namespace

bool is_local_request(const Site& site) {
  const Invocation& invocation = site.frame.invocation;
  Values addresses = invocation.values_of("--url");
  if (site.call.kind == ToolCall::Kind::fetch) {
    for (const Operand& operand : site.call.operands) addresses.push_back({operand.text});
  } else if (text::one_of(invocation.program, "curl wget")) {
    std::ranges::copy(invocation.operands, std::back_inserter(addresses));
  } else if (text::one_of(invocation.program, "http xh") && invocation.options.empty()) {
    const auto address = std::ranges::find_if(invocation.operands, [](const Value& word) {
      return !text::matches("[A-Z][A-Z][A-Z]*", word.text);
    });
    // ":3000/health" is their short form for localhost.
    if (address != invocation.operands.end())
      addresses.push_back(
          address->with_text((address->text.starts_with(':') ? "localhost" : "") + address->text));
  }
  const bool writes_output = std::ranges::any_of(
      site.frame.words, [](const Value& word) { return text::contains(word.text, "%output"); });
  return !addresses.empty() && invocation.unlisted.empty() && !writes_output &&
         std::ranges::all_of(addresses, is_loopback_address);
}

bool is_contained(const Site& site) {
  const Invocation& invocation = site.frame.invocation;
  if (!site.frame.marks.has(effects::Mark::contained)) return false;
  for (const Value& word : std::span(site.frame.words)
                               .subspan(1, site.frame.words.size() - 1 - invocation.rest.size())) {
    if (word.opaque() || text::contains(word.text, "..") || word.text.starts_with('~'))
      return false;
  }
  const auto is_risky = [](const Value& service) {
    return has_word_from(List::risky_task_words, service.text);
  };
  // A name alone hands the container this machine's value.
  const auto passes_secret = [](const Value& variable) {
    return !text::contains(variable.text, '=') && text::is_secret_name(variable.text);
  };
  if (std::ranges::any_of(invocation.values_of("-e --env"), passes_secret) ||
      (text::contains(invocation.title(), "compose") &&
       std::ranges::any_of(invocation.operands, is_risky)))
    return false;
  const bool builds = text::contains(invocation.title(), "build");
  return !builds || has_plain_arguments(site.frame);
}

bool has_local_database(const Site& site) {
  const Frame& frame = site.frame;
  // With the name of an app and of a migration, Django may go backwards.
  const size_t most_operands =
      text::contains_any(frame.invocation.program, "python manage django") ? 1 : 3;
  const auto after_verb = std::ranges::find(frame.words, "migrate", &Value::text);
  if (after_verb != frame.words.end() &&
      static_cast<size_t>(frame.words.end() - after_verb - 1) > most_operands)
    return false;
  if (std::ranges::any_of(frame.words, [](const Value& word) {
        return !word.known() || text::contains(word.text, "VERSION=") ||
               word.text.starts_with("db:") != (word.text == "db:migrate");
      }))
    return false;
  return frame.marks.has(effects::Mark::local_database);
}

}  // namespace policy
