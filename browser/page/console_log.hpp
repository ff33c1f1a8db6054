#pragma once

#include <set>
#include <string>
#include <vector>

#include "browser/devtools/devtools.hpp"
#include "browser/page/incident.hpp"
#include "browser/task.hpp"

namespace browser {

struct ConsoleMessage : Incident {
  std::string level;  // error, warning, info, log or debug.
  std::vector<std::string> parts;
  std::string source;

  std::string words() const;  // The parts as one text, with `%s` and the like filled in.
};

// What documents on a tab's origins log and throw, and what the browser itself says about them.
class ConsoleLog {
 public:
  explicit ConsoleLog(Devtools& devtools) : devtools_(devtools) {}

  void handle(const DevtoolsEvent& event, const Origins& origins, bool by_step);

  const Incidents<ConsoleMessage>& messages() const { return messages_; }
  void forget() { messages_.clear(); }

 private:
  void add(std::string_view level, const Json& values, const Json& stack,
           const std::string& session, bool by_step);

  Devtools& devtools_;
  std::set<std::pair<std::string, long long>> contexts_;  // By session and number.
  Incidents<ConsoleMessage> messages_;
};

}  // namespace browser
