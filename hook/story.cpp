#include "hook/story.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <fstream>

#include "hook/session_files.hpp"
#include "os/file.hpp"

namespace hook {
namespace {

using text::field;
using text::integer_field;
using text::string_field;

void add_line(Story& story, const Json& line) {
  const undo::Time time = integer_field(line, "time");
  if (line.contains("prompt") || story.chapters.empty())
    story.chapters.push_back({line.contains("prompt") ? time : 0, string_field(line, "prompt")});
  Chapter& chapter = story.chapters.back();
  for (std::string& path : text::strings_field(line, "files"))
    chapter.files[integer_field(line, "checkpoint")].push_back(std::move(path));
  if (line.contains("checks")) {
    chapter.checks = string_field(line, "checks");
    chapter.checks_in_words = string_field(line, "checks_in_words");
  }
  if (field(line, "weakened").is_array()) chapter.weakened = line["weakened"];
  for (const Json& deed : field(line, "irreversible"))
    chapter.irreversible.push_back({string_field(deed, "kind"), string_field(deed, "what"), time,
                                    text::strings_field(deed, "pushed")});
  const auto clear = [&](const std::string& digest) {
    for (Chapter& earlier : story.chapters)
      std::erase_if(earlier.troubles,
                    [&](const Trouble& one) { return !digest.empty() && one.digest == digest; });
  };
  if (line.contains("cleared")) clear(string_field(line, "cleared"));
  for (const Json& one : field(line, "troubles")) {
    clear(string_field(one, "digest"));
    chapter.troubles.push_back({string_field(one, "kind"), string_field(one, "call"),
                                string_field(one, "why"), string_field(one, "command"),
                                string_field(one, "digest"), integer_field(one, "checkpoint")});
  }
}

}  // namespace

size_t Story::chapter_at(undo::Time time) const {
  const auto after = std::ranges::upper_bound(chapters, time, {}, &Chapter::began);
  return std::max<size_t>(1, after - chapters.begin()) - 1;
}

std::string story_path(const std::string& state_directory, const std::string& session) {
  return session_stem(state_directory, session) + ".story";
}

Json json_of(const Trouble& trouble) {
  return {{"kind", trouble.kind},     {"call", trouble.call},
          {"why", trouble.why},       {"command", trouble.command},
          {"digest", trouble.digest}, {"checkpoint", trouble.checkpoint}};
}

void append_to_story(const std::string& state_directory, const std::string& session,
                     const std::string& project, Json line) {
  const os::Descriptor file =
      os::open_private(story_path(state_directory, session), O_RDWR | O_CREAT | O_APPEND);
  struct stat status {};
  if (!file || !os::lock(file, os::Clock::now() + std::chrono::seconds(1)) ||
      fstat(file.get(), &status) != 0)
    return;
  if (status.st_size == 0)
    os::append_line(file, text::dump({{"format", kStoryFormat},
                                      {"session", session},
                                      {"project", os::real_path(project)}}));
  line["time"] = undo::time_now();
  os::append_line(file, text::dump(line));
}

std::optional<Story> read_story(const std::string& path, bool head_only) {
  std::ifstream file(path);
  std::string line;
  std::getline(file, line);
  const Json head = text::parse_json(line).value_or(Json());
  if (integer_field(head, "format") != kStoryFormat) return std::nullopt;
  Story story{string_field(head, "session"), string_field(head, "project"),
              undo::state_of(path).modified};
  while (!head_only && std::getline(file, line)) {
    if (const auto json = text::parse_json(line); json && json->is_object()) add_line(story, *json);
  }
  return story;
}

}  // namespace hook
