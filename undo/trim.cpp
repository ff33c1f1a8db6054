#include "undo/trim.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <unordered_map>

#include "os/file.hpp"
#include "os/path.hpp"
#include "undo/calls/open_calls.hpp"
#include "undo/store/objects.hpp"

namespace undo {
namespace {

constexpr Time kDay = 86'400 * kSecond;
constexpr std::chrono::milliseconds kLockWait{200};

// A file that refers to objects and bases.
struct Holder {
  enum class Type { record, open_call, project };

  std::string name;
  Type type;
  State file;
  bool in_use = false;
};

class Trimmer {
 public:
  explicit Trimmer(Store& store) : store_(store) {}

  void run() {
    list_shared_files();
    const Limits& limits = store_.settings().limits;
    const Time oldest = now_ - std::chrono::nanoseconds(limits.max_age).count();
    bool is_full = false;
    bool has_record = false;
    for (const Holder& holder : holders()) {
      const auto needs = is_full && !holder.in_use ? std::nullopt : needs_of(holder);
      const int64_t total =
          kept_bytes_ + disk_size(holder.file.size) + (needs ? cost_of(*needs) : 0);
      // Past the newest checkpoint some room is left, or every call would trim again.
      const bool too_much = total > (has_record ? limits.room() : limits.max_bytes);
      is_full = is_full || (too_much && !holder.in_use);
      if (!needs || (!holder.in_use && (is_full || holder.file.modified < oldest))) {
        ::unlink(store_.path_of(holder.name).c_str());
        continue;
      }
      for (const std::string& name : *needs) unclaimed_.erase(name);
      kept_bytes_ = total;
      has_record = has_record || holder.type == Holder::Type::record;
    }
    // Hooks wait while this runs, so what there is no time for stays until the next count.
    const os::Deadline deadline = os::Clock::now() + store_.settings().budget / 3;
    for (const auto& [name, bytes] : unclaimed_) {
      if (os::Clock::now() < deadline) {
        ::unlink(store_.path_of(name).c_str());
      } else {
        kept_bytes_ += bytes;
      }
    }
    for (const std::string& fan : store_.list("objects")) {
      if (::rmdir(store_.path_of("objects/" + fan).c_str()) != 0) kept_bytes_ += disk_size(1);
    }
    for (const std::string& name : store_.list("marks")) {
      const std::string path = store_.path_of("marks/" + name);
      if (state_of(path).modified < now_ - 7 * kDay) ::unlink(path.c_str());
    }
    store_.set_counted(kept_bytes_);
  }

 private:
  void list_shared_files() {
    std::vector<std::string> folders{"bases/"};
    for (const std::string& fan : store_.list("objects")) folders.push_back("objects/" + fan + '/');
    for (const std::string& folder : folders) {
      for (const std::string& name : store_.list(folder))
        unclaimed_.emplace(folder + name, disk_size(state_of(store_.path_of(folder + name)).size));
    }
  }

  // Those in use first, and then the newest.
  std::vector<Holder> holders() const {
    std::vector<Holder> all;
    const auto add = [&](const std::string& name, Holder::Type type) -> Holder& {
      return all.emplace_back(Holder{name, type, state_of(store_.path_of(name))});
    };
    for (const std::string& name : store_.list("calls")) add("calls/" + name, Holder::Type::record);
    for (const std::string& name : store_.list("projects")) {
      Holder& holder = add("projects/" + name, Holder::Type::project);
      holder.in_use =
          store_.settings().limits.enabled && holder.name == project_name(store_.project());
    }
    for (const Ticket& ticket : tickets_in(store_.state_directory())) {
      Holder& holder = add(ticket.name(), Holder::Type::open_call);
      const Time age = now_ - holder.file.modified;
      holder.in_use = ticket.stage != Ticket::Stage::settled && age < kDay / 24;
      // Only a late after-hook has any use for a settled call, whose record is a holder of its own.
      if (ticket.stage == Ticket::Stage::settled && age > kDay) holder.file.modified = 0;
    }
    std::ranges::sort(all, std::greater(), [](const Holder& holder) {
      return std::pair(holder.in_use, holder.file.modified);
    });
    return all;
  }

  // The files that it needs and no holder before it has claimed; nothing if it cannot be read.
  std::optional<std::vector<std::string>> needs_of(const Holder& holder) {
    std::vector<std::string> needs;
    const auto need = [&](std::string name) {
      if (unclaimed_.contains(name)) needs.push_back(std::move(name));
    };
    const auto need_content = [&](const State& state) {
      if (state.held == Held::stored && state.hashed()) need(object_name(state.id));
    };
    const auto need_packs = [&](const std::vector<Repository>& repositories) {
      for (const Repository& repository : repositories) {
        for (const Id& pack : repository.history.packs) need(object_name(pack));
      }
    };
    const auto need_snapshot = [&](const Snapshot& snapshot) {
      if (snapshot.base) need(snapshot.base->name);
      for (const Entry& entry : *snapshot.entries) need_content(entry.state);
      need_packs(snapshot.repositories);
    };
    if (holder.type == Holder::Type::record) {
      const auto record = files_.read_record(std::atoll(os::base_name(holder.name).data()));
      if (!record) return std::nullopt;
      for (const Change& change : record->changes) need_content(change.before);
      need_packs(record->lenders);
    } else if (holder.type == Holder::Type::open_call) {
      const auto call = files_.read_open_call(holder.name);
      if (!call) return std::nullopt;
      need_snapshot(call->project);
      need_snapshot(call->named);
    } else {
      const auto snapshot = files_.read_snapshot(holder.name);
      if (!snapshot) return std::nullopt;
      need_snapshot(*snapshot);
    }
    std::ranges::sort(needs);
    needs.erase(std::unique(needs.begin(), needs.end()), needs.end());
    return needs;
  }

  int64_t cost_of(const std::vector<std::string>& names) const {
    int64_t bytes = 0;
    for (const std::string& name : names) bytes += unclaimed_.at(name);
    return bytes;
  }

  Store& store_;
  Files files_{store_};
  const Time now_ = time_now();
  std::unordered_map<std::string, int64_t> unclaimed_;  // Objects and bases, with their sizes.
  int64_t kept_bytes_ = 10 * disk_size(1);              // The store's own folders.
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
  for (const char* folder : {"open", "calls", "projects", "bases", "objects", "marks"})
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
