#include "setup/install.hpp"

#include <cerrno>
#include <filesystem>
#include <functional>
#include <stdexcept>

#include "agents/claude/setup/registration.hpp"
#include "hook/config.hpp"
#include "os/environment.hpp"
#include "os/file.hpp"
#include "setup/config_edit.hpp"
#include "setup/replaced.hpp"
#include "text/strings.hpp"

namespace setup {
namespace {

using JsonChange = std::function<void(agents::JsonText&)>;

// One file, and how our entries get into it and out again.
struct Entries {
  std::string path;
  std::string subject;
  JsonChange add;
  JsonChange remove;
};

// A project's files are committed, so they must not name this machine's path.
std::string program_to_name(const Installation& wanted) {
  return wanted.scope == claude::Scope::project ? "" : wanted.program;
}

// The agent's settings that the options choose, with null for one that they leave alone.
std::vector<std::pair<agents::JsonPath, Json>> chosen_settings(const Installation& wanted) {
  const Json sandbox = wanted.sandbox ? Json(true) : Json();
  return {{{"permissions", "defaultMode"}, wanted.mode.empty() ? Json() : Json(wanted.mode)},
          {{"sandbox", "enabled"}, sandbox},
          {{"sandbox", "autoAllowBashIfSandboxed"}, sandbox}};
}

Entries hook_entries(const Installation& wanted, const Replaced& replaced) {
  const auto add = [=](agents::JsonText& file) {
    claude::add_hooks(file, program_to_name(wanted), wanted.observe);
    for (const auto& [path, value] : chosen_settings(wanted)) {
      if (!value.is_null()) file.set(path, value);
    }
  };
  const auto remove = [=](agents::JsonText& file) {
    for (const auto& [path, value] : chosen_settings(wanted)) {
      const std::optional<Json> original = replaced.original(text::join(path, "."), file.at(path));
      if (original) original->is_null() ? file.erase(path) : file.set(path, *original);
    }
    claude::remove_hooks(file);
  };
  return {claude::settings_path(wanted.scope, wanted.project),
          "hooks" + (wanted.mode.empty() ? "" : ", mode " + wanted.mode) +
              (wanted.sandbox ? ", sandbox" : ""),
          add, remove};
}

Entries server_entries(const Installation& wanted) {
  const claude::ServerList list = claude::server_list(wanted.scope, wanted.project);
  return {
      list.file, "MCP server",
      [=](agents::JsonText& file) { claude::add_server(file, list.path, program_to_name(wanted)); },
      [=](agents::JsonText& file) {
        claude::remove_server(file, list.path);
        // Claude Code reads no server filed under a worktree's own path, but one may be there.
        if (wanted.scope == claude::Scope::local)
          claude::remove_server(file, {"projects", wanted.project, "mcpServers"});
      }};
}

agents::JsonText changed(agents::JsonText file, const JsonChange& change) {
  change(file);
  return file;
}

// Whether the backup is from before our entries, and the user has changed nothing since.
bool is_original(const std::string& backup, const agents::JsonText& bare, const Entries& entries) {
  try {
    const agents::JsonText saved(backup);
    return changed(saved, entries.remove).source() == saved.source() &&
           changed(changed(saved, entries.add), entries.remove).source() == bare.source();
  } catch (const std::runtime_error&) {
    return false;
  }
}

FileEdit plan_entries(const Entries& entries, bool wanted) {
  FileEdit edit{entries.path, entries.subject, agents::read_if_present(entries.path)};
  const agents::JsonText now = claude::read_json_file(entries.path);
  const agents::JsonText bare = changed(now, entries.remove);
  const bool present = bare.source() != now.source();
  const auto backup = agents::read_if_present(backup_path(entries.path));
  const bool restorable = present && backup && is_original(*backup, bare, entries);
  const bool made_by_us =
      present && !backup && bare.root().empty() && !std::filesystem::is_symlink(entries.path);
  edit.back_up = edit.before && !restorable && !made_by_us;
  if (wanted) {
    try {
      edit.after = changed(now, entries.add).source();
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(entries.path + ": " + error.what());
    }
  } else if (!made_by_us) {
    edit.after = restorable ? backup : present ? bare.source() : edit.before;
    edit.drop_backup = restorable;
  }
  return edit;
}

FileEdit plan_configuration(const Installation& wanted, Replaced& replaced) {
  ConfigEdit file(wanted.project);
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

std::vector<FileEdit> plan_install(const Installation& wanted) {
  if (agents::as_valid_utf8(wanted.program) != wanted.program)
    throw std::runtime_error(agents::as_valid_utf8(wanted.program) +
                             " is not UTF-8, so JSON cannot name it. Move the programs.");
  // An observer leaves the agent's tools as they are, and could approve no browser task anyway.
  const bool browser = wanted.browser && !wanted.observe;
  const std::string settings = claude::settings_path(wanted.scope, wanted.project);
  Replaced replaced(settings);
  std::vector<FileEdit> edits{plan_entries(hook_entries(wanted, replaced), true),
                              plan_entries(server_entries(wanted), browser)};
  if (!browser && !edits.back().changes()) edits.pop_back();
  if (!wanted.approvals.empty() || !wanted.trust.empty())
    edits.push_back(plan_configuration(wanted, replaced));
  const agents::JsonText now = claude::read_json_file(settings);
  for (const auto& [path, value] : chosen_settings(wanted)) {
    if (!value.is_null()) replaced.note(text::join(path, "."), now.at(path), value);
  }
  // First, so that nothing is replaced without a note of it.
  edits.insert(edits.begin(), replaced.saved());
  return edits;
}

std::vector<FileEdit> plan_shared_settings(const Installation& wanted) {
  if (wanted.approvals.empty() && wanted.trust.empty()) return {};
  Replaced unsaved("");  // Taking the guard out of one agent leaves these to the others.
  return {plan_configuration(wanted, unsaved)};
}

std::vector<FileEdit> plan_uninstall(claude::Scope scope, const std::string& project) {
  const Installation installed{scope, project, os::executable_path()};
  const Replaced replaced(claude::settings_path(scope, project));
  std::vector<FileEdit> edits{plan_entries(hook_entries(installed, replaced), false),
                              plan_entries(server_entries(installed), false)};
  if (const auto trust = plan_earlier_trust(project, replaced)) edits.push_back(*trust);
  edits.push_back(replaced.forgotten());
  return edits;
}

std::error_code link_programs(const std::string& program) {
  const std::string link = claude::programs_link();
  if (!os::make_private_directories(os::data_directory())) return {errno, std::generic_category()};
  std::error_code error;
  std::filesystem::remove(link, error);
  std::filesystem::create_directory_symlink(std::filesystem::path(program).parent_path(), link,
                                            error);
  return error;
}

}  // namespace setup
