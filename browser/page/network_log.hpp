#pragma once

#include <map>
#include <optional>
#include <string>

#include "browser/devtools/devtools.hpp"
#include "browser/page/incident.hpp"
#include "browser/task.hpp"

namespace browser {

struct Exchange : Incident {
  std::string method;
  std::string url;
  std::string type;      // Such as "Document", "Fetch" or "Image".
  long long status = 0;  // None until there is an answer.
  std::string error;     // The browser's, such as "net::ERR_CONNECTION_REFUSED".
  std::string cors;      // Why the browser kept the answer from the page.
  std::string body;      // Only of a failed request to the tab's origins.
  std::optional<double> milliseconds;

  bool is_unanswered() const { return status == 0 && error.empty(); }
};

// The requests of documents on a tab's origins.
class NetworkLog {
 public:
  explicit NetworkLog(Devtools& devtools) : devtools_(devtools) {}

  void handle(const DevtoolsEvent& event, const Origins& origins, bool by_step);

  // A request whose body the page never reads does not finish. This asks for what has arrived.
  void ask_for_unread_bodies();

  const Incidents<Exchange>& exchanges() const { return exchanges_; }
  void forget() { exchanges_.clear(); }

 private:
  struct Open {
    std::shared_ptr<Exchange> exchange;
    std::string session;
    std::string frame;
    std::string loader;  // The document that sent it.
    double start = 0;    // In the browser's seconds.
    bool wants_body = false;
  };

  void begin(const DevtoolsEvent& event, const Origins& origins, bool by_step);
  void ask_for_body(const std::string& id, const Open& open, const char* method);

  Devtools& devtools_;
  std::map<std::string, Open> open_;  // By id.
  Incidents<Exchange> exchanges_;
};

}  // namespace browser
