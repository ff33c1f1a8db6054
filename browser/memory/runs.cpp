#include "browser/memory/runs.hpp"

#include <unistd.h>

#include "browser/failure.hpp"
#include "os/environment.hpp"
#include "os/file.hpp"

namespace browser {
namespace {

constexpr size_t kRunsKept = 50;

std::string run_path(const std::string& id) {
  return os::state_directory() + "/browser/runs/" + id;
}

// Oldest first, since an id is a time.
std::vector<std::string> run_ids() {
  return os::list_directory(run_path(""), 100'000).value_or(std::vector<std::string>());
}

}  // namespace

std::string keep_run(const SavedFlow& flow, Status status, std::string id) {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  if (id.empty()) id = std::to_string(std::chrono::floor<std::chrono::microseconds>(now).count());
  Json saved = to_json(flow);
  saved["status"] = name_of(status);
  if (!os::replace_file(run_path(id), text::dump(saved))) return "";
  const std::vector<std::string> ids = run_ids();
  for (size_t index = 0; index + kRunsKept < ids.size(); ++index) {
    ::unlink(run_path(ids[index]).c_str());
  }
  return id;
}

SavedFlow finished_run(const std::string& id, const std::string& unstated_goal,
                       const std::function<bool(const std::string&)>& on_site) {
  std::vector<std::string> ids = run_ids();
  std::ranges::reverse(ids);
  for (const std::string& candidate : ids) {
    if (!id.empty() && candidate != id) continue;
    auto saved = text::parse_json(os::read_file(run_path(candidate), 1 << 22).value_or(""));
    if (!saved || !on_site(text::string_field(*saved, "url"))) continue;
    if (text::string_field(*saved, "goal").empty()) (*saved)["goal"] = unstated_goal;
    const std::string& status = text::string_field(*saved, "status");
    if (status == name_of(Status::done)) return flow_from(*saved);
    throw Failure(std::string("run ").append(candidate).append(" ended ").append(status).append(
        ", and only a run that ended done can become a flow"));
  }
  throw Failure((id.empty() ? "no run" : "no run " + id) + " on this site is among the last " +
                std::to_string(kRunsKept));
}

}  // namespace browser
