#include "undo/capture/capture.hpp"

#include <algorithm>
#include <tuple>

#include "os/file.hpp"
#include "os/path.hpp"
#include "undo/capture/walk.hpp"
#include "undo/store/objects.hpp"
#include "undo/store/sqlite_file.hpp"

namespace undo {
namespace {

// Up to here, storing files outright is quicker than asking git whether it holds them.
constexpr size_t kFewFiles = 16;
constexpr int64_t kFewBytes = 256 << 10;

// A long chain of packs is replaced by one, when there is time.
constexpr size_t kMostPacks = 20;

class Contents {
 public:
  Contents(Store& store, const Request& request, Walked& walked)
      : store_(store), request_(request), walked_(walked) {}

  // A file stays borrowed only while its repository's index still has it.
  void review_borrowed(const Snapshot& known) {
    std::vector<std::string_view> doubted;
    for (const Checkout& checkout : walked_.checkouts) {
      if (checkout.has_changed()) doubted.push_back(checkout.repository.tree);
    }
    for (const Repository& repository : known.repositories) {
      const Checkout* checkout = checkout_of(repository.tree);
      if (checkout == nullptr || checkout->repository.tree != repository.tree)
        doubted.push_back(repository.tree);
    }
    if (doubted.empty()) return;
    for (Entry& entry : walked_.entries) {
      const auto holds = [&](std::string_view tree) { return os::is_within(entry.path, tree); };
      if (entry.state.held == Held::borrowed && std::ranges::any_of(doubted, holds) &&
          indexed_id(entry) != entry.state.id)
        entry.state.held = Held::not_yet;
    }
  }

  void save_unheld() {
    struct Unheld {
      Entry* entry;
      std::optional<Id> indexed;
    };
    std::vector<Unheld> unheld;
    int64_t unheld_bytes = 0;
    for (Entry& entry : walked_.entries) {
      if (!entry.state.has_content()) continue;
      const Held held = entry.state.held;
      if (held == Held::stored && is_sound(entry.state)) {
        room_ -= disk_size(entry.state.size);
        continue;
      }
      if (held != Held::stored && held != Held::not_yet && held < Held::unreadable) continue;
      unheld.push_back({&entry});
      unheld_bytes += entry.state.size;
    }
    if (unheld.size() > kFewFiles || unheld_bytes > kFewBytes) {
      for (Unheld& file : unheld) file.indexed = indexed_id(*file.entry);
    }
    // If time or room runs out, what is left is large, or old and most likely committed.
    std::ranges::sort(unheld, {}, [](const Unheld& file) {
      const State& state = file.entry->state;
      return std::tuple(state.size / kMegabyte, file.indexed.has_value(), ~state.changed);
    });
    for (const auto& [entry, indexed] : unheld) entry->state.held = save(*entry, indexed);
  }

 private:
  bool is_late() const { return os::Clock::now() >= request_.deadline; }

  bool is_sound(const State& state) const {
    return request_.sound_before == kNoDoubt ||
           (!is_late() && has_object(store_, state.id, request_.sound_before));
  }

  Checkout* checkout_of(std::string_view path) {
    Checkout* innermost = nullptr;
    for (Checkout& checkout : walked_.checkouts) {
      const std::string& tree = checkout.repository.tree;
      if (os::is_within(path, tree) &&
          (innermost == nullptr || os::is_within(tree, innermost->repository.tree)))
        innermost = &checkout;
    }
    return innermost;
  }

  std::optional<Id> indexed_id(const Entry& entry) {
    Checkout* checkout = entry.state.role == Role::work ? checkout_of(entry.path) : nullptr;
    // A database's tables are compared after each call, which takes its image.
    if (checkout == nullptr || is_database(std::string(entry.path), entry.state))
      return std::nullopt;
    return checkout->indexed_id(entry.path);
  }

  static std::optional<std::string> read(Entry& entry) {
    auto bytes = content_of(std::string(entry.path), entry.state);
    entry.state.id = bytes ? id_of(*bytes) : Id{};
    return bytes;
  }

  // Only bytes that hash to git's own object are left to git. What git believes of a file is never
  // asked, so assume-unchanged, filters and line-end conversion cannot hide an edit.
  Held save(Entry& entry, const std::optional<Id>& indexed) {
    State& state = entry.state;
    if (state.id == indexed) return Held::borrowed;
    const bool fits = disk_size(state.size) <= room_;
    const bool may_be_borrowed = indexed && !state.hashed();
    if (!fits && !may_be_borrowed) return Held::no_room;
    if (request_.effort == Effort::look) {
      if (may_be_borrowed) return Held::not_yet;
      room_ -= disk_size(state.size);
      return (free_ -= disk_size(state.size)) < 0 ? Held::disk_full : Held::not_yet;
    }
    if (!state.hashed() || (is_late() && request_.sound_before != kNoDoubt) ||
        !has_object(store_, state.id, request_.sound_before)) {
      if (state.size >= refused_size_ && !may_be_borrowed) return Held::disk_full;
      if (is_late()) return Held::late;
      const auto bytes = read(entry);
      if (!bytes)
        return state_of(std::string(entry.path)).exists() ? Held::unreadable : Held::not_yet;
      if (state.id == indexed) return Held::borrowed;
      if (!fits) return Held::no_room;
      if (!write_object(store_, state.id, *bytes)) {
        refused_size_ = state.size;
        return cause_of_failed_write();
      }
    }
    room_ -= disk_size(state.size);
    return Held::stored;
  }

  Store& store_;
  const Request& request_;
  Walked& walked_;
  int64_t room_ = store_.settings().limits.room();
  int64_t free_ = request_.free_bytes;
  int64_t refused_size_ = INT64_MAX;  // Of the last file that the disk had no room for.
};

void save_histories(Store& store, const Request& request, std::deque<Checkout>& checkouts) {
  for (Checkout& checkout : checkouts) {
    History& history = checkout.repository.history;
    const auto is_damaged = [&](const Id& pack) {
      return request.sound_before != kNoDoubt && !has_object(store, pack, request.sound_before);
    };
    if ((request.afresh && history.packs.size() > kMostPacks) ||
        std::ranges::any_of(history.packs, is_damaged))
      history = {};
    const bool doomed = std::ranges::any_of(request.doomed, [&](const std::string& path) {
      return os::is_within(checkout.repository.common, path);
    });
    const bool due = history.held == Held::not_yet || history.held == Held::disk_full ||
                     request.afresh || doomed;
    if (!due || !checkout.repository.readable) continue;
    // Linked worktrees share their objects, and so their packs.
    for (const Checkout& other : checkouts) {
      if (history.packs.empty() && other.repository.common == checkout.repository.common)
        history = other.repository.history;
    }
    save_history(store, checkout.git(), checkout.repository, doomed);
  }
}

}  // namespace

Snapshot capture(Store& store, const Request& request, const Snapshot& known) {
  Walked walked = walk(store, request, known);
  Contents contents(store, request, walked);
  contents.review_borrowed(known);
  contents.save_unheld();
  if (request.effort == Effort::save) save_histories(store, request, walked.checkouts);
  Snapshot snapshot{.entries = std::make_shared<Entries>(std::move(walked.entries)),
                    .base = request.named ? nullptr : known.base,
                    .linked = std::move(walked.linked),
                    .whole = walked.whole};
  for (Checkout& checkout : walked.checkouts)
    snapshot.repositories.push_back(std::move(checkout.repository));
  return snapshot;
}

}  // namespace undo
