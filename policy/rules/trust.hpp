#pragma once

#include <array>
#include <string_view>

#include "effects/enum_set.hpp"

namespace policy {

// A kind of ordinary work that the user can make routine with one word.
enum class Trust { code, installs, branches, local_services, web, discards };

using TrustSet = effects::EnumSet<Trust>;

inline constexpr std::array kTrusts{Trust::code,           Trust::installs, Trust::branches,
                                    Trust::local_services, Trust::web,      Trust::discards};
inline constexpr std::string_view kTrustWords =
    "everyday code installs branches local-services web discards";

std::string_view name_of(Trust trust);

// Adds what one of `kTrustWords` stands for: `everyday` is all of them but `discards`.
void add_named(TrustSet& set, std::string_view word);

}  // namespace policy
