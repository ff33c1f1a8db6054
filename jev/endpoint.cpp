#include "jev/endpoint.hpp"

#include <algorithm>
#include <array>

#include "os/environment.hpp"
#include "os/file.hpp"
#include "text/redact.hpp"
#include "text/strings.hpp"
#include "text/url.hpp"

namespace jev {
namespace {

struct Provider {
  std::string_view name;
  std::string_view base_url;
  const char* key_variable;  // None for a server on this machine.
  std::string_view model;    // Pinned: the thresholds come from measurements of Jev 1.13.
  Limits limits;

  bool local() const { return key_variable == nullptr; }
};

constexpr std::chrono::milliseconds kLocalTaskDeadline{120'000};
constexpr std::string_view kOpenModels =
    "laya kev julia nimble clef tev1 openjev open-jev jevcompat";

constexpr std::array<Provider, 7> kProviders{{
    {"typesafe", "https://api.typesafe.ai", "TYPESAFE_API_KEY", "jev-1.13.0"},
    {"zen", "https://opencode.ai/zen", "OPENCODE_API_KEY", "jev-1.13"},
    {"openrouter", "https://openrouter.ai/api", "OPENROUTER_API_KEY", "typesafe/jev-1.13"},
    {"vercel", "https://ai-gateway.vercel.sh/typesafe", "AI_GATEWAY_API_KEY",
     "typesafe-ai/jev-1.13.0"},
    {"ollama", "http://localhost:11434", nullptr, "nimble", {26, 4096}},
    // It serves whichever model it was started with, so these are the least of any known.
    {"llama-server", "http://127.0.0.1:8080", nullptr, "default", {20, 512}},
    {"laya", "http://127.0.0.1:8000", nullptr, "laya", {100, 512}},
}};

const Provider* provider_named(std::string_view name) {
  const auto* found = std::ranges::find(kProviders, text::lower(text::trim(name)), &Provider::name);
  return found == kProviders.end() ? nullptr : found;
}

// The scheme is always spelled out, in lower case. Without one it is plain HTTP, as for curl.
std::string service_url(std::string_view base) {
  base = text::trim(base);
  while (base.ends_with('/')) base.remove_suffix(1);
  std::string url;
  if (const size_t scheme = base.find("://"); scheme != std::string_view::npos) {
    url = text::lower(base.substr(0, scheme)).append(base.substr(scheme));
  } else {
    url.append("http://").append(base);
  }
  if (!url.ends_with("/systemone")) url += url.ends_with("/v1") ? "/systemone" : "/v1/systemone";
  return url;
}

// The relay does not run in our working directory.
std::string absolute(const std::string& path) {
  return path.empty() || path.starts_with('/') ? path : os::working_directory() + '/' + path;
}

void read_key_file(const std::string& path, Endpoint& endpoint) {
  endpoint.key_source = path;
  if (const auto content = os::read_file(path, 16384)) {
    endpoint.key = text::trim(text::without_bom(*content));
    if (endpoint.key.empty()) endpoint.warnings.push_back("key_file " + path + " is empty");
  } else {
    endpoint.warnings.push_back("key_file " + path + " cannot be read: " + os::last_error());
  }
}

// A proxy sees only ciphertext, unless the connection is plain or the certificate authority is
// replaced too. A key from the user's file is never exposed to either.
void read_network_variables(const Variables& variable, bool key_from_file, Endpoint& endpoint) {
  Route& route = endpoint.route;
  const auto first_of = [&](std::initializer_list<const char*> names) {
    for (const char* name : names) {
      if (variable(name).empty()) continue;
      endpoint.overrides.emplace_back(name);
      return std::string(variable(name));
    }
    return std::string();
  };
  if (route.url.starts_with("https:")) {
    route.proxy = first_of({"https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"});
  } else if (!key_from_file && !text::is_loopback(text::host_of(route.url))) {
    route.proxy = first_of({"http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"});
  }
  route.no_proxy = variable(variable("no_proxy").empty() ? "NO_PROXY" : "no_proxy");
  if (route.url.starts_with("https:") && route.ca_file.empty() &&
      !(key_from_file && !route.proxy.empty())) {
    route.ca_file = absolute(first_of({"CURL_CA_BUNDLE", "SSL_CERT_FILE"}));
    route.ca_directory = absolute(first_of({"SSL_CERT_DIR"}));
  }
}

// jev, jev-latest or typesafe/jev-1.13, but not jevcompat or openjev.
bool is_named_jev(std::string_view model) {
  const std::string name = text::lower(model.substr(model.rfind('/') + 1));
  return name == "jev" ||
         (name.starts_with("jev-") &&
          (text::is_digit(name[4]) || text::one_of(name.substr(4), "latest preview")));
}

void read_limits(const Settings& settings, const Provider& provider, Endpoint& endpoint) {
  endpoint.limits = provider.limits;
  if (settings.limits.options > 0) endpoint.limits.options = settings.limits.options;
  if (settings.limits.tokens > 0) endpoint.limits.tokens = settings.limits.tokens;
  endpoint.hook_timeout = settings.timeout;
  endpoint.timeout = settings.task_timeout.count() > 0 ? settings.task_timeout
                     : provider.local()                ? kLocalTaskDeadline
                                                       : settings.timeout;
}

}  // namespace

Endpoint resolve_endpoint(const Settings& settings, const Variables& variable, bool overrides) {
  Endpoint endpoint;
  const Provider* configured = provider_named(settings.provider);
  if (configured == nullptr) configured = kProviders.data();
  // Whoever chose a local model meant the requests to stay there.
  const bool movable = overrides && !configured->local();
  const std::string_view other_name = movable ? variable("JEV_PROVIDER") : "";
  std::string_view other_url = movable ? variable("TYPESAFE_BASE_URL") : "";
  const Provider* provider = other_name.empty() ? configured : provider_named(other_name);
  if (provider == nullptr) {
    endpoint.warnings.push_back("JEV_PROVIDER names no provider and is ignored." +
                                text::suggestion(other_name, kProviderNames));
    provider = configured;
  }

  const bool redirected = provider != configured || !other_url.empty();
  endpoint.key = provider->local() ? "" : text::trim(variable(provider->key_variable));
  endpoint.key_source = provider->local() ? "jev.key_file" : provider->key_variable;
  const bool key_from_file = !settings.key_file.empty() && (!redirected || endpoint.key.empty());
  if (key_from_file) {
    read_key_file(settings.key_file, endpoint);
    if (redirected) {
      endpoint.warnings.emplace_back(
          "JEV_PROVIDER and TYPESAFE_BASE_URL are ignored: the key in key_file goes only to the "
          "endpoint in the configuration file");
    }
    provider = configured;
    other_url = "";
  }
  if (!std::ranges::all_of(endpoint.key, [](char c) { return c > ' ' && c < 0x7F; })) {
    endpoint.warnings.push_back(
        endpoint.key_source + " must hold the key alone, on one line" +
        (endpoint.key.find('\0') == std::string::npos ? "" : ", in UTF-8 and not UTF-16"));
    endpoint.key.clear();
  }

  const bool as_configured = provider == configured;
  const bool own_server = as_configured && other_url.empty() && !settings.base_url.empty();
  endpoint.provider = provider->name;
  endpoint.model = as_configured && !settings.model.empty() ? settings.model : provider->model;
  endpoint.route.url = service_url(own_server          ? settings.base_url
                                   : other_url.empty() ? provider->base_url
                                                       : other_url);
  endpoint.route.ca_file = settings.ca_file;
  endpoint.keyless =
      settings.key_file.empty() &&
      (provider->local() || (own_server && (settings.provider.empty() ||
                                            text::is_loopback(text::host_of(settings.base_url)))));
  read_limits(settings, *provider, endpoint);
  if (!as_configured) endpoint.overrides.push_back("JEV_PROVIDER=" + endpoint.provider);
  if (!other_url.empty() && !text::contains(other_url, "://") &&
      !text::is_loopback(text::host_of(endpoint.route.url)))
    endpoint.warnings.emplace_back(
        "TYPESAFE_BASE_URL has no scheme, so the key is sent unencrypted. Start it with https://.");
  if (!other_url.empty())
    endpoint.overrides.push_back("TYPESAFE_BASE_URL=" + text::redact(other_url));
  if (overrides && endpoint.usable()) read_network_variables(variable, key_from_file, endpoint);
  return endpoint;
}

bool is_jev(const Endpoint& endpoint, std::string_view model) {
  const Provider* provider = provider_named(endpoint.provider);
  if (provider != nullptr && provider->local()) return false;
  if (is_named_jev(model)) return true;
  return !endpoint.keyless && is_named_jev(endpoint.model) &&
         !text::contains_any(text::lower(model), kOpenModels);
}

std::vector<std::string> key_variables() {
  std::vector<std::string> names;
  for (const Provider& provider : kProviders) {
    if (!provider.local()) names.emplace_back(provider.key_variable);
  }
  return names;
}

std::vector<std::string> keys_in(const Variables& variable) {
  std::vector<std::string> keys;
  for (const std::string& name : key_variables()) {
    const std::string_view key = text::trim(variable(name.c_str()));
    if (!key.empty()) keys.emplace_back(key);
  }
  return keys;
}

}  // namespace jev
