#include "jev/answer.hpp"

#include <algorithm>
#include <array>

#include "text/json.hpp"
#include "text/redact.hpp"
#include "text/strings.hpp"

namespace jev {
namespace {

constexpr auto kFaultNames = std::to_array<std::string_view>(
    {"no_key",          "bad_key",      "firewall",     "payment_required", "too_large",
     "bad_request",     "rate_limited", "server_error", "refused",          "malformed",
     "missing_answer",  "out_of_range", "cut_body",     "timeout",          "unreachable",
     "bad_certificate", "relay_failed", "backing_off",  "unscripted",       "guardrail"});
static_assert(kFaultNames.size() == static_cast<size_t>(Fault::guardrail) + 1);

std::string message_in(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_array() && !value.empty()) return message_in(value[0]);
  for (const char* key : {"error", "message", "detail", "msg", "error_type"}) {
    if (value.contains(key)) return message_in(value[key]);
  }
  return "";
}

Fault fault_of(int status, const std::optional<Json>& body, std::string_view raw) {
  // The firewall answers with a page, the API with JSON. Only the API judges the key.
  if (status == 403 && body && text::contains_any(text::lower(raw), "guardrail moderation flagged"))
    return Fault::guardrail;
  if (status == 403) return body ? Fault::bad_key : Fault::firewall;
  if (status == 401) return Fault::bad_key;
  if (status == 402) return Fault::payment_required;
  if (status == 408) return Fault::timeout;
  if (status == 429) return Fault::rate_limited;
  if (status == 413 || text::contains(raw, "max_tokens_exceeded")) return Fault::too_large;
  return status >= 500 ? Fault::server_error : Fault::bad_request;
}

bool is_probability(double value) {
  return value >= 0 && value <= 1;
}

std::optional<Fault> read_answer(const Question& question, const Json& given, Answer& answer) {
  if (given.is_null()) return Fault::missing_answer;
  const std::string& type = text::string_field(given, "type");
  if (type == "refusal") return Fault::refused;
  if (!type.empty() && type != name_of(question.form)) return Fault::malformed;
  if (question.form == Form::noul) {
    const auto yes = text::number_field(given, "noul");
    if (!yes) return Fault::malformed;
    answer.value = *yes;
    return is_probability(*yes) ? std::nullopt : std::optional(Fault::out_of_range);
  }
  answer.confidence = text::number_field(given, "confidence");
  for (const Option& option : question.options) {
    const auto p = text::number_field(text::field(given, "probabilities"), option.name);
    if (p && !is_probability(*p)) return Fault::out_of_range;
    if (p) answer.probabilities[option.name] = *p;
  }
  if (question.form == Form::score) {
    const auto level = text::number_field(given, "score");
    if (!level) return Fault::malformed;
    answer.value = *level;
    const bool within = *level >= 0 && *level + 1 <= static_cast<double>(question.options.size());
    return within ? std::nullopt : std::optional(Fault::out_of_range);
  }
  answer.choice = text::string_field(given, "choice");
  const auto chosen = answer.probabilities.find(answer.choice);
  if (chosen == answer.probabilities.end()) return Fault::out_of_range;
  answer.value = chosen->second;
  return std::nullopt;
}

}  // namespace

std::string_view name_of(Fault fault) {
  return kFaultNames.at(static_cast<size_t>(fault));
}

std::optional<Fault> fault_named(std::string_view name) {
  const auto* found = std::ranges::find(kFaultNames, name);
  if (found == kFaultNames.end()) return std::nullopt;
  return static_cast<Fault>(found - kFaultNames.begin());
}

Reply failed(Fault fault, std::string detail) {
  return {.failure = Failure{fault, std::move(detail)}};
}

Reply read_response(const Request& request, int status, std::string_view body) {
  const auto parsed = text::parse_json(body);
  if (status != 200) {
    const std::string message = parsed ? text::clip(text::redact(message_in(*parsed)), 200) : "";
    return failed(fault_of(status, parsed, body),
                  "HTTP " + std::to_string(status) + (message.empty() ? "" : ": ") + message);
  }
  if (!parsed || !text::field(*parsed, "answers").is_object()) {
    return failed(Fault::malformed, "the response holds no answers");
  }
  Reply reply;
  for (const Question& question : request.questions) {
    const Json& given = text::field(text::field(*parsed, "answers"), question.id);
    if (const auto fault = read_answer(question, given, reply.answers[question.id])) {
      return failed(*fault, "question " + question.id);
    }
  }
  const Json& usage = text::field(*parsed, "usage");
  reply.model = text::clip(text::string_field(*parsed, "model"), 80);
  // Laya sends a flag, or a count of the windows that it cut.
  reply.truncated = text::flag_field(usage, "truncated") ||
                    text::number_field(usage, "truncated").value_or(0) > 0;
  reply.input_tokens = text::integer_field(usage, "input_tokens");
  reply.output_tokens = text::integer_field(usage, "output_tokens");
  reply.cost = text::number_field(usage, "cost");
  if (!reply.cost) reply.cost = text::parse_number(text::string_field(*parsed, "cost"));
  return reply;
}

}  // namespace jev
