#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "report/table.hpp"
#include "text/json.hpp"

namespace cli {

enum class Colour { plain = 0, bold = 1, faint = 2, red = 31, green = 32, yellow = 33, cyan = 36 };

// Colour only if standard output is a terminal, and NO_COLOR is not set.
std::string painted(std::string_view text, Colour colour);

// Printable, and broken between words to fit a terminal; later lines start with `indent` spaces.
// Anywhere else it stays one line, for grep.
std::string wrapped(std::string_view text, size_t indent = 0);

// As one line, or indented on a terminal if `may_indent`. Nothing in it can steer the terminal.
void print_json(const Json& value, bool may_indent);

// Whether a person can be asked.
bool is_terminal();

// Asks for yes or no. An empty line gives the `usual` answer, and the end of input is a no.
bool agrees(std::string_view question, bool usual);

// Printable, with a colour for each added and each removed line.
std::string painted_diff(std::string_view diff);

// The session that was `typed`, or else the one whose shell this is; empty if there is neither.
std::string session_meant(std::string_view typed);

std::string folder_of_shell();  // Even one that a call has deleted.

void write_page(const std::string& path, const std::string& html);  // Says so, or throws.

void print_table(const report::Table& table);

}  // namespace cli
