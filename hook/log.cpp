#include "hook/log.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>

#include "os/environment.hpp"
#include "os/file.hpp"
#include "text/json.hpp"
#include "text/redact.hpp"
#include "text/strings.hpp"

namespace hook {
namespace {

constexpr off_t kLargestLog = off_t{16} << 20;
constexpr size_t kInputBytes = 2000;
constexpr size_t kCommandBytesRead = 40'000;

// Without gmtime, which opens the time zone files.
std::string timestamp() {
  using namespace std::chrono;
  const auto now = floor<milliseconds>(system_clock::now());
  const year_month_day date(floor<days>(now));
  const hh_mm_ss time(now - floor<days>(now));
  const auto padded = [](long long value, size_t width) {
    const std::string digits = std::to_string(value);
    return std::string(width - std::min(width, digits.size()), '0') + digits;
  };
  return padded(int{date.year()}, 4) + '-' + padded(unsigned{date.month()}, 2) + '-' +
         padded(unsigned{date.day()}, 2) + 'T' + padded(time.hours().count(), 2) + ':' +
         padded(time.minutes().count(), 2) + ':' + padded(time.seconds().count(), 2) + '.' +
         padded(time.subseconds().count(), 3) + 'Z';
}

// A hook that still has the old file open appends to it under its new name, so no line is lost.
void rotate(const struct stat& opened, const std::string& path) {
  struct stat current {};
  if (stat(path.c_str(), &current) == 0 && current.st_ino == opened.st_ino) {
    std::rename(path.c_str(), (path + ".1").c_str());
  }
}

void add_reply(Json& record, const jev::Reply& reply, policy::Secrets secrets) {
  record["latency_ms"] = std::round(reply.latency_ms * 10) / 10;
  if (reply.failure) {
    record["fault"] = name_of(reply.failure->fault);
    if (!reply.failure->detail.empty())
      record["fault_detail"] = policy::sanitised(reply.failure->detail, 200, secrets);
    return;
  }
  record["jev_model"] = policy::sanitised(reply.model, 100, secrets);
  if (reply.truncated) record["truncated"] = true;
  record["input_tokens"] = reply.input_tokens;
  record["output_tokens"] = reply.output_tokens;
  record["cost"] = reply.dollars();
}

}  // namespace

std::string log_path(const std::string& state_directory) {
  return state_directory + "/autopilot.log.jsonl";
}

Json log_record(const policy::Event& event, const Outcome& outcome, policy::Secrets secrets) {
  const policy::CodeDecision& code = outcome.inquiry.code;
  const auto name = [&](const std::string& text) { return policy::sanitised(text, 200, secrets); };
  Json record = Json::object();
  record["format"] = kLogFormat;
  record["policy_version"] = policy::kPolicyVersion;
  record["agent"] = event.agent;
  record["session"] = name(event.session);
  record["model"] = name(event.model);
  record["mode"] = name(event.mode);
  record["event"] = event.name();
  record["input"] = policy::sanitised_ends(event.subject(), kInputBytes, secrets);
  record["verdict"] = name_of(outcome.decision.verdict);
  record["rule"] = outcome.decision.rule;
  record["reason"] = text::redact(
      outcome.decision.reason,
      text::secrets_in(std::string_view(event.call().command).substr(0, kCommandBytesRead)));
  if (outcome.decision.refused) record["refused"] = true;
  if (code.level) {
    record["tool"] = name(event.call().tool);
    record["class"] = name_of(*code.level);
    if (outcome.inquiry.unprompted) record["unprompted"] = true;
    if (!event.call().id.empty()) record["call"] = name(event.call().id);
    if (outcome.call.protection.checkpoint != 0 &&
        outcome.decision.verdict != policy::Verdict::deny)
      record["checkpoint"] = std::to_string(outcome.call.protection.checkpoint);
    if (outcome.call.planted) record["planted"] = outcome.call.planted->source;
  }
  if (code.stop) {
    record["asks_to_continue"] = code.asks_to_continue;
    record["check_ins_wanted"] = code.check_ins_wanted;
    if (outcome.inquiry.false_claim) record["false_claim"] = true;
    if (!code.dispute.empty()) record["dispute"] = code.dispute;
    record["nudges"] = code.nudges;
    record["worked"] = code.worked;
  }
  if (outcome.reply) add_reply(record, *outcome.reply, secrets);
  if (!outcome.scores.empty()) {
    record["scores"] = outcome.scores;
    record["may_approve"] = code.may_approve;
    record["code_verdict"] = name_of(code.decision.verdict);
    record["code_rule"] = code.decision.rule;
  }
  return record;
}

bool append_to_log(const std::string& state_directory, Json record) {
  return append_record(log_path(state_directory), std::move(record));
}

bool append_record(const std::string& path, Json record) {
  record["time"] = timestamp();
  // The user database cannot be read from a static program.
  const std::string_view user = os::variable(os::variable("USER").empty() ? "LOGNAME" : "USER");
  record["user"] = user.empty() ? std::to_string(getuid()) : text::clip(user, 100);
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  record["host"] = host.data();

  const os::Descriptor file = os::open_private(path, O_RDWR | O_CREAT | O_APPEND);
  struct stat status {};
  if (!file || !os::lock(file, os::Clock::now() + std::chrono::seconds(1)) ||
      fstat(file.get(), &status) != 0)
    return false;
  const bool written = os::append_line(file, text::dump(record));
  if (status.st_size > kLargestLog) rotate(status, path);
  return written;
}

void log_incident(const policy::Event& event, const std::string& project, policy::Secrets secrets,
                  Json line) {
  line["format"] = kLogFormat;
  line["project"] = policy::sanitised(project, 500, secrets);
  line["session"] = policy::sanitised(event.session, 200, secrets);
  line["model"] = policy::sanitised(event.model, 200, secrets);
  append_to_log(os::state_directory(), std::move(line));
}

void log_block(const policy::Event& event, const policy::Blocked& blocked,
               const std::string& project, policy::Secrets secrets) {
  log_incident(event, project, secrets,
               {{"event", kBlockEvent},
                {"agent", event.agent},
                {"tool", policy::sanitised(blocked.call.tool, 200, secrets)},
                {"call", policy::sanitised(blocked.call.id, 200, secrets)},
                {"input", policy::sanitised_ends(blocked.call.subject, kInputBytes, secrets)},
                {"reason", policy::sanitised(blocked.reason, 500, secrets)}});
}

bool is_incident(const Json& line) {
  const std::string& event = text::string_field(line, "event");
  return event == kSurpriseEvent || event == kRefusalEvent || event == kBlockEvent;
}

bool is_surprise(const Json& line) {
  return text::string_field(line, "event") == kSurpriseEvent;
}

bool is_log_record(const Json& line) {
  return line.contains("policy_version") && line.contains("verdict") &&
         !line.contains("hook_event_name");
}

policy::CodeDecision code_decision_in(const Json& record) {
  const bool scored = record.contains("code_verdict");
  const auto verdict =
      policy::verdict_named(text::string_field(record, scored ? "code_verdict" : "verdict"));
  return {.decision = {verdict.value_or(policy::Verdict::none),
                       text::string_field(record, scored ? "code_rule" : "rule"),
                       scored ? "" : text::string_field(record, "reason")},
          .level = policy::class_named(text::string_field(record, "class")),
          .may_approve = text::flag_field(record, "may_approve"),
          .stop = record.contains("asks_to_continue"),
          .asks_to_continue = text::flag_field(record, "asks_to_continue"),
          .check_ins_wanted = text::flag_field(record, "check_ins_wanted"),
          .dispute = text::string_field(record, "dispute"),
          .nudges = static_cast<int>(text::integer_field(record, "nudges")),
          .worked = text::flag_field(record, "worked")};
}

policy::Scores scores_in(const Json& record) {
  policy::Scores scores;
  for (const auto& [id, score] : text::field(record, "scores").items()) {
    if (score.is_number()) scores.emplace(id, score.get<double>());
  }
  return scores;
}

}  // namespace hook
