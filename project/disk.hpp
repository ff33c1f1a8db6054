#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace project {

struct Entry {
  enum class Kind { missing, file, directory, link, other };

  Kind kind = Kind::missing;
  std::string target;  // Of a link.
  bool executable = false;
  uint64_t stamp = 0;  // Changes whenever a file is written.
};

// Files and variables, as the real machine has them or as a fixture describes them. Paths are
// absolute. The functions here read the real machine.
class Disk {
 public:
  virtual ~Disk() = default;

  virtual Entry entry(const std::string& path);  // Does not follow a link.
  virtual std::optional<std::vector<std::string>> children(const std::string& folder);
  virtual std::optional<std::string> contents(const std::string& path);  // Of up to 1 MiB.
  virtual std::string first_bytes(const std::string& path);              // Enough to tell a format.
  virtual std::string variable(const std::string& name);  // The hook's; empty if it is not set.

  // The program, such as ssh, that listens on this local port and leads to another machine; empty
  // if there is none.
  virtual std::string forwarder_of(int port);

  bool exists(const std::string& path) { return entry(path).kind != Entry::Kind::missing; }
  std::vector<std::string> names_in(const std::string& folder) {
    return children(folder).value_or(std::vector<std::string>());
  }
};

Disk& real_disk();

}  // namespace project
