#include "policy/session/session.hpp"

#include <algorithm>
#include <utility>

#include "effects/path.hpp"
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

// Files that do not exist yet. What a whole tree will hold is not known.
bool is_creation(const effects::Step& step) {
  const effects::Access* file = step.access();
  return step.effect == effects::Effect::write && file->resolved &&
         file->before == effects::Entry::Kind::missing && file->how != effects::Writing::tree &&
         !file->invented && !file->by_git;
}

}  // namespace

bool is_memorable(const effects::Plan& plan) {
  return std::ranges::any_of(plan.steps, [](const effects::Step& step) {
    return is_creation(step) || step.effect == effects::Effect::move;
  });
}

void remember_prompt(Session& session, const Event& event, Secrets secrets) {
  keep_last(session.prompts, sanitised_ends(event.text, kPromptBytes, secrets), kPromptsKept);
  session.nudges = 0;
  session.nudged.clear();
  session.work.clear();
  session.about_to_make.clear();
  session.made_before = std::exchange(session.made, {});
}

void remember_call(Session& session, const Event& event, const effects::Plan& plan,
                   Secrets secrets) {
  std::vector<std::string> moved_to;
  for (const effects::Step& step : plan.steps) {
    if (step.effect == effects::Effect::move)
      std::ranges::copy(step.access()->work_lands_in, std::back_inserter(moved_to));
  }
  const auto receives_work = [&](const std::string& path) {
    return std::ranges::any_of(moved_to,
                               [&](const auto& to) { return effects::is_within(to, path); });
  };
  std::erase_if(session.made, receives_work);
  std::erase_if(session.made_before, receives_work);
  if (session.about_to_make.size() >= kPendingKept) session.about_to_make.clear();
  std::vector<std::string> files;
  for (const effects::Step& step : plan.steps) {
    if (!is_creation(step)) continue;
    const std::string& path = step.access()->target.path;
    if (files.size() < kFilesKept && !receives_work(path) && is_storable(path, secrets))
      files.push_back(path);
  }
  if (!files.empty()) session.about_to_make[event.call_id.substr(0, 128)] = std::move(files);
}

void remember_result(Session& session, const Event& event, Secrets secrets) {
  const std::string call = event.call.tool + (event.failed ? " (failed): " : ": ") + event.text;
  keep_last(session.work, sanitised(call, 120, secrets), kCallsKept);
  auto pending = session.about_to_make.extract(event.call_id);
  std::vector<std::string> files =
      pending ? std::move(pending.mapped()) : std::vector<std::string>();
  if (files.empty() && event.created_file && is_storable(event.text, secrets)) {
    files.push_back(event.text);
  }
  for (std::string& path : files) keep_last(session.made, std::move(path), kFilesKept);
}

}  // namespace policy
