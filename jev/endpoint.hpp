#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "jev/limits.hpp"

namespace jev {

inline constexpr std::string_view kProviderNames =
    "typesafe zen openrouter vercel ollama llama-server laya";
inline constexpr std::chrono::milliseconds kLongestDeadline{5000};  // Of the hook.
inline constexpr std::chrono::milliseconds kLongestTaskDeadline{600'000};

// The `jev:` section of the user's file. Empty or zero means not set.
struct Settings {
  std::string provider;
  std::string model;
  std::string base_url;
  std::string key_file;
  std::string ca_file;
  std::chrono::milliseconds timeout = kLongestDeadline;
  std::chrono::milliseconds task_timeout{0};
  Limits limits{0, 0};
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
  std::chrono::milliseconds timeout = kLongestDeadline;  // For all but the hook.
  std::chrono::milliseconds hook_timeout = kLongestDeadline;
  Limits limits;
  std::vector<std::string> overrides;  // Variables in force that redirect requests.
  std::vector<std::string> warnings;

  bool usable() const { return keyless || !key.empty(); }
};

using Variables = std::function<std::string_view(const char*)>;

// A project's settings can set a hook's environment. So a key from the user's file goes only to
// that file's endpoint or the provider's own, and with `overrides` off only keys are read.
Endpoint resolve_endpoint(const Settings& settings, const Variables& variable, bool overrides);

// Whether the model that answered as `model` is Jev. Some servers take any name and answer with
// their own model, and a gateway may rename Jev, so both names count.
bool is_jev(const Endpoint& endpoint, std::string_view model);

// Every provider's key in the environment, for redaction.
std::vector<std::string> keys_in(const Variables& variable);
std::vector<std::string> key_variables();  // Their names.

}  // namespace jev
