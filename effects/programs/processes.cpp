#include "effects/programs/processes.hpp"

#include <algorithm>
#include <cstdio>
#include <set>

#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

// Only Linux shows a process's environment, as a file.
bool is_of_session(ProgramCall& call, const std::string& process) {
  const std::string_view mark = call.forecast.known.session_mark;
  if (mark.empty() || !text::all_digits(process) || process.starts_with('0')) return false;
  const std::string environment =
      call.facts().contents("/proc/" + process + "/environ").value_or("");
  return std::ranges::count(text::split(environment, {"\0", 1}), mark) > 0;
}

// pkill takes a regular expression, so only plain words are looked for.
bool names_only_own_processes(ProgramCall& call, const std::string& words, bool whole_line) {
  const auto processes = call.facts().children("/proc");
  const auto is_plain = [](char c) { return text::is_word(c) || text::contains(" -/:=", c); };
  if (!processes || words.size() < 3 || !std::ranges::all_of(words, is_plain)) return false;
  bool found = false;
  for (const std::string& process : *processes) {
    if (!text::all_digits(process)) continue;
    std::string shown_as = call.facts()
                               .contents("/proc/" + process + (whole_line ? "/cmdline" : "/comm"))
                               .value_or("");
    std::ranges::replace(shown_as, '\0', ' ');
    if (!text::contains(shown_as, words)) continue;
    if (!is_of_session(call, process)) return false;
    found = true;
  }
  return found;
}

// The sockets at either end of a connection with the port, named as a process's links name them.
std::optional<std::set<std::string>> sockets_on(Facts& facts, int port) {
  constexpr size_t kInodeColumn = 9;
  char ending[16];
  std::snprintf(ending, sizeof ending, ":%04X", port);
  std::set<std::string> sockets;
  for (const std::string table : {"tcp", "tcp6", "udp", "udp6"}) {
    const std::string path = "/proc/net/" + table;
    const auto rows = facts.contents(path);
    if (!rows && (table == "tcp" || facts.entry(path).kind != Entry::Kind::missing))
      return std::nullopt;
    for (const std::string_view row : rows ? text::lines(*rows) : std::vector<std::string_view>()) {
      const auto columns = text::split(row);
      if (columns.size() > kInodeColumn && columns[kInodeColumn] != "0" &&
          (columns[1].ends_with(ending) || columns[2].ends_with(ending)))
        sockets.insert("socket:[" + std::string(columns[kInodeColumn]) + ']');
    }
  }
  return sockets;
}

// lsof also lists whatever is connected to the port, such as the user's browser.
bool only_session_uses(ProgramCall& call, int port) {
  auto sockets = sockets_on(call.facts(), port);
  const auto processes = call.facts().children("/proc");
  if (!sockets || !processes) return false;
  for (const std::string& process : *processes) {
    if (sockets->empty() || !is_of_session(call, process)) continue;
    const std::string folder = "/proc/" + process + "/fd/";
    for (const std::string& name : call.facts().names_in(folder))
      sockets->erase(call.facts().entry(folder + name).target);
  }
  return sockets->empty();
}

}  // namespace

bool signals_own_processes(ProgramCall& call) {
  std::span<const Value> words = std::span(call.words).subspan(1);
  if (!words.empty() &&
      text::matches_any("-[1-9] -15 -TERM -KILL -INT -HUP -SIGTERM -SIGKILL -SIGINT",
                        words[0].text))
    words = words.subspan(1);
  if (call.invocation.program == "pkill") {
    const bool whole_line = words.size() == 2 && words[0].text == "-f";
    return words.size() == (whole_line ? 2U : 1U) && !words.back().text.starts_with('-') &&
           names_only_own_processes(call, words.back().text, whole_line);
  }
  return !words.empty() && std::ranges::all_of(words, [&](const Value& word) {
    return (word.taint.job && word.text == std::string{kAnyWord}) ||
           text::matches("%[0-9%+]", word.text) || is_of_session(call, word.text);
  });
}

// Only `lsof -t -i :PORT`, however it is spelt, which prints the numbers of the port's processes.
void handle_lsof(ProgramCall& call) {
  bool terse = false;
  std::string address;
  for (size_t i = 1; i < call.words.size(); ++i) {
    std::string_view word = call.words[i].text;
    if (word == "-sTCP:LISTEN") continue;
    if (!word.starts_with('-')) return;
    const size_t end = std::min(word.find_first_not_of("-tnP"), word.size());
    terse = terse || text::contains(word.substr(0, end), 't');
    if (word.remove_prefix(end); word.empty()) continue;
    if (word[0] != 'i' || !address.empty()) return;
    address = word.size() > 1 ? word.substr(1) : ++i < call.words.size() ? call.words[i].text : "";
    if (address.empty()) return;
  }
  const std::string port = address.substr(address.find(':') + 1);
  if (terse && text::matches_any(":?* tcp:?*", text::lower(address)) && port.size() <= 5 &&
      text::all_digits(port) && !call.plan().remote() && only_session_uses(call, std::stoi(port)))
    call.output = Value{{kAnyWord, '\n'}, {.job = true}};
}

}  // namespace effects
