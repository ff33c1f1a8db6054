#pragma once

#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "text/json.hpp"

namespace browser {

using Origins = std::set<std::string>;

inline constexpr int kUsualMostActions = 25;

// Text that the caller supplied. Jev picks among values by name, and never writes one.
struct SuppliedValue {
  std::string name;
  std::string text;
  bool secret = false;
  std::string file;  // Its full path, when it names a file and the task may upload.
  std::string list;  // The name that it was given under, when that was together with others.
};

// Whose logins a task has: a temporary profile, a named one, or the person's running Chrome.
struct Identity {
  std::string profile;
  std::optional<std::string> attach;  // Chrome's user data folder; empty for the usual ones.

  bool operator==(const Identity&) const = default;
  bool operator<(const Identity& other) const {
    return std::tie(profile, attach) < std::tie(other.profile, other.attach);
  }
};

// What lets a call run: a person's own command, or the hook's grant.
struct Permit {
  enum class Kind { typed, asked, routine };

  Kind kind = Kind::routine;
  Origins listed;                  // In the user's configuration.
  std::vector<std::string> files;  // Those that the user was asked about.
  bool attended = true;   // False under `claude -p`, whose client offers to ask but cannot.
  std::string directory;  // Where a typed command's relative paths start.
};

struct WindowSize {
  int width = 0;
  int height = 0;
};

struct PageTask {
  std::string goal;  // Or the question of a check or a read.
  std::string url;
  std::vector<SuppliedValue> values;
  std::vector<std::string> require;
  size_t most_actions = kUsualMostActions;
  Origins origins;  // That of `url`, and those named.
  bool allow_irreversible = false;
  std::string confirm;    // The one irreversible step that is approved.
  std::string downloads;  // The full path of the folder for them.
  std::optional<int> space;
  Identity identity;
  std::optional<WindowSize> window;
  bool headed = false;
  bool hand_off = false;
  bool finish = false;

  const SuppliedValue* value_named(std::string_view name) const;
};

// Reads arguments that `check_arguments` has passed. Throws Failure, naming the argument.
PageTask read_task(const Json& arguments, const Permit& permit);

// Letters, digits, `-` and `_`: safe as the name of a file.
bool is_plain_name(std::string_view name);

}  // namespace browser
