#include "text/url.hpp"

#include <arpa/inet.h>
#include <algorithm>
#include <array>
#include <charconv>

#include "text/strings.hpp"

namespace text {
namespace {

// A browser takes 0x7f.1 and 2130706433 for 127.0.0.1, and [0::1] for [::1].
bool is_rewritten_address(const std::string& host) {
  const auto labels = split(host, ".");
  const bool bracketed = host.starts_with('[');
  if (!bracketed &&
      (labels.empty() || !(all_digits(labels.back()) || labels.back().starts_with("0x"))))
    return false;
  const std::string address = bracketed ? host.substr(1, host.size() - 2) : host;
  const int family = bracketed ? AF_INET6 : AF_INET;
  in6_addr binary{};
  std::array<char, INET6_ADDRSTRLEN> usual{};
  return inet_pton(family, address.c_str(), &binary) != 1 ||
         address != inet_ntop(family, &binary, usual.data(), usual.size()) ||
         (bracketed && contains(address, '.'));
}

}  // namespace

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

std::string origin_of(std::string_view url) {
  const size_t mark = url.find("://");
  const std::string scheme = lower(url.substr(0, mark));
  if (mark == std::string_view::npos || !one_of(scheme, "http https")) return "";
  url.remove_prefix(mark + 3);
  const std::string authority = lower(url.substr(0, url.find_first_of("/?#")));
  const bool bracketed = authority.starts_with('[');
  const size_t end = bracketed ? authority.find(']') + 1 : authority.find(':');
  const std::string host = authority.substr(0, end);
  const auto is_plain = [&](char c) {
    return is_alnum(c) || contains(bracketed ? "[:.]" : "-._", std::string_view(&c, 1));
  };
  if (host.empty() || !std::ranges::all_of(host, is_plain) || is_rewritten_address(host)) return "";
  if (host.size() == authority.size()) return scheme + "://" + host;
  const std::string digits = authority.substr(host.size() + 1);
  if (authority[host.size()] != ':' || !all_digits(digits) || digits.size() > 5) return "";
  const int port = std::stoi(digits);
  if (port > 65535) return "";
  const bool usual = port == (scheme == "http" ? 80 : 443);
  return scheme + "://" + host + (usual ? "" : ":" + std::to_string(port));
}

std::string_view after_origin(std::string_view url) {
  return url.substr(std::min(url.find_first_of("/?#", url.find("://") + 3), url.size()));
}

bool is_loopback(std::string_view host) {
  if (one_of(host, "localhost [::1] ::1 0.0.0.0")) return true;
  const auto parts = split(host, ".");
  return parts.size() == 4 && parts[0] == "127" && std::ranges::all_of(parts, all_digits);
}

std::string percent_decoded(std::string_view text) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    uint8_t byte = 0;
    const char* digits = text.data() + i + 1;
    const bool escaped = text[i] == '%' && i + 2 < text.size() &&
                         std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    plain += escaped ? static_cast<char>(byte) : text[i];
    if (escaped) i += 2;
  }
  return plain;
}

}  // namespace text
