#include "setup/install.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <functional>
#include <stdexcept>

#include "agents/claude/setup/registration.hpp"
#include "hook/config.hpp"
#include "os/environment.hpp"
#include "os/file.hpp"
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

Entries hook_entries(const Installation& wanted) {
  return {claude::settings_path(wanted.scope, wanted.project), "hooks",
          [=](agents::JsonText& file) {
            claude::add_hooks(file, program_to_name(wanted), wanted.observe);
          },
          claude::remove_hooks};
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
  FileEdit edit{entries.path, entries.subject, claude::read_if_present(entries.path)};
  const agents::JsonText now = claude::read_json_file(entries.path);
  const agents::JsonText bare = changed(now, entries.remove);
  const bool present = bare.source() != now.source();
  const auto backup = claude::read_if_present(backup_path(entries.path));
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

// Changes one line, which keeps the user's comments; the result is checked by the real reader.
FileEdit plan_approvals(const std::string& approvals) {
  const std::string path = hook::user_config_file().path;
  FileEdit edit{path, "approvals: " + approvals, claude::read_if_present(path)};
  edit.back_up = edit.before.has_value();
  std::string source = edit.before.value_or("");
  const auto read = [&](const std::string& yaml) {
    return hook::make_config({path, yaml}, {}, os::variable);
  };
  if (const auto errors = read(source).errors; !errors.empty())
    throw std::runtime_error(text::join(errors, " "));
  const std::string newline = text::contains(source, "\r\n") ? "\r\n" : "\n";
  const std::string_view body = text::without_bom(source);
  if (const size_t line = ('\n' + std::string(body)).find("\napprovals:");
      line != std::string::npos) {
    const size_t from = line + source.size() - body.size();
    const std::string_view old =
        text::trim(std::string_view(source).substr(from, source.find_first_of("#\n", from) - from));
    source.replace(from, old.size(), edit.subject);
  } else {
    source += (body.empty() || body.ends_with('\n') ? "" : newline) + edit.subject + newline;
  }
  const hook::Config result = read(source);
  if (source.find('\0') != std::string::npos)
    throw std::runtime_error(path + " is UTF-16. Save it as UTF-8, or set '" + edit.subject +
                             "' by hand.");
  if (!result.errors.empty() || result.settings.approvals != read(edit.subject).settings.approvals)
    throw std::runtime_error(path + " has an unusual layout. Set '" + edit.subject + "' by hand.");
  edit.after = source;
  return edit;
}

}  // namespace

std::vector<FileEdit> plan_install(const Installation& wanted) {
  if (agents::as_valid_utf8(wanted.program) != wanted.program)
    throw std::runtime_error(agents::as_valid_utf8(wanted.program) +
                             " is not UTF-8, so JSON cannot name it. Move the programs.");
  // An observer leaves the agent's tools as they are, and could approve no browser task anyway.
  const bool browser = wanted.browser && !wanted.observe;
  std::vector<FileEdit> edits{plan_entries(hook_entries(wanted), true),
                              plan_entries(server_entries(wanted), browser)};
  if (!browser && !edits.back().changes()) edits.pop_back();
  if (!wanted.approvals.empty()) edits.push_back(plan_approvals(wanted.approvals));
  return edits;
}

std::vector<FileEdit> plan_uninstall(claude::Scope scope, const std::string& project) {
  const Installation installed{scope, project, os::executable_path()};
  return {plan_entries(hook_entries(installed), false),
          plan_entries(server_entries(installed), false)};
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

std::string backup_path(const std::string& path) {
  return path + ".jev-autopilot.bak";
}

void apply(const FileEdit& edit) {
  if (!edit.changes()) return;
  const auto require = [](bool done, const std::string& path) {
    if (!done) throw std::runtime_error(path + " cannot be written: " + os::last_error());
  };
  std::filesystem::path target = edit.path;
  while (std::filesystem::is_symlink(target))
    target = target.parent_path() / std::filesystem::read_symlink(target);
  if (claude::read_if_present(edit.path) != edit.before)
    throw std::runtime_error(edit.path + " was changed just now by something else. Try again.");
  struct stat status {};
  const bool exists = stat(target.c_str(), &status) == 0;
  require(!exists || access(target.c_str(), W_OK) == 0, edit.path);
  const std::string backup = backup_path(edit.path);
  if (edit.back_up) require(os::replace_file(backup, edit.before.value_or("")), backup);
  require(edit.after ? os::replace_file(target, *edit.after, exists ? status.st_mode & 0777 : 0600)
                     : unlink(target.c_str()) == 0,
          edit.path);
  if (edit.drop_backup) unlink(backup.c_str());
}

}  // namespace setup
