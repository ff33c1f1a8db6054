#pragma once

#include <functional>
#include <string>

#include "os/file.hpp"
#include "text/json.hpp"

namespace report {

// Reads a log as it grows, across rotations. The file need not exist yet.
class LogTail {
 public:
  explicit LogTail(std::string path) : path_(std::move(path)) {}

  // Passes on each record completed since the last call; other lines are left out.
  void drain(const std::function<void(Json)>& take);

  size_t damaged_lines() const { return damaged_; }

 private:
  void read_to_end(const std::function<void(Json)>& take);

  std::string path_;
  os::Descriptor file_;
  std::string partial_;
  size_t damaged_ = 0;
};

}  // namespace report
