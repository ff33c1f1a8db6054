// What `review` needs of a session beyond its checkpoints. It is a file of JSON lines beside the
// session's state, and hooks only append to it. All of it is redacted.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "text/json.hpp"
#include "undo/store/state.hpp"

namespace hook {

inline constexpr int kStoryFormat = 1;

// Something that the user may have to act on.
struct Trouble {
  std::string kind;  // "lost", "refused", "fenced" or "blocked".
  std::string call;
  std::string why;
  std::string command;     // What the user can type about it; may be empty.
  std::string digest;      // Of a call that did not go through.
  int64_t checkpoint = 0;  // Of a loss.
};

struct Irreversible {
  std::string kind;
  std::string what;
  undo::Time time = 0;
  std::vector<std::string> pushed;  // Commits that were there before the call.
};

// One prompt, and what came of it.
struct Chapter {
  undo::Time began = 0;
  std::string text;
  std::map<int64_t, std::vector<std::string>> files;  // By checkpoint; zero stands for none.
  std::string checks = "none";
  std::string checks_in_words;
  Json weakened = Json::array();
  std::vector<Irreversible> irreversible;
  std::vector<Trouble> troubles;  // Without the calls that have gone through since.
};

struct Story {
  std::string session;
  std::string project;
  undo::Time last = 0;
  std::vector<Chapter> chapters;

  // The one that was under way at that time. There must be some.
  size_t chapter_at(undo::Time time) const;
};

// `line` has some of the keys prompt, files, checks, weakened, irreversible, troubles and cleared.
void append_to_story(const std::string& state_directory, const std::string& session,
                     const std::string& project, Json line);
Json json_of(const Trouble& trouble);

std::string story_path(const std::string& state_directory, const std::string& session);
// Nothing if there is no such story. With `head_only` it has no chapters.
std::optional<Story> read_story(const std::string& path, bool head_only = false);

}  // namespace hook
