#include "browser/server/spaces.hpp"

#include "browser/failure.hpp"
#include "text/url.hpp"

namespace browser {
namespace {

constexpr size_t kMostSpaces = 16;

size_t last_use_of(const std::pair<const int, Space>& entry) {
  return entry.second.last_use;
}

// The hook cannot see into a space. It tells the person that a call goes on in one, whatever that
// holds, only when the call names no address.
bool approves_space(const PageTask& task, const Permit& permit) {
  return permit.kind == Permit::Kind::typed ||
         (permit.kind == Permit::Kind::asked && task.origins.empty());
}

Origins origins_for(const PageTask& task, const Permit& permit, const Space& space) {
  Origins origins = task.origins;
  if (!task.url.empty()) return origins;
  for (const std::string& origin : space.origins) {
    if (approves_space(task, permit) || permit.listed.contains(origin)) origins.insert(origin);
  }
  const std::string current = text::origin_of(space.url);
  if (space.origins.contains(current) && !origins.contains(current)) {
    throw Failure("space " + std::to_string(space.number) + " is on " + current +
                  ": name that in `origins`, so that the user can be asked");
  }
  return origins;
}

}  // namespace

Space& Spaces::make(int number, const Identity& identity) {
  if (spaces_.size() == kMostSpaces) {
    close(std::ranges::min_element(spaces_, {}, last_use_of)->first);
  }
  highest_number_ = std::max(highest_number_, number);
  return spaces_[number] = {number, identity};
}

Space& Spaces::enter(const PageTask& task, const Permit& permit) {
  int number = task.space.value_or(highest_number_ + 1);
  if (!task.space && task.url.empty() && !spaces_.empty()) {
    number = std::ranges::max_element(spaces_, {}, last_use_of)->first;
  }
  if (!contains(number) && task.url.empty()) {
    throw Failure(
        (task.space ? "space " + std::to_string(number) + " is not open" : "no page is open") +
        std::string(": give a url"));
  }
  Space& space = contains(number) ? spaces_.at(number) : make(number, task.identity);
  if (task.identity != Identity() && task.identity != space.identity) {
    throw Failure("space " + std::to_string(number) + " belongs to another profile or browser");
  }
  if (space.identity.attach && !task.identity.attach && !approves_space(task, permit)) {
    throw Failure("space " + std::to_string(number) +
                  " is in the user's own Chrome: pass `attach`, so that the user is asked");
  }
  space.origins = origins_for(task, permit, space);
  if (task.window) space.window = task.window;
  space.last_use = ++uses_;
  return space;
}

bool Spaces::can_show(const Space& space) const {
  return space.identity.attach || can_show_window();
}

Tab& Spaces::open(Space& space, const std::string& executable, bool with_window,
                  const std::string& downloads) {
  if (with_window && !can_show(space)) throw Failure("no window can be shown: DISPLAY is not set");
  Driver& driver =
      drivers_.try_emplace(space.identity, space.identity, executable, with_window, interrupt_)
          .first->second;
  if (with_window && !driver.is_visible()) {
    for (auto& [number, other] : spaces_) {
      if (other.identity == space.identity) other.tab = nullptr;
    }
    driver.restart_with_window();
  }
  const bool is_new = space.tab == nullptr;
  if (is_new) space.tab = &driver.open_tab();
  space.tab->confine_to(space.origins);
  driver.begin_task(*space.tab, downloads);
  if (space.window) space.tab->resize(*space.window);
  if (is_new && !space.url.empty()) space.tab->navigate(space.url);
  return *space.tab;
}

void Spaces::leave(const Space& space) {
  if (space.tab != nullptr) drivers_.at(space.identity).end_task();
}

void Spaces::close(int number) {
  const auto node = spaces_.extract(number);
  if (node.empty()) return;
  const Space& space = node.mapped();
  const auto shares_browser = [&](const auto& other) {
    return other.second.identity == space.identity;
  };
  if (std::ranges::none_of(spaces_, shares_browser)) {
    drivers_.erase(space.identity);
  } else if (space.tab != nullptr) {
    drivers_.at(space.identity).end_task();
    drivers_.at(space.identity).close_tab(*space.tab);
  }
}

void Spaces::close_browser(const Identity& identity) {
  drivers_.erase(identity);
  std::erase_if(spaces_, [&](const auto& entry) { return entry.second.identity == identity; });
}

void Spaces::pump(const Identity& identity) {
  if (drivers_.contains(identity)) {
    drivers_.at(identity).pump();
  } else {
    interrupt_();
  }
}

void Spaces::pump() {
  for (auto next = drivers_.begin(); next != drivers_.end();) {
    const Identity identity = (next++)->first;
    try {
      pump(identity);
    } catch (const BrowserLost&) {
      close_browser(identity);
    }
  }
}

}  // namespace browser
