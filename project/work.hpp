// The one answer to "is this somebody's work, or output that can be made again?". Prediction,
// checkpoints and notices all ask here. A folder's name alone is never enough: `lib`, `bin` and
// `out` hold source and results as often as they hold a build.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "project/disk.hpp"

namespace project {

// Ordered. Each kind gets less care than the one before.
enum class Nature {
  work,           // Deleting it asks, checkpoints save it, and its loss is reported.
  doubtful,       // The same, but its loss is not reported: it lies in an ignored `tmp` or `build`.
  likely_output,  // Only named like output, as train.log is. Checkpoints save it, in case.
  output,         // A tool makes it again, as the tool's own name or marker shows.
};

// What git makes of a path. Outside a repository it is `unversioned`.
enum class Standing { tracked, untracked, ignored, unversioned };

// How well a folder is known to hold a tool's output. Ordered.
enum class Evidence {
  none,
  named,   // Git ignores it, and it has a name such as `build`.
  likely,  // It has such a name, and a build's manifest lies beside it.
  owned,   // A tool has marked it, or is known to write there and git ignores it.
};
Evidence evidence_for(Disk& disk, const std::string& folder, bool ignored);

// `around` is the best evidence that the folders above `path` give. `standing` may have to run git,
// so it is called only for something that could be output.
Nature nature_of(Disk& disk, const std::string& path, const Entry& entry, Evidence around,
                 const std::function<Standing()>& standing);

// What a name says by itself, for a file that may not exist yet.
bool is_regenerable(std::string_view name);      // node_modules, *.pyc
bool is_named_as_output(std::string_view name);  // The same, and build, dist or *.log
bool is_precious(std::string_view name);         // .env, *.sqlite, *.pem
bool is_test_path(std::string_view path);        // Seen from the project: tests/a.py, src/a.spec.ts
bool could_be_built(std::string_view name);      // Anything but those, settings and documents

}  // namespace project
