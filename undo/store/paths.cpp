#include "undo/store/paths.hpp"

#include <algorithm>
#include <filesystem>

namespace undo {

bool precedes(std::string_view one, std::string_view other) {
  const auto [left, right] = std::ranges::mismatch(one, other);
  if (left == one.end() || right == other.end()) return right != other.end();
  const auto rank = [](char c) { return c == '/' ? 0 : static_cast<unsigned char>(c); };
  return rank(*left) < rank(*right);
}

std::string_view folder_of(std::string_view path) {
  return path.size() <= 1 ? "" : path.substr(0, std::max<size_t>(path.rfind('/'), 1));
}

std::string path_in(std::string_view folder, std::string_view name) {
  if (name.starts_with('/')) return std::string(name);
  return std::string(folder == "/" ? "" : folder).append("/").append(name);
}

std::string_view seen_from(std::string_view folder, std::string_view path) {
  if (path == folder) return ".";
  return lies_in(path, folder) && folder != "/" ? path.substr(folder.size() + 1) : path;
}

std::string real_path(const std::string& path) {
  std::error_code error;
  std::string real = std::filesystem::weakly_canonical(path, error);
  if (error) real = std::filesystem::path(path).lexically_normal();
  if (real.size() > 1 && real.ends_with('/')) real.pop_back();
  return real;
}

std::string real_place(const std::string& path) {
  const std::string_view name = last_name(path);
  if (name.empty() || name == "." || name == "..") return real_path(path);
  return path_in(real_path(std::string(folder_of(path))), name);
}

}  // namespace undo
