#include "report/table.hpp"

#include <algorithm>

#include "text/strings.hpp"

namespace report {

size_t width_of(std::string_view cell) {
  return static_cast<size_t>(
      std::ranges::count_if(cell, [](char c) { return (c & 0xc0) != 0x80; }));
}

std::string laid_out(const Table& table) {
  std::vector<Row> rows = table.rows;
  rows.insert(rows.begin(), table.heads);
  std::vector<size_t> widths(table.heads.size());
  for (Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      row[i] = text::clip(text::printable(text::replace_all(row[i], "\n", " ")),
                          table.whole_last_column && i + 1 == row.size() ? 400 : 50);
      widths.at(i) = std::max(widths.at(i), width_of(row[i]));
    }
  }
  std::string out;
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string gap(widths[i] - width_of(row[i]), ' ');
      out.append("  ").append(i < table.text_columns ? row[i] + gap : gap + row[i]);
    }
    out.erase(out.find_last_not_of(' ') + 1).append("\n");
  }
  return out;
}

std::string percent(size_t part, size_t whole) {
  if (whole == 0) return "-";
  return text::fixed(100.0 * static_cast<double>(part) / static_cast<double>(whole), 1) + '%';
}

}  // namespace report
