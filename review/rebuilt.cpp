#include "review/rebuilt.hpp"

#include <cstdlib>
#include <ctime>
#include <map>
#include <utility>

#include "hook/log.hpp"
#include "hook/run.hpp"
#include "hook/session_files.hpp"
#include "os/file.hpp"
#include "report/recent.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace review {
namespace {

using text::string_field;

undo::Time time_of(const Json& line) {
  std::tm parts{};
  const char* rest = ::strptime(string_field(line, "time").c_str(), "%Y-%m-%dT%H:%M:%S", &parts);
  const double fraction = rest == nullptr ? 0 : std::strtod(rest, nullptr);
  return ::timegm(&parts) * undo::kSecond + static_cast<undo::Time>(fraction * undo::kSecond);
}

void add_line(const Json& line, hook::Story& story, undo::Time& ended) {
  if (story.chapters.empty() || ended != 0) story.chapters.push_back({std::exchange(ended, 0)});
  story.last = time_of(line);
  if (story.project.empty()) story.project = string_field(line, "project");
  const std::string& verdict = string_field(line, "verdict");
  std::vector<hook::Trouble>& troubles = story.chapters.back().troubles;
  if (string_field(line, "event") == "Stop") {
    if (verdict != "nudge") ended = story.last;
  } else if (hook::is_surprise(line)) {
    const std::string& checkpoint = string_field(line, "checkpoint");
    troubles.push_back({"lost", string_field(line, "input"),
                        "It destroyed " + string_field(line, "lost") + '.',
                        "jev-autopilot undo " + checkpoint, "", std::atoll(checkpoint.c_str())});
  } else if (verdict == "deny" && !text::flag_field(line, "observe")) {
    const std::string& reason = string_field(line, "reason");
    troubles.push_back({"refused", string_field(line, "input"), reason.substr(0, reason.find(" [")),
                        "jev-autopilot explain " + string_field(line, "rule")});
  }
}

}  // namespace

std::vector<hook::Story> stories_in_log(const std::string& state_directory) {
  std::map<std::string, std::pair<hook::Story, undo::Time>> sessions;
  for (const char* ending : {".1", ""}) {
    report::LogTail(hook::log_path(state_directory) + ending).drain([&](const Json& line) {
      auto& [story, ended] = sessions[string_field(line, "session")];
      add_line(line, story, ended);
    });
  }
  std::vector<hook::Story> stories;
  for (auto& [session, found] : sessions) {
    if (session == hook::kSampleSession) continue;
    found.first.session = session;
    found.first.project = os::real_path(found.first.project);
    stories.push_back(std::move(found.first));
  }
  return stories;
}

void add_prompts(const std::string& state_directory, hook::Story& story) {
  std::vector<std::string> prompts =
      hook::SessionFiles(state_directory, story.session).session().prompts;
  for (size_t i = story.chapters.size(); i-- > 0 && !prompts.empty(); prompts.pop_back())
    story.chapters[i].text = i == 0 ? text::join(prompts, " / ") : prompts.back();
}

}  // namespace review
