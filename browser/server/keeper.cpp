#include "browser/server/keeper.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "browser/failure.hpp"
#include "browser/server/mcp_server.hpp"
#include "browser/server/signals.hpp"
#include "jev/exchange.hpp"
#include "os/environment.hpp"
#include "os/socket.hpp"

namespace browser {
namespace {

// Relative, because a socket's whole path may be no longer than about a hundred bytes.
constexpr const char* kKeeperSocket = "spaces.sock";
constexpr std::chrono::hours kKeeperLife{1};
constexpr std::chrono::milliseconds kKeeperSlice{25};

// Each command brings its own configuration and environment.
Json settings_of(const ToolRequest& call) {
  const jev::Endpoint& endpoint = call.setup.endpoint;
  return {
      {"directory", call.permit.directory},
      {"executable", call.setup.executable},
      {"model", endpoint.model},
      {"key_source", endpoint.key_source},
      {"keyless", endpoint.keyless},
      {"max_options", endpoint.limits.options},
      {"max_tokens", endpoint.limits.tokens},
      {"route", jev::encode(jev::HttpRequest{endpoint.route, endpoint.key, "", endpoint.timeout})}};
}

void apply_settings(ToolRequest& call, const Json& meta) {
  const Json& settings = text::field(meta, "settings");
  const auto route = jev::decode_request(text::string_field(settings, "route"));
  if (!route) throw Failure("the spaces are held by another version of this program");
  call.permit = {.kind = Permit::Kind::typed,
                 .directory = text::string_field(settings, "directory")};
  call.setup = {{.model = text::string_field(settings, "model"),
                 .route = route->route,
                 .key = route->key,
                 .key_source = text::string_field(settings, "key_source"),
                 .keyless = text::flag_field(settings, "keyless"),
                 .timeout = route->timeout,
                 .limits = {settings.value("max_options", jev::kJevOptions),
                            settings.value("max_tokens", jev::kJevTokens)}},
                text::string_field(settings, "executable")};
}

void make_blocking(const os::Descriptor& socket) {
  ::fcntl(socket.get(), F_SETFL, 0);
  ::fcntl(socket.get(), F_SETFD, FD_CLOEXEC);
}

void keep_spaces(const os::Descriptor& listener, const Log& log) {
  const std::string stamp = jev::file_stamp(kKeeperSocket);
  ToolRunner runner(log);
  os::Deadline end = os::Clock::now() + std::chrono::seconds(5);
  for (bool served = false; caught_signal() == 0 && os::Clock::now() < end;) {
    if (jev::file_stamp(kKeeperSocket) != stamp) return;
    runner.idle();
    if (served && !runner.has_spaces()) break;
    if (!has_input(listener.get(), os::Clock::now() + kKeeperSlice)) continue;
    const os::Descriptor client(::accept(listener.get(), nullptr, nullptr));
    if (!client) continue;
    make_blocking(client);
    serve_mcp(client.get(), client.get(), runner, apply_settings);
    served = true;
    end = os::Clock::now() + kKeeperLife;
  }
  ::unlink(kKeeperSocket);
}

[[noreturn]] void become_keeper(const os::Descriptor& listener, const Log& log) {
  ::setsid();
  // Whoever reads the command's output waits until nobody holds it open.
  const int null = ::open("/dev/null", O_RDWR);
  for (int fd = 0; fd <= STDERR_FILENO; ++fd) ::dup2(null, fd);
  for (int fd = STDERR_FILENO + 1; fd < 1024; ++fd) {
    if (fd != listener.get()) ::close(fd);
  }
  try {
    keep_spaces(listener, log);
  } catch (const std::exception&) {
    ::_exit(1);
  }
  ::_exit(0);
}

os::Descriptor reach_keeper(const Log& log) {
  const std::string folder = os::state_directory() + "/browser";
  const os::Descriptor turn = os::open_private(folder + "/spaces.lock", O_RDWR | O_CREAT);
  if (!turn || !os::lock(turn, os::Clock::now() + std::chrono::seconds(5)) ||
      ::chdir(folder.c_str()) != 0) {
    throw Failure("cannot keep spaces in " + folder + ": " + os::last_error());
  }
  os::Descriptor keeper = os::connect_to(kKeeperSocket);
  if (!keeper) {
    ::unlink(kKeeperSocket);
    const os::Descriptor listener = os::listen_at(kKeeperSocket);
    const pid_t child = listener ? ::fork() : -1;
    if (child == 0) become_keeper(listener, log);
    if (child > 0) keeper = os::connect_to(kKeeperSocket);
  }
  if (!keeper) throw Failure("cannot keep spaces in " + folder + ": " + os::last_error());
  make_blocking(keeper);
  return keeper;
}

Json result_in(const Json& answer) {
  Json result;
  for (const Json& part : text::field(answer, "content")) {
    if (part.contains("data")) {
      result["screenshot"] = part["data"];
    } else {
      result = text::parse_json(text::string_field(part, "text")).value_or(Json());
    }
  }
  return result;
}

// Nothing if the keeper was leaving, and never saw the call.
std::optional<Json> converse(const os::Descriptor& keeper, const ToolRequest& call,
                             Caller& caller) {
  DelimitedChannel channel(keeper.get(), keeper.get(), '\n', kLongestMcpMessage);
  const auto send = [&](const Json& message) { channel.send(text::dump(message)); };
  const Json capabilities{{"elicitation", caller.has_person() ? Json::object() : Json()}};
  send({{"id", "start"}, {"method", "initialize"}, {"params", {{"capabilities", capabilities}}}});
  bool greeted = false;
  while (!channel.closed()) {
    caller.check_cancelled();
    const auto line = channel.receive(os::Clock::now() + kKeeperSlice);
    const Json message = text::parse_json(line.value_or("")).value_or(Json());
    const Json& id = text::field(message, "id");
    const std::string& words = text::string_field(text::field(message, "params"), "message");
    if (id == "start") {
      greeted = true;
      const Json meta{{"progressToken", 1}, {"settings", settings_of(call)}};
      send({{"id", "call"},
            {"method", "tools/call"},
            {"params",
             {{"name", name_of(call.tool)}, {"arguments", call.arguments}, {"_meta", meta}}}});
    } else if (id == "call") {
      return std::optional<Json>(std::in_place, result_in(text::field(message, "result")));
    } else if (!id.is_null()) {
      const char* next = caller.ask_to_continue(words, [] {}) ? "Continue" : "Finish";
      send({{"id", id}, {"result", {{"action", "accept"}, {"content", {{"next", next}}}}}});
    } else if (!words.empty()) {
      caller.report(words);
    }
  }
  if (greeted) throw Failure("the process that held the spaces has gone");
  return std::nullopt;
}

}  // namespace

Json call_keeper(const ToolRequest& call, Caller& caller, const Log& log) {
  try {
    for (int attempt = 0; attempt < 3; ++attempt) {
      if (auto result = converse(reach_keeper(log), call, caller)) return std::move(*result);
    }
    return error_result("no process could be started to hold the spaces");
  } catch (const Failure& failure) {
    return error_result(failure.what());
  }
}

}  // namespace browser
