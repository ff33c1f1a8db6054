#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hook/config.hpp"
#include "project/leaks.hpp"
#include "review/files.hpp"

namespace review {

// Keeps secrets out of what a review shows of files.
class Secrecy {
 public:
  Secrecy(const hook::Config& config, const std::string& project);

  bool hides(const FileChange& file) const;  // All its content, as of .env.

  // For people to read: whatever might be a secret is hidden.
  std::string redacted(std::string_view text) const;

  // For `git apply`: only what surely is a secret is hidden, and only in added lines. Nothing if
  // the patch could not do without one.
  std::optional<std::string> applicable_patch(const FileChange& file) const;

 private:
  const hook::Config& config_;
  effects::Layout layout_;
  std::vector<project::KnownSecret> known_;
  std::vector<std::string> values_;
};

}  // namespace review
