#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace policy {

struct Weakening {
  enum class Kind { removed, skipped, fewer_assertions, looser_assertions, dropped };

  Kind kind = Kind::removed;
  std::string path;   // Seen from the project.
  std::string test;   // Its name. For `dropped`, the words that leave tests out.
  uint32_t body = 0;  // A hash of a removed test's lines.
};

// How one file's tests have changed since a prompt began.
struct TestChanges {
  std::string first_version;
  std::vector<Weakening> weakened;
  std::vector<uint32_t>
      added;  // Hashes of new tests' names and lines, to tell a move from a removal.
};

// Whether a file may hold tests, or say which of them are run.
bool bears_on_tests(std::string_view path);

void compare_tests(const std::string& path, std::string_view before, std::string_view after,
                   TestChanges& changes);

// Without the tests that have only moved to another of the files.
std::vector<Weakening> weakened_in(const std::map<std::string, TestChanges>& files);

std::string_view name_of(Weakening::Kind kind);

}  // namespace policy
