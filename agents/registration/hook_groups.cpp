#include "agents/registration/hook_groups.hpp"

#include <algorithm>

#include "text/json.hpp"

namespace agents {
namespace {

// From the back, which keeps the other paths valid. A group goes with its last hook.
void erase_grouped(JsonText& settings, const std::vector<ListedHook>& hooks) {
  std::for_each(hooks.rbegin(), hooks.rend(), [&](const ListedHook& hook) {
    JsonPath path = hook.path;
    if (settings.at({path.begin(), path.end() - 1}).size() == 1) path.resize(3);
    settings.erase(path);
  });
}

void put_grouped(JsonText& settings, const std::string& event, const Json& handler) {
  std::vector<ListedHook> old = grouped_guard_hooks(settings.root());
  std::erase_if(old, [&](const ListedHook& hook) { return hook.event != event; });
  if (old.size() == 1 && old[0].matcher.empty()) {
    const JsonPath list(old[0].path.begin(), old[0].path.end() - 1);
    Json handlers = settings.at(list);
    handlers.at(std::stoul(old[0].path.back())) = handler;
    return settings.set(list, handlers);
  }
  settings.append({"hooks", event}, {{"hooks", Json::array({handler})}});
  erase_grouped(settings, old);
}

}  // namespace

std::vector<ListedHook> grouped_hooks(const Json& settings) {
  std::vector<ListedHook> found;
  const Json& events = text::field(settings, "hooks");
  if (!events.is_object()) return found;
  for (const auto& [event, groups] : events.items()) {
    for (size_t i = 0; groups.is_array() && i < groups.size(); ++i) {
      const Json& handlers = text::field(groups[i], "hooks");
      for (size_t k = 0; handlers.is_array() && k < handlers.size(); ++k) {
        found.push_back({event,
                         text::string_field(groups[i], "matcher"),
                         handlers[k],
                         {"hooks", event, std::to_string(i), "hooks", std::to_string(k)}});
      }
    }
  }
  return found;
}

std::vector<ListedHook> grouped_guard_hooks(const Json& settings) {
  std::vector<ListedHook> hooks = grouped_hooks(settings);
  std::erase_if(hooks, std::not_fn(&ListedHook::runs_guard));
  return hooks;
}

void add_hooks_of(const std::string& file, const std::vector<ListedHook>& hooks,
                  Examination& exam) {
  exam.settings_files.push_back(file);
  for (const ListedHook& hook : hooks) exam.hooks.push_back({hook, file});
}

RegistrationFile grouped_hooks_file(std::string path, Comments comments,
                                    const std::vector<std::string>& events,
                                    const std::function<Json(const std::string&)>& handler_for) {
  const auto add = [=](const std::string& source) {
    JsonText settings(source, comments);
    for (const std::string& event : events) put_grouped(settings, event, handler_for(event));
    return settings.source();
  };
  const auto remove = [=](const std::string& source) {
    JsonText settings(source, comments);
    const std::vector<ListedHook> ours = grouped_guard_hooks(settings.root());
    erase_grouped(settings, ours);
    return ours.empty() ? source : settings.source();
  };
  return {std::move(path), "hooks", add, remove};
}

}  // namespace agents
