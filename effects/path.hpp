#pragma once

#include <string>
#include <string_view>

// Paths as text. std::filesystem::path allocates for every segment, which replay would notice.
namespace effects {

// `path` from `folder`, with "." and doubled slashes gone and ".." taken by the letter.
std::string normal_path(std::string_view folder, std::string_view path);
std::string join_path(std::string_view folder, std::string_view name);
std::string parent_of(std::string_view path);
std::string_view base_name(std::string_view path);

// Whether `path` is `folder` or lies below it. Nothing is within an empty folder name.
bool is_within(std::string_view path, std::string_view folder);

// The part of `path` after `folder`, which it is within; empty for the folder itself.
std::string_view relative_to(std::string_view path, std::string_view folder);

}  // namespace effects
