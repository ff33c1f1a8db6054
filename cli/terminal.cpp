#include "cli/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <filesystem>
#include <iostream>
#include <stdexcept>

#include "agents/agent.hpp"
#include "os/environment.hpp"
#include "os/file.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace cli {

std::string painted(std::string_view text, Colour colour) {
  static const bool enabled = isatty(STDOUT_FILENO) != 0 && os::variable("NO_COLOR").empty() &&
                              os::variable("TERM") != "dumb";
  if (!enabled || colour == Colour::plain) return std::string(text);
  return "\x1b[" + std::to_string(static_cast<int>(colour)) + 'm' + std::string(text) + "\x1b[0m";
}

std::string wrapped(std::string_view text, size_t indent) {
  std::string shown = text::printable(text);
  winsize size{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col < indent + 20) return shown;
  const size_t width = size.ws_col - indent - 1;
  for (size_t start = 0; shown.size() - start > width;) {
    size_t gap = shown.rfind(' ', start + width);
    if (gap == std::string::npos || gap <= start) gap = shown.find(' ', start + width);
    if (gap == std::string::npos) break;
    shown.replace(gap, 1, '\n' + std::string(indent, ' '));
    start = gap + 1 + indent;
  }
  return shown;
}

void print_json(const Json& value, bool may_indent) {
  const std::string line = text::dump(value);
  const int indent = may_indent && ::isatty(STDOUT_FILENO) == 1 ? 2 : -1;
  const bool ascii = text::printable(line) != line;
  std::cout << (indent < 0 && !ascii
                    ? line
                    : value.dump(indent, ' ', ascii, Json::error_handler_t::replace))
            << std::endl;
}

bool is_terminal() {
  return isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0;
}

bool agrees(std::string_view question, bool usual) {
  for (std::string line; std::cout << question << (usual ? " [Y/n] " : " [y/N] ") << std::flush,
                         std::getline(std::cin, line);) {
    const std::string answer = text::lower(text::trim(line));
    if (answer.empty()) return usual;
    if (text::one_of(answer, "y yes n no")) return answer[0] == 'y';
  }
  std::cout << '\n';
  return false;
}

std::string painted_diff(std::string_view diff) {
  std::string shown;
  for (const std::string_view line : text::split(diff, "\n")) {
    const Colour colour = line[0] == '+'              ? Colour::green
                          : line[0] == '-'            ? Colour::red
                          : line.starts_with("diff ") ? Colour::bold
                                                      : Colour::plain;
    shown +=
        painted(text::printable(text::replace_all(text::trim(line, "\r"), "\t", "    ")), colour) +
        '\n';
  }
  return shown;
}

// The shell may stand in a folder that a call has deleted. It still knows the name.
std::string session_meant(std::string_view typed) {
  std::string session(text::trim(typed));
  for (const agents::Agent* agent : agents::all_agents()) {
    if (session.empty() && agent->is_my_shell()) session = agent->session_of_shell();
  }
  return session;
}

std::string folder_of_shell() {
  std::error_code gone;
  const std::string folder = std::filesystem::current_path(gone);
  const std::string named(os::variable("PWD"));
  return gone ? os::real_path(named.starts_with('/') ? named : "/") : folder;
}

void write_page(const std::string& path, const std::string& html) {
  const std::filesystem::path page = std::filesystem::weakly_canonical(path);
  if (text::matches_any("*.jsonl *.jsonl.1", text::lower(page.filename().string())) ||
      std::filesystem::is_other(page))
    throw std::runtime_error("--html takes the page to write, and " + path + " is not one.");
  if (!os::replace_file(page, html))
    throw std::runtime_error(path + " cannot be written: " + os::last_error());
  std::cerr << "Wrote " << text::printable(path) << '\n';
}

void print_table(const report::Table& table) {
  std::cout << '\n'
            << painted(text::printable(table.title), Colour::bold) << '\n'
            << laid_out(table);
}

}  // namespace cli
