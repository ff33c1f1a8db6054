#include <algorithm>

#include "effects/catalogue.hpp"
#include "effects/task_names.hpp"
#include "os/path.hpp"
#include "policy/trust/conditions.hpp"
#include "text/pattern.hpp"
#include "text/redact.hpp"
#include "text/strings.hpp"
#include "text/url.hpp"

namespace policy {
namespace {

using effects::Effect;
using effects::Invocation;
using effects::List;
using effects::Operand;
using effects::Option;
using effects::Role;
using effects::Step;
using effects::Taint;
using effects::ToolCall;
using effects::Value;

constexpr size_t kLongestAddress = 400;
constexpr size_t kLongestWord =
    40;  // A commit's name. Anything longer is more likely encoded data.

// Whether text that leaves the machine could hold a secret, a local path or an encoded file.
bool may_carry_data(const Site& site, std::string_view text) {
  const auto is_encoded = [](std::string_view word) {
    const bool mixed =
        std::ranges::any_of(word, text::is_digit) && std::ranges::any_of(word, text::is_upper);
    return word.size() > kLongestWord || (word.size() >= 20 && mixed);
  };
  return text.size() > kLongestAddress || text::redact(text) != text ||
         text::contains(text, site.plan.layout.named.home + '/') ||
         std::ranges::any_of(text::split(text, " /?&=.,:;_-+#()\"'"), is_encoded);
}

bool is_public_page(const Site& site, const Value& address) {
  const std::string host = text::host_of(address.text);
  const bool named = text::contains(host, '.') && text::is_alpha(host[host.rfind('.') + 1]);
  const bool web = text::matches_any("https://* http://*", address.text, " ", text::Case::folded) ||
                   !text::contains(address.text, "://");
  return address.known() && address.taint == Taint() && web && named && !text::is_loopback(host) &&
         !text::contains_any(address.text, "{ \\") && !is_listed(List::unpublic_hosts, host) &&
         !may_carry_data(site, address.text);
}

bool is_plain_fetch(const Site& site) {
  const Invocation& invocation = site.frame.invocation;
  const auto is_plain = [&](const Option& option) {
    if (option.role != Role::header)
      return !is_one_of(option.role, Role::data, Role::form, Role::upload, Role::url) &&
             !text::one_of(option.name, "-X --request");
    return option.value && option.value->known() && !may_carry_data(site, option.value->text) &&
           (text::one_of(option.name, "-w --write-out -A --user-agent") ||
            text::matches_any("accept*:* user-agent:*", option.value->text, " ",
                              text::Case::folded));
  };
  // A saved program could be run by a later call, as if it were the project's own.
  const auto saves_program = [](const Step& step) {
    return step.effect == Effect::write &&
           !is_listed(List::documents, os::base_name(step.access()->target.path));
  };
  return text::one_of(invocation.program, "curl wget") && !invocation.operands.empty() &&
         std::ranges::all_of(invocation.options, is_plain) &&
         std::ranges::all_of(invocation.operands,
                             [&](const Value& address) { return is_public_page(site, address); }) &&
         std::ranges::none_of(site.plan.steps, saves_program);
}

// A server's own word that a tool only reads does not reach a hook, so its name must say so.
bool is_reading_tool(const std::string& tool) {
  const std::string name = tool.substr(tool.rfind("__") + 2);
  const bool searches_docs = text::contains(name, "query") && text::contains(name, "docs");
  return has_word_from(List::reading_verbs, name) &&
         (searches_docs || !has_word_from(List::changing_words, name));
}

}  // namespace

bool only_reads_web(const Site& site) {
  const ToolCall& call = site.call;
  const auto is_harmless = [&](const Operand& operand) {
    const bool address = operand.use == Operand::Use::fetch || operand.use == Operand::Use::send;
    return address ? is_public_page(site, {operand.text}) : operand.use == Operand::Use::read;
  };
  switch (call.kind) {
    case ToolCall::Kind::shell:
      return is_plain_fetch(site);
    case ToolCall::Kind::search:
      return !may_carry_data(site, call.command);
    case ToolCall::Kind::fetch:
      return !call.operands.empty() && std::ranges::all_of(call.operands, is_harmless);
    case ToolCall::Kind::other:
      return call.tool.starts_with("mcp__") && is_reading_tool(call.tool) &&
             text::redact(call.command) == call.command &&
             call.command.size() <= 4 * kLongestAddress &&
             std::ranges::all_of(call.operands, is_harmless);
    default:
      return false;
  }
}

}  // namespace policy
