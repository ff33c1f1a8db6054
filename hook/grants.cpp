#include "hook/grants.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <ctime>

#include "os/file.hpp"
#include "policy/judge/browser_call.hpp"
#include "text/digest.hpp"
#include "text/json.hpp"

namespace hook {
namespace {

constexpr int kGrantFormat = 1;
constexpr std::time_t kGrantSeconds = 3600;  // A prompt can wait that long for its answer.

std::string grant_path(const std::string& state_directory, const std::string& name) {
  return state_directory + "/grants/" + name;
}

void remove_expired_grants(const std::string& state_directory) {
  const auto names = os::list_directory(grant_path(state_directory, ""), 100'000);
  for (const std::string& name : names.value_or(std::vector<std::string>())) {
    const std::string path = grant_path(state_directory, name);
    struct stat status {};
    if (::stat(path.c_str(), &status) == 0 &&
        status.st_mtime + kGrantSeconds < std::time(nullptr)) {
      ::unlink(path.c_str());
    }
  }
}

}  // namespace

bool write_grant(const std::string& state_directory, const policy::Call& call, const Grant& grant) {
  if (call.id.empty()) return false;
  remove_expired_grants(state_directory);
  const Json saved{{"format", kGrantFormat},      {"expires", std::time(nullptr) + kGrantSeconds},
                   {"call", call.browser_digest}, {"asked", grant.asked},
                   {"origins", grant.origins},    {"files", grant.files},
                   {"attended", grant.attended}};
  return os::replace_file(grant_path(state_directory, text::digest(call.id)), text::dump(saved));
}

std::optional<Grant> claim_grant(const std::string& state_directory, const std::string& tool_use_id,
                                 std::string_view tool, const Json& arguments) {
  const std::string path = grant_path(state_directory, text::digest(tool_use_id));
  const auto saved = text::parse_json(os::read_file(path, size_t{2} << 20).value_or(""));
  // Of two claimants, only one can remove the file.
  if (!saved || ::unlink(path.c_str()) != 0 ||
      text::integer_field(*saved, "format") != kGrantFormat ||
      text::integer_field(*saved, "expires") < std::time(nullptr) ||
      text::string_field(*saved, "call") != policy::digest_of_call(tool, arguments)) {
    return std::nullopt;
  }
  return Grant{text::flag_field(*saved, "asked"), text::strings_field(*saved, "origins"),
               text::strings_field(*saved, "files"), text::flag_field(*saved, "attended")};
}

}  // namespace hook
