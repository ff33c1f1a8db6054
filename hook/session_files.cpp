#include "hook/session_files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>

#include "policy/progress/stored.hpp"
#include "policy/session/planted.hpp"
#include "text/digest.hpp"
#include "text/json.hpp"

namespace hook {
namespace {

constexpr int kSessionFormat = 1;
constexpr std::string_view kSeenHeader = "jev-autopilot seen, format 1\n";
constexpr size_t kLargestStateFile = size_t{4} << 20;
constexpr std::chrono::seconds kLockPatience{2};
constexpr time_t kSessionLifetime = time_t{14} * 24 * 3600;
constexpr size_t kMostStateFiles = 600;

policy::Session read_session(const std::string& path) {
  policy::Session session;
  const auto source = os::read_file(path, kLargestStateFile);
  const Json stored = source ? text::parse_json(*source).value_or(Json()) : Json();
  if (text::integer_field(stored, "format") != kSessionFormat) return session;
  session.began_in = text::string_field(stored, "began_in");
  session.prompts = text::strings_field(stored, "prompts");
  session.nudges = static_cast<int>(std::clamp(text::integer_field(stored, "nudges"), 0LL, 1000LL));
  session.nudged = text::strings_field(stored, "nudged");
  session.work = text::strings_field(stored, "work");
  session.made = text::strings_field(stored, "made");
  session.made_before = text::strings_field(stored, "made_before");
  session.told = text::strings_field(stored, "told");
  session.open_tasks = text::strings_field(stored, "open_tasks");
  session.progress = policy::progress_from(text::field(stored, "progress"));
  if (text::flag_field(stored, "tests_failed"))
    session.progress.result = policy::TestResult::failed;
  session.scheduled = text::strings_field(stored, "scheduled");
  for (const auto& [file, stamp] : text::field(stored, "stamps").items()) {
    if (stamp.is_number_unsigned()) session.stamps[file] = stamp.get<uint64_t>();
  }
  session.consents = text::strings_field(stored, "consents");
  for (const auto& [key, by_call] :
       {std::pair{"refusals", &session.refusals}, {"blocks", &session.blocks}}) {
    for (const auto& call : text::field(stored, key).items())
      (*by_call)[call.key()] = text::string_field(stored[key], call.key());
  }
  for (const Json& one : text::field(stored, "prohibitions"))
    session.prohibitions.push_back(
        {static_cast<policy::Act>(std::clamp(text::integer_field(one, "act"), 0LL,
                                             static_cast<long long>(policy::Act::install))),
         text::string_field(one, "object"), text::string_field(one, "words")});
  session.stashed_nothing = text::flag_field(stored, "stashed_nothing");
  session.shell_prepared = text::flag_field(stored, "shell_prepared");
  if (stored.contains("fence_obstacle"))
    session.fence_obstacle = text::string_field(stored, "fence_obstacle");
  for (const auto& [key, by_call] : {std::pair{"about_to_make", &session.about_to_make},
                                     {"consents_asked", &session.consents_asked}}) {
    const Json& pending = text::field(stored, key);
    for (const auto& call : pending.items())
      (*by_call)[call.key()] = text::strings_field(pending, call.key());
  }
  if (const Json& files = text::field(stored, "registrations"); files.is_object()) {
    auto& registrations = session.registrations.emplace();
    for (const auto& file : files.items())
      registrations[file.key()] = text::string_field(files, file.key());
  }
  return session;
}

std::string stored_form(const policy::Session& session) {
  Json stored{{"format", kSessionFormat},
              {"prompts", session.prompts},
              {"nudges", session.nudges},
              {"nudged", session.nudged},
              {"work", session.work},
              {"made", session.made},
              {"told", session.told},
              {"open_tasks", session.open_tasks},
              {"progress", policy::stored_form(session.progress)},
              {"stamps", session.stamps},
              {"scheduled", session.scheduled},
              {"made_before", session.made_before},
              {"about_to_make", session.about_to_make},
              {"consents", session.consents},
              {"refusals", session.refusals},
              {"shell_prepared", session.shell_prepared},
              {"consents_asked", session.consents_asked}};
  if (!session.began_in.empty()) stored["began_in"] = session.began_in;
  for (const policy::Prohibition& one : session.prohibitions)
    stored["prohibitions"].push_back(
        {{"act", one.act}, {"object", one.object}, {"words", one.words}});
  if (!session.blocks.empty()) stored["blocks"] = session.blocks;
  if (session.stashed_nothing) stored["stashed_nothing"] = true;
  if (session.fence_obstacle) stored["fence_obstacle"] = *session.fence_obstacle;
  if (session.registrations) stored["registrations"] = *session.registrations;
  return text::dump(stored);
}

}  // namespace

std::string session_stem(const std::string& state_directory, std::string_view session) {
  return state_directory + "/sessions/" + text::digest(session).substr(0, 32);
}

SessionFiles::SessionFiles(const std::string& state_directory, std::string_view session)
    : state_directory_(state_directory), stem_(session_stem(state_directory, session)) {}

const policy::Session& SessionFiles::session() {
  if (!session_) session_ = read_session(stem_ + ".json");
  return *session_;
}

os::Descriptor SessionFiles::locked() const {
  os::Descriptor file = os::open_private(stem_ + ".seen", O_RDWR | O_CREAT | O_APPEND);
  return file && os::lock(file, os::Clock::now() + kLockPatience) ? std::move(file)
                                                                  : os::Descriptor();
}

bool SessionFiles::update(const std::function<void(policy::Session&)>& change) {
  const os::Descriptor lock = locked();
  policy::Session& newest = session_.emplace(read_session(stem_ + ".json"));
  change(newest);
  return lock && os::replace_file(stem_ + ".json", stored_form(newest));
}

std::string_view SessionFiles::seen() {
  if (!seen_) seen_ = os::read_file(stem_ + ".seen", kLargestStateFile).value_or("");
  return *seen_;
}

Memory& SessionFiles::lasting() {
  // No agent gives a session a name with a line break in it.
  if (!lasting_) lasting_ = std::make_unique<SessionFiles>(state_directory_, "\nlasting");
  return *lasting_;
}

bool SessionFiles::add_seen(std::string_view lines) {
  if (lines.empty()) return true;
  const os::Descriptor file = locked();
  struct stat status {};
  if (!file || fstat(file.get(), &status) != 0) return false;
  std::string text(status.st_size == 0 ? kSeenHeader : "");
  if (static_cast<size_t>(status.st_size) + lines.size() > policy::kMaxSeenBytes) {
    text = std::string(kSeenHeader) +
           policy::thinned(os::read_all(file.get(), kLargestStateFile).value_or(""));
    if (ftruncate(file.get(), 0) != 0) return false;
  }
  return os::write_all(file.get(), text.append(lines));
}

void forget_old_sessions(const std::string& state_directory) {
  const std::string folder = state_directory + "/sessions/";
  std::vector<std::pair<time_t, std::string>> files;
  for (const std::string& name :
       os::list_directory(folder, 1'000'000).value_or(std::vector<std::string>())) {
    struct stat status {};
    if (lstat((folder + name).c_str(), &status) == 0)
      files.emplace_back(status.st_mtime, folder + name);
  }
  std::ranges::sort(files, std::greater());
  const time_t now = time(nullptr);
  for (size_t i = 0; i < files.size(); ++i) {
    const time_t age = now - files[i].first;
    if (age > kSessionLifetime || (i >= kMostStateFiles && age > 3600))
      unlink(files[i].second.c_str());
  }
}

}  // namespace hook
