#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "browser/memory/site.hpp"
#include "os/file.hpp"

// Site memory on disk. Links are never followed out of a site's folder, in reading or in writing.
// Everything here throws Failure.
namespace browser {

std::filesystem::path store_folder();

// The site folders in a store, or `folder` itself if it is one.
std::vector<std::filesystem::path> site_folders(const std::filesystem::path& folder);

// It may still have problems; see `problems_of`.
Site load_site(const std::filesystem::path& folder);

// The site with this id, or else those that cover this address or host, the ones for a single
// port first. Sites whose manifest cannot be read are left to `site check`.
std::vector<Site> find_sites(const std::string& name);

// Changes to the store, one process at a time. Load a site after making one of these.
class StoreWriter {
 public:
  StoreWriter();

  // A new site appears whole. In an existing one the manifest is replaced last, so that it never
  // names a file that is not there; files that `site` no longer holds are then removed.
  void save(const Site& site) const;
  void remove(const std::string& id) const;

  // The ledger: how often a tool ran, and with what outcomes.
  void count_use(const std::string& id, const std::string& tool, std::string_view outcome) const;

 private:
  os::Descriptor lock_;
};

// By tool: `runs`, a count per outcome, and `last_used` in seconds since 1970.
Json usage_of(const std::string& id);

}  // namespace browser
