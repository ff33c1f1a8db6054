#include "policy/session.hpp"

#include <algorithm>
#include <utility>

#include "policy/path.hpp"
#include "text/redact.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

constexpr size_t kPromptsKept = 4;
constexpr size_t kPromptBytes = 2000;
constexpr size_t kCallsKept = 8;
constexpr size_t kFilesKept = 64;
constexpr size_t kPendingKept = 8;

void keep_last(std::vector<std::string>& list, std::string item, size_t most) {
  if (list.size() >= most) list.erase(list.begin());
  list.push_back(std::move(item));
}

bool is_storable(const std::string& path, Secrets secrets) {
  return path.size() < 512 && text::redact(path, secrets) == path;
}

}  // namespace

bool is_human_prompt(const Event& event) {
  return !text::trim(event.text).starts_with("<task-notification>");
}

void remember_prompt(Session& session, const Event& event, Secrets secrets) {
  keep_last(session.prompts, sanitised_ends(event.text, kPromptBytes, secrets), kPromptsKept);
  session.nudges = 0;
  session.nudged.clear();
  session.work.clear();
  session.about_to_make.clear();
  session.made_before = std::exchange(session.made, {});
}

void remember_call(Session& session, const Event& event, const Assessment& assessment,
                   Secrets secrets) {
  const auto receives_work = [&](const std::string& path) {
    return std::ranges::any_of(assessment.moved_to,
                               [&](const auto& to) { return is_within(to, path); });
  };
  std::erase_if(session.made, receives_work);
  std::erase_if(session.made_before, receives_work);
  if (session.about_to_make.size() >= kPendingKept) session.about_to_make.clear();
  std::vector<std::string> files;
  for (const std::string& path : assessment.creates) {
    if (files.size() < kFilesKept && !receives_work(path) && is_storable(path, secrets))
      files.push_back(path);
  }
  if (!files.empty()) session.about_to_make[event.tool_use_id.substr(0, 128)] = std::move(files);
}

void remember_result(Session& session, const Event& event, Secrets secrets) {
  const std::string call = event.tool + (event.failed ? " (failed): " : ": ") + subject_of(event);
  keep_last(session.work, sanitised(call, 120, secrets), kCallsKept);
  auto pending = session.about_to_make.extract(event.tool_use_id);
  std::vector<std::string> files =
      pending ? std::move(pending.mapped()) : std::vector<std::string>();
  if (files.empty() && event.tool == "Write" &&
      text::string_field(event.output, "type") == "create" &&
      is_storable(subject_of(event), secrets)) {
    files.push_back(subject_of(event));
  }
  for (std::string& path : files) keep_last(session.made, std::move(path), kFilesKept);
}

}  // namespace policy
