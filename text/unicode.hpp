#pragma once

#include <string>
#include <string_view>

namespace text {

// Equal for two spellings that differ only in letter case or in how accents are composed, as the
// names of one file may on macOS. In text that is not UTF-8, only ASCII letters are folded.
std::string folded(std::string_view text);

}  // namespace text
