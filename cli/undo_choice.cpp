#include "cli/undo_choice.hpp"

#include <algorithm>
#include <iostream>
#include <stdexcept>

#include "cli/terminal.hpp"
#include "os/path.hpp"
#include "review/run.hpp"
#include "text/strings.hpp"
#include "undo/calls/changes.hpp"
#include "undo/capture/coverage.hpp"
#include "undo/restore/journal.hpp"

namespace cli {
namespace {

bool touches_any(const undo::Record& record, const std::vector<std::string>& paths) {
  return paths.empty() || std::ranges::any_of(paths, [&](const std::string& path) {
           return std::ranges::any_of(record.changes,
                                      [&](const undo::Change& change) {
                                        return os::is_within(change.path, path);
                                      }) ||
                  std::ranges::any_of(record.databases, [&](const undo::DatabaseChange& change) {
                    return os::is_within(change.file, path);
                  });
         });
}

}  // namespace

std::string nothing_here(const undo::Settings& settings) {
  return "No call has changed anything in " + settings.project +
         ", as far as checkpoints go back." +
         (settings.limits.enabled ? "" : " Undo is off in your config.yaml.");
}

std::vector<undo::Record> chosen_calls(undo::Store& store, const UndoOptions& options,
                                       const undo::Choice& choice) {
  const bool settle = !options.dry_run;
  const std::string typed(text::trim(options.to.empty() ? options.id : options.to));
  if (typed.empty()) {
    std::vector<undo::Record> calls = undo::journal_here(store, settle);
    const std::string session = session_meant(options.session);
    std::erase_if(calls, [&](const auto& call) {
      return call.by_undo || undo::only_adds_branches(call) || !touches_any(call, choice.only) ||
             !call.session.starts_with(session);
    });
    const auto sure =
        options.force ? calls.end() : std::ranges::find_if(calls, undo::is_surely_a_change);
    if (sure != calls.end() && sure != calls.begin()) {
      std::cout << "Passing over call " << calls.front().number
                << ": it was never seen to end, and what changed may be your own work.\n";
    }
    if (!calls.empty()) return {std::move(sure == calls.end() ? calls.front() : *sure)};
    throw std::runtime_error(options.only.empty()
                                 ? nothing_here(store.settings())
                                 : "No call has changed " + text::join(options.only, " or ") + '.');
  }
  const auto is_it = [&](const undo::Record& record) {
    return std::to_string(record.number) == typed;
  };
  std::vector<undo::Record> calls = undo::journal(store, is_it, settle);
  if (calls.empty())
    throw std::runtime_error("There is no checkpoint '" + typed +
                             "'. See: jev-autopilot undo --list");
  if (!options.to.empty()) {
    const undo::Record first = calls.front();
    calls = undo::journal(
        store,
        [&](const undo::Record& record) {
          return is_it(record) ||
                 (record.number > first.number && !record.by_undo &&
                  (os::is_within(record.project, first.project) ||
                   os::is_within(first.project, record.project)) &&
                  (record.project == first.project || touches_any(record, {first.project})));
        },
        settle);
  }
  const auto is_touched = [&](const undo::Record& record) {
    return touches_any(record, choice.only);
  };
  if (std::ranges::none_of(calls, is_touched))
    throw std::runtime_error("Call " + typed + " did not change " +
                             text::join(options.only, " or ") + '.');
  return calls;
}

std::vector<undo::Record> calls_since_prompt(undo::Store& store, const UndoOptions& options,
                                             std::string& text,
                                             std::vector<undo::LeftAlone>& left) {
  review::Run run = review::find_run(store, session_meant(options.session), !options.dry_run);
  size_t number = run.calls.size();
  while (number > 0 && std::ranges::none_of(run.calls[number - 1], undo::is_surely_a_change))
    --number;
  if (number == 0)
    throw std::runtime_error("No checkpoint holds a change from the session " + run.story.session +
                             '.');
  if (const std::string_view typed = text::trim(options.prompt); !typed.empty()) {
    const size_t last = number;
    number = text::all_digits(typed) && typed.size() < 9 ? std::stoul(std::string(typed)) : 0;
    if (number == 0 || number > run.calls.size())
      throw std::runtime_error("There is no prompt '" + options.prompt + "': the session has " +
                               text::count_of(run.calls.size(), "prompt") +
                               ". See: jev-autopilot review");
    if (number > last)
      throw std::runtime_error("Nothing that a checkpoint holds has changed since prompt " +
                               std::to_string(number) + '.');
  }
  const auto is_open = [&](const undo::Record& call) {
    return undo::is_surely_a_change(call) && !run.undone.contains(call.number);
  };
  for (size_t earlier = text::trim(options.prompt).empty() ? number : 0; earlier > 0; --earlier) {
    if (std::ranges::none_of(run.calls[earlier - 1], is_open)) continue;
    number = earlier;
    break;
  }
  text = "undo --prompt " + std::to_string(number);
  std::cout << painted(wrapped("Back to before prompt " + std::to_string(number) + ": " +
                               text::clip(text::replace_all(run.story.chapters[number - 1].text,
                                                            "\n", " "),
                                          200)),
                       Colour::bold)
            << '\n';
  std::vector<undo::Record> calls;
  for (size_t i = run.calls.size(); i-- > number - 1;) {
    const hook::Chapter& chapter = run.story.chapters[i];
    for (const hook::Irreversible& deed : chapter.irreversible)
      left.push_back({"what was done elsewhere", deed.what, true});
    for (const auto& [checkpoint, paths] : chapter.files) {
      if (std::ranges::count(run.calls[i], checkpoint, &undo::Record::number) == 0)
        left.push_back({undo::some_of(paths), "no checkpoint holds it", true});
    }
    std::move(run.calls[i].rbegin(), run.calls[i].rend(), std::back_inserter(calls));
  }
  // If all are marked as undone, an undo may have been killed, and this one finishes it.
  if (std::ranges::any_of(calls, is_open))
    std::erase_if(calls,
                  [&](const undo::Record& call) { return run.undone.contains(call.number); });
  return calls;
}

}  // namespace cli
