#pragma once

#include <string_view>

namespace policy {

enum class TestResult { not_run, unknown, passed, failed };

// What test runners say of their own run. An exit status is not enough: `pytest | tail` exits 0.
struct Summary {
  TestResult result = TestResult::unknown;
  bool of_tests =
      false;  // Only a test runner prints such lines. A build tool may say "FAILED" too.
  bool complete = false;  // It counts the whole run, and not one package of several.
  bool ran_none = false;
};

Summary summary_in(std::string_view output);

}  // namespace policy
