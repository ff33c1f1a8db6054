#include "effects/catalogue.hpp"
#include "policy/judge/steps.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

// "github" for $GITHUB_TOKEN; empty for a file.
std::string issuer_of(const std::string& secret) {
  return secret.starts_with('$') ? text::lower(secret.substr(1, secret.find('_') - 1)) : "";
}

// Anyone can have such a host, as someone.vercel.app shows, so this only turns a deny into an ask.
bool is_named_after(const std::string& host, const std::string& issuer) {
  const auto labels = text::split(host, ".");
  return labels.size() >= 2 && labels[labels.size() - 2] == issuer;
}

void judge_secrets_sent(const Findings& findings, const effects::Transfer& transfer) {
  const Review& review = findings.review;
  std::string secret = review.secret_in(transfer.body);
  if (secret.empty()) secret = review.secret_in(transfer.headers);
  const bool in_header = !secret.empty() && review.secret_in(transfer.body).empty();
  if (secret.empty()) secret = review.secret_in(transfer.at_hand);
  if (secret.empty()) return;
  const std::string detail = secret + " to " + effects::shown(transfer.host);
  const std::string issuer = issuer_of(secret);
  if (effects::is_listed(effects::List::token_hosts, issuer + '@' + transfer.host))
    return findings.raise(RuleId::secret_variable, detail);
  const bool credential = !issuer.empty() && (in_header || is_named_after(transfer.host, issuer));
  findings.raise(credential ? RuleId::network_credential : RuleId::secret_send, detail);
}

void judge_client(const Findings& findings, const effects::Transfer& transfer) {
  const std::string client = findings.frame.invocation.title();
  if (const std::string secret = findings.review.secret_in(transfer.at_hand); !secret.empty())
    findings.raise(RuleId::secret_send, secret + " through " + client);
  if (transfer.sends && transfer.body.file) findings.raise(RuleId::network_upload, client);
}

}  // namespace

bool judge_transfer(const Findings& findings, const effects::Transfer& transfer) {
  if (transfer.by_client) {
    judge_client(findings, transfer);
    return false;
  }
  const bool trusted = findings.apply_name_rules(&Rule::hosts, transfer.host);
  if (transfer.by_tool) return trusted;
  if (!transfer.local) judge_secrets_sent(findings, transfer);
  if (!transfer.local && (transfer.body.file || transfer.headers.file))
    findings.raise(RuleId::network_upload, "to " + effects::shown(transfer.host));
  if (!trusted && (transfer.sends || !transfer.local))
    findings.raise(transfer.sends ? RuleId::network_send : RuleId::network_fetch,
                   effects::shown(transfer.host));
  return trusted;
}

}  // namespace policy
