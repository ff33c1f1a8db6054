#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace replay {

// Called with a line's number and its text, or nothing for one over the limit of an event.
using LineReader = std::function<void(size_t number, std::optional<std::string_view> line)>;

// Streams a file of JSON lines. Blank lines and a byte order mark are skipped. Throws
// std::runtime_error if the file cannot be read, or is UTF-16.
void for_each_line(const std::string& path, const LineReader& read);

}  // namespace replay
