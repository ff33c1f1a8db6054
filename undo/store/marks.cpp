#include "undo/store/marks.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>

#include "os/file.hpp"
#include "os/path.hpp"
#include "undo/store/objects.hpp"

namespace undo {
namespace {

std::string digest_of(const std::string& text) {
  return hex_of(id_of(text));
}

// A mark is an empty file, which can mostly be made on a full disk too.
std::string mark_for(const Settings& settings, const std::string& what) {
  return store_folder(settings.state_directory) + "/marks/" + digest_of(what);
}

}  // namespace

bool is_untold(const Settings& settings, const std::string& what) {
  return os::open_private(mark_for(settings, what), O_WRONLY | O_CREAT | O_EXCL) || errno != EEXIST;
}

Soundness::Soundness(const Store& store, const std::string& session)
    : project_mark_(mark_for(store.settings(), "sound\n" + store.project())),
      session_mark_(mark_for(store.settings(), "sound\n" + store.project() + '\n' + session)) {}

Time Soundness::known_before() const {
  // What was read back from memory may not have reached the disk.
  constexpr Time kWriteBack = 60 * kSecond;
  return state_of(project_mark_).modified - kWriteBack;
}

bool Soundness::is_due() const {
  return !state_of(session_mark_).exists();
}

void Soundness::demand() const {
  ::unlink(session_mark_.c_str());
}

void Soundness::confirm() const {
  const timespec time{.tv_sec = started_ / kSecond};
  for (const std::string& mark : {project_mark_, session_mark_})
    ::futimens(os::open_private(mark, O_WRONLY | O_CREAT).get(), std::array{time, time}.data());
}

std::string agent_of(const std::string& session) {
  return "agent\n" + session;
}

void post(Store& store, const std::string& addressee, const Letter& letter) {
  store.write("news/" + digest_of(addressee) + '.' + digest_of(letter.text),
              std::to_string(letter.checkpoint) + ' ' + letter.text);
}

std::vector<Letter> collect_letters(const Settings& settings, const std::string& session,
                                    bool with_projects) {
  constexpr size_t kLongest = 1 << 16;
  const std::string folder = store_folder(settings.state_directory) + "/news";
  std::vector<Letter> letters;
  for (const std::string& name :
       os::list_directory(folder, SIZE_MAX).value_or(std::vector<std::string>())) {
    // A session may have begun in a folder below the checkout.
    const std::string project = os::real_path(settings.project);
    const auto is_for = [&](std::string_view addressee) {
      return name.starts_with(digest_of(std::string(addressee)));
    };
    if (!is_for(session) &&
        (!with_projects || std::ranges::none_of(os::and_above(project), is_for)))
      continue;
    const std::string path = os::join_path(folder, name);
    const auto text = os::read_file(path, kLongest);
    if (text && ::unlink(path.c_str()) == 0 && is_untold(settings, session + *text))
      letters.push_back({text->substr(text->find(' ') + 1), std::atoll(text->c_str())});
  }
  return letters;
}

}  // namespace undo
