#pragma once

#include <string>
#include <vector>

#include "report/table.hpp"
#include "text/json.hpp"

// The terminal and the page are both drawn from LogReport::json(), so they cannot disagree.
namespace report {

std::string figure(const Json& totals, std::string_view key);
std::vector<std::string> headlines(const Json& report);
Table rule_table(std::string title, const Json& attempts);
std::vector<Table> tables(const Json& report, size_t most_sessions);

// One file with no script, which fetches nothing.
std::string page(const Json& report);

extern const char* const kPageTemplate;

}  // namespace report
