#include "agents/launch.hpp"

#include <algorithm>
#include <filesystem>

#include "agents/claude/setup/files.hpp"
#include "agents/claude/setup/registration.hpp"
#include "os/environment.hpp"
#include "os/file.hpp"
#include "os/path.hpp"
#include "policy/event/privacy.hpp"
#include "text/digest.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"
#include "text/url.hpp"

namespace agents {
namespace {

constexpr size_t kMostServers = 64;
constexpr double kLaunchConfidence = 0.7;

struct Chosen {
  std::string effort;           // Empty: Claude Code's own.
  std::optional<Json> servers;  // Those to keep, by name; nothing leaves them all.
  std::vector<std::string> notes;
};

bool has_flag(const std::vector<std::string>& arguments, std::string_view flags) {
  return std::ranges::any_of(arguments, [&](std::string_view argument) {
    return text::one_of(argument.substr(0, argument.find('=')), flags);
  });
}

bool lists(const Json& object, std::string_view key, const std::string& name) {
  return std::ranges::count(text::strings_field(object, key), name) > 0;
}

// --mcp-config skips the consent that a project's servers need, so only those that have it count.
Json configured_servers(const std::vector<claude::SettingsFile>& files,
                        const std::string& project) {
  const Json state = claude::read_json_file(claude::client_state_path()).root();
  const Json& here = text::field(text::field(state, "projects"), claude::main_checkout(project));
  const auto has_consent = [&](const std::string& name) {
    bool given = false;
    std::vector<const Json*> sources{&here};
    for (const claude::SettingsFile& file : files) sources.push_back(&file.content);
    for (const Json* source : sources) {
      if (lists(*source, "disabledMcpjsonServers", name)) return false;
      given = given || lists(*source, "enabledMcpjsonServers", name) ||
              text::flag_field(*source, "enableAllProjectMcpServers");
    }
    return given && claude::trusts_folder(state, claude::main_checkout(project));
  };
  Json servers = Json::object();
  const auto add = [&](const Json& holder, bool needs_consent) {
    for (const auto& [name, server] : text::field(holder, "mcpServers").items()) {
      if (!lists(here, "disabledMcpServers", name) && (!needs_consent || has_consent(name)))
        servers.emplace(name, server);
    }
  };
  add(here, false);
  for (std::string folder = os::working_directory(); folder != "/";
       folder = os::parent_of(folder)) {
    add(claude::read_json_file(claude::server_list(Scope::project, folder).file).root(), true);
  }
  add(state, false);
  return servers;
}

// Its name, and its host or program. Arguments may hold tokens, so only package names are taken.
jev::Question question_about(const std::string& name, const Json& server, size_t index,
                             policy::Secrets secrets) {
  std::string what = text::host_of(text::string_field(server, "url"));
  what += os::base_name(text::string_field(server, "command"));
  for (const std::string& argument : text::strings_field(server, "args")) {
    if (text::contains(argument, "mcp") && argument.find_first_of(":= ") == std::string::npos)
      what.append(" ").append(os::base_name(argument));
  }
  if (name == kProgramName) what = "opens, reads and operates web pages in a browser";
  return jev::noul("server_" + std::to_string(index),
                   "Does `task` need the tool server " +
                       policy::sanitised(text::dump(name) + " (" + what + ")", 300, secrets) + '?',
                   "The task uses the service or the ability that this server provides.",
                   "The task can be done with local files and a shell, or with other services.");
}

jev::Question effort_question() {
  return jev::choice("effort", "How much reasoning does `task` take a coding agent?",
                     {{"medium", "An ordinary feature, fix or test in a few files."},
                      {"low", "A lookup, a rename, a typo or another mechanical change."},
                      {"high", "A bug of unknown cause, or a change across many files."},
                      {"xhigh", "A system design, a large migration, or subtle concurrency."},
                      {"max", "An open research problem, or a proof."}});
}

void choose_effort(const jev::Answer& answer, Chosen& choice) {
  const std::string scored = answer.choice + " (" + text::fixed(answer.value, 2) + ')';
  if (answer.value >= kLaunchConfidence) choice.effort = answer.choice;
  choice.notes.push_back(choice.effort.empty() ? "Effort unchanged: Jev is unsure of " + scored
                                               : "Effort: " + scored);
}

void choose_servers(const Json& servers, const jev::Reply& reply, Chosen& choice) {
  Json kept = Json::object();
  std::vector<std::string> needed_names;
  std::vector<std::string> left_out;
  size_t index = 0;
  for (const auto& [name, server] : servers.items()) {
    const double needed = reply.answers.at("server_" + std::to_string(index++)).value;
    const std::string scored = name + " (" + text::fixed(needed, 2) + ')';
    if (std::max(needed, 1 - needed) + 1e-9 < kLaunchConfidence)
      return choice.notes.push_back("MCP servers unchanged: Jev is unsure of " + scored);
    if (needed > 0.5) kept[name] = server;
    (needed > 0.5 ? needed_names : left_out).push_back(scored);
  }
  if (left_out.empty())
    return choice.notes.push_back("MCP servers unchanged: all " + std::to_string(kept.size()) +
                                  " are needed");
  choice.notes.push_back(
      "MCP servers: " + (kept.empty() ? "none" : text::join(needed_names, ", ")) +
      "; left out: " + text::join(left_out, ", ") + ", and any from plugins or claude.ai");
  choice.servers = std::move(kept);
}

Chosen unchanged(const std::string& why) {
  return {.notes = {"Starting claude unchanged: " + why}};
}

// Claude Code refuses to start with our flags where an administrator decides on the servers.
bool may_choose_servers(const std::vector<std::string>& arguments,
                        const std::vector<claude::SettingsFile>& files,
                        const std::string& project) {
  return !has_flag(arguments,
                   "--mcp-config --strict-mcp-config --setting-sources --bare --safe-mode "
                   "--restricted") &&
         claude::file_that_restricts(files, "disableSideloadFlags") == nullptr &&
         !std::filesystem::exists(claude::server_list(Scope::managed, project).file);
}

bool is_observing(const std::vector<claude::SettingsFile>& files, bool uses_environment) {
  return std::ranges::any_of(files, [&](const claude::SettingsFile& file) {
    return (uses_environment &&
            claude::is_switched_on(claude::variables_in(file.content), "JEV_AUTOPILOT_OBSERVE")) ||
           std::ranges::any_of(claude::guard_hooks(file.content), &ListedHook::observes);
  });
}

// A private file for --mcp-config: definitions hold tokens, and arguments are public.
std::string server_file_path(const Json& servers) {
  return os::state_directory() + "/launch/" + text::digest(text::dump(servers)).substr(0, 16) +
         ".json";
}

bool write_server_file(const Json& servers) {
  namespace fs = std::filesystem;
  const std::string path = server_file_path(servers);
  const auto stale = fs::file_time_type::clock::now() - std::chrono::days(14);
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(os::parent_of(path), ignored)) {
    if (entry.last_write_time(ignored) < stale) fs::remove(entry, ignored);
  }
  return os::replace_file(path, text::dump({{"mcpServers", servers}}));
}

Chosen choose(const LaunchWish& wish, jev::Service& jev) {
  const std::string& prompt = wish.prompt;
  const std::string& project = wish.project;
  const std::vector<std::string>& arguments = wish.arguments;
  const std::vector<claude::SettingsFile> files =
      claude::settings_files(os::working_directory(), project);
  if (is_observing(files, wish.uses_environment)) return unchanged("the guard only observes");
  if (!wish.obstacle.empty()) return unchanged(wish.obstacle);
  if (text::trim(prompt).empty()) return unchanged("there is no prompt to choose by");

  Json servers = Json::object();
  try {
    if (may_choose_servers(arguments, files, project)) servers = configured_servers(files, project);
  } catch (const std::runtime_error& error) {
    return unchanged(error.what());
  }
  if (servers.size() > kMostServers) return unchanged("there are over 64 MCP servers");
  const policy::Secrets secrets = wish.secrets;
  jev::Request request{{{"task", policy::sanitised_ends(prompt, 8000, secrets)}}, {}};
  for (const auto& [name, server] : servers.items())
    request.questions.push_back(question_about(name, server, request.questions.size(), secrets));
  const bool own_effort =
      has_flag(arguments, "--effort") || !os::variable("CLAUDE_CODE_EFFORT_LEVEL").empty();
  if (!own_effort) request.questions.push_back(effort_question());
  if (request.questions.empty()) return unchanged("your own flags leave nothing to choose");

  jev::shorten(request, request.state, wish.limits);
  const jev::Reply reply = jev.ask(request);
  if (reply.truncated) return unchanged("the server cut the prompt short");
  if (reply.failure)
    return unchanged("no answer from Jev (" + std::string(name_of(reply.failure->fault)) + ')');
  Chosen choice;
  if (!own_effort) choose_effort(reply.answers.at("effort"), choice);
  if (!servers.empty()) choose_servers(servers, reply, choice);
  return choice;
}

}  // namespace

LaunchChoice choose_launch(const LaunchWish& wish, jev::Service& jev) {
  Chosen chosen = choose(wish, jev);
  if (chosen.servers && !wish.dry_run && !write_server_file(*chosen.servers))
    chosen = unchanged("the state folder cannot be written");
  std::vector<std::string> words{"claude"};
  if (!chosen.effort.empty()) words.insert(words.end(), {"--effort", chosen.effort});
  if (chosen.servers)
    words.insert(words.end(),
                 {"--mcp-config", server_file_path(*chosen.servers), "--strict-mcp-config"});
  words.insert(words.end(), wish.arguments.begin(), wish.arguments.end());
  // After "--", no option that takes a list swallows the prompt, and it cannot pass for an option.
  if (!wish.prompt.empty() && (!wish.arguments.empty() || wish.prompt.starts_with('-')))
    words.emplace_back("--");
  if (!wish.prompt.empty()) words.push_back(wish.prompt);
  return {std::move(words), std::move(chosen.notes)};
}

}  // namespace agents
