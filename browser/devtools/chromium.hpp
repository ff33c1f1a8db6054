#pragma once

#include <sys/types.h>

#include <functional>
#include <memory>
#include <string>

#include "browser/devtools/channel.hpp"

namespace browser {

// A user data folder that no other browser of ours has open.
class Profile {
 public:
  // A named profile persists in the data folder. Without a name it is a temporary folder, removed
  // with this object or, after a kill, when the next one is made.
  explicit Profile(const std::string& name);
  Profile(const Profile&) = delete;
  Profile& operator=(const Profile&) = delete;
  ~Profile();

  const std::string& path() const { return path_; }
  bool persists() const { return persists_; }

 private:
  std::string path_;
  bool persists_;
  os::Descriptor lock_;
};

// A browser of our own. It speaks over a pipe rather than a port: no other process can connect, and
// the browser exits when the pipe closes, even if we are killed.
class Chromium {
 public:
  // An empty `executable` is looked for on PATH.
  Chromium(const std::string& executable, const Profile& profile, bool headed);
  Chromium(const Chromium&) = delete;
  Chromium& operator=(const Chromium&) = delete;
  ~Chromium();

  Channel& channel() { return *channel_; }

  // The end of its standard error, which is where it says why it could not start.
  std::string last_words() const;

 private:
  std::string errors_path_;
  os::Descriptor pipe_;
  std::unique_ptr<Channel> channel_;
  pid_t process_ = 0;
};

bool can_show_window();

// Connects to the person's running Chrome through the DevToolsActivePort file in `folder`, or in
// the usual user data folders when `folder` is empty.
std::unique_ptr<Channel> attach_to_chrome(const std::string& folder,
                                          const std::function<void()>& while_waiting);

}  // namespace browser
