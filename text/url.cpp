#include "text/url.hpp"

#include <algorithm>

#include "text/strings.hpp"

namespace text {

std::string host_of(std::string_view address) {
  const size_t scheme = address.find("://");
  if (scheme != std::string_view::npos && scheme < address.find_first_of("/?#")) {
    address.remove_prefix(scheme + 3);
  }
  address = address.substr(0, address.find_first_of("/?#"));
  // Clients disagree on whether a backslash ends the host, so such a host is nobody's.
  if (contains(address, "\\")) return lower(address);
  address.remove_prefix(address.rfind('@') + 1);
  const size_t end = address.starts_with('[') ? address.find(']') + 1 : address.find(':');
  address = address.substr(0, end);
  if (address.ends_with('.')) address.remove_suffix(1);
  return lower(address);
}

bool is_loopback(std::string_view host) {
  if (one_of(host, "localhost [::1] ::1 0.0.0.0")) return true;
  const auto parts = split(host, ".");
  return parts.size() == 4 && parts[0] == "127" && std::ranges::all_of(parts, all_digits);
}

}  // namespace text
