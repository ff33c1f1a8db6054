#pragma once

#include <curl/curl.h>

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "jev/exchange.hpp"

namespace jev {

// HTTP by libcurl. A handle keeps its connection open, so idle handles are kept for the next
// request on the same route. Threads may call it at once.
class Transport {
 public:
  HttpResponse send(const HttpRequest& request);

 private:
  using Handle = std::unique_ptr<CURL, void (*)(CURL*)>;
  struct Idle {
    std::string route;
    Handle handle;
  };

  Handle take(const std::string& route);
  void keep(std::string route, Handle handle);

  std::mutex mutex_;
  std::vector<Idle> idle_;
};

}  // namespace jev
