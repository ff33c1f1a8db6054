#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace jev {

inline constexpr std::string_view kProviderNames = "typesafe zen openrouter vercel";
inline constexpr std::chrono::milliseconds kLongestDeadline{5000};

// The `jev:` section of the user's file. Empty means not set.
struct Settings {
  std::string provider;
  std::string model;
  std::string base_url;
  std::string key_file;
  std::string ca_file;
  std::chrono::milliseconds timeout = kLongestDeadline;
};

// How to reach a server. It travels with each request, so one relay serves hooks that differ.
struct Route {
  std::string url;
  std::string proxy;
  std::string no_proxy;
  std::string ca_file;
  std::string ca_directory;
};

struct Endpoint {
  std::string provider;
  std::string model;
  Route route;
  std::string key;
  std::string key_source;  // The variable or file it comes from, or should.
  bool keyless = false;
  std::chrono::milliseconds timeout = kLongestDeadline;
  std::vector<std::string> overrides;  // Variables in force that redirect requests.
  std::vector<std::string> warnings;

  bool usable() const { return keyless || !key.empty(); }
};

using Variables = std::function<std::string_view(const char*)>;

// A project's settings can set a hook's environment. So a key from the user's file goes only to
// that file's endpoint or the provider's own, and with `overrides` off only keys are read.
Endpoint resolve_endpoint(const Settings& settings, const Variables& variable, bool overrides);

// Every provider's key in the environment, for redaction.
std::vector<std::string> keys_in(const Variables& variable);

}  // namespace jev
