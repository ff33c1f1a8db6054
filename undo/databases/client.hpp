#pragma once

#include <optional>
#include <string>
#include <vector>

#include "os/file.hpp"
#include "os/process.hpp"
#include "project/services/service.hpp"
#include "undo/databases/engine.hpp"

namespace undo {

// Runs an engine's own client programs: those on this machine or, if they are missing or too old,
// those in the server's container. Only the environment carries the password, and only the host,
// port, user and name of the project's address are passed on.
class Client {
 public:
  Client(const Store& store, project::Service address, os::Deadline deadline)
      : store_(store), address_(std::move(address)), deadline_(deadline) {}

  // What the first of the space-separated `programs` prints. `database` may be another than the
  // address's own. Throws DatabaseError.
  std::string run(std::string_view programs, const std::vector<std::string>& arguments,
                  const std::string& input, const std::string& database) const;

 private:
  std::string installed(std::string_view programs) const;
  std::optional<os::Exit> start(std::vector<std::string> command,
                                const std::vector<std::string>& arguments, const std::string& input,
                                const std::string& database, bool in_container) const;

  const Store& store_;
  project::Service address_;
  os::Deadline deadline_;
};

}  // namespace undo
