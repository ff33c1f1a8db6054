#pragma once

#include <string>
#include <vector>

namespace report {

using Row = std::vector<std::string>;

// Cells are raw text: the terminal and the page each escape them in their own way.
struct Table {
  std::string title;
  Row heads;
  size_t text_columns = 1;  // These come first; the rest are figures, set to the right.
  std::vector<Row> rows;
  bool whole_last_column = false;  // It holds commands to copy, which must not be cut short.
};

// Aligned and printable, without the title.
std::string laid_out(const Table& table);

size_t width_of(std::string_view cell);  // In characters.

std::string percent(size_t part, size_t whole);

}  // namespace report
