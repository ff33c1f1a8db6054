#pragma once

#include "effects/catalogue.hpp"
#include "effects/files/file_steps.hpp"

// Which files a path may stand for, through links and words that are not known.
namespace effects {

// The files of a list that a path with an unknown word in its last name could be, or hold.
std::vector<std::string> could_stand_for(const Value& path, List list);

// Settings and state may lie behind a link, as in a repository of dotfiles.
std::vector<std::string> settings_linked_to(Forecast& forecast, const std::string& path);

// What `$f.tmp` is when `$f` is the very folder that a search starts from.
std::optional<Value> beside_root(const Value& path);

std::vector<Location> located(FileView& files, const Value& path);

// The links that a path names, or that are among the files it stands for.
std::vector<std::string> links_named(FileView& files, const Value& path);

// Where a change to `path` lands. A search finds links too, and those may lead anywhere.
std::optional<std::vector<Location>> landing_places(FileView& files, const Value& path);

}  // namespace effects
