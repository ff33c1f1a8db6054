#include "browser/loop/ranking.hpp"

#include <algorithm>
#include <unordered_set>

#include "browser/failure.hpp"
#include "browser/loop/budget.hpp"
#include "text/strings.hpp"

namespace browser {
namespace {

constexpr size_t kTokensPerOption = 6;
constexpr size_t kShortestDescription = 16;
constexpr size_t kMostSmallRequests = 64;

size_t most_requests(const jev::Limits& limits) {
  return limits.narrow() || limits.options < kMostOptions ? kMostSmallRequests
                                                          : kMostParallelRequests;
}

std::string without_repeats(std::string_view description) {
  std::unordered_set<std::string_view> seen;
  std::string rest;
  for (const std::string_view word : text::split(description, " \n\t;:()")) {
    if (seen.insert(word).second) rest.append(rest.empty() ? "" : " ").append(word);
  }
  return rest;
}

// `fits` cannot see the options of another question, so the state repeats them. Where there is no
// room for that, an option for none of them takes its place.
jev::Request ranking_request(const Ranking& ranking, std::vector<jev::Option> options, bool roomy) {
  jev::Request request{ranking.state};
  for (const jev::Option& option : options) {
    if (roomy) request.state["options"][option.name] = option.description;
  }
  if (!roomy || options.size() == 1) options.push_back({"none", "None of these"});
  request.questions.push_back(jev::choice(ranking.id, ranking.question, std::move(options)));
  if (roomy) request.questions.push_back(jev::noul("fits", ranking.fits));
  return request;
}

// Nothing when they do not fit in `most_requests`.
std::vector<jev::Request> pack(const Ranking& ranking, const std::vector<std::string>& descriptions,
                               bool roomy, const jev::Limits& limits) {
  const size_t fixed = estimate_tokens(jev::request_body(ranking_request(ranking, {}, roomy), ""));
  std::vector<jev::Request> requests;
  std::vector<jev::Option> options;
  size_t tokens = fixed;
  for (size_t index = 0; index < descriptions.size(); ++index) {
    const size_t cost =
        (roomy ? 2 : 1) * (estimate_tokens(text::dump(descriptions[index])) + kTokensPerOption);
    const jev::Option option{std::to_string(index + 1), descriptions[index]};
    const auto overflows_window = [&] {
      std::vector<jev::Option> more = options;
      more.push_back(option);
      return !jev::fits(ranking_request(ranking, std::move(more), roomy), limits);
    };
    const bool full = tokens + cost > kMostRequestTokens ||
                      options.size() + 1 == most_options(limits) ||
                      (limits.narrow() && overflows_window());
    if (full && !options.empty()) {
      if (requests.size() + 1 == most_requests(limits)) return {};
      requests.push_back(ranking_request(ranking, std::exchange(options, {}), roomy));
      tokens = fixed;
    }
    options.push_back(option);
    tokens += cost;
  }
  requests.push_back(ranking_request(ranking, std::move(options), roomy));
  const auto is_small = [&](const jev::Request& one) { return is_within_budget(one, limits); };
  if (!std::ranges::all_of(requests, is_small)) return {};
  return requests;
}

}  // namespace

std::vector<jev::Request> ranking_requests(Ranking ranking, const jev::Limits& limits) {
  // Half of a small window is left for the descriptions.
  if (limits.narrow())
    ranking.state = fitted_to({.tokens = limits.tokens / 2}, {ranking.state}).state;
  std::vector<std::string> descriptions = ranking.descriptions;
  for (const bool roomy : {true, false}) {
    if (auto requests = pack(ranking, descriptions, roomy, limits); !requests.empty())
      return requests;
  }
  size_t longest = 0;
  for (std::string& description : descriptions) {
    description = without_repeats(description);
    longest = std::max(longest, description.size());
  }
  do {
    for (std::string& description : descriptions) description = text::clip(description, longest);
    if (auto requests = pack(ranking, descriptions, false, limits); !requests.empty())
      return requests;
    longest = longest * 9 / 10;
  } while (longest >= kShortestDescription);
  throw Failure("the page is too large: " + text::count_of(descriptions.size(), ranking.id) +
                " do not fit in " + text::count_of(most_requests(limits), "request"));
}

std::vector<Ranked> read_ranking(const Ranking& ranking, const std::vector<jev::Reply>& replies) {
  std::vector<Ranked> ranked(ranking.descriptions.size());
  for (size_t index = 0; index < ranked.size(); ++index) ranked[index].index = index;
  for (const jev::Reply& reply : replies) {
    const double fits = reply.answers.contains("fits") ? reply.answers.at("fits").value : 1;
    for (const auto& [name, probability] : reply.answers.at(ranking.id).probabilities) {
      if (name != "none") ranked.at(std::stoul(name) - 1).score = probability * fits;
    }
  }
  std::ranges::stable_sort(ranked, std::greater(), &Ranked::score);
  return ranked;
}

}  // namespace browser
