#include "undo/checkpoints.hpp"

#include <fcntl.h>
#include <sys/time.h>

#include <algorithm>
#include <cstdio>
#include <map>

#include "os/file.hpp"
#include "os/path.hpp"
#include "undo/calls/open_calls.hpp"
#include "undo/capture/coverage.hpp"
#include "undo/capture/request.hpp"
#include "undo/store/objects.hpp"
#include "undo/trim.hpp"

namespace undo {
namespace {

using project::Gap;
using project::Lack;
using Stage = Ticket::Stage;

constexpr Time kCountInterval = 3600 * kSecond;
constexpr std::chrono::minutes kLongestSlice{5};

// The mark is an empty file, which can mostly be made on a full disk too.
bool is_untold(const Settings& settings, const std::string& what) {
  const std::string mark = store_folder(settings.state_directory) + "/marks/" + hex_of(id_of(what));
  return os::open_private(mark, O_WRONLY | O_CREAT | O_EXCL) || errno != EEXIST;
}

// One hook's work on the store.
class Visit {
 public:
  Visit(const Settings& settings, const Call& call, News& news)
      : settings_(settings), call_(call), news_(news) {}

  // Returns the number of the checkpoint.
  int64_t begin(const Scope& scope) {
    OpenCall open{.record = {.project = store_.project(),
                             .session = call_.session,
                             .tool = call_.tool,
                             .text = call_.text,
                             .started = time_now()},
                  .scope = resolved(scope),
                  .background = call_.background};

    if (scope.opaque && is_too_wide(settings_)) {
      open.scope.opaque = false;
      news_.gaps.push_back(whole_gap(Lack::too_wide));
    }
    // What the call names comes first, in case time runs out.
    open.named = capture_named(open.scope);
    if (open.scope.opaque) open.project = calls_.project_now(store_.project(), Effort::save);
    for (const Snapshot* snapshot : {&open.named, &open.project})
      std::ranges::move(gaps_in(*snapshot, store_.project(), settings_.limits),
                        std::back_inserter(news_.gaps));
    settle(false);
    if (open.scope.empty()) return 0;

    for (const Ticket& other : tickets_in(store_.state_directory())) {
      if (other.stage != Stage::settled) open.beside.push_back(other.number);
    }
    Ticket ticket = Ticket::of(call_);
    ticket.number = open.record.number = store_.next_number();
    if (calls_.files().write_open_call(ticket.name(), open)) return ticket.number;
    news_.gaps.push_back(whole_gap(Lack::disk_full));
    return 0;
  }

  void end(const Ticket& ticket) {
    const auto open = calls_.files().read_open_call(ticket.name());
    if (!open) return;
    const bool goes_on = open->background || call_.background;
    const Record record = calls_.changes_of(*open, Stage::running, !goes_on);
    advance(ticket, record, goes_on ? std::optional(Stage::background) : std::nullopt);
    report(record);
  }

  void settle(bool with_background) {
    const std::string owner = Ticket::of(call_).owner;
    for (const Ticket& ticket : tickets_in(store_.state_directory())) {
      const bool goes_on = ticket.goes_on();
      if (ticket.owner != owner || ticket.stage == Stage::settled || (goes_on && !with_background))
        continue;
      const auto open = calls_.files().read_open_call(ticket.name());
      if (!open) continue;
      const Record record = calls_.changes_of(*open, ticket.stage, false);
      advance(ticket, record, goes_on ? Stage::lingering : Stage::settled);
      // Any other may have been refused, and then what is gone was removed by the user.
      if (goes_on) report(record);
    }
  }

  bool needs_trimming() {
    const Ledger ledger = store_.ledger();
    if (ledger.counted == 0) store_.set_counted(ledger.bytes);
    const bool is_due = ledger.counted != 0 && time_now() - ledger.counted > kCountInterval;
    return is_due || ledger.bytes > settings_.limits.max_bytes || calls_.files().left_a_base();
  }

 private:
  Snapshot capture_named(const Scope& scope) {
    const auto is_tree = [](const Target& target) {
      return target.tree && state_of(target.path).kind == Kind::folder;
    };
    // For single files, reading what is known of the project would cost more than it saves.
    std::optional<Snapshot> known;
    if (!scope.repositories.empty() || std::ranges::any_of(scope.targets, is_tree))
      known = calls_.files().read_snapshot(project_name(store_.project()));
    return capture(store_, named_request(scope, Effort::save, deadline_),
                   known.value_or(Snapshot()));
  }

  void advance(const Ticket& ticket, const Record& record, std::optional<Stage> next) {
    if (!calls_.advance(ticket, record, next)) news_.gaps.push_back(whole_gap(Lack::disk_full));
  }

  void report(const Record& record) {
    auto surprise = surprise_in(store_, record, os::Clock::now() + settings_.budget / 3);
    if (!surprise) return;
    const std::string what = std::to_string(record.started) + some_of(surprise->lost);
    if (record.finished || is_untold(settings_, what))
      news_.surprises.push_back(*std::move(surprise));
  }

  const Settings& settings_;
  const Call& call_;
  News& news_;
  const os::Deadline deadline_ = os::Clock::now() + settings_.budget;
  Store store_{settings_, deadline_};
  OpenCalls calls_{store_, deadline_};
};

template <typename Job>
News visit_store(const Settings& settings, const Call& call, Job job) {
  News news;
  try {
    const bool needs_trimming = [&] {
      Visit visit(settings, call, news);
      job(visit);
      return visit.needs_trimming();
    }();
    if (needs_trimming) trim(settings);
  } catch (const std::exception& error) {
    news.gaps.push_back(whole_gap(Lack::disk_full, error.what()));
  }
  return news;
}

// The newest that `matches`.
template <typename Matches>
std::optional<Ticket> find_ticket(const Settings& settings, Matches matches) {
  auto tickets =
      settings.limits.enabled ? tickets_in(settings.state_directory) : std::vector<Ticket>();
  const auto found = std::find_if(tickets.rbegin(), tickets.rend(), matches);
  return found == tickets.rend() ? std::nullopt : std::optional(*found);
}

// Whether nothing was left for lack of time.
bool save_project(const Settings& settings, std::chrono::milliseconds time, bool afresh) {
  const os::Deadline deadline = os::Clock::now() + time;
  Store store(settings, deadline);
  OpenCalls calls(store, deadline);
  const Snapshot& snapshot = calls.project_now(store.project(), Effort::save, afresh);
  ::utimes(store.path_of(project_name(store.project())).c_str(), nullptr);  // It is in use.
  return std::ranges::count(gaps_in(snapshot, store.project(), settings.limits), Lack::late,
                            &Gap::cause) == 0;
}

}  // namespace

project::Protection before_call(const Settings& settings, const Call& call, const Scope& scope) {
  if (!settings.limits.enabled || scope.empty()) return preview(settings, scope);
  project::Protection protection;
  News news = visit_store(settings, call,
                          [&](Visit& visit) { protection.checkpoint = visit.begin(scope); });
  for (Gap& gap : news.gaps) protection.add(std::move(gap));
  return protection;
}

void withdraw(const Settings& settings, int64_t checkpoint) {
  const auto ticket =
      find_ticket(settings, [&](const Ticket& open) { return open.number == checkpoint; });
  if (ticket)
    ::unlink(os::join_path(store_folder(settings.state_directory), ticket->name()).c_str());
}

std::vector<std::string> untold(const Settings& settings, const std::string& session,
                                std::vector<Gap> gaps) {
  constexpr size_t kMostNamesMarked = 50;
  const bool few = gaps.size() <= kMostNamesMarked;
  std::map<std::string, bool> is_news;
  std::erase_if(gaps, [&](const Gap& gap) {
    // Which files are left over when time or room runs out differs from call to call.
    const std::string what =
        session + settings.project + gap.why + (few && gap.cause < Lack::no_room ? gap.name : "");
    if (gap.cause != Lack::off && !is_news.contains(what))
      is_news[what] = is_untold(settings, what);
    return !is_news[what];
  });
  std::vector<std::string> sentences;
  for (auto& [cause, sentence] : describe(gaps)) sentences.push_back(std::move(sentence));
  return sentences;
}

News after_call(const Settings& settings, const Call& call) {
  const auto ticket = find_ticket(settings, [&](const Ticket& open) {
    return !open.goes_on() && open.call == Ticket::of(call).call;
  });
  if (!ticket) return {};
  return visit_store(settings, call, [&](Visit& visit) { visit.end(*ticket); });
}

void note_prompt(const Settings& settings, const Call& call) {
  auto ticket = find_ticket(settings, [&](const Ticket& open) {
    return open.stage == Stage::running && open.owner == Ticket::of(call).owner;
  });
  if (!ticket) return;
  const std::string folder = store_folder(settings.state_directory);
  const std::string path = os::join_path(folder, ticket->name());
  ticket->stage = Stage::asked;
  ::rename(path.c_str(), os::join_path(folder, ticket->name()).c_str());
}

News between_turns(const Settings& settings, const Call& call) {
  const auto ticket = find_ticket(settings, [&](const Ticket& open) {
    return open.stage != Stage::settled && open.owner == Ticket::of(call).owner;
  });
  if (!ticket) return {};
  return visit_store(settings, call, [](Visit& visit) { visit.settle(true); });
}

void catch_up(const Settings& settings) {
  const std::string folder = store_folder(settings.state_directory);
  if (!settings.limits.enabled && !state_of(folder).exists()) return;
  try {
    if (settings.limits.enabled && !is_too_wide(settings)) {
      const os::Descriptor turn =
          os::open_private(folder + "/marks/" + hex_of(id_of(settings.project)), O_RDWR | O_CREAT);
      if (!os::lock(turn, os::Deadline())) return;  // Another process is at it.
      // In growing slices, each of which is stored, so that a call can build on the work so far.
      std::chrono::milliseconds slice = settings.budget / 3;
      while (slice < kLongestSlice && !save_project(settings, slice, true)) slice *= 2;
    }
    trim(settings);
  } catch (const std::exception&) {
    // Nobody is there to be told. The next call meets the same fault, and says so.
  }
}

}  // namespace undo
