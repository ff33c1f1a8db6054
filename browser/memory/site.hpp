#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "text/json.hpp"

// One folder of ego lite's `learnings/` format, held in memory so that a change is checked whole
// before any of it is written. Flows live under a manifest key of their own, which ego lite
// ignores.
namespace browser {

inline constexpr size_t kLongestNote = 16'000;

struct Site {
  std::string id;  // The folder's name.
  Json manifest;
  std::map<std::string, std::string> files;  // By path within the folder.
};

// A key of the manifest that lists tools, with the folder and ending that their files must have.
struct ToolKind {
  const char* key;
  std::string_view folder;
  std::string_view ending;
  std::string_view shown_as;
};

inline constexpr ToolKind kFlows{"flows", "flows/", ".json", "flow"};
inline constexpr ToolKind kPageTools{"browserTools", "browser-tools/", ".js", "page_tool"};
inline constexpr ToolKind kNodeTools{"nodeTools", "tools/", ".js", "node_tool"};
inline constexpr ToolKind kToolKinds[] = {kFlows, kPageTools, kNodeTools};

// Null when the site has no such tool.
const Json& tool_of(const Site& site, const ToolKind& kind, std::string_view name);

// Whether it has a tool or a note of this name.
bool has_part(const Site& site, const std::string& name);

// Throws Failure, listing their ids, if `name` has found more than one site.
void refuse_if_several(const std::vector<Site>& sites, const std::string& name);

// Each problem as a sentence that starts with the site's id. Unlike ego lite's validation, this
// never imports a Node tool, which would run it.
std::vector<std::string> problems_of(const Site& site);

// Throws Failure, saying that nothing was written, unless there are none.
void refuse_if_any(const std::vector<std::string>& problems);

// The port of an address or of `host:port`. Nothing for a bare host, which stands for all its
// ports. The usual ports of http and https are one site, and are both given as `kUsualPort`.
inline constexpr int kUsualPort = 443;
std::optional<int> port_of(const std::string& address);

// A site with `ports` in its manifest is for those alone. One without, such as every site of the
// first release, is for all ports of its hosts.
bool is_for_all_ports(const Site& site);

// Whether the site is for this address or host. `*.example.com` covers subdomains only.
bool covers(const Site& site, const std::string& address);

// False for a flow that was learned on another port of this address's host, and so on another app.
bool is_flow_for(const Json& tool, const std::string& address);

// Whether `value` has one of the format's types, such as "integer".
bool has_type(const Json& value, std::string_view type);

}  // namespace browser
