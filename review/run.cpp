#include "review/run.hpp"

#include <algorithm>
#include <stdexcept>

#include "os/file.hpp"
#include "os/path.hpp"
#include "review/rebuilt.hpp"
#include "text/strings.hpp"
#include "undo/restore/journal.hpp"

namespace review {
namespace {

std::vector<hook::Story> heads_of_stories(const std::string& state_directory) {
  const std::string folder = state_directory + "/sessions/";
  std::vector<hook::Story> stories;
  for (const std::string& name :
       os::list_directory(folder, SIZE_MAX).value_or(std::vector<std::string>())) {
    if (auto story =
            name.ends_with(".story") ? hook::read_story(folder + name, true) : std::nullopt)
      stories.push_back(*std::move(story));
  }
  return stories;
}

std::optional<hook::Story> chosen(std::vector<hook::Story> stories, const undo::Store& store,
                                  const std::string& typed) {
  const std::string home = os::real_path(store.settings().home);
  const auto is_here = [&](const std::string& project) {
    const auto holds = [&](const std::string& outer, const std::string& inner) {
      return os::is_within(inner, outer) && !os::is_within(home, outer);
    };
    return project == store.project() || holds(project, store.project()) ||
           holds(store.project(), project);
  };
  const bool exact = std::ranges::count(stories, typed, &hook::Story::session) > 0;
  std::erase_if(stories, [&](const hook::Story& story) {
    if (typed.empty()) return !is_here(story.project);
    return exact ? story.session != typed
                 : !text::lower(story.session).starts_with(text::lower(typed));
  });
  if (!typed.empty() && stories.size() > 1)
    throw std::runtime_error("Several sessions begin with '" + typed + "', such as " +
                             stories[0].session + " and " + stories[1].session + '.');
  const auto latest = std::ranges::max_element(stories, {}, &hook::Story::last);
  return latest == stories.end() ? std::nullopt : std::optional(std::move(*latest));
}

}  // namespace

Run find_run(undo::Store& store, const std::string& session, bool settle) {
  const std::string& state = store.settings().state_directory;
  auto story = chosen(heads_of_stories(state), store, session);
  if (story) story = hook::read_story(hook::story_path(state, story->session));
  Run run{.is_rebuilt = !story};
  if (!story) story = chosen(stories_in_log(state), store, session);
  if (!story)
    throw std::runtime_error(session.empty() ? "No session is recorded in " + store.project() + '.'
                                             : "Nothing is recorded of the session '" + session +
                                                   "'. `jev-autopilot report` lists the others.");
  run.story = *std::move(story);
  if (run.is_rebuilt) add_prompts(state, run.story);

  std::vector<undo::Record> records = undo::journal(
      store,
      [&](const undo::Record& record) {
        return record.by_undo || record.session == run.story.session;
      },
      settle);
  for (const undo::Record& record : records) {
    if (!run.undone.contains(record.number))
      run.undone.insert(record.reverses.begin(), record.reverses.end());
  }
  std::erase_if(records, [](const undo::Record& record) { return record.by_undo; });
  // The session may have begun under an earlier release.
  std::vector<hook::Chapter>& chapters = run.story.chapters;
  if (chapters.empty() || (!records.empty() && records.back().started < chapters.front().began))
    chapters.emplace(chapters.begin());
  run.calls.resize(chapters.size());
  for (auto record = records.rbegin(); record != records.rend(); ++record)
    run.calls[run.story.chapter_at(record->started)].push_back(std::move(*record));
  return run;
}

}  // namespace review
