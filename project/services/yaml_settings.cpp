#include <yaml-cpp/yaml.h>
#include <algorithm>
#include <map>
#include <set>

#include "project/services/sources.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace project {
namespace {

using Flat = std::map<std::string, std::string>;
constexpr int kDeepestKey = 8;
constexpr size_t kMostKeys = 20'000;  // Aliases let a short file stand for a very long one.

// By dotted path, with `<<` merged. Items of a list are numbered.
void flatten(const YAML::Node& node, const std::string& path, int depth, size_t& visited,
             Flat& flat) {
  if (depth > kDeepestKey || ++visited > kMostKeys) return;
  const std::string prefix = path.empty() ? "" : path + '.';
  if (node.IsScalar()) flat.try_emplace(path, node.Scalar());
  for (size_t i = 0; node.IsSequence() && i < node.size(); ++i)
    flatten(node[i], prefix + std::to_string(i), depth + 1, visited, flat);
  if (!node.IsMap()) return;
  for (const bool merged : {false, true}) {
    for (const auto& member : node) {
      if ((member.first.Scalar() == "<<") == merged)
        flatten(member.second, merged ? path : prefix + member.first.Scalar(), depth + 1, visited,
                flat);
    }
  }
}

// A file that does not parse would stop the project's code too, so it says nothing.
Flat flat_yaml(const std::string& source) {
  Flat flat;
  size_t visited = 0;
  try {
    flatten(YAML::Load(source), "", 0, visited, flat);
  } catch (const YAML::Exception&) {
    flat.clear();
  }
  return flat;
}

std::string value_in(const Flat& flat, const std::string& key) {
  const auto found = flat.find(key);
  return found == flat.end() ? "" : found->second;
}

int number_in(std::string_view digits) {
  return text::all_digits(digits) && digits.size() <= 5 ? std::stoi(std::string(digits)) : 0;
}

// <%= ENV["X"] %> and <%= ENV.fetch("X") { "default" } %> become their values, and other Ruby
// nothing.
std::string without_erb(std::string_view source, const Variables& variables) {
  std::string result;
  for (size_t open = 0; (open = source.find("<%")) != std::string_view::npos;) {
    const size_t close = std::min(source.find("%>", open), source.size());
    const auto words = text::split(source.substr(open, close - open), " <%=\"'[](){},|");
    result += source.substr(0, open);
    if (words.size() >= 2 && words[0].starts_with("ENV")) {
      const std::string value =
          variables.value(std::string(words[1]),
                          words.size() > 2 && words[2] != "nil" ? std::string(words[2]) : "");
      const bool quoted = open > 0 && text::contains("\"'", source[open - 1]);
      const bool whole =
          !quoted && result.ends_with(": ") && text::contains("\n", source.substr(close + 2, 1));
      result += whole ? '\'' + text::replace_all(value, "'", "''") + '\'' : value;
    }
    source.remove_prefix(std::min(close + 2, source.size()));
  }
  return result.append(source);
}

Flat spring_settings(const Variables::File& file) {
  if (!file.name.ends_with(".properties")) return flat_yaml(file.text);
  Flat flat;
  for (const std::string_view line : text::lines(file.text)) {
    const size_t sign = line.find_first_of("=:");
    if (sign != std::string_view::npos)
      flat[std::string(text::trim(line.substr(0, sign)))] = text::trim(line.substr(sign + 1));
  }
  return flat;
}

}  // namespace

void add_from_rails(const Variables& variables, Services& found) {
  const auto file = variables.nearest("config/database.yml");
  if (!file || !variables.value("DATABASE_URL").empty()) return;
  const Flat flat = flat_yaml(without_erb(file->text, variables));
  // A mode has one database, or several by name.
  std::set<std::string> sections;
  for (const auto& [key, value] : flat) {
    if (key.starts_with(variables.mode() + '.') && text::matches_any("*.adapter *.url", key))
      sections.insert(key.substr(0, key.rfind('.') + 1));
  }
  for (const std::string& section : sections) {
    const auto value = [&](const char* key) { return value_in(flat, section + key); };
    Service service =
        service_at(value("url"))
            .value_or(Service{
                engine_named(value("adapter")).value_or(Service::Kind::other_database),
                value("host").empty() ? value("socket") : text::lower(value("host")),
                number_in(value("port")), value("database"), value("username"), value("password")});
    service.source = file->name;
    found.push_back(std::move(service));
  }
}

void add_from_spring(const Variables& variables, const Run& run, Services& found) {
  std::map<std::string, Variables::Found> settings;
  const auto read = [&](const std::string& stem) {
    for (const char* folder : {"src/main/resources/", "src/test/resources/"}) {
      for (const char* ending : {".yml", ".yaml", ".properties"}) {
        const auto file = run.tests || folder[4] == 'm' ? variables.nearest(folder + stem + ending)
                                                        : std::nullopt;
        for (const auto& [key, value] : file ? spring_settings(*file) : Flat())
          settings[key] = {variables.expanded(value), file->name};
      }
    }
  };
  read("application");
  if (settings.empty()) return;
  std::string profiles =
      variables.value("SPRING_PROFILES_ACTIVE", settings["spring.profiles.active"].value);
  for (const std::string& word : run.words) {
    if (text::matches_any("*spring.profiles.active=* *run.profiles=*", word))
      profiles = word.substr(word.rfind('=') + 1);
  }
  if (run.tests) profiles += ",test";
  for (const std::string_view profile : text::split(profiles, ", "))
    read("application-" + std::string(profile));
  for (const std::string key : {"spring.datasource.url", "spring.data.mongodb.uri",
                                "spring.data.redis.url", "spring.r2dbc.url"}) {
    auto service = service_at(settings[key].value);
    if (!service ||
        (key == "spring.datasource.url" && !variables.value("SPRING_DATASOURCE_URL").empty()))
      continue;
    if (service->user.empty()) service->user = settings["spring.datasource.username"].value;
    if (service->password.empty()) service->password = settings["spring.datasource.password"].value;
    found.emplace_back(*service).source = settings[key].place;
  }
}

Services containers_in_compose(const Variables& variables) {
  std::optional<Variables::File> file;
  for (const char* name :
       {"compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml"})
    file = file ? file : variables.nearest(name);
  Services containers;
  const Flat flat = file ? flat_yaml(file->text) : Flat();
  for (const auto& [key, image] : flat) {
    const auto path = text::split(key, ".");
    if (path.size() != 3 || path[0] != "services" || path[2] != "image") continue;
    const std::string section = key.substr(0, key.size() - 5);
    Service server{
        .kind =
            engine_named(image.substr(0, image.find(':'))).value_or(Service::Kind::other_database),
        .host = text::lower(path[1]),
        .source = file->name,
        .compose_file = file->path,
        .compose_service = std::string(path[1])};
    Flat environment;
    for (auto setting = flat.lower_bound(section);
         setting != flat.end() && setting->first.starts_with(section); ++setting) {
      const std::string name = setting->first.substr(section.size());
      const std::string value = variables.expanded(setting->second);
      const auto ports = text::split(value, ":/");
      if (text::matches("ports.*.published", name)) server.port = number_in(value);
      if (text::matches("ports.?", name) && ports.size() >= 2 && server.port == 0)
        server.port = number_in(ports[text::contains(ports[0], '.') ? 1 : 0]);
      if (!name.starts_with("environment.")) continue;
      const bool listed = text::all_digits(name.substr(12));
      environment[listed ? value.substr(0, value.find('=')) : name.substr(12)] =
          listed ? value.substr(value.find('=') + 1) : value;
    }
    const auto first = [&](std::string_view names, const std::string& otherwise = "") {
      for (const std::string_view name : text::split(names)) {
        // Without one of its own, the container mostly gets the project's .env file.
        std::string value = value_in(environment, std::string(name));
        if (value.empty()) value = variables.value(std::string(name));
        if (!value.empty()) return value;
      }
      return otherwise;
    };
    if (server.kind == Service::Kind::postgres) {
      server.user = first("POSTGRES_USER", "postgres");
      server.password = first("POSTGRES_PASSWORD");
      server.database = first("POSTGRES_DB", server.user);
    } else if (server.kind == Service::Kind::mysql) {
      server.user = first("MYSQL_USER MARIADB_USER", "root");
      server.password = first(server.user == "root" ? "MYSQL_ROOT_PASSWORD MARIADB_ROOT_PASSWORD"
                                                    : "MYSQL_PASSWORD MARIADB_PASSWORD");
      server.database = first("MYSQL_DATABASE MARIADB_DATABASE");
    }
    containers.push_back(std::move(server));
  }
  return containers;
}

}  // namespace project
