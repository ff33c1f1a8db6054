#include "hook/claim.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <chrono>

#include "os/file.hpp"
#include "text/strings.hpp"

namespace hook {
namespace {

constexpr std::chrono::seconds kClaimLifetime{5};
constexpr std::chrono::seconds kClaimPatience{1};
constexpr size_t kMostClaimBytes = 4000;  // About 70 claims, of which the newer half is kept.

std::string short_name_of(std::string_view bytes) {
  return std::to_string(std::hash<std::string_view>()(bytes));
}

}  // namespace

// A line of the file is "EVENT REGISTRATION SECONDS". It needs no format version, since any other
// text matches no event. Whatever fails here has an event answered twice, which is the safe fault.
bool claim_event(const std::string& state_directory, std::string_view event,
                 std::string_view registration) {
  const os::Descriptor file =
      os::open_private(state_directory + "/claims", O_RDWR | O_CREAT | O_APPEND);
  if (!file || !os::lock(file, os::Clock::now() + kClaimPatience)) return true;
  const std::optional<std::string> stored = os::read_all(file.get(), 2 * kMostClaimBytes);
  const std::string_view claims = stored ? std::string_view(*stored) : "";

  const std::string subject = '\n' + short_name_of(event) + ' ';
  const std::string claimant = short_name_of(registration);
  const auto now = std::chrono::system_clock::now().time_since_epoch() / std::chrono::seconds(1);
  if (const size_t at = claims.rfind(subject); at != std::string_view::npos) {
    std::string_view rest = claims.substr(at + subject.size());
    const std::string_view holder = text::take_piece(rest);
    const double then = text::parse_number(text::take_piece(rest)).value_or(0);
    const double age = static_cast<double>(now) - then;
    if (holder != claimant && age >= 0 && age <= kClaimLifetime.count()) return false;
  }

  std::string added = subject + claimant + ' ' + std::to_string(now);
  if ((!stored || claims.size() > kMostClaimBytes) && ftruncate(file.get(), 0) == 0)
    added.insert(0, claims.substr(claims.size() / 2));
  os::write_all(file.get(), added);
  return true;
}

}  // namespace hook
