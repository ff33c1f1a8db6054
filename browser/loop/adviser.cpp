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
    if (!is_within_budget(request, limits())) {
      throw Failure(jev::fits(request, limits())
                        ? "the task is too large for one request to Jev"
                        : "the task is too large for the model's " +
                              std::to_string(limits().tokens) + " tokens and " +
                              std::to_string(limits().options) + " options");
    }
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
    // It may not have seen the button that pays.
    if (reply.truncated) throw PageCut();
    usage_.input_tokens += reply.input_tokens;
    usage_.output_tokens += reply.output_tokens;
    usage_.model = reply.model;
    slowest = std::max(slowest, reply.latency_ms);
  }
  usage_.latency_ms += slowest;
  return replies;
}

jev::Reply Adviser::ask(jev::Request request) {
  return std::move(ask_all({fitted_to(limits(), std::move(request))}).front());
}

std::vector<Ranked> Adviser::rank(const Ranking& ranking) {
  if (ranking.descriptions.empty()) return {};
  const std::vector<jev::Request> requests = ranking_requests(ranking, limits());
  std::vector<jev::Reply> replies;
  for (auto next = requests.begin(); next != requests.end();) {
    const auto end = next + std::min<ptrdiff_t>(kMostParallelRequests, requests.end() - next);
    std::ranges::move(ask_all({std::exchange(next, end), end}), std::back_inserter(replies));
  }
  return read_ranking(ranking, replies);
}

}  // namespace browser
