#include "undo/store/snapshot.hpp"

#include <algorithm>

namespace undo {

const Entry* find_entry(const Entries& entries, std::string_view path) {
  const auto found = std::ranges::lower_bound(entries, path, precedes, &Entry::path);
  return found != entries.end() && found->path == path ? &*found : nullptr;
}

const Repository* repository_of(const std::vector<Repository>& repositories,
                                std::string_view path) {
  const Repository* innermost = nullptr;
  for (const Repository& repository : repositories) {
    if (lies_in(path, repository.tree) &&
        (innermost == nullptr || lies_in(repository.tree, innermost->tree)))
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
