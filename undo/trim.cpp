#include "undo/trim.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <system_error>
#include <unordered_map>

#include "os/file.hpp"
#include "os/path.hpp"
#include "undo/calls/changes.hpp"
#include "undo/calls/open_calls.hpp"
#include "undo/capture/coverage.hpp"
#include "undo/databases/watch.hpp"
#include "undo/store/marks.hpp"
#include "undo/store/objects.hpp"

namespace undo {
namespace {

constexpr Time kDay = 86'400 * kSecond;
constexpr std::chrono::milliseconds kLockWait{200};

constexpr int64_t kLargeObject = kMegabyte;

// What is kept first when the store is full.
enum class Rank {
  in_use,
  small_loss,  // What a call deleted, and histories.
  noticed,     // A large file or table that the user was told how to restore.
  small,
  large_loss,
  idle,         // The newest state of another project or of a database. It can be read again.
  old_version,  // Of a large file that is still there.
  large_result  // What a call wrote. Only a review, or a call beside it, has a use for it.
};

// A reason to keep some files.
struct Claim {
  Rank rank;
  Time time;
  std::string holder;  // The file that refers to them. It is kept with the first of its claims.
  std::vector<std::string> needs;
  std::string project;  // With the next: to be told if the claim fails.
  std::string subject;
  bool is_extra = false;  // It is no reason to keep its holder.
};

class Trimmer {
 public:
  explicit Trimmer(Store& store) : store_(store) {}

  void run() {
    list_files();
    gather_claims();
    std::ranges::stable_sort(claims_, {},
                             [](const Claim& claim) { return std::pair(claim.rank, -claim.time); });
    std::map<std::pair<std::string, bool>, std::set<std::string>> dropped;
    for (const Claim& claim : claims_) {
      if (!grant(claim) && !claim.subject.empty())
        dropped[{claim.project, claim.rank <= Rank::large_loss}].insert(claim.subject);
    }
    remove_unclaimed();
    for (const auto& [whose, subjects] : dropped) {
      post(store_, whose.first,
           {"The store of checkpoints is full (max_mb), so " +
            std::string(whose.second ? "the saved copies of " : "old versions of ") +
            some_of({subjects.begin(), subjects.end()}) +
            " had to go. Undo can no longer bring those back."});
    }
    store_.set_counted(kept_bytes_);
  }

 private:
  void list_files() {
    std::vector<std::string> folders{"calls/", "open/", "projects/", "databases/", "bases/"};
    for (const std::string& fan : store_.list("objects")) folders.push_back("objects/" + fan + '/');
    for (const std::string& folder : folders) {
      for (const std::string& name : store_.list(folder))
        unclaimed_.emplace(folder + name, disk_size(state_of(store_.path_of(folder + name)).size));
    }
  }

  // When it was last written; zero if that is too long ago.
  Time time_of(const std::string& name) const {
    const Time time = state_of(store_.path_of(name)).modified;
    return time < now_ - std::chrono::nanoseconds(store_.settings().limits.max_age).count() ? 0
                                                                                            : time;
  }

  static void add_needs(const std::vector<Repository>& repositories,
                        std::vector<std::string>& needs) {
    for (const Repository& repository : repositories) {
      for (const Id& pack : repository.history.packs) needs.push_back(object_name(pack));
    }
  }

  static void add_needs(const Snapshot& snapshot, std::vector<std::string>& needs) {
    if (snapshot.base) needs.push_back(snapshot.base->name);
    for (const auto& [path, state] : *snapshot.entries) {
      if (state.held == Held::stored && state.hashed()) needs.push_back(object_name(state.id));
    }
    add_needs(snapshot.repositories, needs);
  }

  void add_needs(const Id& database, std::vector<std::string>& needs) const {
    const DatabaseState state = read_database_state(store_, database).value_or(DatabaseState());
    needs.insert(needs.end(), {object_name(database), object_name(state.address)});
    for (const Part& part : state.parts) needs.push_back(object_name(part.data));
  }

  void gather_claims() {
    for (const std::string& name : store_.list("calls")) {
      const Time time = time_of("calls/" + name);
      if (const auto record =
              time == 0 ? std::nullopt : files_.read_record(std::atoll(name.c_str())))
        claim_for(*record, time);
    }
    for (const std::string& name : store_.list("projects")) {
      Claim claim{Rank::idle, time_of("projects/" + name), "projects/" + name};
      if (store_.settings().limits.enabled && claim.holder == project_name(store_.project()))
        claim.rank = Rank::in_use;
      const auto snapshot = claim.time == 0 && claim.rank != Rank::in_use
                                ? std::nullopt
                                : files_.read_snapshot(claim.holder);
      if (snapshot) add_needs(*snapshot, claims_.emplace_back(claim).needs);
    }
    for (const std::string& name : store_.list("databases")) {
      const Claim claim{Rank::idle, time_of("databases/" + name), "databases/" + name};
      const auto state = id_from(store_.read(claim.holder).value_or(""));
      if (state && claim.time != 0) add_needs(*state, claims_.emplace_back(claim).needs);
    }
    for (const Ticket& ticket : tickets_in(store_.state_directory())) {
      const bool settled = ticket.stage == Ticket::Stage::settled;
      const Time time = time_of(ticket.name());
      // Only a late after-hook has any use for a settled call, whose record has claims of its own.
      const auto call = time == 0 || (settled && now_ - time > kDay)
                            ? std::nullopt
                            : files_.read_open_call(ticket.name());
      if (!call) continue;
      const Rank rank = settled                   ? Rank::large_result
                        : now_ - time < kDay / 24 ? Rank::in_use
                                                  : Rank::large_loss;
      std::vector<std::string>& needs =
          claims_.emplace_back(Claim{rank, time, ticket.name()}).needs;
      add_needs(call->project, needs);
      add_needs(call->named, needs);
      for (const Id& database : call->databases) add_needs(database, needs);
    }
  }

  void claim_for(const Record& record, Time time) {
    const std::string holder = record_name(record.number);
    const auto first = std::ssize(claims_);
    const auto claim = [&](const Id& id, Rank if_small, Rank if_large, std::string_view subject) {
      const auto object = unclaimed_.find(object_name(id));
      if (object != unclaimed_.end())
        claims_.push_back({object->second > kLargeObject ? if_large : if_small,
                           time,
                           holder,
                           {object->first},
                           record.project,
                           std::string(subject),
                           if_large == Rank::large_result});
    };
    for (const Change& change : record.changes) {
      const bool is_loss = change.lost || change.removes();
      if (change.before.held == Held::stored && change.before.hashed())
        claim(change.before.id, is_loss ? Rank::small_loss : Rank::small,
              change.lost ? Rank::noticed
              : is_loss   ? Rank::large_loss
                          : Rank::old_version,
              os::seen_from(record.project, change.path));
      if (change.after.held == Held::stored && change.after.hashed())
        claim(change.after.id, Rank::idle, Rank::large_result, "");
    }
    for (const DatabaseChange& change : record.databases) {
      const bool is_loss = !losses_in(change).empty();
      claim(change.before.address, Rank::small_loss, Rank::small_loss, "");
      for (const Part& part : change.before.parts)
        claim(part.data, is_loss ? Rank::small_loss : Rank::small,
              is_loss ? Rank::noticed : Rank::old_version,
              part_title(part) + " in " + change.before.title);
    }
    for (const Repository& lender : record.lenders) {
      const auto is_it = [&](const RepositoryChange& change) {
        return change.before.tree == lender.tree && is_wrecked(change);
      };
      for (const Id& pack : lender.history.packs)
        claim(pack, Rank::small_loss,
              std::ranges::any_of(record.repositories, is_it) ? Rank::noticed : Rank::large_loss,
              "the commits in " + std::string(os::seen_from(record.project, lender.folder)));
    }
    if (!record.repositories.empty() ||
        std::all_of(claims_.begin() + first, claims_.end(), std::mem_fn(&Claim::is_extra)))
      claims_.push_back({Rank::small, time, holder});
    newest_ = std::max(newest_, time);
  }

  bool grant(const Claim& claim) {
    if (claim.is_extra && unclaimed_.contains(claim.holder)) return false;
    std::set<std::string> names(claim.needs.begin(), claim.needs.end());
    names.insert(claim.holder);
    int64_t total = kept_bytes_;
    for (const std::string& name : names)
      total += unclaimed_.contains(name) ? unclaimed_.at(name) : 0;
    // Past the newest checkpoint some room is left, or every call would trim again.
    const Limits& limits = store_.settings().limits;
    if (total != kept_bytes_ && claim.rank != Rank::in_use &&
        total > (claim.time == newest_ ? limits.max_bytes : limits.room()))
      return false;
    for (const std::string& name : names) unclaimed_.erase(name);
    kept_bytes_ = total;
    return true;
  }

  void remove_unclaimed() {
    // What refers to objects goes before them, so that a kill leaves nothing dangling.
    const auto is_shared = [](const std::string& name) {
      return name.starts_with("objects/") || name.starts_with("bases/");
    };
    for (const auto& [name, bytes] : unclaimed_) {
      if (!is_shared(name)) ::unlink(store_.path_of(name).c_str());
    }
    // Hooks wait while this runs, so what there is no time for stays until the next count.
    const os::Deadline deadline = os::Clock::now() + store_.settings().budget / 3;
    for (const auto& [name, bytes] : unclaimed_) {
      if (is_shared(name) &&
          (os::Clock::now() >= deadline || ::unlink(store_.path_of(name).c_str()) != 0))
        kept_bytes_ += bytes;
    }
    for (const std::string& fan : store_.list("objects")) {
      if (::rmdir(store_.path_of("objects/" + fan).c_str()) != 0) kept_bytes_ += disk_size(1);
    }
    for (const std::string folder : {"marks/", "news/"}) {
      for (const std::string& name : store_.list(folder)) {
        const std::string path = store_.path_of(folder + name);
        if (state_of(path).modified < now_ - 7 * kDay) ::unlink(path.c_str());
      }
    }
  }

  Store& store_;
  Files files_{store_};
  const Time now_ = time_now();
  Time newest_ = 0;  // Of the records.
  std::vector<Claim> claims_;
  std::unordered_map<std::string, int64_t> unclaimed_;  // The store's files, with their sizes.
  int64_t kept_bytes_ = 14 * disk_size(1);              // Its own folders, and a few letters.
};

}  // namespace

void trim(const Settings& settings) {
  if (!settings.limits.drops_old) return;
  try {
    Store store(settings, os::Clock::now() + kLockWait, Store::Access::alone);
    Trimmer(store).run();
  } catch (const std::system_error&) {
    // It is busy.
  }
}

void clear_store(const Settings& settings) {
  Store store(settings, os::Clock::now() + std::chrono::seconds(30), Store::Access::alone);
  // What refers to objects goes before them, so that a kill leaves nothing dangling.
  for (const char* folder :
       {"open", "calls", "projects", "databases", "bases", "objects", "marks", "news"})
    remove_tree(store.path_of(folder));
  store.set_counted(0);
}

int64_t store_bytes(const Settings& settings) {
  int64_t bytes = 0;
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator
           file(store_folder(settings.state_directory), error),
       end;
       !error && file != end; file.increment(error))
    bytes += disk_size(state_of(file->path()).size);
  return bytes;
}

}  // namespace undo
