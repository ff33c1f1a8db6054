#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace policy {

struct TestCase {
  std::string name;
  bool is_group = false;  // A class, a `describe` or the file. It is listed only if it is skipped.
  bool skipped = false;
  bool conditionally = false;           // As by skipif.
  std::vector<std::string_view> lines;  // Trimmed, without comments.
};

// The tests in a source file, found line by line from what the common frameworks share. No language
// is parsed: a miss only means that a weakened test goes unremarked.
std::vector<TestCase> tests_in(std::string_view source);

bool is_assertion(std::string_view line);
bool is_exact_assertion(std::string_view line);  // It names the value or the error that it expects.
bool is_comment(std::string_view line);

}  // namespace policy
