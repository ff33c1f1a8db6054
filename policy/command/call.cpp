#include "policy/command/call.hpp"

#include <algorithm>

#include "text/strings.hpp"

namespace policy {

std::string Call::real_path(const Value& name) const {
  const Value whole = path(name);
  return whole.known() && !inspector.remote ? workspace().resolve(whole.text).value_or("") : "";
}

bool Call::in_project(const Value& name) const {
  const Value whole = path(name);
  const auto targets = inspector.remote ? std::nullopt : inspector.targets_of(whole, true);
  return targets && std::ranges::all_of(*targets, [&](const Target& target) {
           return workspace().zone_of(target.path) == Zone::project;
         });
}

bool is_input(const Value& name) {
  return text::one_of(name.text, "- /dev/stdin /dev/fd/0");
}

Value Call::read(const Value& name) {
  Value content = !is_input(name)    ? inspector.read(path(name))
                  : io.in != nullptr ? *io.in
                                     : Value();
  taint.add(content.taint);
  return content;
}

}  // namespace policy
