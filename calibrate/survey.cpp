#include "calibrate/survey.hpp"

#include <unistd.h>

#include <cmath>
#include <stdexcept>

#include "os/environment.hpp"
#include "text/digest.hpp"
#include "text/redact.hpp"

namespace calibrate {
namespace {

// Answers from the recording, or else from the server.
class Resuming : public jev::Service {
 public:
  Resuming(jev::Service& live, replay::Recording recording, std::string model)
      : live_(live), recording_(std::move(recording)), model_(std::move(model)) {}

  jev::Reply ask(const jev::Request& request) override {
    if (const jev::Reply* kept = recording_.find(request)) return *kept;
    jev::Reply reply = live_.ask(request);
    // A cut answer is asked for again next time, when the server may have a larger window.
    if (reply.failure || reply.truncated) return reply;
    if (reply.model != model_)
      throw std::runtime_error("the server answered as " + model_ + " and then as " + reply.model +
                               ". Name one model in jev.model.");
    recording_.add(request, reply);
    return reply;
  }

 private:
  jev::Service& live_;
  replay::Recording recording_;
  std::string model_;
};

void add_case(const Case& one, const jev::Limits& limits, jev::Service& model, Survey& survey) {
  // What code makes of the case before any model's standing is counted.
  hook::Offline offline;
  const policy::Inquiry inquiry = run_case(one, limits, offline).inquiry;
  const policy::CodeDecision& code = inquiry.code;
  const auto leave_out = [&](std::string_view reason) { ++survey.left_out[std::string(reason)]; };
  if (!inquiry.request || (!code.stop && code.level != policy::Class::unknown))
    return leave_out("decided by code");
  if (!code.stop && !code.may_approve) return leave_out("too long for the model");
  const jev::Reply reply = model.ask(*inquiry.request);
  if (reply.failure) return leave_out(name_of(reply.failure->fault));
  ++survey.latencies[std::llround(reply.latency_ms)];
  if (reply.truncated) return leave_out("cut short by the server");
  Sample sample{code, {}, one.right, one.held_out()};
  for (const auto& [id, answer] : reply.answers) sample.scores.emplace(id, answer.value);
  if (sample.scores.size() != inquiry.request->questions.size())
    return leave_out("damaged in the recording");
  survey.samples.push_back(std::move(sample));
}

}  // namespace

Survey survey(std::span<const Case> cases, const jev::Endpoint& endpoint, bool restart,
              const replay::PacedService::Progress& progress) {
  replay::PacedService live(endpoint, progress, "Run it again to go on from here.");
  const jev::Reply greeting = live.ask(jev::probe());
  if (greeting.failure) {
    throw std::runtime_error("no answer from " + text::redact(endpoint.route.url) + " (" +
                             std::string(name_of(greeting.failure->fault)) +
                             "): " + greeting.failure->detail);
  }
  const std::string path = os::state_directory() + "/calibration/" +
                           text::digest(endpoint.route.url + ' ' + greeting.model).substr(0, 16) +
                           ".jsonl";
  if (restart) unlink(path.c_str());
  Resuming model(live, replay::Recording(path, endpoint), greeting.model);
  Survey result{greeting.model};
  for (size_t done = 0; done < cases.size();) {
    add_case(cases[done], endpoint.limits, model, result);
    if (++done % 20 == 0 || done == 1 || done == cases.size())
      progress(result.model + ": " + std::to_string(done) + " of " + std::to_string(cases.size()) +
               " cases");
  }
  return result;
}

}  // namespace calibrate
