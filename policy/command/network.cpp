#include "policy/command/network.hpp"

#include <algorithm>

#include "policy/path.hpp"
#include "text/strings.hpp"
#include "text/url.hpp"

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

}  // namespace

void Transfer::add_file(const Value& name) {
  const Value content = call_.read(name);
  body_.add(content.taint);
  body_.file = body_.file || !content.known() || name.text != "-";
}

void Transfer::add(std::string_view role, const Value& value) {
  if (role == "url") {
    if (text::lower(value.text.substr(0, 5)) == "file:") {
      call_.read(value.with_text(value.text.substr(5)));
      return call_.inspector.raise("unknown.option", "a file: address");
    }
    const size_t scheme = value.text.find("://");
    const bool usual =
        scheme == std::string::npos ||
        text::one_of(text::lower(value.text.substr(0, scheme)), "http https ssh git");
    if (!usual) call_.inspector.raise("unknown.option", "the scheme of " + shown(value.text));
    // Text that is not known, or that curl expands, could move the host: a.com$x, or {a,b}.
    const std::string_view authority =
        std::string_view(value.text)
            .substr(0, value.text.find('/', scheme == std::string::npos ? 0 : scheme + 3));
    hosts_.push_back(authority.find_first_of("\x01\x02{\\") == std::string_view::npos
                         ? text::host_of(value.text)
                         : unknown_value().text);
    body_.add(value.taint);
    sends_ = sends_ || (text::contains(value.text, "?") && !text::is_loopback(hosts_.back()));
  } else if (role == "header") {
    if (value.text.starts_with('@')) add_file(value.with_text(value.text.substr(1)));
    headers_.add(value.taint);
  } else if (text::one_of(role, "data form upload")) {
    sends_ = true;
    body_.add(value.taint);
    const size_t mark =
        role == "form" ? value.text.find('=') + 1 : value.text.find_first_of("=@ {");
    if (role == "upload") {
      add_file(value.text == "." ? Value{"-"} : value);
    } else if (mark < value.text.size() &&
               (value.text[mark] == '@' || (role == "form" && value.text[mark] == '<'))) {
      add_file(value.with_text(value.text.substr(mark + 1, value.text.find(';') - mark - 1)));
    }
  }
}

void Transfer::report_secrets(const std::string& host) {
  Inspector& inspector = call_.inspector;
  const bool in_header = body_.secret.empty() && !headers_.secret.empty();
  const std::string& secret = in_header              ? headers_.secret
                              : body_.secret.empty() ? call_.taint.secret
                                                     : body_.secret;
  if (secret.empty()) return;
  const std::string detail = secret + " to " + shown(host);
  const std::string issuer = issuer_of(secret);
  if (is_listed("token_hosts", issuer + '@' + host))
    return inspector.raise("secret.variable", detail);
  const bool credential = !issuer.empty() && (in_header || is_named_after(host, issuer));
  inspector.raise(credential ? "network.credential" : "secret.send", detail);
}

void Transfer::report() {
  Inspector& inspector = call_.inspector;
  const Invocation& invocation = call_.invocation;
  if (invocation.does("uploads") && call_.io.in != nullptr) add("upload", {"-"});
  // A client such as gh or git, which talks to the service it is set up for.
  if (hosts_.empty()) {
    if (!call_.taint.secret.empty())
      inspector.raise("secret.send", call_.taint.secret + " through " + invocation.title());
    if (sends_ && body_.file) inspector.raise("network.upload", invocation.title());
    if (sends_ || invocation.entry->level == Class::unknown) inspector.send("");
    return;
  }
  for (const std::string& host : hosts_) {
    const bool trusted = inspector.connect(host);
    const bool local = text::is_loopback(host) && !inspector.remote;
    if (sends_) inspector.send(host);
    if (!local) report_secrets(host);
    if (!local && (body_.file || headers_.file))
      inspector.raise("network.upload", "to " + shown(host));
    if (!trusted && (sends_ || !local))
      inspector.raise(sends_ ? "network.send" : "network.fetch", shown(host));
  }
}

// curl -O and wget name the file after the address.
void handle_fetch(Call& call) {
  const Invocation& invocation = call.invocation;
  const bool saves = invocation.program == "wget" ? !invocation.has("-O --spider")
                                                  : invocation.has("-O --remote-name-all");
  if (!saves) return;
  for (const Value& url : invocation.operands) {
    const std::string name(base_name(url.text.substr(0, url.text.find_first_of("?#"))));
    call.inspector.write(call.path({name}),
                         invocation.program == "wget" ? WriteMode::modify : WriteMode::replace,
                         unknown_value(call.taint));
  }
}

}  // namespace policy
