#include "project/services/services.hpp"

#include <algorithm>
#include <set>

#include "project/services/sources.hpp"
#include "text/digest.hpp"
#include "text/json.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace project {
namespace {

using Kind = Service::Kind;

// The hook's environment is asked for these.
constexpr std::string_view kUsualNames =
    "DATABASE_URL DATABASE_URI DB_URL POSTGRES_URL POSTGRESQL_URL MYSQL_URL MONGO_URL MONGO_URI "
    "MONGODB_URL MONGODB_URI REDIS_URL "
    "SQLALCHEMY_DATABASE_URI SPRING_DATASOURCE_URL TEST_DATABASE_URL PGHOST DB_HOST DATABASE_HOST "
    "POSTGRES_HOST MYSQL_HOST REDIS_HOST "
    "SMTP_HOST MAIL_HOST EMAIL_HOST STRIPE_SECRET_KEY STRIPE_API_KEY";
// Kept beside the address in use, as in PROD_DATABASE_URL, for a script that copies from there.
constexpr std::string_view kSpareNames = "*PROD* *STAGING* *LIVE* *REMOTE* *BACKUP* OLD_* *_OLD";
// These take mail and deliver none.
constexpr std::string_view kMailTraps =
    "*mailtrap.io *mailhog* *mailpit* *mailcatcher* *maildev* *ethereal.email";

// DB_HOST with DB_PORT, DB_NAME and the rest. `prefix` is "DB_", or "PG".
std::optional<Service> from_parts(const Variables& variables, const std::string& prefix) {
  const auto first = [&](std::string_view endings) {
    std::string value;
    for (const std::string_view ending : text::split(endings)) {
      if (value.empty()) value = variables.value(std::string(prefix).append(ending));
    }
    return value;
  };
  const std::string port = first("PORT");
  auto kind = engine_named(first("CONNECTION ENGINE DIALECT DRIVER CLIENT TYPE ADAPTER"));
  if (!kind) kind = engine_named(text::trim(prefix, "_"));
  if (!kind && text::matches_any("*DB_ *DATABASE_ *SQL_", prefix))
    kind = port.starts_with("54")   ? Kind::postgres
           : port.starts_with("33") ? Kind::mysql
                                    : Kind::other_database;
  if (!kind && text::matches_any("*SMTP_ *MAIL_ *MAILER_", prefix) &&
      !text::one_of(first("MAILER DRIVER"), "log array") &&
      !text::contains_any(first("BACKEND"), "console locmem dummy filebased"))
    kind = Kind::mail;
  if (!kind || kind == Kind::sqlite) return kind ? std::optional(Service{*kind}) : std::nullopt;
  const std::string host = first(kind == Kind::mail && !text::contains(first("ADDRESS"), '@')
                                     ? "HOST HOSTNAME SERVER ADDRESS"
                                     : "HOST HOSTNAME SERVER");
  Service service = service_at(host).value_or(
      service_at("mysql://" + (host.starts_with('/') ? "?host=" + host : host))
          .value_or(Service()));
  service.kind = *kind;
  if (text::all_digits(port) && port.size() <= 5) service.port = std::stoi(port);
  service.database = first("DATABASE NAME DB");
  service.user = first("USER USERNAME");
  service.password = first("PASSWORD PASS PWD");
  return service;
}

std::optional<Service> from_variable(const Variables& variables, const std::string& name,
                                     const std::string& value) {
  if (auto service = service_at(value))
    return service->kind != Kind::sqlite || text::contains_any(name, "DATABASE DB") ? service
                                                                                    : std::nullopt;
  if (text::matches_any("sk_live_?* rk_live_?*", value))
    return Service{.kind = Kind::payments, .host = "api.stripe.com"};
  if (text::matches("rzp_live_?*", value))
    return Service{.kind = Kind::payments, .host = "api.razorpay.com"};
  if (text::matches("SG.?*.?*", value))
    return Service{.kind = Kind::mail, .host = "api.sendgrid.com"};
  if (name == "RESEND_API_KEY" && value.starts_with("re_"))
    return Service{.kind = Kind::mail, .host = "api.resend.com"};
  if (text::matches("PAYPAL_*", name) && text::one_of(text::lower(value), "live production"))
    return Service{.kind = Kind::payments, .host = "api.paypal.com"};
  if (name == "DB_CONNECTION" && value == "sqlite") return Service{Kind::sqlite};
  for (const std::string_view ending : {"HOST", "HOSTNAME", "SERVER", "ADDRESS"}) {
    if (name.ends_with(ending))
      return from_parts(variables, name.substr(0, name.size() - ending.size()));
  }
  return std::nullopt;
}

// The daemon that docker talks to; empty if that cannot be told.
std::string docker_host(Disk& disk, const std::string& home) {
  if (std::string host = disk.variable("DOCKER_HOST"); !host.empty()) return host;
  std::string folder = disk.variable("DOCKER_CONFIG");
  if (folder.empty()) folder = home + "/.docker";
  const auto json_in = [&](const std::string& name) {
    return text::parse_json(disk.contents(folder + name).value_or("")).value_or(Json());
  };
  std::string context = disk.variable("DOCKER_CONTEXT");
  if (context.empty()) context = text::string_field(json_in("/config.json"), "currentContext");
  if (context.empty() || context == "default") return "unix:///var/run/docker.sock";
  const Json stored = json_in("/contexts/meta/" + text::digest(context) + "/meta.json");
  return text::string_field(text::field(text::field(stored, "Endpoints"), "docker"), "Host");
}

// A host that is the name of a service in the compose file is that container.
void match_container(Service& service, const Services& containers) {
  for (const Service& container : containers) {
    const bool by_name = service.host == container.host;
    if (!by_name && !(service.kind == container.kind && is_this_machine(service.host) &&
                      service.port_or_default() == container.port))
      continue;
    service.compose_file = container.compose_file;
    service.compose_service = container.compose_service;
    if (by_name) service.host = "localhost";
    if (by_name) service.port = container.port;
    if (service.kind == Kind::other_database) service.kind = container.kind;
    if (service.database.empty()) service.database = container.database;
    if (service.user.empty())
      std::tie(service.user, service.password) = std::tie(container.user, container.password);
    return;
  }
}

}  // namespace

void add_from_variables(const Variables& variables, const Run& run, Services& found) {
  std::set<std::string> names = variables.names();
  for (const std::string_view name : text::split(kUsualNames)) names.emplace(name);
  std::erase_if(names, [&](const std::string& name) { return variables.value(name).empty(); });
  const auto is_for_tests = [](const std::string& name) {
    return text::matches_any("TEST_* *_TEST *_TEST_*", name);
  };
  for (const std::string& name : names) {
    const auto is_its_test_form = [&](const std::string& other) {
      return is_for_tests(other) &&
             text::replace_all(text::replace_all(other, "TEST_", ""), "_TEST", "") == name;
    };
    if (text::matches_any(kSpareNames, name) && !text::contains_any(name, "STRIPE PAYPAL"))
      continue;
    if (run.tests ? std::ranges::any_of(names, is_its_test_form) : is_for_tests(name)) continue;
    const Variables::Found setting = variables.find(name).value_or(Variables::Found());
    auto service = from_variable(variables, name, setting.value);
    if (!service || text::matches_any(kMailTraps, service->host)) continue;
    service->source = name + " in " + setting.place;
    found.push_back(*std::move(service));
  }
}

bool has_local_docker(Disk& disk, const std::string& home) {
  return docker_host(disk, home).starts_with("unix:");
}

void locate(Disk& disk, Service& service) {
  service.remote = service.kind != Kind::sqlite && !is_this_machine(service.host);
  if (service.remote || service.kind == Kind::sqlite || service.host.starts_with('/')) return;
  if (service.port == 0 && service.kind > Kind::mysql) return;
  service.forwarder = disk.forwarder_of(service.port_or_default());
  service.remote = !service.forwarder.empty();
  if (service.remote) service.port = service.port_or_default();
}

std::vector<Service> services_of(Disk& disk, const Run& run) {
  const Variables variables(disk, run);
  Services found;
  add_from_variables(variables, run, found);
  add_from_django(variables, run, found);
  add_from_rails(variables, found);
  add_from_prisma(variables, found);
  add_from_spring(variables, run, found);
  add_from_other_settings(variables, found);
  const Services containers = containers_in_compose(variables);
  for (Service& service : found) match_container(service, containers);
  for (Service container : containers) {
    if (container.kind > Kind::mysql ||
        std::ranges::count(found, container.kind, &Service::kind) > 0)
      continue;
    container.host = "localhost";
    container.guessed = true;
    found.push_back(std::move(container));
  }
  Services distinct;
  for (Service& service : found) {
    const auto is_same = [&](const Service& other) {
      return std::tie(other.kind, other.host, other.database) ==
                 std::tie(service.kind, service.host, service.database) &&
             other.port_or_default() == service.port_or_default();
    };
    if (std::ranges::any_of(distinct, is_same)) continue;
    locate(disk, service);
    distinct.push_back(std::move(service));
  }
  return distinct;
}

}  // namespace project
