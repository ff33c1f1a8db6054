#include "os/temporary_folder.hpp"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <stdexcept>

#include "os/file.hpp"

namespace os {

TemporaryFolder::TemporaryFolder()
    : path_(std::filesystem::temp_directory_path() / "jev-autopilot-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error(path_ + ": " + last_error());
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace os
