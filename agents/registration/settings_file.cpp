#include "agents/registration/settings_file.hpp"

#include <cerrno>
#include <stdexcept>

#include "os/file.hpp"

namespace agents {

std::optional<std::string> read_if_present(const std::string& path) {
  constexpr size_t kLargestFile = size_t{64} << 20;
  auto content = os::read_file(path, kLargestFile);
  if (content || errno == ENOENT) return content;
  throw std::runtime_error(path + " cannot be read: " +
                           (errno == EFBIG ? "it is over the limit of 64 MiB" : os::last_error()));
}

}  // namespace agents
