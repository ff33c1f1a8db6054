#include "undo/store/snapshot.hpp"

#include <algorithm>

namespace undo {

bool precedes(std::string_view one, std::string_view other) {
  const auto [left, right] = std::ranges::mismatch(one, other);
  if (left == one.end() || right == other.end()) return right != other.end();
  const auto rank = [](char c) { return c == '/' ? 0 : static_cast<unsigned char>(c); };
  return rank(*left) < rank(*right);
}

const Entry* find_entry(const Entries& entries, std::string_view path) {
  const auto found = std::ranges::lower_bound(entries, path, precedes, &Entry::path);
  return found != entries.end() && found->path == path ? &*found : nullptr;
}

const Repository* repository_of(const std::vector<Repository>& repositories,
                                std::string_view path) {
  const Repository* innermost = nullptr;
  for (const Repository& repository : repositories) {
    if (os::is_within(path, repository.tree) &&
        (innermost == nullptr || os::is_within(repository.tree, innermost->tree)))
      innermost = &repository;
  }
  return innermost;
}

const Repository* repository_at(const std::vector<Repository>& repositories,
                                std::string_view tree) {
  const auto found = std::ranges::find(repositories, tree, &Repository::tree);
  return found == repositories.end() ? nullptr : &*found;
}

}  // namespace undo
