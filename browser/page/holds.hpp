#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "browser/devtools/devtools.hpp"
#include "browser/page/outcome.hpp"

namespace browser {

// A request that has not left the browser.
struct Outgoing {
  std::string method;
  std::string url;
  Json headers;
  std::string body;
};

// The step that a tab's requests are put down to, until the next one is taken.
struct Watch {
  InputStep step;
  std::string name;                                       // As an approval names the step.
  std::function<std::string(const Outgoing&)> effect_of;  // Such as "deletes"; empty for most.
};

// The first request of a step that must be approved.
struct Hold {
  InputStep step;
  std::string step_name;
  std::string effect;
  std::string request;  // Its method and address, not redacted.
  bool late = false;    // It was sent after the step's call had ended.
};

// Keeps a tab's irreversible requests in the browser until they are approved, across calls if need
// be. Failing one and repeating the step later would not do: many pages close their dialog or take
// the row away as they send, and the step is then gone.
class Holds {
 public:
  explicit Holds(Devtools& devtools) : devtools_(devtools) {}

  void watch(std::optional<Watch> watch) { watch_ = std::move(watch); }

  // Given `Fetch.requestPaused`. False for a request that may go on.
  bool keep(const DevtoolsEvent& paused);

  // `reviewer` says whether a new hold is approved. It may wait, so a listener may not `review`.
  void set_reviewer(std::function<bool(const Hold&)> reviewer) { reviewer_ = std::move(reviewer); }
  void review();

  // The hold that was not approved, while its requests still wait.
  const Hold* refused() const { return refused_ && hold_ ? &*hold_ : nullptr; }

  // Sends what waits, and whatever else that step goes on to send. False if the page has given up
  // on all of it meanwhile.
  bool release();

  // The browser sends what is paused when we disconnect, so this must come before any closing.
  void drop();

  // A page answers nothing while its navigation waits. Stopping that leaves the page as it was, so
  // its step can be taken again.
  void drop_navigations();

  // The network ids of what was released, and the names of what was dropped after a refusal.
  std::vector<std::string> take_released() { return std::exchange(released_, {}); }
  std::vector<std::string> take_dropped() { return std::exchange(dropped_, {}); }

 private:
  struct Paused {
    std::string id;
    std::string session;
    std::string network_id;
    std::string name;
    bool navigates = false;
  };

  Devtools& devtools_;
  std::optional<Watch> watch_;
  std::function<bool(const Hold&)> reviewer_;
  std::optional<Hold> hold_;
  bool refused_ = false;
  std::vector<Paused> paused_;
  std::vector<std::string> released_;
  std::vector<std::string> dropped_;
};

// The parameters of `Fetch.enable` for these types of request, such as "Document XHR".
Json pausing(std::string_view types);

// The types that a page's script sends.
inline constexpr std::string_view kScriptedRequests = "XHR Fetch Ping";

}  // namespace browser
