#pragma once

#include <string>
#include <string_view>

// Matching without std::regex, allocation or exponential backtracking.
namespace text {

enum class Case { exact, folded };

// A shell pattern: *, ?, [set] and backslash. A star also matches slashes.
bool matches(std::string_view pattern, std::string_view text, Case letters = Case::exact);

// Whether any of the `separators`-separated patterns does.
bool matches_any(std::string_view patterns, std::string_view text,
                 std::string_view separators = " ", Case letters = Case::exact);

// By segment: * stays inside one, and ** stands for any number of them, none included.
bool matches_path(std::string_view pattern, std::string_view path, Case letters);

bool has_wildcard(std::string_view pattern);

// Adds `text` so that it matches only itself.
void append_escaped(std::string& pattern, std::string_view text);

}  // namespace text
