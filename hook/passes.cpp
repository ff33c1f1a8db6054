#include "hook/passes.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <ctime>

#include "os/file.hpp"
#include "text/digest.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace hook {
namespace {

constexpr int kPassFormat = 1;
constexpr std::time_t kPassSeconds = std::time_t{24} * 3600;
constexpr size_t kIdLength = 10;

std::string digest_of(const policy::Event& event) {
  Json call{event.agent, event.cwd, event.call().tool, event.call().command, event.subject()};
  // The agent may word its other arguments, such as a time limit, differently the second time.
  if (event.call().kind != effects::ToolCall::Kind::shell) call.push_back(event.call().input);
  for (const effects::Operand& operand : event.call().operands) call.push_back(operand.use);
  return text::digest(text::dump(call));
}

// Null unless it is a pass that has not expired.
Json read_pass(const std::string& path) {
  Json pass = text::parse_json(os::read_file(path, 1 << 16).value_or("")).value_or(Json());
  const bool valid = text::integer_field(pass, "format") == kPassFormat &&
                     text::integer_field(pass, "expires") >= std::time(nullptr);
  return valid ? pass : Json();
}

}  // namespace

std::optional<std::string> offer_pass(const std::string& state_directory,
                                      const policy::Event& event, policy::Secrets secrets) {
  const std::string folder = state_directory + "/passes/";
  for (const std::string& name :
       os::list_directory(folder, 100'000).value_or(std::vector<std::string>())) {
    if (read_pass(folder + name).is_null()) ::unlink((folder + name).c_str());
  }
  const std::string digest = digest_of(event);
  std::string id = digest.substr(0, kIdLength);
  const Json pass{{"format", kPassFormat},
                  {"expires", std::time(nullptr) + kPassSeconds},
                  {"call", digest},
                  {"text", policy::sanitised_ends(
                               event.call().tool + " in " + event.cwd + ": " + event.subject(),
                               4000, secrets)}};
  if (!os::replace_file(folder + id + ".offered", text::dump(pass))) return std::nullopt;
  return id;
}

std::optional<std::string> grant_pass(const std::string& state_directory, const std::string& id) {
  if (!std::ranges::all_of(id, text::is_alnum)) return std::nullopt;
  const std::string granted = state_directory + "/passes/" + text::lower(id);
  const std::string offered = granted + ".offered";
  const Json pass = read_pass(offered);
  if (pass.is_null() || std::rename(offered.c_str(), granted.c_str()) != 0) return std::nullopt;
  return text::string_field(pass, "text");
}

bool use_pass(const std::string& state_directory, const policy::Event& event) {
  const std::string digest = digest_of(event);
  const std::string path = state_directory + "/passes/" + digest.substr(0, kIdLength);
  // Of two claimants, only one can remove the file.
  return text::string_field(read_pass(path), "call") == digest && ::unlink(path.c_str()) == 0;
}

}  // namespace hook
