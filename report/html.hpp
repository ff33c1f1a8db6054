#pragma once

#include <string>
#include <string_view>

namespace report {

// One line of anyone's text, as text. It must not go into an attribute.
std::string escaped(std::string_view line);

std::string element(const std::string& tag, const std::string& attributes, const std::string& html);

}  // namespace report
