#include "cli/own_rules.hpp"

#include <algorithm>
#include <iostream>
#include <stdexcept>

#include "os/environment.hpp"
#include "os/path.hpp"
#include "policy/rules/path_rules.hpp"
#include "project/disk.hpp"
#include "project/find_below.hpp"
#include "text/strings.hpp"

namespace cli {

std::string project_for_rule(bool here) {
  std::string project = hook::project_of(os::working_directory());
  if (here && os::is_within(os::home_directory(), project))
    throw std::runtime_error(project +
                             " is no project: it holds all of yours. Run this inside one.");
  return project;
}

void save(const setup::ConfigEdit& file) {
  setup::apply(file.edit());
  std::cout << "Added to " << text::printable(file.edit().path + ": " + file.edit().subject)
            << '\n';
}

std::vector<std::string> idle_path_rules(const hook::Config& config, const std::string& project) {
  std::vector<std::string> notes;
  if (os::is_within(os::home_directory(), project)) return notes;
  const effects::Places places = hook::live_places(project, config);
  const effects::Layout layout{places, places};
  const auto first_match = [&](policy::Rule rule, std::string_view pattern) {
    rule.paths = pattern;
    return project::find_below(project::real_disk(), project, [&](const std::string& path) {
      return policy::names_path(rule, layout, path);
    });
  };
  for (const policy::Rule& rule : config.settings.rules.added.rules) {
    for (const std::string_view pattern :
         text::split(rule.level == policy::Class::routine ? "" : rule.paths, "\n")) {
      // `deny --path` writes '*.lock/' beside '*.lock', for the folders that it may match.
      const bool is_twin =
          pattern.ends_with('/') && text::one_of(pattern.substr(0, pattern.size() - 1),
                                                 text::replace_all(rule.paths, "\n", " "));
      if (is_twin || text::contains("/~$", pattern[0]) || !first_match(rule, pattern).empty())
        continue;
      const std::string deeper = first_match(
          rule, "./**/" + std::string(pattern.substr(pattern.starts_with("./") ? 2 : 0)));
      notes.push_back(
          std::string(rule.id) + ": '" + std::string(pattern) +
          "' matches no file in this project." +
          (deeper.empty()
               ? ""
               : " With a slash inside, it counts from the project's top, so it misses " +
                     layout.display(deeper) +
                     ". A name that ends in a slash, such as 'migrations/', matches at any "
                     "depth."));
    }
  }
  return notes;
}

}  // namespace cli
