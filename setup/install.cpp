#include "setup/install.hpp"

#include <unistd.h>
#include <cerrno>
#include <filesystem>
#include <functional>
#include <stdexcept>

#include "agents/registration/settings_file.hpp"
#include "hook/config.hpp"
#include "os/environment.hpp"
#include "os/file.hpp"
#include "os/path.hpp"
#include "setup/config_edit.hpp"
#include "setup/replaced.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace setup {
namespace {

using agents::RegistrationFile;

// An empty file in each folder that `install` had to make, so that `uninstall` takes no other.
constexpr std::string_view kMadeMarker = ".made-by-jev-autopilot";

// Has `add` also make the chosen settings, and `remove` put back those that were replaced.
RegistrationFile with_settings(RegistrationFile file, const Replaced& replaced) {
  if (file.settings.empty()) return file;
  file.add = [add = file.add, settings = file.settings](const std::string& source) {
    agents::JsonText json(add(source));
    for (const auto& [path, value] : settings) {
      if (!value.is_null()) json.set(path, value);
    }
    return json.source();
  };
  file.remove = [remove = file.remove, settings = file.settings, replaced](std::string source) {
    for (const auto& [path, value] : settings) {
      agents::JsonText json(source);
      const std::optional<Json> original = replaced.original(text::join(path, "."), json.at(path));
      if (!original) continue;
      original->is_null() ? json.erase(path) : json.set(path, *original);
      source = json.source();
    }
    return remove(source);
  };
  return file;
}

bool is_blank(std::string text) {
  std::erase_if(text, text::is_space);
  return text.empty() || text == "{}";
}

// Whether the text is from before our entries, and the user has changed nothing since.
bool is_original(const std::string& text, const std::string& bare, const RegistrationFile& file) {
  try {
    return file.remove(text) == text && file.remove(file.add(text)) == bare;
  } catch (const std::runtime_error&) {
    return false;
  }
}

// Taking entries out cannot bring back everything, such as an empty list that they went into. So if
// nothing else has changed since, the file becomes its backup, or goes if there was none.
FileEdit plan_file(const RegistrationFile& file, bool wanted) {
  FileEdit edit{file.path, file.subject, agents::read_if_present(file.path)};
  const std::string now = edit.before.value_or("");
  std::string bare;
  try {
    bare = file.remove(now);
    if (wanted) edit.after = file.add(now);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(file.path + " cannot be changed: " + error.what());
  }
  const auto backup = agents::read_if_present(backup_path(file.path));
  const bool untouched =
      bare != now && (backup ? is_original(*backup, bare, file)
                             : is_blank(bare) && !std::filesystem::is_symlink(file.path));
  edit.back_up = edit.before && !untouched;
  if (wanted) return edit;
  edit.after = untouched ? backup : bare != now ? bare : edit.before;
  edit.drop_backup = untouched;
  return edit;
}

std::vector<std::string> marker_paths(const std::string& hooks_path) {
  std::vector<std::string> paths;
  const std::string folder = os::parent_of(hooks_path);
  for (const std::string_view place : os::and_above(folder))
    paths.push_back(os::join_path(place, kMadeMarker));
  return paths;
}

FileEdit plan_configuration(const std::string& project, const OwnSettings& wanted,
                            Replaced& replaced) {
  ConfigEdit file(project);
  if (!wanted.approvals.empty()) file.set_approvals(wanted.approvals);
  if (wanted.trust.empty()) return file.edit();
  policy::TrustSet trust = file.config().settings.trust;
  const std::vector<std::string> before = trust_words(trust);
  for (const std::string& word : wanted.trust) policy::add_named(trust, word);
  file.set_trust(trust_words(trust));
  replaced.note("trust", before, trust_words(trust));
  return file.edit();
}

// Whether setting `trust` is all that has happened to the file since the backup.
bool is_before_trust(const std::string& backup, const FileEdit& now,
                     const std::vector<std::string>& trust, const std::string& project) {
  try {
    ConfigEdit again(project, backup);
    again.set_trust(trust);
    return again.edit().after == now.before;
  } catch (const std::runtime_error&) {
    return false;
  }
}

std::optional<FileEdit> plan_earlier_trust(const std::string& project, const Replaced& replaced) {
  const hook::Config config = hook::make_config(hook::user_config_file(), {}, os::variable);
  const std::optional<Json> original =
      replaced.original("trust", trust_words(config.settings.trust));
  if (!original) return std::nullopt;
  ConfigEdit file(project);
  file.set_trust(text::strings_field({{"trust", *original}}, "trust"));
  FileEdit edit = file.edit();
  const auto backup = agents::read_if_present(backup_path(edit.path));
  if (backup && is_before_trust(*backup, edit, trust_words(config.settings.trust), project) &&
      Json(trust_words(hook::make_config({edit.path, backup}, {}, os::variable).settings.trust)) ==
          *original)
    edit.after = backup;
  edit.back_up = false;
  edit.drop_backup = backup == edit.after;
  if (edit.after == "" && !std::filesystem::is_symlink(edit.path)) edit.after.reset();
  return edit;
}

}  // namespace

std::vector<FileEdit> plan_install(const agents::Registration& agent,
                                   const agents::Installation& wanted, const OwnSettings& own) {
  if (agents::as_valid_utf8(wanted.program) != wanted.program)
    throw std::runtime_error(agents::as_valid_utf8(wanted.program) +
                             " is not UTF-8, so JSON cannot name it. Move the programs.");
  const std::vector<RegistrationFile> files = agent.files(wanted);
  Replaced replaced(files[0].path);
  std::vector<FileEdit> edits;
  for (const std::string& marker : marker_paths(files[0].path)) {
    if (!agent.traits().has_options && !std::filesystem::exists(os::parent_of(marker)))
      edits.push_back({marker, "", std::nullopt, ""});
  }
  for (const RegistrationFile& file : files) {
    FileEdit edit = plan_file(with_settings(file, replaced), file.wanted);
    for (const auto& [path, value] : file.settings) {
      if (!value.is_null())
        replaced.note(text::join(path, "."), agents::JsonText(edit.before.value_or("")).at(path),
                      value);
    }
    if (file.wanted || edit.changes()) edits.push_back(std::move(edit));
  }
  if (!own.approvals.empty() || !own.trust.empty())
    edits.push_back(plan_configuration(wanted.project, own, replaced));
  // First, so that nothing is replaced without a note of it. Taking the guard out of any agent but
  // the usual one leaves the shared settings to the others.
  if (agent.traits().has_options) edits.insert(edits.begin(), replaced.saved());
  return edits;
}

std::vector<FileEdit> plan_uninstall(const agents::Registration& agent,
                                     const agents::Installation& installed) {
  const std::vector<RegistrationFile> files = agent.files(installed);
  const Replaced replaced(files[0].path);
  std::vector<FileEdit> edits;
  edits.reserve(files.size());
  for (const RegistrationFile& file : files)
    edits.push_back(plan_file(with_settings(file, replaced), false));
  if (const auto trust = plan_earlier_trust(installed.project, replaced)) edits.push_back(*trust);
  edits.push_back(replaced.forgotten());
  for (const std::string& marker : marker_paths(files[0].path)) {
    if (std::filesystem::exists(marker)) edits.push_back({marker, "", "", std::nullopt});
  }
  return edits;
}

void remove_made_folders(const std::vector<FileEdit>& edits) {
  for (const FileEdit& edit : edits) {
    if (os::base_name(edit.path) == kMadeMarker) rmdir(os::parent_of(edit.path).c_str());
    // The folder of our slash commands, and the one that it is in.
    const std::string folder = os::parent_of(edit.path);
    if (edit.changes() && folder.ends_with("/commands/jev-autopilot") && rmdir(folder.c_str()) == 0)
      rmdir(os::parent_of(folder).c_str());
  }
}

std::error_code link_programs(const std::string& program) {
  const std::string link = agents::programs_link();
  if (!os::make_private_directories(os::data_directory())) return {errno, std::generic_category()};
  std::error_code error;
  std::filesystem::remove(link, error);
  std::filesystem::create_directory_symlink(std::filesystem::path(program).parent_path(), link,
                                            error);
  return error;
}

}  // namespace setup
