#include <filesystem>

#include "jev/answer.hpp"
#include "os/environment.hpp"
#include "replay/lines.hpp"
#include "tests/unit/catch.hpp"

namespace {

// The request that `answers` would be the response to.
jev::Request request_answered_by(const Json& answers) {
  jev::Request request;
  for (const auto& [id, answer] : answers.items()) {
    jev::Question& question = request.questions.emplace_back(jev::noul(id, ""));
    question.form = answer["type"] == "choice"  ? jev::Form::choice
                    : answer["type"] == "score" ? jev::Form::score
                                                : jev::Form::noul;
    for (const auto& option : text::field(answer, "probabilities").items())
      question.options.push_back({option.key()});
  }
  return request;
}

}  // namespace

TEST_CASE("the three forms of question are written as the API takes them") {
  const jev::Request request{
      {{"command", "ls"}},
      {jev::noul("a", "A?", "y", "n"), jev::choice("b", "B?", {{"z", "first"}, {"k", ""}}),
       jev::score("c", "C?", {"low", "high"})}};
  CHECK(jev::request_body(request, "m") ==
        R"({"model":"m","state":{"command":"ls"},"questions":{)"
        R"("a":{"type":"noul","instructions":"A?","criteria":{"true":"y","false":"n"}},)"
        R"("b":{"type":"choice","instructions":"B?","criteria":{"z":"first","k":null}},)"
        R"("c":{"type":"score","instructions":"C?","criteria":["low","high"]}}})");
}

TEST_CASE("real response bodies parse") {
  const std::string_view named = os::variable("JEV_AUTOPILOT_DATA");
  const std::string folder =
      std::string(named.empty() ? SOURCE_DIR "/../shared/data" : named) + "/jev/";
  if (!std::filesystem::exists(folder)) {
    WARN("skipped: needs the reference data");
    return;
  }
  for (const char* name : {"wire_pairs.jsonl", "wire_bodies_reported.jsonl"}) {
    replay::for_each_line(folder + name, [&](size_t number,
                                             std::optional<std::string_view> source) {
      INFO(name << ':' << number);
      const Json line = Json::parse(source.value_or(""));
      const Json body = line.contains("response") ? line["response"]
                                                  : Json::parse(line.at("body").get<std::string>());
      const int status = line.value("status", 200);
      const jev::Reply reply = jev::read_response(request_answered_by(text::field(body, "answers")),
                                                  status, body.dump());
      CHECK(reply.failure.has_value() == (status != 200));
      for (const auto& [id, given] : text::field(body, "answers").items()) {
        const std::string type = given["type"];
        const Json& value = type == "choice"
                                ? given["probabilities"][given["choice"].get<std::string>()]
                                : given[type];
        CHECK(reply.answers.at(id).value == value.get<double>());
      }
    });
  }
}
