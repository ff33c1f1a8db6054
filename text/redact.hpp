#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "text/json.hpp"

// Everything bound for Jev, the state or the log passes through here. It is one linear scan and no
// std::regex, which costs 21 empty programs to compile and overflows the stack on long text.
// Redact first and clip afterwards: half a token is no longer recognised.
namespace text {

inline constexpr std::string_view kRedacted = "[redacted]";

// Whether a variable, option, header or field of this name holds a secret.
bool is_secret_name(std::string_view name);

// Hides tokens of known shapes, private keys, credentials in URLs, the values of secret names,
// passwords given to well-known programs, and each of `known` wherever it stands.
std::string redact(std::string_view source, std::span<const std::string> known = {});

// What `redact` hides. A piece of a command, or a variable's value, has lost the surroundings that
// gave the secret away, so these are passed as `known` for it.
std::vector<std::string> secrets_in(std::string_view source);

// `redact` for every string in a value, and for whole fields with a secret name.
Json redact_json(const Json& value, std::span<const std::string> known = {});

}  // namespace text
