#include "fence/refusal.hpp"

#include <unistd.h>

#include <algorithm>

#include "os/file.hpp"
#include "os/path.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace fence {
namespace {

constexpr size_t kBytesRead = 200'000;
constexpr size_t kLongestLine = 2000;

bool says_any(std::string_view line, std::string_view phrases) {
  return std::ranges::any_of(text::split(phrases, "|"),
                             [&](std::string_view phrase) { return text::contains(line, phrase); });
}

// Whether the user could, outside the fence.
bool could_write(std::string path) {
  while (path != "/" && ::access(path.c_str(), F_OK) != 0) path = os::parent_of(path);
  return ::access(os::parent_of(path).c_str(), W_OK) == 0 || ::access(path.c_str(), W_OK) == 0;
}

// A quoted one may have spaces in it. The first word is most often the program that complains.
std::vector<std::string> paths_in(std::string_view line, const std::string& cwd,
                                  const std::string& home) {
  std::vector<std::string> paths;
  for (const char* separators : {"'\"`", " '\"`:,()[]"}) {
    for (const std::string_view piece : text::split(line, separators)) {
      if (piece.data() == line.data() && text::contains_any(piece, "/bin/ /sbin/")) continue;
      if (text::matches_any("/?* ../* ~/*", piece) && !text::contains(piece, ": "))
        paths.push_back(os::real_path(piece[0] == '~' ? home + std::string(piece.substr(1))
                                                      : os::normal_path(cwd, piece)));
    }
  }
  return paths;
}

}  // namespace

std::optional<Refusal> refusal_in(std::string_view output, bool failed, const Ticket& ticket,
                                  const std::string& home) {
  std::optional<Refusal> vague;
  for (const std::string_view whole :
       text::lines(output.substr(output.size() - std::min(output.size(), kBytesRead)))) {
    const std::string_view line = whole.substr(0, kLongestLine);
    const std::string said = text::lower(line);
    if (says_any(said,
                 "permission denied (publickey|unable to locate credentials|connection to your "
                 "authentication agent|host key verification failed|could not load the default "
                 "credentials|could not read username")) {
      vague = {"", true};
      continue;
    }
    if (!says_any(said,
                  "permission denied|eacces|operation not permitted|no new "
                  "privileges|accessdeniedexception|access is denied"))
      continue;
    const std::vector<std::string> paths = paths_in(line, ticket.cwd, home);
    for (const std::string& path : paths) {
      if (ticket.policy.hides(path)) return Refusal{path, true};
      const auto guards_it = [&](const std::string& place) {
        return place != home && os::is_within(path, place);
      };
      if (!ticket.policy.lets_write(path) && could_write(path))
        return Refusal{path, std::ranges::any_of(ticket.policy.read_only, guards_it)};
    }
    // A test that passes may have those words in its name.
    if (paths.empty() && !vague && (failed || says_any(said, "errno|eacces|error:|cannot |sudo:")))
      vague = Refusal();
  }
  return vague;
}

}  // namespace fence
