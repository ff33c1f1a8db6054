#include "effects/programs/network.hpp"

#include <algorithm>

#include "effects/catalogue.hpp"
#include "os/path.hpp"
#include "text/strings.hpp"
#include "text/url.hpp"

namespace effects {

void TransferReader::add_file(const Value& name) {
  const Value content = call_.read(name);
  body_.add(content.taint);
  body_.file = body_.file || !content.known() || name.text != "-";
}

void TransferReader::add(Role role, const Value& value) {
  if (role == Role::url) {
    if (text::lower(value.text.substr(0, 5)) == "file:") {
      call_.read(value.with_text(value.text.substr(5)));
      return call_.plan().opaque(Cause::diverting_option, "a file: address");
    }
    const size_t scheme = value.text.find("://");
    const bool usual =
        scheme == std::string::npos ||
        text::one_of(text::lower(value.text.substr(0, scheme)), "http https ssh git");
    if (!usual) call_.plan().opaque(Cause::diverting_option, "the scheme of " + shown(value.text));
    // Text that is not known, or that curl expands, could move the host: a.com$x, or {a,b}.
    const std::string_view authority =
        std::string_view(value.text)
            .substr(0, value.text.find('/', scheme == std::string::npos ? 0 : scheme + 3));
    hosts_.push_back(authority.find_first_of("\x01\x02{\\") == std::string_view::npos
                         ? text::host_of(value.text)
                         : unknown_value().text);
    to_daemon_ =
        to_daemon_ || is_listed(List::daemon_requests,
                                std::string_view(value.text).substr(authority.rfind(':') + 1, 512));
    body_.add(value.taint);
    sends_ = sends_ || (text::contains(value.text, "?") && !text::is_loopback(hosts_.back()));
  } else if (role == Role::header) {
    if (value.text.starts_with('@')) add_file(value.with_text(value.text.substr(1)));
    headers_.add(value.taint);
  } else if (is_one_of(role, Role::data, Role::form, Role::upload)) {
    sends_ = true;
    body_.add(value.taint);
    const size_t mark =
        role == Role::form ? value.text.find('=') + 1 : value.text.find_first_of("=@ {");
    if (role == Role::upload) {
      add_file(value.text == "." ? Value{"-"} : value);
    } else if (mark < value.text.size() &&
               (value.text[mark] == '@' || (role == Role::form && value.text[mark] == '<'))) {
      add_file(value.with_text(value.text.substr(mark + 1, value.text.find(';') - mark - 1)));
    }
  }
}

void TransferReader::finish() {
  const Invocation& invocation = call_.invocation;
  if (invocation.does(Trait::uploads) && call_.io.in != nullptr) add(Role::upload, {"-"});
  // A client such as gh or git names no host.
  for (const std::string& host : hosts_.empty() ? std::vector<std::string>{""} : hosts_) {
    const Transfer transfer{
        .host = host,
        .local = text::is_loopback(host) && !to_daemon_ && !call_.plan().remote(),
        .sends = sends_,
        .by_client = hosts_.empty(),
        .body = body_,
        .headers = headers_,
        .at_hand = call_.taint};
    call_.plan().add(Effect::connect, transfer);
    if (sends_ || (hosts_.empty() && invocation.entry->open_ended))
      call_.plan().add(Effect::send, transfer);
  }
}

// curl -O and wget name the file after the address.
void handle_fetch(ProgramCall& call) {
  const Invocation& invocation = call.invocation;
  const bool saves = invocation.program == "wget" ? !invocation.has("-O --spider")
                                                  : invocation.has("-O --remote-name-all");
  if (!saves) return;
  for (const Value& url : invocation.operands) {
    const std::string name(os::base_name(url.text.substr(0, url.text.find_first_of("?#"))));
    call.will().write(call.path({name}),
                      invocation.program == "wget" ? Writing::edit : Writing::replace,
                      unknown_value(call.taint));
  }
}

}  // namespace effects
