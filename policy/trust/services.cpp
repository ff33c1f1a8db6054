#include <algorithm>

#include "effects/catalogue.hpp"
#include "effects/path.hpp"
#include "effects/pattern.hpp"
#include "effects/task_names.hpp"
#include "policy/trust/conditions.hpp"
#include "text/digest.hpp"
#include "text/json.hpp"
#include "text/redact.hpp"
#include "text/strings.hpp"
#include "text/url.hpp"

namespace policy {
namespace {

using effects::base_name;
using effects::Effect;
using effects::Frame;
using effects::Invocation;
using effects::join_path;
using effects::List;
using effects::matches;
using effects::matches_any;
using effects::normal_path;
using effects::Operand;
using effects::Option;
using effects::Step;
using effects::ToolCall;
using effects::Value;
using effects::Values;
using effects::Zone;

// The files that say where a project's database is.
constexpr std::string_view kDatabaseSettings =
    ".env .env.local .env.development prisma/.env prisma/schema.prisma alembic.ini "
    "config/database.yml config/config.json "
    "config/dev.exs knexfile.js knexfile.ts drizzle.config.ts settings.py config/settings.py";

bool is_loopback_address(const Value& address) {
  const std::string_view text = address.text;
  const size_t start = text.find("://") == std::string_view::npos ? 0 : text.find("://") + 3;
  const std::string_view authority = text.substr(start, text.find_first_of("/?#", start) - start);
  const std::string_view port = authority.substr(authority.rfind(':') + 1);
  return Value{std::string(authority)}.known() && !text::contains_any(authority, "{ \\ @") &&
         text::is_loopback(text::host_of(text)) && !is_listed(List::daemon_ports, port) &&
         !port.starts_with('0') && !text::contains(port, '-');
}

// The daemon that docker talks to; empty if that cannot be told.
std::string docker_host(const Site& site) {
  if (std::string host = site.facts.variable("DOCKER_HOST"); !host.empty()) return host;
  std::string folder = site.facts.variable("DOCKER_CONFIG");
  if (folder.empty()) folder = site.plan.layout.real.home + "/.docker";
  const auto json_in = [&](const std::string& name) {
    return text::parse_json(site.facts.contents(folder + name).value_or("")).value_or(Json());
  };
  std::string context = site.facts.variable("DOCKER_CONTEXT");
  if (context.empty()) context = text::string_field(json_in("/config.json"), "currentContext");
  if (context.empty() || context == "default") return "unix:///var/run/docker.sock";
  const Json stored = json_in("/contexts/meta/" + text::digest(context) + "/meta.json");
  return text::string_field(text::field(text::field(stored, "Endpoints"), "docker"), "Host");
}

enum class Whereabouts { unsaid, local, elsewhere };  // Ordered: one host elsewhere settles it.

Whereabouts database_in(std::string_view settings) {
  Whereabouts found = Whereabouts::unsaid;
  for (const std::string_view typed : text::lines(settings)) {
    const std::string line = text::lower(text::trim(typed));
    if (line.starts_with('#') || line.starts_with("//")) continue;
    if (text::contains_any(line, "sqlite file:")) found = std::max(found, Whereabouts::local);
    std::string host;
    const auto words = text::split(line, " \t\"'`=,()");
    for (size_t i = 0; i < words.size(); ++i) {
      if (matches_any("postgres*://* mysql*://* mariadb*://* mongodb*://* mssql*://* sqlserver://* "
                      "libsql://* prisma*://* jdbc:*://*",
                      words[i]))
        host = text::host_of("db" + std::string(words[i].substr(words[i].find("://"))));
      if (i + 1 < words.size() &&
          matches_any("host host: hostname: db_host pghost postgres_host mysql_host database_host",
                      words[i]))
        host = words[words[i + 1] == ":" && i + 2 < words.size() ? i + 2 : i + 1];
    }
    if (!host.empty())
      found =
          std::max(found, text::is_loopback(host) ? Whereabouts::local : Whereabouts::elsewhere);
  }
  return found;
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
      return !matches("[A-Z][A-Z][A-Z]*", word.text);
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
  if (!docker_host(site).starts_with("unix:")) return false;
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
  if (builds && !has_plain_arguments(site.plan, site.frame)) return false;
  if (!text::contains(invocation.title(), "compose")) return true;
  std::vector<std::string> files;
  for (const auto* options : {&invocation.leading, &invocation.options}) {
    for (const Option& option : *options) {
      if (text::one_of(option.name, "-f --file") && option.value)
        files.push_back(option.value->text);
    }
  }
  for (const std::string& name :
       site.facts.children(site.frame.cwd).value_or(std::vector<std::string>())) {
    if (matches_any("*compose.y*ml *compose.override.y*ml", name)) files.push_back(name);
  }
  return std::ranges::all_of(files, [&](const std::string& name) {
    const std::string path = normal_path(site.frame.cwd, name);
    const std::string source = text::replace_all(site.facts.contents(path).value_or(""), "\"", "");
    return site.plan.layout.zone_of(path) == Zone::project &&
           !has_word_from(List::live_words, name) &&
           !matches_any(
               "*.sock*|*privileged: true*|*pid: host*|*cap_add*|*- /:*|*- ~*|*- ${HOME*|*- "
               "$HOME*|*- /home*|*- /Users*|*- /etc:*",
               source, "|");
  });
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
  Whereabouts found = database_in("=" + site.facts.variable("DATABASE_URL") + "\nhost " +
                                  site.facts.variable("PGHOST"));
  const auto look_in = [&](const std::string& path) {
    found = std::max(found, database_in(site.facts.contents(path).value_or("")));
  };
  for (const std::string& folder : {frame.cwd, site.plan.layout.real.project}) {
    for (const std::string_view name : text::split(kDatabaseSettings))
      look_in(join_path(folder, name));
  }
  for (const std::string& name :
       site.facts.children(frame.cwd).value_or(std::vector<std::string>()))
    look_in(join_path(frame.cwd, name + "/settings.py"));
  // The files are read as they are now, so the line must not change them first.
  const bool rewrites = std::ranges::any_of(site.plan.steps, [](const Step& step) {
    return step.effect == Effect::write && matches_any(".env* *.ini *.y*ml *.prisma settings.py",
                                                       base_name(step.access()->target.path));
  });
  return found == Whereabouts::local && !rewrites;
}

}  // namespace policy
