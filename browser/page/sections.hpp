#pragma once

#include <string>
#include <vector>

#include "browser/page/snapshot.hpp"

// A page too large for one request is cut into sections, which are then ranked.
namespace browser {

inline constexpr size_t kMostInSection = 30;

// The elements or lines from `begin` up to `end`.
struct Section {
  size_t begin = 0;
  size_t end = 0;
};

// Cuts where the tree is shallowest, so that a card or a row stays whole. Every element is in
// exactly one section.
std::vector<Section> split_elements(const std::vector<Element>& elements,
                                    size_t most = kMostInSection);

// Each label of the section, with the card it belongs to said once.
std::string summarise(const std::vector<Element>& elements, Section section);

// Passages of whole lines, of about `bytes` each, starting anew at headings
// unless there are more of those than `most_topics`.
std::vector<Section> split_lines(const std::vector<Line>& lines, size_t bytes, size_t most_topics);
std::string text_of(const std::vector<Line>& lines, Section section, LineText which);

}  // namespace browser
