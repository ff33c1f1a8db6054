#include "browser/devtools/chromium.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>

#include "browser/devtools/websocket.hpp"
#include "browser/failure.hpp"
#include "os/environment.hpp"
#include "os/process.hpp"
#include "os/socket.hpp"
#include "text/strings.hpp"

namespace browser {
namespace {

// A request that waits for the guard comes with its body, at up to seven times the size.
constexpr size_t kLongestDevtoolsMessage = size_t{2} << 30;

// Nothing here weakens a page's isolation. Restoring a page from the back-forward cache or from a
// prerender makes no request, and so would pass the origin guard. RenderDocument builds a new frame
// for each page, which only slows loading. V8 would optimise our script anew in each document,
// which costs more than the snapshot itself, so it is told to wait for hotter code.
constexpr std::string_view kSwitches =
    "--remote-debugging-pipe --no-startup-window --no-first-run --no-default-browser-check "
    "--window-size=1280,900 --disable-background-networking --disable-component-update "
    "--disable-sync --disable-default-apps --disable-extensions --disable-breakpad "
    "--disable-component-extensions-with-background-pages --disable-field-trial-config "
    "--disable-background-timer-throttling --disable-renderer-backgrounding "
    "--disable-backgrounding-occluded-windows --disable-dev-shm-usage --disable-popup-blocking "
    "--disable-back-forward-cache --hide-crash-restore-bubble --password-store=basic "
    "--use-mock-keychain --disable-features=Prerender2,Translate,MediaRouter,OptimizationHints,"
    "PaintHolding,AutofillServerCommunication,RenderDocument "
    "--js-flags=--invocation-count-for-maglev=10000";

std::string find_browser(const std::string& setting) {
  if (!setting.empty()) {
    std::string path = text::contains(setting, "/") ? setting : os::find_program(setting);
    if (::access(path.c_str(), X_OK) == 0) return path;
    throw Failure("browser.executable names " + setting + ", which is not a program");
  }
  for (const char* name :
       {"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"}) {
    if (std::string path = os::find_program(name); !path.empty()) return path;
  }
  constexpr const char* kOnMac = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";
  if (::access(kOnMac, X_OK) == 0) return kOnMac;
  throw Failure("no Chromium or Chrome is on PATH: install one, or set browser.executable in " +
                os::config_directory() + "/config.yaml");
}

os::Descriptor claim_folder(const std::string& path) {
  os::Descriptor folder(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  return folder && os::lock(folder, os::Clock::now()) ? std::move(folder) : os::Descriptor();
}

void remove_profile(const std::filesystem::path& path) {
  std::error_code ignored;
  // A browser that was killed leaves its socket in a temporary folder of its own.
  const auto socket = std::filesystem::read_symlink(path / "SingletonSocket", ignored);
  for (const auto& left :
       {socket, socket.parent_path() / "SingletonCookie", socket.parent_path()}) {
    if (socket.is_absolute()) std::filesystem::remove(left, ignored);
  }
  std::filesystem::remove_all(path, ignored);
}

}  // namespace

Profile::Profile(const std::string& name) : persists_(!name.empty()) {
  const std::string parent =
      persists_ ? os::data_directory() + "/profiles" : os::state_directory() + "/browser/profiles";
  if (!os::make_private_directories(parent)) {
    throw Failure("cannot make " + parent + ": " + os::last_error());
  }
  path_ = parent + "/" + (persists_ ? name : "XXXXXX");
  // Held until ours is claimed, so that nobody takes it for abandoned.
  const os::Descriptor turn = os::open_private(parent, O_RDONLY);
  const bool my_turn = os::lock(turn, os::Clock::now() + std::chrono::seconds(5));
  if (!persists_ && my_turn) {
    for (const auto& other :
         os::list_directory(parent, 1000).value_or(std::vector<std::string>())) {
      const std::string path = std::filesystem::path(parent) / other;
      if (const os::Descriptor abandoned = claim_folder(path)) remove_profile(path);
    }
  }
  if (persists_ ? !os::make_private_directories(path_) : ::mkdtemp(path_.data()) == nullptr) {
    throw Failure("cannot make a profile in " + parent + ": " + os::last_error());
  }
  lock_ = claim_folder(path_);
  if (!lock_) throw Failure("the profile " + name + " is open in another browser task or space");
}

Profile::~Profile() {
  if (!persists_) remove_profile(path_);
}

Chromium::Chromium(const std::string& executable, const Profile& profile, bool headed)
    : errors_path_(profile.path() + "/stderr.log") {
  os::Launch launch{{find_browser(executable), "--user-data-dir=" + profile.path()}};
  for (const std::string_view option : text::split(kSwitches)) {
    launch.arguments.emplace_back(option);
  }
  if (!headed) launch.arguments.insert(launch.arguments.end(), {"--headless", "--disable-gpu"});
  if (::geteuid() == 0) launch.arguments.emplace_back("--no-sandbox");
  auto [ours, theirs] = os::socket_pair();
  const os::Descriptor errors = os::open_private(errors_path_, O_WRONLY | O_CREAT | O_TRUNC);
  const auto process = os::start(launch, {-1, -1, errors.get(), theirs.get(), theirs.get()});
  if (!process) throw Failure("cannot start " + launch.arguments[0] + ": " + os::last_error());
  process_ = *process;
  pipe_ = std::move(ours);
  channel_ =
      std::make_unique<DelimitedChannel>(pipe_.get(), pipe_.get(), '\0', kLongestDevtoolsMessage);
}

Chromium::~Chromium() {
  using std::chrono::seconds;
  // An orderly exit writes the profile to disk. The group holds whatever outlives it.
  channel_->send(R"({"id":0,"method":"Browser.close"})");
  const os::Deadline deadline = os::Clock::now() + seconds(3);
  while (channel_->receive(deadline) && os::Clock::now() < deadline) {
  }
  const bool exited = os::await_exit(process_, deadline).has_value();
  ::kill(-process_, SIGKILL);
  if (!exited) os::await_exit(process_, os::Clock::now() + seconds(2));
}

std::string Chromium::last_words() const {
  const std::string errors = os::read_file(errors_path_, size_t{1} << 20).value_or("");
  return text::clip_front(text::trim(errors), 400);
}

bool can_show_window() {
#ifdef __APPLE__
  return true;
#else
  return !os::variable("DISPLAY").empty() || !os::variable("WAYLAND_DISPLAY").empty();
#endif
}

std::unique_ptr<Channel> attach_to_chrome(const std::string& folder,
                                          const std::function<void()>& while_waiting) {
  std::vector<std::string> folders{folder};
  if (folder.empty()) {
    const std::string config = std::filesystem::path(os::config_directory()).parent_path();
    const std::string support = os::home_directory() + "/Library/Application Support";
    folders = {config + "/google-chrome", config + "/chromium", support + "/Google/Chrome",
               support + "/Chromium"};
  }
  for (const std::string& candidate : folders) {
    const std::string path = candidate + "/DevToolsActivePort";
    const auto content = os::read_file(path, 4096);
    if (!content) continue;
    const auto parts = text::split(text::without_bom(*content));
    const bool sound = parts.size() == 2 && text::all_digits(parts[0]) && parts[1].starts_with('/');
    const double port = sound ? text::parse_number(parts[0]).value_or(0) : 0;
    if (port < 1 || port > 65535) throw Failure(path + " does not hold a port and a path");
    return open_websocket(static_cast<uint16_t>(port), std::string(parts[1]), while_waiting);
  }
  throw Failure("no DevToolsActivePort file is in " + text::join(folders, " or ") +
                ": turn on chrome://inspect/#remote-debugging in the running Chrome");
}

}  // namespace browser
