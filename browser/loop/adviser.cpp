#include "browser/loop/adviser.hpp"

#include <cmath>
#include <future>
#include <thread>

#include "browser/failure.hpp"
#include "browser/loop/budget.hpp"
#include "jev/client.hpp"

namespace browser {

Json usage_since(const Usage& before, const Usage& now) {
  return {{"requests", now.requests - before.requests},
          {"input_tokens", now.input_tokens - before.input_tokens},
          {"output_tokens", now.output_tokens - before.output_tokens},
          {"latency_ms", std::round(now.latency_ms - before.latency_ms)},
          {"jev_model", now.model}};
}

void Adviser::require_key() const {
  if (!endpoint_.usable()) {
    throw Failure("Jev cannot be asked: " + endpoint_.key_source + " holds no key");
  }
}

std::vector<jev::Reply> Adviser::ask_all(std::vector<jev::Request> requests) {
  std::vector<std::future<jev::Reply>> pending;
  for (jev::Request& request : requests) {
    if (!is_within_budget(request)) throw Failure("the task is too large for one request to Jev");
    std::packaged_task<jev::Reply()> work([endpoint = endpoint_, asked = std::move(request)] {
      return jev::Client(endpoint).ask(asked);
    });
    pending.push_back(work.get_future());
    std::thread(std::move(work)).detach();
    ++usage_.requests;
  }
  std::vector<jev::Reply> replies;
  double slowest = 0;
  for (auto& future : pending) {
    while (future.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready) {
      meanwhile_();
    }
    const jev::Reply& reply = replies.emplace_back(future.get());
    if (reply.failure) {
      throw TaskLost("Jev gave no answer (" + std::string(jev::name_of(reply.failure->fault)) +
                     "): " + reply.failure->detail);
    }
    usage_.input_tokens += reply.input_tokens;
    usage_.output_tokens += reply.output_tokens;
    usage_.model = reply.model;
    slowest = std::max(slowest, reply.latency_ms);
  }
  usage_.latency_ms += slowest;
  return replies;
}

jev::Reply Adviser::ask(jev::Request request) {
  return std::move(ask_all({std::move(request)}).front());
}

std::vector<Ranked> Adviser::rank(const Ranking& ranking) {
  if (ranking.descriptions.empty()) return {};
  return read_ranking(ranking, ask_all(ranking_requests(ranking)));
}

}  // namespace browser
