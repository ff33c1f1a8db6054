#include "os/path.hpp"

#include "text/strings.hpp"

namespace os {

std::string normal_path(std::string_view folder, std::string_view path) {
  std::string result;
  result.reserve(folder.size() + path.size() + 2);
  for (std::string_view rest : {path.starts_with('/') ? "" : folder, path}) {
    for (std::string_view name; !(name = text::take_piece(rest, "/")).empty();) {
      if (name == "..") {
        result.resize(result.empty() ? 0 : result.rfind('/'));
      } else if (name != ".") {
        (result += '/') += name;
      }
    }
  }
  if (result.empty()) result = "/";
  return result;
}

std::string join_path(std::string_view folder, std::string_view name) {
  if (name.starts_with('/') || folder.empty()) return std::string(name);
  std::string path;
  path.reserve(folder.size() + name.size() + 1);
  path += folder;
  if (!folder.ends_with('/')) path += '/';
  path += name;
  return path;
}

std::string parent_of(std::string_view path) {
  const size_t slash = path.rfind('/');
  if (slash == std::string_view::npos) return ".";
  return std::string(path.substr(0, slash == 0 ? 1 : slash));
}

std::string_view base_name(std::string_view path) {
  while (path.size() > 1 && path.ends_with('/')) path.remove_suffix(1);
  return path.substr(path.rfind('/') + 1);
}

bool is_within(std::string_view path, std::string_view folder) {
  return !folder.empty() && path.starts_with(folder) &&
         (path.size() == folder.size() || folder.ends_with('/') || path[folder.size()] == '/');
}

std::string_view relative_to(std::string_view path, std::string_view folder) {
  path.remove_prefix(folder.size());
  return path.starts_with('/') ? path.substr(1) : path;
}

std::string_view seen_from(std::string_view folder, std::string_view path) {
  if (path == folder) return ".";
  return is_within(path, folder) && folder != "/" ? relative_to(path, folder) : path;
}

std::vector<std::string_view> and_above(std::string_view path) {
  std::vector<std::string_view> places;
  for (; path.size() > 1 && path[0] == '/'; path = path.substr(0, path.rfind('/')))
    places.push_back(path);
  places.emplace_back("/");
  return places;
}

}  // namespace os
