#pragma once

#include <string>
#include <vector>

#include "browser/page/console_log.hpp"
#include "browser/page/network_log.hpp"
#include "text/secrets.hpp"

namespace browser {

// What steps have caused that speaks against their having worked.
struct Trouble {
  std::vector<std::string> lines;  // Redacted, the gravest first.
  bool write_failed = false;       // A change was sent to the app, and not accepted then or later.
};

// What a result is to hold beyond what went wrong.
struct Disclosure {
  bool console = false;
  bool network = false;
  bool unrelated = false;  // No step caused the failures, so they go under `unrelated_errors`.
};

// A tab's console and requests, since an address was last opened in it.
class Journal {
 public:
  explicit Journal(Devtools& devtools)
      : devtools_(devtools), console_(devtools), network_(devtools) {}

  void handle(const DevtoolsEvent& event, const Origins& origins);
  void set_acting(bool acting) { acting_ = acting; }
  void forget();

  // A held request is sent: it counts from now, as the doing of this call. `request` is its method
  // and address.
  void resume(std::string_view request);

  // What the same line of script also does with no step, as a failing poll does, is left out.
  Trouble trouble_since(os::Deadline start, const Origins& origins,
                        const text::Secrets& secrets) const;

  // The fields of a result. Errors, warnings and failed requests are each given once.
  Json report(const Disclosure& wanted, const Origins& origins, const text::Secrets& secrets);

 private:
  void await_details();

  Devtools& devtools_;
  ConsoleLog console_;
  NetworkLog network_;
  bool acting_ = false;
};

}  // namespace browser
