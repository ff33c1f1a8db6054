#include "policy/session/session.hpp"

#include <algorithm>
#include <utility>

#include "os/path.hpp"
#include "text/digest.hpp"
#include "text/redact.hpp"
#include "text/strings.hpp"

namespace policy {
namespace {

constexpr size_t kPromptsKept = 4;
constexpr size_t kPromptBytes = 2000;
constexpr size_t kPromptBytesRead = 100'000;
constexpr size_t kCallsKept = 8;
constexpr size_t kFilesKept = 64;
constexpr size_t kPendingKept = 8;
constexpr size_t kSchedulesKept = 256;

void keep_last(std::vector<std::string>& list, std::string item, size_t most) {
  if (list.size() >= most) list.erase(list.begin());
  list.push_back(std::move(item));
}

void forget_unused_stamps(Session& session) {
  std::erase_if(session.stamps, [&](const auto& stamp) {
    return std::ranges::count(session.made, stamp.first) +
               std::ranges::count(session.made_before, stamp.first) ==
           0;
  });
}

void remember_tasks(Session& session, const Result& result) {
  if (result.lists_all_tasks) session.open_tasks.clear();
  for (const auto& [id, open] : result.tasks) {
    std::erase(session.open_tasks, id.substr(0, 40));
    if (open) keep_last(session.open_tasks, id.substr(0, 40), kFilesKept);
  }
}

// Not every agent gives a call an id.
std::string key_of(const Call& call) {
  return text::digest(call.id + '\n' + call.tool + '\n' + call.subject).substr(0, 16);
}

std::string digest_of_start(std::string_view prompt) {
  return text::digest(text::trim(prompt).substr(0, 200)).substr(0, 16);
}

bool is_storable(const std::string& path, Secrets secrets) {
  return path.size() < 512 && text::redact(path, secrets) == path;
}

// Files that do not exist yet, or are still the agent's. What a whole tree will hold is not known.
bool is_creation(const effects::Step& step) {
  const effects::Access* file = step.access();
  return step.effect == effects::Effect::write && file->resolved &&
         (file->before == effects::Entry::Kind::missing || file->agent_made) &&
         file->how != effects::Writing::tree && !file->invented && !file->by_git;
}

}  // namespace

bool is_memorable(const effects::Plan& plan) {
  return plan.has(effects::Mark::stashes) ||
         std::ranges::any_of(plan.steps, [](const effects::Step& step) {
           return is_creation(step) || step.effect == effects::Effect::move;
         });
}

void remember_prompt(Session& session, const Prompt& prompt, Secrets secrets) {
  keep_last(session.prompts, sanitised_ends(prompt.text, kPromptBytes, secrets), kPromptsKept);
  const std::string_view text = std::string_view(prompt.text).substr(0, kPromptBytesRead);
  std::erase_if(session.prohibitions, [&](const Prohibition& old) { return lifts(text, old); });
  for (Prohibition& one : prohibitions_in(text)) {
    std::erase_if(session.prohibitions,
                  [&](const Prohibition& old) { return old.key() == one.key(); });
    one.words = sanitised(one.words, kPromptBytes, secrets);
    if (session.prohibitions.size() < kFilesKept && is_storable(one.object, secrets))
      session.prohibitions.push_back(std::move(one));
  }
  session.stashed_nothing = false;
  session.nudges = 0;
  session.nudged.clear();
  session.work.clear();
  session.open_tasks.clear();
  session.progress.turn = {};
  // The user has been told of them, and the work may be about something else now.
  if (session.progress.result == TestResult::passed)
    std::erase_if(session.progress.failures,
                  [](const Failure& failure) { return failure.edited_since; });
  session.blocks.clear();
  session.about_to_make.clear();
  session.made_before = std::exchange(session.made, {});
  forget_unused_stamps(session);
}

void remember_call(Session& session, const Call& call, const effects::Plan& plan, Secrets secrets) {
  if (plan.has(effects::Mark::stashes))
    session.stashed_nothing = plan.has(effects::Mark::stashes_nothing);
  std::vector<std::string> moved_to;
  for (const effects::Step& step : plan.steps) {
    if (step.effect == effects::Effect::move)
      std::ranges::copy(step.access()->work_lands_in, std::back_inserter(moved_to));
  }
  const auto receives_work = [&](const std::string& path) {
    return std::ranges::any_of(moved_to, [&](const auto& to) { return os::is_within(to, path); });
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
  if (!files.empty()) session.about_to_make[call.id.substr(0, 128)] = std::move(files);
}

void await_consent(Session& session, const Call& call, std::vector<std::string> consents) {
  if (session.consents_asked.size() >= kPendingKept) session.consents_asked.clear();
  session.consents_asked[key_of(call)] = std::move(consents);
}

std::vector<std::string> remember_result(Session& session, const Result& result, Secrets secrets) {
  const Call& call = result.call;
  const bool failed = result.ending == Result::Ending::failed;
  keep_last(session.work,
            sanitised(call.tool + (failed ? " (failed): " : ": ") + call.subject, 120, secrets),
            kCallsKept);
  remember_tasks(session, result);
  // After an edit the same command may well stay inside.
  if (call.kind == effects::ToolCall::Kind::edit) session.refusals.clear();
  session.refusals.erase(text::digest(text::trim(call.command)));
  if (auto asked = session.consents_asked.extract(key_of(call))) {
    for (std::string& consent : asked.mapped()) {
      if (std::erase_if(session.prohibitions,
                        [&](const Prohibition& one) { return one.key() == consent; }) == 0)
        keep_last(session.consents, std::move(consent), kFilesKept);
    }
  }
  auto pending = session.about_to_make.extract(call.id);
  std::vector<std::string> files =
      pending ? std::move(pending.mapped()) : std::vector<std::string>();
  if (files.empty() && result.created_file && is_storable(call.subject, secrets))
    files.push_back(call.subject);
  for (const std::string& path : files) {
    std::erase(session.made, path);
    keep_last(session.made, path, kFilesKept);
  }
  forget_unused_stamps(session);
  return files;
}

bool remember_block(Session& session, const Blocked& blocked, Secrets secrets) {
  return session.blocks.size() < kFilesKept &&
         session.blocks
             .emplace(digest_of_subject(blocked.call),
                      sanitised(blocked.reason.empty() ? "no reason given" : blocked.reason, 500,
                                secrets))
             .second;
}

void remember_refusal(Session& session, const Call& call, const std::string& path) {
  if (session.refusals.size() >= kPendingKept) session.refusals.clear();
  session.refusals[text::digest(text::trim(call.command))] = path;
}

const std::string* refusal_of(const Session& session, const Call& call) {
  const auto found = session.refusals.empty()
                         ? session.refusals.end()
                         : session.refusals.find(text::digest(text::trim(call.command)));
  return found == session.refusals.end() ? nullptr : &found->second;
}

std::optional<effects::MadeFile> made_in(const Session& session, const std::string& path) {
  if (std::ranges::count(session.made, path) + std::ranges::count(session.made_before, path) == 0)
    return std::nullopt;
  const auto stamp = session.stamps.find(path);
  return effects::MadeFile{stamp == session.stamps.end() ? std::nullopt
                                                         : std::optional(stamp->second)};
}

void remember_schedules(Session& session, const std::vector<std::string>& prompts) {
  for (const std::string& prompt : prompts) {
    std::string digest = digest_of_start(prompt);
    std::erase(session.scheduled, digest);
    keep_last(session.scheduled, std::move(digest), kSchedulesKept);
  }
}

bool was_scheduled(const Session& session, const Prompt& prompt) {
  return std::ranges::count(session.scheduled, digest_of_start(prompt.text)) > 0;
}

}  // namespace policy
