#pragma once

#include <optional>
#include <string_view>

namespace policy {

// Ordered: a call has the strictest class of any of its parts.
enum class Class { routine, unknown, risky, forbidden };

// What the hook says. With `none` there is no output, and the agent behaves as usual.
enum class Verdict { none, allow, nudge, ask, deny };

std::string_view name_of(Class level);
std::string_view name_of(Verdict verdict);
std::optional<Class> class_named(std::string_view name);
std::optional<Verdict> verdict_named(std::string_view name);

}  // namespace policy
