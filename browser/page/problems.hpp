#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "browser/devtools/devtools.hpp"
#include "browser/task.hpp"
#include "text/secrets.hpp"

namespace browser {

// The console errors and failed requests of a tab's documents on its origins, which often say why
// a task got no further. Only the latest few are kept.
class Problems {
 public:
  void handle(const DevtoolsEvent& event, const Origins& origins);

  // `console_errors` and `failed_requests`, where there are any. Each is given once.
  Json take(const text::Secrets& secrets);
  void forget();

 private:
  void handle_script(const DevtoolsEvent& event, const Origins& origins);
  void handle_request(const DevtoolsEvent& event, const Origins& origins);

  std::set<std::pair<std::string, long long>> contexts_;  // By session and number.
  std::map<std::string, std::string> requests_;           // Method and address, by id.
  std::vector<std::string> console_errors_;
  std::vector<std::string> failed_requests_;
};

}  // namespace browser
