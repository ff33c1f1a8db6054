#include "effects/files/targets.hpp"

#include <algorithm>

#include "os/path.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace effects {

std::vector<std::string> could_stand_for(const Value& path, List list) {
  const std::string whole = as_path(path);
  if (!text::contains(os::base_name(whole), {&kAnyWord, 1})) return {};
  const std::string pattern = as_pattern(os::base_name(whole));
  const std::string folder = os::parent_of(whole);
  const auto fits = [&](std::string_view name) {
    return (name[0] != '.' || pattern[0] == '.') && text::matches(pattern, name);
  };
  std::vector<std::string> found;
  for (const std::string_view file : text::split(patterns_in(list))) {
    const std::string_view top = file.substr(0, file.find('/'));
    if (fits(top)) found.push_back(os::join_path(folder, file));
    if (os::base_name(folder) == top && fits(os::base_name(file)))
      found.push_back(os::join_path(folder, os::base_name(file)));
  }
  return found;
}

std::vector<std::string> settings_linked_to(Forecast& forecast, const std::string& path) {
  const Places& named = forecast.layout.named;
  std::vector<std::string> aliases;
  std::vector<std::string> names{named.config + "/config.yaml", named.config, named.state};
  for (const auto& [anchor, folder] : named.agents) {
    if (!folder.empty() && names.back() != folder + "/settings.json")
      names.push_back(folder + "/settings.json");
  }
  for (const std::string& name : names) {
    const auto real = forecast.files.resolve(name);
    if (real && real != name && os::is_within(path, *real))
      aliases.push_back(os::normal_path(name, os::relative_to(path, *real)));
  }
  return aliases;
}

std::optional<Value> beside_root(const Value& path) {
  const size_t hole = path.text.find(std::string{'/', kAnyPath});
  const size_t star = path.text.find_last_of(std::string{'*', kAnyPath});
  if (!path.taint.root || hole == std::string::npos) return {};
  const Value beside{path.text.substr(0, hole) + path.text.substr(star + 1)};
  const bool has_suffix = star + 1 < path.text.size() && path.text.rfind('/') < star;
  return has_suffix && beside.known() ? std::optional(beside) : std::nullopt;
}

std::vector<Location> located(FileView& files, const Value& path) {
  return files.locate(path, true).value_or(std::vector<Location>());
}

std::vector<std::string> links_named(FileView& files, const Value& path) {
  std::vector<std::string> names;
  for (Location& place : files.locate(path, false).value_or(std::vector<Location>())) {
    if (!place.below) {
      names.push_back(std::move(place.path));
    } else if (auto found =
                   path.taint.links ? files.search(place.path, *place.below) : std::nullopt) {
      std::ranges::move(*found, std::back_inserter(names));
    }
  }
  std::erase_if(
      names, [&](const std::string& name) { return files.entry(name).kind != Entry::Kind::link; });
  return names;
}

std::optional<std::vector<Location>> landing_places(FileView& files, const Value& path) {
  auto targets = files.locate(path, true);
  if (!targets || !targets->front().below) return targets;
  for (const std::string& link : links_named(files, path)) {
    for (Location& target : located(files, {link})) {
      if (files.is_directory(target.path)) target.below = "*";
      targets->push_back(std::move(target));
    }
  }
  return targets;
}

}  // namespace effects
