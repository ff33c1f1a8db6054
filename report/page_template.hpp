#pragma once

#include <string_view>

namespace report {

// report/page.html, compiled in by cmake/report.cmake.
std::string_view page_template();

}  // namespace report
