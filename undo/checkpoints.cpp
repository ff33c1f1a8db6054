#include "undo/checkpoints.hpp"

#include <fcntl.h>
#include <sys/time.h>

#include <algorithm>
#include <cstdio>
#include <map>

#include "os/file.hpp"
#include "os/path.hpp"
#include "project/services/service.hpp"
#include "undo/calls/open_calls.hpp"
#include "undo/capture/coverage.hpp"
#include "undo/capture/repository.hpp"
#include "undo/capture/request.hpp"
#include "undo/databases/watch.hpp"
#include "undo/store/marks.hpp"
#include "undo/store/objects.hpp"
#include "undo/trim.hpp"

namespace undo {
namespace {

using project::Gap;
using project::Lack;
using Stage = Ticket::Stage;

constexpr Time kCountInterval = 3600 * kSecond;
constexpr std::chrono::minutes kLongestSlice{5};

// One hook's work on the store.
class Visit {
 public:
  Visit(const Settings& settings, const Call& call, News& news)
      : settings_(settings), call_(call), news_(news) {}

  void begin(const Scope& scope, project::Protection& protection) {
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
    const Soundness soundness(store_, call_.session);
    open.named = capture_named(open.scope, soundness.known_before());
    const Time sound_before =
        open.scope.opaque && soundness.is_due() ? soundness.known_before() : kNoDoubt;
    if (open.scope.opaque) open.project = calls_.project_now(store_.project(), sound_before);
    protection.linked = open.project.linked;
    if (sound_before != kNoDoubt && os::Clock::now() < deadline_) soundness.confirm();
    for (const Snapshot* snapshot : {&open.named, &open.project})
      std::ranges::move(gaps_in(*snapshot, store_.project(), settings_.limits),
                        std::back_inserter(news_.gaps));
    settle(false);
    if (open.scope.empty()) return;
    const os::Deadline patience = os::Clock::now() + settings_.database_budget;
    for (const project::Service& service : scope.databases) {
      if (const auto state = save_database(store_, service, sound_before, patience, news_.gaps))
        open.databases.push_back(*state);
    }

    for (const Ticket& other : tickets_in(store_.state_directory())) {
      if (other.stage != Stage::settled) open.beside.push_back(other.number);
    }
    Ticket ticket = Ticket::of(call_);
    ticket.number = open.record.number = store_.next_number();
    if (calls_.files().write_open_call(ticket.name(), open)) {
      protection.checkpoint = ticket.number;
    } else {
      news_.gaps.push_back(whole_gap(Lack::disk_full));
    }
  }

  void end(const Ticket& ticket) {
    const auto open = calls_.files().read_open_call(ticket.name());
    if (!open) return;
    const bool goes_on = open->background || call_.background;
    const Record record = calls_.changes_of(*open, Stage::running, !goes_on);
    advance(ticket, record, goes_on ? std::optional(Stage::background) : std::nullopt);
    report(record);
    news_.records.push_back(record);
    for (const DatabaseChange& change : record.databases) {
      if (change.file.empty()) news_.changed.push_back(change.before);
      if (!change.seen)
        news_.remarks.push_back("The database " + change.before.title +
                                " could not be read after that call (" + change.obstacle +
                                "), so a loss in it would go unnoticed. Checkpoint " +
                                std::to_string(record.number) + " holds it as it was before.");
    }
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
      if (ticket.stage != Stage::lingering) news_.records.push_back(record);
    }
  }

  bool needs_trimming() {
    const Ledger ledger = store_.ledger();
    if (ledger.counted == 0) store_.set_counted(ledger.bytes);
    const bool is_due = ledger.counted != 0 && time_now() - ledger.counted > kCountInterval;
    return is_due || ledger.bytes > settings_.limits.max_bytes || calls_.files().left_a_base();
  }

 private:
  Snapshot capture_named(const Scope& scope, Time sound_before) {
    const auto is_tree = [](const Target& target) {
      return target.tree && state_of(target.path).kind == Kind::folder;
    };
    // For single files, reading what is known of the project would cost more than it saves.
    std::optional<Snapshot> known;
    if (!scope.repositories.empty() || std::ranges::any_of(scope.targets, is_tree))
      known = calls_.files().read_snapshot(project_name(store_.project()));
    Request request = named_request(scope, Effort::save, deadline_);
    request.sound_before = sound_before;
    return capture(store_, request, known.value_or(Snapshot()));
  }

  void advance(const Ticket& ticket, const Record& record, std::optional<Stage> next) {
    if (!calls_.advance(ticket, record, next)) news_.gaps.push_back(whole_gap(Lack::disk_full));
  }

  void report(const Record& record) {
    auto surprise = surprise_in(store_, record, os::Clock::now() + settings_.budget / 3);
    if (!surprise) return;
    const std::string what =
        std::to_string(record.started) + some_of(surprise->lost) + some_of(surprise->databases);
    if (!record.finished && !is_untold(settings_, what)) return;
    news_.surprises.push_back(*std::move(surprise));
    std::map<std::string, std::vector<std::string>> by_writer;
    for (const Change& change : record.changes) {
      if (change.lost && !change.writer.empty())
        by_writer[change.writer].emplace_back(os::seen_from(record.project, change.path));
    }
    for (const auto& [session, files] : by_writer)
      post(store_, session,
           {"A call in another session destroyed what this one had just written: " +
                some_of(files) + '.',
            record.number});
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
bool save_project(const Settings& settings, const std::string& session,
                  std::chrono::milliseconds time) {
  const os::Deadline deadline = os::Clock::now() + time;
  Store store(settings, deadline);
  OpenCalls calls(store, deadline);
  const Soundness soundness(store, session);
  soundness.demand();
  const Snapshot& snapshot = calls.project_now(store.project(), soundness.known_before(), true);
  if (os::Clock::now() < deadline) soundness.confirm();
  ::utimes(store.path_of(project_name(store.project())).c_str(), nullptr);  // It is in use.
  return std::ranges::count(gaps_in(snapshot, store.project(), settings.limits), Lack::late,
                            &Gap::cause) == 0;
}

void save_databases(const Settings& settings, const Backlog& backlog) {
  const os::Deadline deadline = os::Clock::now() + kLongestSlice;
  Store store(settings, deadline);
  std::vector<Gap> unheard;
  for (const project::Service& service : backlog.databases)
    save_database(store, service, 0, deadline, unheard);
  for (const DatabaseState& earlier : backlog.changed) look_at(store, earlier, true, deadline);
}

}  // namespace

project::Protection before_call(const Settings& settings, const Call& call, const Scope& scope) {
  if (!settings.limits.enabled || scope.empty()) return preview(settings, scope);
  project::Protection protection;
  News news = visit_store(settings, call, [&](Visit& visit) { visit.begin(scope, protection); });
  for (Gap& gap : news.gaps) protection.add(std::move(gap));
  return protection;
}

void withdraw(const Settings& settings, const Call& call) {
  const auto ticket = find_ticket(settings, [&](const Ticket& open) {
    return open.stage == Stage::running && open.call == Ticket::of(call).call;
  });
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
    // A call with no checkpoint at all could destroy anything unnoticed, so each is told of.
    if (gap.path == "/") return gap.cause == Lack::off;
    if (!is_news.contains(what)) is_news[what] = is_untold(settings, what);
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

std::optional<std::string> saved_text(const Settings& settings, const Id& id,
                                      const std::vector<Repository>& lenders) {
  const os::Deadline deadline = os::Clock::now() + settings.budget / 3;
  const Store store(settings, deadline, Store::Access::looking);
  auto text = read_object(store, id);
  for (const Repository& lender : lenders) {
    if (!text) text = git_for(store, lender, deadline).run({"cat-file", "blob", hex_of(id)});
  }
  return text;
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

void catch_up(const Settings& settings, const std::string& session, const Backlog& backlog) {
  const std::string folder = store_folder(settings.state_directory);
  if (!settings.limits.enabled && !state_of(folder).exists()) return;
  try {
    if (!backlog.databases.empty() || !backlog.changed.empty()) save_databases(settings, backlog);
    if (settings.limits.enabled && backlog.project && !is_too_wide(settings)) {
      const os::Descriptor turn =
          os::open_private(folder + "/marks/" + hex_of(id_of(settings.project)), O_RDWR | O_CREAT);
      if (!os::lock(turn, os::Deadline())) return;  // Another process is at it.
      // In growing slices, each of which is stored, so that a call can build on the work so far.
      std::chrono::milliseconds slice = settings.budget / 3;
      while (slice < kLongestSlice && !save_project(settings, session, slice)) slice *= 2;
    }
    if (backlog.project) trim(settings);
  } catch (const std::exception&) {
    // Nobody is there to be told. The next call meets the same fault, and says so.
  }
}

}  // namespace undo
