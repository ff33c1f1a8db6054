#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace project {

// Something outside the file system that the project's code would connect to.
struct Service {
  enum class Kind { postgres, mysql, sqlite, other_database, mail, payments };
  Kind kind = Kind::other_database;
  std::string
      host;      // In lower case. A folder for a Unix socket; empty for the engine's own default.
  int port = 0;  // Zero for the engine's own default.
  std::string database;
  std::string user;
  std::string password;
  std::string source;  // For people: "DATABASE_URL in .env".

  bool remote = false;
  std::string forwarder;     // The program, such as ssh, that makes a local port lead elsewhere.
  bool guessed = false;      // Only the compose file has it; no setting says that the code uses it.
  std::string compose_file;  // Set, with the next, if its server is a container of the project's.
  std::string compose_service;

  bool is_database() const { return kind <= Kind::other_database; }
  bool is_saveable() const { return kind <= Kind::mysql && !remote; }
  int port_or_default() const { return port != 0 ? port : kind == Kind::mysql ? 3306 : 5432; }
  // What `allow --service` takes: the host, with its port if that is forwarded.
  std::string name() const {
    return forwarder.empty() ? host : "localhost:" + std::to_string(port);
  }
};

// By an engine's name as settings spell it: postgresql, pgsql, mysql2, django.db.backends.sqlite3.
std::optional<Service::Kind> engine_named(std::string_view name);

// From a URL such as postgres://user:password@host:5432/name, or its JDBC form. Of the options
// after the question mark only those that say where and who are kept: others could name a file.
std::optional<Service> service_at(std::string_view address);

bool is_this_machine(const std::string& host);

}  // namespace project
