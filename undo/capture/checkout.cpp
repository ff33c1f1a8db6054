#include "undo/capture/checkout.hpp"

#include "os/file.hpp"
#include "os/git.hpp"
#include "os/path.hpp"
#include "text/strings.hpp"

namespace undo {

Checkout::Checkout(Store& store, Repository located, const Repository* known, os::Deadline deadline)
    : repository(std::move(located)), store_(store), git_(git_for(store, repository, deadline)) {
  repository.ignores = state_of(os::join_path(repository.tree, ".gitignore")).changed;
  if (known == nullptr || known->folder != repository.folder) {
    changed_ = true;
    read_repository(git_, repository);
  } else if (repository.stamp.empty() || repository.stamp != known->stamp) {
    read_repository(git_, repository);
    changed_ = repository.head != known->head || repository.staged != known->staged ||
               repository.indexed != known->indexed || repository.ignores != known->ignores;
    repository.history = known->history;
    const bool moved =
        changed_ || repository.refs != known->refs || repository.stashes != known->stashes;
    // A history that was too much for a hook stays so; trying again would slow every commit.
    if (moved && known->history.held != Held::no_room) repository.history.held = Held::not_yet;
  } else {
    changed_ = repository.ignores != known->ignores;
    const Time ignores = repository.ignores;
    repository = *known;
    repository.ignores = ignores;
  }
  if (!repository.readable) {
    repository.stamp.clear();
    repository.history.held = git_.is_late() ? Held::late : Held::unreadable;
  }
}

const Listing& Checkout::index() {
  if (!index_) index_ = repository.indexed ? Listing::of_index(store_, git_) : Listing();
  return *index_;
}

bool Checkout::tracks_any_in(std::string_view path) {
  return index().has_any_in(os::seen_from(repository.tree, path));
}

std::optional<Id> Checkout::indexed_id(std::string_view path) {
  return index().id_at(os::seen_from(repository.tree, path));
}

bool Checkout::ignores(std::string_view path) {
  if (!ignored_) {
    ignored_.emplace();
    const auto listed =
        git_.run({"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"});
    for (const std::string_view name : os::split_at_nul(store_.keep(listed.value_or(""))))
      ignored_->insert(text::trim(name, "/"));
  }
  for (const std::string_view place : os::and_above(path)) {
    if (place == repository.tree) break;
    if (ignored_->contains(os::seen_from(repository.tree, place))) return true;
  }
  return false;
}

}  // namespace undo
