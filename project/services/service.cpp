#include "project/services/service.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "text/pattern.hpp"
#include "text/strings.hpp"
#include "text/url.hpp"

namespace project {
namespace {

int port_in(std::string_view digits) {
  return text::all_digits(digits) && digits.size() <= 5 ? std::stoi(std::string(digits)) : 0;
}

// Of several hosts, one that is another machine is the one that matters.
void set_host(Service& service, std::string_view hosts) {
  for (const std::string_view one : text::split(hosts, ",")) {
    const size_t colon = one.find(':', one.starts_with('[') ? one.find(']') : 0);
    const std::string host = text::percent_decoded(one.substr(0, colon));
    service.host = host.starts_with('/') ? host : text::lower(host);
    if (colon != std::string_view::npos) service.port = port_in(one.substr(colon + 1));
    if (!is_this_machine(service.host)) return;
  }
}

}  // namespace

std::optional<Service::Kind> engine_named(std::string_view name) {
  using enum Service::Kind;
  const std::string engine = text::lower(name);
  if (text::contains(engine, "sqlite")) return sqlite;
  if (text::contains(engine, "prisma")) return other_database;
  if (text::contains_any(engine, "postg pgsql psycopg timescale pgvector") || engine == "pg")
    return postgres;
  if (text::contains_any(engine, "mysql maria trilogy")) return mysql;
  if (text::contains_any(engine,
                         "mongo redis valkey mssql sqlserver sqlsrv oracle cockroach libsql "
                         "clickhouse cassandra neo4j"))
    return other_database;
  return text::one_of(engine, "smtp smtps smtp+tls smtp+ssl") ? std::optional(mail) : std::nullopt;
}

std::optional<Service> service_at(std::string_view address) {
  if (address.starts_with("file:") ||
      text::matches_any("sqlite* jdbc:sqlite:* jdbc:h2:*", address)) {
    if (text::contains(address, ':')) return Service{Service::Kind::sqlite};
  }
  const size_t mark = address.find("://");
  const auto kind =
      mark == std::string_view::npos ? std::nullopt : engine_named(address.substr(0, mark));
  if (!kind) return std::nullopt;
  Service service{*kind};
  address.remove_prefix(mark + 3);
  // People leave a slash or an at sign in a password unescaped.
  const size_t query =
      address.find('?', address.find('@') < address.find('=') ? address.find('@') : 0);
  if (const size_t at = address.substr(0, query).rfind('@'); at != std::string_view::npos) {
    const size_t colon = std::min(address.find(':'), at);
    service.user = text::percent_decoded(address.substr(0, colon));
    if (colon < at)
      service.password = text::percent_decoded(address.substr(colon + 1, at - colon - 1));
    address.remove_prefix(at + 1);
  }
  const std::string_view place = address.substr(0, address.find_first_of("?;"));
  set_host(service, place.substr(0, place.find('/')));
  if (text::contains(place, '/'))
    service.database = text::percent_decoded(place.substr(place.find('/') + 1));
  for (const std::string_view option : text::split(address.substr(place.size()), "?&;")) {
    const std::string_view name = option.substr(0, option.find('='));
    const std::string_view value = option.substr(std::min(name.size() + 1, option.size()));
    if (text::one_of(name, "host hostaddr socket unix_socket") && is_this_machine(service.host))
      set_host(service, value);
    if (name == "port") service.port = port_in(value);
    if (name == "user") service.user = text::percent_decoded(value);
    if (name == "password") service.password = text::percent_decoded(value);
    if (name == "dbname") service.database = text::percent_decoded(value);
  }
  return service;
}

bool is_this_machine(const std::string& host) {
  // A cloud's proxy offers its databases as sockets in this folder.
  if (host.starts_with('/')) return !text::contains(host, "cloudsql");
  std::array<char, 256> own{};
  ::gethostname(own.data(), own.size() - 1);
  return host.empty() || text::is_loopback(host) || host.ends_with(".localhost") ||
         host == "host.docker.internal" || host == text::lower(own.data());
}

}  // namespace project
