#include "cli/browse_call.hpp"

#include <unistd.h>

#include <filesystem>

#include "browser/devtools/base64.hpp"
#include "browser/failure.hpp"
#include "browser/server/keeper.hpp"
#include "browser/server/signals.hpp"
#include "cli/terminal.hpp"
#include "hook/config.hpp"
#include "hook/log.hpp"
#include "os/environment.hpp"
#include "text/strings.hpp"

namespace cli {
namespace {

class Terminal : public browser::Caller {
 public:
  void report(const std::string& line) override {
    os::write_all(STDOUT_FILENO, text::printable(line) + "\n");
  }

  void check_cancelled() override {
    if (browser::caught_signal() != 0) throw browser::Cancelled();
  }

  bool has_person() const override { return ::isatty(STDIN_FILENO) == 1; }

  bool ask_to_continue(const std::string& message,
                       const std::function<void()>& meanwhile) override {
    for (const std::string_view line : text::lines(message)) {
      os::write_all(STDERR_FILENO, text::printable(line) + "\n");
    }
    for (;;) {
      os::write_all(STDERR_FILENO, "Continue or Finish? [c/f] ");
      std::optional<std::string> line;
      while (!(line = keyboard_.receive(os::Clock::now() + std::chrono::milliseconds(25)))) {
        if (keyboard_.closed()) return false;
        check_cancelled();
        meanwhile();
      }
      const std::string answer = text::lower(text::trim(*line));
      if (text::one_of(answer, "c continue y yes")) return true;
      if (text::one_of(answer, "f finish n no")) return false;
    }
  }

 private:
  browser::DelimitedChannel keyboard_{STDIN_FILENO, -1, '\n', 4096};
};

void save_picture(const std::string& path, std::string_view base64) {
  if (!os::replace_file(path, browser::from_base64(base64))) {
    throw browser::Failure("cannot write " + path + ": " + os::last_error());
  }
}

}  // namespace

browser::Setup browser_setup() {
  const hook::Config config = hook::make_config(hook::user_config_file(), {}, os::variable);
  if (!config.errors.empty()) throw browser::Failure(text::join(config.errors, " "));
  return {config.endpoint, config.browser_executable};
}

void log_browser_event(std::string_view event, Json fields) {
  fields["format"] = hook::kLogFormat;
  fields["event"] = event;
  hook::append_to_log(os::state_directory(), std::move(fields));
}

int call_tool(browser::Tool tool, Json arguments, const std::string& picture) {
  browser::catch_signals();
  // An index is of use only in the tab that showed it.
  const bool in_space = arguments.contains("space") || tool == browser::Tool::browse_look ||
                        tool == browser::Tool::browse_act;
  const std::string picture_path = std::filesystem::path(os::working_directory()) / picture;
  if (!picture.empty()) arguments["screenshot"] = true;
  const browser::ToolRequest call{
      tool,
      std::move(arguments),
      {.kind = browser::Permit::Kind::typed, .directory = os::working_directory()},
      browser_setup()};
  Terminal terminal;
  const Json result = in_space ? browser::call_keeper(call, terminal, log_browser_event)
                               : browser::ToolRunner(log_browser_event).call(call, terminal);
  Json shown = result;
  if (!in_space) shown.erase("space");
  if (result.contains("screenshot")) {
    save_picture(picture_path, text::string_field(result, "screenshot"));
    shown["screenshot"] = picture_path;
  }
  const auto status = browser::status_named(text::string_field(result, "status"));
  if (status == browser::Status::error) {
    os::write_all(STDERR_FILENO,
                  "jev-autopilot: " + text::printable(text::string_field(result, "info")) + "\n");
  }
  print_json(shown, false);
  if (browser::caught_signal() != 0) return 128 + browser::caught_signal();
  return browser::exit_code_of(status.value_or(browser::Status::error));
}

}  // namespace cli
