#include "browser/page/sections.hpp"

#include <algorithm>
#include <span>

namespace browser {
namespace {

void split_subtree(const std::vector<Element>& elements, Section whole, size_t most,
                   std::vector<Section>& sections) {
  if (whole.end - whole.begin <= most) {
    if (!sections.empty() && whole.end - sections.back().begin <= most) {
      sections.back().end = whole.end;
    } else {
      sections.push_back(whole);
    }
    return;
  }
  const auto inner = std::span(elements).subspan(whole.begin + 1, whole.end - whole.begin - 1);
  const size_t shallowest = std::ranges::min_element(inner, {}, &Element::depth)->depth;
  size_t begin = whole.begin;
  for (size_t index = begin + 1; index <= whole.end; ++index) {
    if (index < whole.end && elements[index].depth != shallowest) continue;
    split_subtree(elements, {begin, index}, most, sections);
    begin = index;
  }
}

}  // namespace

std::vector<Section> split_elements(const std::vector<Element>& elements, size_t most) {
  std::vector<Section> sections;
  if (!elements.empty()) split_subtree(elements, {0, elements.size()}, most, sections);
  return sections;
}

std::string summarise(const std::vector<Element>& elements, Section section) {
  std::string summary;
  std::string_view card;
  for (size_t index = section.begin; index < section.end; ++index) {
    const Element& element = elements[index];
    if (!summary.empty()) summary += "; ";
    if (!element.context.empty() && element.context != card) {
      summary +=
          element.context + (element.detail.empty() ? "" : " (" + element.detail + ")") + ": ";
    }
    summary += element.label;
    card = element.context.empty() ? element.label : element.context;
  }
  return summary;
}

std::vector<Section> split_lines(const std::vector<Line>& lines, size_t bytes, size_t most_topics) {
  const bool by_topic =
      static_cast<size_t>(std::ranges::count(lines, true, &Line::heading)) <= most_topics;
  std::vector<Section> sections;
  size_t size = 0;
  for (size_t index = 0; index < lines.size(); ++index) {
    const bool after_heading = index > 0 && lines[index - 1].heading && size < bytes;
    const bool new_topic = lines[index].heading && (by_topic || size > bytes / 2);
    if (sections.empty() ||
        (!after_heading && (new_topic || size + lines[index].text.size() > bytes))) {
      sections.push_back({index, index});
      size = 0;
    }
    sections.back().end = index + 1;
    size += lines[index].text.size() + 1;
  }
  return sections;
}

std::string text_of(const std::vector<Line>& lines, Section section, LineText which) {
  std::string passage;
  for (size_t index = section.begin; index < section.end; ++index) {
    passage.append(index == section.begin ? "" : "\n").append(lines[index].*which);
  }
  return passage;
}

}  // namespace browser
