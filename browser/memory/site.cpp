#include "browser/memory/site.hpp"

#include <algorithm>
#include <cmath>

#include "browser/failure.hpp"
#include "browser/memory/flow.hpp"
#include "text/strings.hpp"
#include "text/url.hpp"

namespace browser {
namespace {

// `@21` or `ref=21`: a place in one snapshot, which means something else in the next.
bool has_snapshot_reference(std::string_view source) {
  for (const std::string_view mark : {"@", "ref="}) {
    for (size_t at = 0; (at = source.find(mark, at)) != std::string_view::npos; ++at) {
      const size_t digits = at + mark.size();
      const size_t end = std::min(source.find_first_not_of("0123456789", digits), source.size());
      const bool starts_word = mark == "@" || at == 0 || !text::is_word(source[at - 1]);
      if (starts_word && end > digits && (end == source.size() || !text::is_word(source[end]))) {
        return true;
      }
    }
  }
  return false;
}

bool is_domain(std::string_view domain) {
  if (domain.starts_with("*.")) domain.remove_prefix(2);
  return !domain.empty() && domain.find_first_of("*/ ") == std::string_view::npos &&
         !domain.starts_with('.') && !domain.ends_with('.');
}

class SiteCheck {
 public:
  explicit SiteCheck(const Site& site) : site_(site) {}

  std::vector<std::string> run() {
    const Json& manifest = site_.manifest;
    if (!require(manifest.is_object(), "manifest.json must hold a JSON object")) return problems_;
    require(text::field(manifest, "id") == site_.id, "id must be the name of the folder");
    require_text(manifest, "name", "");
    const auto domains = strings("domains");
    require(!domains.empty(), "domains must not be empty");
    for (const std::string& domain : domains) {
      require(is_domain(domain), "domain '" + domain + "' must be a host or *.host");
    }
    const Json& ports = text::field(manifest, "ports");
    require(ports.is_null() ||
                (ports.is_array() && std::ranges::all_of(ports, &Json::is_number_integer)),
            "ports must be a list of numbers");
    for (const std::string& note : strings("notes")) check_file(note, "notes/", ".md");
    for (const ToolKind& kind : kToolKinds) {
      const Json& tools = text::field(manifest, kind.key);
      if (!require(tools.is_null() || tools.is_object(),
                   std::string(kind.key) + " must be an object")) {
        continue;
      }
      for (const auto& [name, tool] : tools.items()) check_tool(kind, name, tool);
    }
    return problems_;
  }

 private:
  bool require(bool holds, const std::string& otherwise) {
    if (!holds) problems_.push_back(site_.id + ": " + otherwise);
    return holds;
  }

  void require_text(const Json& object, const std::string& key, const std::string& place) {
    require(!text::trim(text::string_field(object, key)).empty(),
            place + key + " must be some text");
  }

  std::vector<std::string> strings(const std::string& key) {
    const Json& list = text::field(site_.manifest, key);
    auto found = text::strings_field(site_.manifest, key);
    require(list.is_null() || (list.is_array() && found.size() == list.size()),
            key + " must be a list of strings");
    return found;
  }

  const std::string* check_file(const std::string& path, std::string_view folder,
                                std::string_view ending) {
    const bool placed = path.starts_with(folder) && path.ends_with(ending) &&
                        path.find_first_of("/\\", folder.size()) == std::string::npos;
    const auto file = site_.files.find(path);
    const std::string pattern = std::string(folder).append("*").append(ending);
    if (!require(placed, "the path '" + path + "' must be " + pattern) ||
        !require(file != site_.files.end(), path + " is missing, or is not a regular file")) {
      return nullptr;
    }
    require(!has_snapshot_reference(file->second),
            path +
                " holds a snapshot reference such as @21 or ref=21: name the element by its "
                "role and label");
    return &file->second;
  }

  void check_schema(const Json& schema, const std::string& place, bool is_argument) {
    require(text::one_of(text::string_field(schema, "type"),
                         "string number integer boolean array object"),
            place + "type must be string, number, integer, boolean, array or object");
    require_text(schema, "description", place);
    require(!is_argument || text::field(schema, "required").is_boolean(),
            place + "required must be true or false");
  }

  void check_tool(const ToolKind& kind, const std::string& name, const Json& tool) {
    const std::string place = std::string(kind.key) + "." + name + ".";
    require(!name.empty() && name != "." && !text::contains_any(name, "/ \\ .."),
            "'" + name + "' cannot name a tool");
    require_text(tool, "description", place);
    const std::string& path = text::string_field(tool, "path");
    const std::string* source = check_file(path, kind.folder, kind.ending);
    if (require(text::field(tool, "args").is_object(), place + "args must be an object")) {
      for (const auto& [argument, schema] : text::field(tool, "args").items()) {
        check_schema(schema, std::string(place).append("args.").append(argument).append("."), true);
      }
    }
    if (kind.folder == kNodeTools.folder) require_text(tool, "callable", place);
    if (kind.folder != kFlows.folder) {
      return check_schema(text::field(tool, "returns"), place + "returns.", false);
    }
    require(!has_snapshot_reference(text::string_field(tool, "description")),
            place + "description holds a snapshot reference such as @21 or ref=21");
    try {
      if (source != nullptr) flow_from(text::parse_json(*source).value_or(Json()));
    } catch (const Failure& failure) {
      require(false, path + ": " + failure.what());
    }
  }

  const Site& site_;
  std::vector<std::string> problems_;
};

}  // namespace

const Json& tool_of(const Site& site, const ToolKind& kind, std::string_view name) {
  return text::field(text::field(site.manifest, kind.key), name);
}

bool has_part(const Site& site, const std::string& name) {
  return site.files.contains("notes/" + name + ".md") ||
         std::ranges::any_of(kToolKinds,
                             [&](auto& kind) { return !tool_of(site, kind, name).is_null(); });
}

void refuse_if_several(const std::vector<Site>& sites, const std::string& name) {
  if (sites.size() < 2) return;
  std::vector<std::string> ids;
  ids.reserve(sites.size());
  for (const Site& site : sites) ids.push_back(site.id);
  throw Failure("several sites cover " + name +
                ": give an address with its port, or one of the ids " + text::join(ids, ", "));
}

std::vector<std::string> problems_of(const Site& site) {
  return SiteCheck(site).run();
}

void refuse_if_any(const std::vector<std::string>& problems) {
  if (!problems.empty()) throw Failure("nothing was written. " + text::join(problems, "; "));
}

std::optional<int> port_of(const std::string& address) {
  const bool has_scheme = text::contains(address, "://");
  const std::string origin = text::origin_of(has_scheme ? address : "http://" + address);
  const std::string_view last = std::string_view(origin).substr(origin.rfind(':') + 1);
  if (!origin.empty() && text::all_digits(last)) return std::stoi(std::string(last));
  return has_scheme ? std::optional(kUsualPort) : std::nullopt;
}

bool is_for_all_ports(const Site& site) {
  return text::field(site.manifest, "ports").empty();
}

bool is_flow_for(const Json& tool, const std::string& address) {
  std::vector<std::string> origins = text::strings_field(tool, "origins");
  std::erase_if(origins,
                [&](auto& origin) { return text::host_of(origin) != text::host_of(address); });
  const auto port = port_of(address);
  return !port || origins.empty() || std::ranges::count(origins, port, port_of) > 0;
}

bool covers(const Site& site, const std::string& address) {
  const Json& ports = text::field(site.manifest, "ports");
  const auto port = port_of(address);
  if (port && !ports.empty() && std::find(ports.begin(), ports.end(), *port) == ports.end())
    return false;
  const std::string host = text::host_of(address);
  return std::ranges::any_of(text::strings_field(site.manifest, "domains"), [&](const auto& given) {
    const std::string domain = text::lower(given);
    return domain.starts_with("*.") ? host.ends_with(domain.substr(1)) : host == domain;
  });
}

bool has_type(const Json& value, std::string_view type) {
  if (type != "integer") return type == value.type_name();
  return value.is_number() && std::trunc(value.get<double>()) == value.get<double>();
}

}  // namespace browser
