#pragma once

#include <string>
#include <string_view>

namespace text {

// The lower-case host of a URL, of `host/path`, or of `user@host:path`; empty if there is none.
std::string host_of(std::string_view address);
bool is_loopback(std::string_view host);

// `scheme://host[:port]` as a browser writes it. Empty unless `url` is http or https with a plain
// ASCII host and no user name: there, parsers agree on where a URL leads.
std::string origin_of(std::string_view url);
std::string_view after_origin(std::string_view url);  // Path, query and fragment.

std::string percent_decoded(std::string_view text);

}  // namespace text
