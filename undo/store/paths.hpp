#pragma once

#include <string>
#include <string_view>

// Absolute paths with no link among their folders, so that one file has one path.
namespace undo {

// The order of a walk: a folder, then all that is in it, then its next sibling.
bool precedes(std::string_view one, std::string_view other);

struct WalkOrder {
  using is_transparent = void;
  bool operator()(std::string_view one, std::string_view other) const {
    return precedes(one, other);
  }
};

inline bool lies_in(std::string_view path, std::string_view folder) {  // Or is that folder.
  return !folder.empty() && path.starts_with(folder) &&
         (path.size() == folder.size() || path[folder.size()] == '/' || folder == "/");
}

inline std::string_view last_name(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

std::string_view folder_of(std::string_view path);  // Empty for the root.
std::string path_in(std::string_view folder, std::string_view name);

// `path` from `folder` if it lies below it, and otherwise as it is.
std::string_view seen_from(std::string_view folder, std::string_view path);

// With every link resolved, as far as the path exists.
std::string real_path(const std::string& path);

// The same, but a link at the very end stands for itself.
std::string real_place(const std::string& path);

}  // namespace undo
