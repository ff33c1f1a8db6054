#include "browser/memory/store.hpp"

#include <fcntl.h>

#include <algorithm>
#include <ctime>

#include "browser/failure.hpp"
#include "os/environment.hpp"
#include "text/strings.hpp"

namespace browser {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLargestSiteFile = size_t{1} << 20;
constexpr size_t kMostSiteFiles = 1000;
constexpr size_t kMostSites = 10'000;
constexpr int kLedgerVersion = 1;
constexpr const char* kSiteParts[] = {"notes", "flows", "tools", "browser-tools"};

fs::file_type type_of(const fs::path& path) {
  std::error_code ignored;
  return fs::symlink_status(path, ignored).type();
}

std::string read_site_file(const fs::path& path) {
  const auto content = os::read_file(path, kLargestSiteFile);
  if (content) return std::string(text::without_bom(*content));
  throw Failure("cannot read " + path.string() + ": " +
                (errno == EFBIG ? "it is past the limit of 1 MiB" : os::last_error()));
}

std::vector<std::string> names_in(const fs::path& folder, size_t most) {
  auto names = os::list_directory(folder, most);
  if (names) return std::move(*names);
  throw Failure("cannot read " + folder.string() + ", or it has more than " + std::to_string(most) +
                " entries");
}

Site load_manifest(const fs::path& folder) {
  const fs::path path = folder / "manifest.json";
  auto manifest = text::parse_json(read_site_file(path));
  if (!manifest) throw Failure(path.string() + " is not valid JSON");
  return {folder.filename(), std::move(*manifest)};
}

// Checked before anything is written.
fs::path writable_folder(const std::string& id) {
  fs::path folder = store_folder() / id;
  if (id.empty() || id.starts_with('.') || text::contains(id, "/")) {
    throw Failure("'" + id + "' cannot name a site");
  }
  for (const char* part : kSiteParts) {
    if (type_of(folder) == fs::file_type::symlink ||
        type_of(folder / part) == fs::file_type::symlink) {
      throw Failure(folder.string() + " is or holds a link, and nothing is written through one");
    }
  }
  return folder;
}

void write_site_file(const fs::path& path, std::string_view content) {
  if (os::read_file(path, kLargestSiteFile) == content) return;
  if (os::make_private_directories(path.parent_path()) && os::replace_file(path, content)) return;
  throw Failure("cannot write " + path.string() + ": " + os::last_error());
}

// Beside the store, where neither we nor ego lite take it for a site.
fs::path empty_draft() {
  fs::path draft = os::data_directory() + "/learnings.draft";
  fs::remove_all(draft);
  return draft;
}

}  // namespace

fs::path store_folder() {
  return os::data_directory() + "/learnings";
}

std::vector<fs::path> site_folders(const fs::path& folder) {
  std::error_code ignored;
  if (!fs::exists(folder, ignored)) return {};
  if (fs::exists(folder / "manifest.json", ignored)) return {fs::canonical(folder)};
  std::vector<fs::path> folders;
  for (const std::string& name : names_in(folder, kMostSites)) {
    const bool hidden = name.starts_with('.') || name.starts_with('_') || name == "node_modules";
    if (!hidden && fs::is_directory(folder / name, ignored)) folders.push_back(folder / name);
  }
  return folders;
}

Site load_site(const fs::path& folder) {
  Site site = load_manifest(folder);
  for (const std::string part : kSiteParts) {
    if (type_of(folder / part) != fs::file_type::directory) continue;
    for (const std::string& name : names_in(folder / part, kMostSiteFiles)) {
      if (type_of(folder / part / name) == fs::file_type::regular && !name.starts_with('.')) {
        site.files[fs::path(part) / name] = read_site_file(folder / part / name);
      }
    }
  }
  return site;
}

std::vector<Site> find_sites(const std::string& name) {
  std::vector<Site> found;
  for (const fs::path& folder : site_folders(store_folder())) {
    if (folder.filename() == name) return {load_site(folder)};
    try {
      if (covers(load_manifest(folder), name)) found.push_back(load_site(folder));
    } catch (const Failure&) {
      continue;
    }
  }
  std::ranges::stable_sort(found, {}, is_for_all_ports);
  return found;
}

StoreWriter::StoreWriter()
    : lock_(os::open_private(os::state_directory() + "/browser/learnings.lock", O_RDWR | O_CREAT)) {
  if (!lock_ || !os::lock(lock_, os::Clock::now() + std::chrono::seconds(10))) {
    throw Failure("cannot lock site memory in " + os::state_directory() + ": " + os::last_error());
  }
}

void StoreWriter::save(const Site& site) const {
  const fs::path folder = writable_folder(site.id);
  const bool is_new = !fs::exists(folder / "manifest.json");
  const auto old_files = is_new ? decltype(site.files)() : load_site(folder).files;
  const fs::path place = is_new ? empty_draft() : folder;
  for (const auto& [path, content] : site.files) {
    const auto old = old_files.find(path);
    if (old == old_files.end() || old->second != content) write_site_file(place / path, content);
  }
  write_site_file(place / "manifest.json", text::dump(site.manifest, 2) + "\n");
  if (is_new) {
    os::make_private_directories(store_folder());
    fs::rename(place, folder);
  }
  for (const auto& [path, content] : old_files) {
    if (!site.files.contains(path)) fs::remove(folder / path);
  }
}

void StoreWriter::remove(const std::string& id) const {
  const fs::path draft = empty_draft();
  fs::rename(store_folder() / id, draft);
  fs::remove_all(draft);
}

void StoreWriter::count_use(const std::string& id, const std::string& tool,
                            std::string_view outcome) const {
  Json tools = usage_of(id);
  Json& entry = tools[tool];
  if (!entry.is_object()) entry = Json::object();
  for (const std::string_view count : {std::string_view("runs"), outcome}) {
    const long long earlier = text::integer_field(entry, count);
    entry[count] = earlier + 1;
  }
  entry["last_used"] = std::time(nullptr);
  const Json ledger{{"version", kLedgerVersion}, {"tools", tools}};
  write_site_file(writable_folder(id) / "usage.json", text::dump(ledger, 2) + "\n");
}

Json usage_of(const std::string& id) {
  const auto source = os::read_file(store_folder() / id / "usage.json", kLargestSiteFile);
  const Json ledger = text::parse_json(source.value_or("")).value_or(Json());
  const Json& tools = text::field(ledger, "tools");
  const bool known = text::integer_field(ledger, "version") == kLedgerVersion && tools.is_object();
  return known ? tools : Json::object();
}

}  // namespace browser
