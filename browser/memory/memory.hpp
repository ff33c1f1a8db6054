#pragma once

#include <string>
#include <vector>

#include "browser/memory/site.hpp"
#include "text/secrets.hpp"

// What people and the agent can do with site memory, short of running a tool. None of it needs a
// browser or Jev. A site is named by its id, its host, or an address on it. A refusal throws
// Failure, and has written nothing.
namespace browser {

// The sound sites that `name` means; those with problems are not used.
std::vector<Site> usable_sites(const std::string& name);

// Their notes as one text of at most `bytes`. It came from pages or strangers: it is untrusted.
// A task can do without it, so a store that cannot be read gives none.
std::string notes_about(const std::string& url, const text::Secrets& secrets, size_t bytes);

Json recall(const std::string& name);
Json list_sites();

// Saves a note or promotes a run, given the arguments of `site_learn`. A note or flow of the same
// name is replaced.
Json learn(const Json& arguments, const text::Secrets& secrets);

// With no `tool`, the whole site. A note can be named too.
Json forget(const std::string& name, const std::string& tool);

// A store or one site. All of it is imported, or none.
Json import_sites(const std::string& folder);

// Every problem in a store or one site.
std::vector<std::string> check_sites(const std::string& folder);

}  // namespace browser
