#pragma once

#include <string>
#include <string_view>
#include <vector>

// Paths as text. std::filesystem::path allocates for every segment, which replay would notice.
namespace os {

// `path` from `folder`, with "." and doubled slashes gone and ".." taken by the letter.
std::string normal_path(std::string_view folder, std::string_view path);
std::string join_path(std::string_view folder, std::string_view name);
std::string parent_of(std::string_view path);
std::string_view base_name(std::string_view path);

// Whether `path` is `folder` or lies below it. Nothing is within an empty folder name.
bool is_within(std::string_view path, std::string_view folder);

// The part of `path` after `folder`, which it is within; empty for the folder itself.
std::string_view relative_to(std::string_view path, std::string_view folder);

// `path` from `folder` if it lies below it, "." for the folder itself, and otherwise as it is.
std::string_view seen_from(std::string_view folder, std::string_view path);

// An absolute path, and then each folder above it up to the root: /a/b, /a, /.
std::vector<std::string_view> and_above(std::string_view path);

}  // namespace os
