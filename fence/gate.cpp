#include "fence/gate.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <filesystem>

#include "fence/kernel.hpp"
#include "os/environment.hpp"
#include "os/file.hpp"
#include "os/path.hpp"
#include "os/process.hpp"
#include "text/digest.hpp"
#include "text/json.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace fence {
namespace {

constexpr size_t kPartOfName = 12;
constexpr size_t kLargestTicket = size_t{8} << 20;
constexpr std::string_view kUsed = ".used";

// The shell's start-up files run twice, so the second run removes the withheld variables again.
constexpr std::string_view kScript =
    R"(if [ -n "${JEV_AUTOPILOT_ENTERED+x}" ]; then eval "unset JEV_AUTOPILOT_ENTERED $JEV_AUTOPILOT_ENTERED"
elif [ -d %tickets ] && [ -x %program ] && [ -n "${BASH_EXECUTION_STRING:-${ZSH_EXECUTION_STRING:-}}" ]; then
exec %program --enter-fence %state "${1:-}" "${ZSH_ARGZERO:-${BASH:-}}" "${BASH_EXECUTION_STRING:-$ZSH_EXECUTION_STRING}"
fi
)";

// The agent quotes a command anew, and gives it no input.
std::string bare(std::string text) {
  std::erase_if(text, [](char c) { return text::is_space(c) || text::contains("'\"\\", c); });
  return text::replace_all(text, "</dev/null", "");
}

std::string short_digest(const std::string& text) {
  return text::digest(text).substr(0, kPartOfName);
}

// The agent learns the shell's last folder from a file that ends its line.
void allow_last_output(const std::string& line, Policy& policy) {
  constexpr std::string_view kEnd = "&& pwd -P >| ";
  const size_t at = line.rfind(kEnd);
  const std::string file(at == std::string::npos
                             ? ""
                             : text::trim(std::string_view(line).substr(at + kEnd.size()), " '\""));
  if (text::matches("claude-*-cwd", os::base_name(file)) && !policy.lets_write(file) &&
      os::Descriptor(::open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)))
    policy.writable.push_back(os::real_path(file));
}

}  // namespace

std::string Gate::script(const std::string& program) const {
  std::string lines;
  std::string_view rest = kScript;
  for (size_t at = 0; (at = rest.find('%')) != std::string_view::npos;) {
    lines += rest.substr(0, at);
    rest.remove_prefix(at);
    const std::string_view name = text::take_piece(rest, " ");
    lines += text::shell_quoted(name == "%program" ? program
                                : name == "%state" ? os::parent_of(folder_)
                                                   : folder_ + "/tickets");
  }
  return lines.append(rest);
}

std::optional<std::string> Gate::with_prefix(const std::string& program, const std::string& ticket,
                                             const std::string& command) const {
  const std::string path = folder_ + "/enter.sh";
  if (os::read_file(path, kLargestTicket) != script(program) &&
      !os::replace_file(path, script(program)))
    return std::nullopt;
  return ". " + text::shell_quoted(path) + ' ' + ticket + "; " + command;
}

std::string_view Gate::without_prefix(std::string_view command) const {
  if (!command.starts_with(". ")) return command;
  const std::string start = ". " + text::shell_quoted(folder_ + "/enter.sh") + ' ';
  const size_t end = start.size() + 3 * kPartOfName;
  const bool has_it =
      command.starts_with(start) && command.size() >= end + 2 && command.substr(end, 2) == "; " &&
      std::ranges::all_of(command.substr(start.size(), 3 * kPartOfName), text::is_word);
  return has_it ? command.substr(end + 2) : command;
}

std::string Gate::name_for(const std::string& command, const std::string& session,
                           const std::string& call) {
  return short_digest(command) + short_digest(session) + short_digest(call);
}

bool Gate::issue(const std::string& name, const Ticket& ticket) const {
  const Policy& policy = ticket.policy;
  std::string bytes;  // MessagePack takes a path that is not UTF-8.
  Json::to_msgpack(Json{bare(ticket.command), os::real_path(ticket.cwd), policy.writable,
                        policy.read_only, policy.hidden, policy.withheld},
                   bytes);
  // Another hook removes the folder whenever it is empty.
  const auto write = [&] {
    return os::make_private_directories(folder_ + "/tickets") &&
           os::replace_file(folder_ + "/tickets/" + name, bytes);
  };
  if (write()) return true;
  return write();
}

std::optional<Ticket> Gate::read(const std::string& name) const {
  const Json fields = Json::from_msgpack(
      os::read_file(folder_ + "/tickets/" + name, kLargestTicket).value_or(""), true, false);
  if (!fields.is_array()) return std::nullopt;
  return Ticket{
      fields.at(0), fields.at(1), {fields.at(2), fields.at(3), fields.at(4), fields.at(5)}};
}

bool Gate::was_used(const std::string& name) const {
  return ::access((folder_ + "/tickets/" + name).append(kUsed).c_str(), F_OK) == 0;
}

void Gate::discard(const std::string& name) const {
  const std::string path = folder_ + "/tickets/" + name;
  ::unlink(path.c_str());
  ::unlink((path + std::string(kUsed)).c_str());
  ::rmdir(os::parent_of(path).c_str());  // Without it, the script starts nothing.
}

std::vector<std::string> Gate::names() const {
  auto names =
      os::list_directory(folder_ + "/tickets", SIZE_MAX).value_or(std::vector<std::string>());
  std::erase_if(names, [](const std::string& name) { return name.size() != 3 * kPartOfName; });
  return names;
}

void Gate::discard_alike(const std::string& name) const {
  for (const std::string& other : names()) {
    if (other.starts_with(name.substr(0, 2 * kPartOfName)) && !was_used(other)) discard(other);
  }
}

void Gate::discard_session(const std::string& session) const {
  const std::string digest = short_digest(session);
  for (const std::string& name : names()) {
    // That of a session that was killed goes after a day.
    std::error_code ignored;
    const auto age = std::filesystem::file_time_type::clock::now() -
                     std::filesystem::last_write_time(folder_ + "/tickets/" + name, ignored);
    if (name.substr(kPartOfName, kPartOfName) == digest || age > std::chrono::days(1))
      discard(name);
  }
}

// The best matches only. Identical calls that run together have a ticket each.
std::vector<std::string> Gate::tickets_for(const std::string& line) const {
  constexpr size_t kTellingStart = 40;
  const std::string given = bare(line);
  const std::string here = os::working_directory();
  std::vector<std::string> best;
  int best_score = 1;
  for (const std::string& name : names()) {
    const auto ticket = read(name);
    if (!ticket) continue;
    const std::string start = "eval" + ticket->command;
    const bool same = text::contains(given, start + "&&pwd") || given.ends_with(start) ||
                      given == ticket->command;
    const bool alike =
        start.size() > kTellingStart && text::contains(given, start.substr(0, kTellingStart));
    const bool is_here = ticket->cwd == here;
    const int score = same && is_here    ? 3
                      : was_used(name)   ? 0
                      : same             ? 2
                      : alike && is_here ? 1
                                         : 0;
    if (score > best_score) best.clear();
    if (score >= best_score) best.push_back(name);
    best_score = std::max(best_score, score);
  }
  return best;
}

int Gate::enter(const std::string& ticket, const std::string& shell,
                const std::string& line) const {
  const std::vector<std::string> command{
      shell.starts_with('/') ? shell : os::find_program(text::trim(shell, "-")), "-c", line};
  const std::vector<std::string> names =
      ticket.size() == 3 * kPartOfName ? std::vector{ticket} : tickets_for(line);
  auto found = names.empty() ? std::nullopt : read(names[0]);
  std::string withheld;
  for (const auto& [name, value] : found ? os::whole_environment() : os::Environment()) {
    const auto matches = [&, &variable = name](const std::string& pattern) {
      return text::matches(pattern, variable);
    };
    if (!std::ranges::any_of(found->policy.withheld, matches) ||
        !std::ranges::all_of(name, text::is_word))
      continue;
    ::unsetenv(name.c_str());
    withheld += ' ' + name;
  }
  ::setenv("JEV_AUTOPILOT_ENTERED", withheld.c_str(), 1);
  std::string why;
  if (found) {
    for (const std::string& name : names)
      os::open_private((folder_ + "/tickets/" + name).append(kUsed), O_WRONLY | O_CREAT);
    allow_last_output(line, found->policy);
    why = become_fenced(found->policy, command);
  } else {
    os::become(command[0], command);
    why = os::last_error();
  }
  os::write_all(
      STDERR_FILENO,
      "jev-autopilot: The command was not run, as the fence could not be set up: " + why + ".\n");
  return 126;
}

}  // namespace fence
