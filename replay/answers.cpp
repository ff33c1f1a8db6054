#include "replay/answers.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <stdexcept>
#include <thread>

#include "jev/client.hpp"
#include "os/file.hpp"
#include "replay/lines.hpp"
#include "text/digest.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace replay {
namespace {

using namespace std::chrono_literals;

constexpr int kRecordingFormat = 1;
constexpr int kTriesWhenLimited = 8;
constexpr int kMostFailuresInARow = 5;
constexpr std::chrono::milliseconds kUsualPace = 50ms;
constexpr std::chrono::milliseconds kSlowPace = 15s;  // Four a minute, for Zen's free tier.

jev::Reply recorded_reply(const Json& line, const jev::Endpoint& endpoint) {
  jev::Reply reply{.model = text::string_field(line, "model"),
                   .from_jev = jev::is_jev(endpoint, text::string_field(line, "model")),
                   .truncated = text::flag_field(line, "truncated"),
                   .input_tokens = text::integer_field(line, "input_tokens"),
                   .output_tokens = text::integer_field(line, "output_tokens"),
                   .cost = text::number_field(line, "cost"),
                   .latency_ms = text::number_field(line, "latency_ms").value_or(0)};
  for (const auto& [id, value] : text::field(line, "answers").items()) {
    if (value.is_number() && value >= 0 && value <= 1)
      reply.answers[id].value = value.get<double>();
  }
  return reply;
}

}  // namespace

jev::Reply scripted_reply(const Json& answers, const jev::Request& request) {
  jev::Reply reply;
  for (const jev::Question& question : request.questions) {
    const auto value =
        text::number_field(answers, answers.contains(question.id) ? question.id : "*");
    if (value) reply.answers[question.id].value = *value;
  }
  return reply.answers.empty() ? jev::failed(jev::Fault::unscripted) : reply;
}

Recording::Recording(std::string path, const jev::Endpoint& endpoint)
    : path_(std::move(path)), model_(endpoint.model) {
  if (access(path_.c_str(), F_OK) != 0) return;
  for_each_line(path_, [&](size_t number, std::optional<std::string_view> source) {
    const Json line = text::parse_json(source.value_or("")).value_or(Json());
    // A run that was cut off may have left half a line.
    if (line.is_null() && source.value_or("").starts_with("{\"a")) return;
    if (text::integer_field(line, "format") != kRecordingFormat || !line.contains("request")) {
      throw std::runtime_error(path_ + ':' + std::to_string(number) +
                               ": not a recorded answer. Give --record a file of its own.");
    }
    replies_[text::string_field(line, "request")] = recorded_reply(line, endpoint);
  });
}

// With the state's keys sorted, in whatever order they are sent. The question `forbidden` is about
// the same state as the others, and a recording may lack its answer.
std::string Recording::key_of(jev::Request request) const {
  request.leading = "";
  std::erase_if(request.questions,
                [](const jev::Question& question) { return question.id == "forbidden"; });
  return text::digest(jev::request_body(request, model_));
}

const jev::Reply* Recording::find(const jev::Request& request) const {
  const auto found = replies_.find(key_of(request));
  return found == replies_.end() ? nullptr : &found->second;
}

void Recording::add(const jev::Request& request, const jev::Reply& reply) {
  const std::string key = key_of(request);
  Json line{{"format", kRecordingFormat},
            {"request", key},
            {"model", reply.model},
            {"latency_ms", reply.latency_ms},
            {"input_tokens", reply.input_tokens},
            {"output_tokens", reply.output_tokens}};
  if (reply.truncated) line["truncated"] = true;
  if (reply.cost) line["cost"] = *reply.cost;
  for (const auto& [id, answer] : reply.answers) line["answers"][id] = answer.value;
  const os::Descriptor file = os::open_private(path_, O_RDWR | O_CREAT | O_APPEND);
  if (!file || !os::append_line(file, text::dump(line)))
    throw std::runtime_error(path_ + ": " + os::last_error());
  replies_[key] = reply;
}

PacedService::PacedService(jev::Endpoint endpoint, Progress progress, std::string how_to_resume)
    : endpoint_(std::move(endpoint)),
      progress_(std::move(progress)),
      how_to_resume_(std::move(how_to_resume)),
      interval_(endpoint_.keyless ? 0ms : kUsualPace) {
  if (!endpoint_.usable())
    throw std::runtime_error("--live needs a key, and " + endpoint_.key_source + " holds none");
}

jev::Reply PacedService::ask(const jev::Request& request) {
  if (announces_) progress_("request " + std::to_string(++asked_) + " to " + endpoint_.provider);
  for (int tries = 1;; ++tries) {
    std::this_thread::sleep_until(next_);
    next_ = os::Clock::now() + interval_;
    jev::Reply reply = jev::Client(endpoint_).ask(request);
    const jev::Fault fault = reply.failure ? reply.failure->fault : jev::Fault::unscripted;
    if (reply.failure && fault == jev::Fault::rate_limited && tries < kTriesWhenLimited) {
      if (endpoint_.provider == "zen" || reply.failure->retry_after == 0ms) interval_ = kSlowPace;
      const auto pause = std::max(interval_, reply.failure->retry_after);
      progress_("rate limited: waiting " +
                text::fixed(static_cast<double>(pause.count()) / 1000, 0) + " s");
      next_ = os::Clock::now() + pause;
      continue;
    }
    const bool about_request = fault == jev::Fault::firewall || fault == jev::Fault::too_large ||
                               fault == jev::Fault::refused;
    failures_in_a_row_ = reply.failure && !about_request ? failures_in_a_row_ + 1 : 0;
    if (reply.failure && (fault == jev::Fault::bad_key || fault == jev::Fault::payment_required ||
                          failures_in_a_row_ == kMostFailuresInARow)) {
      throw std::runtime_error("stopped on " + std::string(name_of(fault)) + ": " +
                               reply.failure->detail + ". " + how_to_resume_);
    }
    return reply;
  }
}

}  // namespace replay
