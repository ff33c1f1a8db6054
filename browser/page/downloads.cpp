#include "browser/page/downloads.hpp"

#include <algorithm>
#include <filesystem>

#include "text/strings.hpp"

namespace browser {
namespace {

constexpr size_t kMostDownloads = 20;
constexpr double kLargestDownload = 1 << 30;
constexpr size_t kLongestFileName = 200;

// Files that take effect by lying in a folder.
constexpr std::string_view kActiveNames =
    "claude.md claude.local.md agents.md agents.override.md gemini.md skill.md settings.json "
    "settings.local.json managed-settings.json hooks.json config config.toml authorized_keys "
    "makefile gnumakefile justfile package.json conftest.py sitecustomize.py";

Downloads::Outcome save_download(const std::filesystem::path& staged,
                                 const std::filesystem::path& wanted) {
  std::error_code error;
  std::filesystem::create_directories(wanted.parent_path(), error);
  std::filesystem::path path = wanted;
  // A link counts as taken even when it leads nowhere, since the copy would follow it.
  for (int copy = 2; std::filesystem::exists(std::filesystem::symlink_status(path, error));
       ++copy) {
    path.replace_filename(wanted.stem().string() + "-" + std::to_string(copy) +
                          wanted.extension().string());
  }
  const bool saved = std::filesystem::copy_file(staged, path, error);
  const std::string failure = "could not save " + path.string() + ": " + error.message();
  std::filesystem::remove(staged, error);
  if (!saved) return {"", failure};
  return {path.string(), "downloaded " + path.filename().string()};
}

}  // namespace

std::string safe_file_name(std::string_view proposed) {
  std::string name = text::clip_front(proposed, kLongestFileName);
  std::ranges::replace_if(
      name, [](char c) { return c == '/' || static_cast<unsigned char>(c) < ' '; }, '_');
  const bool active = name.empty() || name.starts_with('.') || name.starts_with('-') ||
                      text::one_of(text::lower(name), kActiveNames);
  return active ? "download-" + name : name;
}

void Downloads::open(std::string staging, std::string folder) {
  staging_ = std::move(staging);
  folder_ = std::move(folder);
  begun_ = 0;
  outcomes_.clear();
}

void Downloads::cancel() {
  for (const auto& [id, name] : std::exchange(names_, {})) refuse(id, name, "it took too long");
}

void Downloads::refuse(const std::string& id, const std::string& name, std::string_view why) {
  devtools_.post({"Browser.cancelDownload", {{"guid", id}}});
  if (outcomes_.size() > kMostDownloads) return;
  outcomes_.push_back({"", "the download of " + name + " was refused: " + std::string(why)});
}

void Downloads::begin(const Json& download, bool ours) {
  const std::string& id = text::string_field(download, "guid");
  const std::string name = safe_file_name(text::string_field(download, "suggestedFilename"));
  if (!ours) return refuse(id, "a file", "it is not from the task's origins");
  if (folder_.empty()) return refuse(id, name, "name a folder in `downloads`");
  if (++begun_ > kMostDownloads) {
    return refuse(id, name, "a call may save " + text::count_of(kMostDownloads, "file"));
  }
  names_[id] = name;
}

void Downloads::advance(const Json& progress) {
  const std::string& id = text::string_field(progress, "guid");
  const std::string& state = text::string_field(progress, "state");
  const bool excessive =
      text::number_field(progress, "receivedBytes").value_or(0) > kLargestDownload;
  if (!names_.contains(id) || (state == "inProgress" && !excessive)) return;
  const std::string name = names_.extract(id).mapped();
  if (state == "inProgress") return refuse(id, name, "it is larger than 1 GiB");
  outcomes_.push_back(state == "completed"
                          ? save_download(staging_ + "/" + id, folder_ + "/" + name)
                          : Outcome{"", "the download of " + name + " broke off"});
}

}  // namespace browser
