#include "report/html.hpp"

#include <utility>

#include "text/strings.hpp"

namespace report {

std::string escaped(std::string_view line) {
  std::string html = text::printable(line);
  for (const auto& [from, to] : {std::pair{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}})
    html = text::replace_all(html, from, to);
  return html;
}

std::string element(const std::string& tag, const std::string& attributes,
                    const std::string& html) {
  return '<' + tag + (attributes.empty() ? "" : " ") + attributes + '>' + html + "</" + tag + '>';
}

}  // namespace report
