#pragma once

#include <optional>
#include <set>
#include <string_view>

#include "os/file.hpp"
#include "os/git.hpp"
#include "undo/capture/repository.hpp"

namespace undo {

// A repository during one capture. Git is asked only what is needed, and only once.
class Checkout {
 public:
  // `located` has its folders and its stamp. `known` is how it was last seen, if it was.
  Checkout(Store& store, Repository located, const Repository* known, os::Deadline deadline);

  Repository repository;

  // Whether what git tracks or ignores may differ from when it was last seen.
  bool has_changed() const { return changed_; }

  bool tracks_any_in(std::string_view path);
  bool ignores(std::string_view path);
  std::optional<Id> indexed_id(std::string_view path);
  const os::Git& git() const { return git_; }

 private:
  const Listing& index();

  Store& store_;
  os::Git git_;
  bool changed_ = false;
  std::optional<Listing> index_;
  std::optional<std::set<std::string_view>> ignored_;
};

}  // namespace undo
