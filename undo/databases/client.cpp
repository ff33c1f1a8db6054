#include "undo/databases/client.hpp"

#include <unistd.h>
#include <algorithm>

#include "os/environment.hpp"
#include "os/file.hpp"
#include "os/path.hpp"
#include "project/disk.hpp"
#include "project/services/service.hpp"
#include "project/services/services.hpp"
#include "text/strings.hpp"

namespace undo {
namespace {

// The first line that tells of the failure.
std::string complaint_in(std::string_view output) {
  output.remove_prefix(output.size() - std::min<size_t>(output.size(), 4000));
  const auto lines = text::split(output, "\n");
  const auto found = std::ranges::find_if(lines, [](std::string_view line) {
    return text::contains_any(text::lower(line), "error fatal couldn't");
  });
  std::string_view line = found != lines.end() ? *found
                          : lines.empty()      ? "it gave no reason"
                                               : lines.back();
  for (const std::string_view lead : {"error: ", "failed: ", "FATAL: ", "ERROR: "}) {
    if (const size_t at = line.find(lead); at != std::string_view::npos)
      line.remove_prefix(at + lead.size());
  }
  return text::clip(text::trim(line, " ."), 300);
}

}  // namespace

std::string Client::installed(std::string_view programs) const {
  for (const std::string_view name : text::split(programs)) {
    std::string path = os::find_program_outside(name, store_.project());
    if (path.empty()) continue;
    // Debian's wrapper is a Perl script that takes longer than the query, and picks an older
    // client.
    if (os::base_name(os::real_path(path)) != "pg_wrapper") return path;
    auto versions =
        os::list_directory("/usr/lib/postgresql", 100).value_or(std::vector<std::string>());
    std::ranges::sort(versions, std::greater(), [](const std::string& version) {
      return text::parse_number(version).value_or(0);
    });
    for (const std::string& version : versions) {
      if (std::string real = "/usr/lib/postgresql/" + version + "/bin/" + std::string(name);
          ::access(real.c_str(), X_OK) == 0)
        return real;
    }
  }
  return "";
}

std::optional<os::Exit> Client::start(std::vector<std::string> command,
                                      const std::vector<std::string>& arguments,
                                      const std::string& input, const std::string& database,
                                      bool in_container) const {
  const std::string host =
      in_container || address_.host == "host.docker.internal" ? "127.0.0.1" : address_.host;
  const std::string port = in_container || address_.port == 0 ? "" : std::to_string(address_.port);
  os::Environment settings;
  std::vector<std::string> options;
  if (address_.kind == project::Service::Kind::postgres) {
    settings = {{"PGHOST", host},
                {"PGPORT", port},
                {"PGUSER", address_.user},
                {"PGPASSWORD", address_.password},
                {"PGDATABASE", database},
                {"PGCONNECT_TIMEOUT", "3"},
                {"PGCLIENTENCODING", "UTF8"},
                {"PGAPPNAME", "jev-autopilot"},
                {"PGGSSENCMODE", "disable"},
                {"PGSSLMODE", "allow"}};
  } else {
    settings = {{"MYSQL_PWD", address_.password}};
    // With no password in the address, the user's own ~/.my.cnf may have it.
    if (!address_.password.empty()) options.emplace_back("--no-defaults");
    const bool by_socket = host.starts_with('/') || ((host.empty() || host == "localhost") &&
                                                     port.empty() && address_.compose_file.empty());
    options.insert(options.end(),
                   {by_socket ? "--host=localhost"
                              : "--host=" + (host == "localhost" || host.empty()
                                                 ? "127.0.0.1"
                                                 : std::string(text::trim(host, "[]"))),
                    "--default-character-set=utf8mb4"});
    if (host.starts_with('/')) options.push_back("--socket=" + host);
    if (!by_socket) options.push_back("--port=" + (port.empty() ? "3306" : port));
    if (!address_.user.empty()) options.push_back("--user=" + address_.user);
  }
  if (host.starts_with('[')) settings["PGHOST"] = text::trim(host, "[]");
  std::erase_if(settings, [](const auto& setting) { return setting.second.empty(); });
  if (in_container) {
    // A name alone has compose pass on the value that it has itself.
    for (const auto& [name, value] : settings) command.insert(command.end() - 2, {"-e", name});
  }
  for (const char* name : {"HOME", "PATH", "USER", "LD_LIBRARY_PATH", "XDG_RUNTIME_DIR"})
    settings.emplace(name, os::variable(name));
  command.insert(command.end(), options.begin(), options.end());
  command.insert(command.end(), arguments.begin(), arguments.end());
  const auto limit = static_cast<size_t>(2 * store_.settings().limits.max_database_bytes);
  return os::run({std::move(command), os::assignments_of(settings), input, limit, true}, deadline_);
}

std::string Client::run(std::string_view programs, const std::vector<std::string>& arguments,
                        const std::string& input, const std::string& database) const {
  const std::string program = installed(programs);
  std::optional<os::Exit> done;
  if (!program.empty()) done = start({program}, arguments, input, database, false);
  const std::string docker =
      address_.compose_file.empty() ? "" : os::find_program_outside("docker", store_.project());
  const bool unpublished = !address_.compose_file.empty() && address_.port == 0;
  const bool unfit =
      program.empty() || (done && done->status != 0 &&
                          (unpublished || text::contains(done->output, "version mismatch")));
  const bool in_container = unfit && !docker.empty() &&
                            project::has_local_docker(project::real_disk(), store_.settings().home);
  for (const std::string_view name : text::split(in_container ? programs : "")) {
    done = start({docker, "compose", "-f", address_.compose_file, "exec", "-T",
                  address_.compose_service, std::string(name)},
                 arguments, input, database, true);
    if (!done || done->status < 126) break;  // Otherwise the container has no such program.
  }
  if (program.empty() && !in_container)
    throw DatabaseError(std::string(text::split(programs).back()) + " is not installed");
  if (!done)
    throw os::Clock::now() >= deadline_ ? DatabaseError("time ran out", true)
    : errno == EFBIG                    ? too_large(store_)
                                        : DatabaseError(program + " does not start");
  if (done->status == 0) return std::move(done->output);
  const std::string complaint = complaint_in(done->output);
  throw DatabaseError(address_.password.size() < 4 || address_.password == address_.user
                          ? complaint
                          : text::replace_all(complaint, address_.password, "[redacted]"));
}

}  // namespace undo
