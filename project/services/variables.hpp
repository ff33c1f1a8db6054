#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "project/disk.hpp"

namespace project {

// One run of the project's code.
struct Run {
  std::string folder;  // Where it runs.
  std::string top;     // Of the project. Settings are looked for from `folder` up to here.
  std::map<std::string, std::string> exported;  // By the command line, or by a task on the way.
  std::vector<std::string> words;               // Its own, and those of the commands that start it.
  bool tests = false;
};

// The variables that a run would see, with what its framework loads from files.
class Variables {
 public:
  Variables(Disk& disk, const Run& run);

  struct Found {
    std::string value;
    std::string place;  // For people: ".env", "the command line".
  };
  std::optional<Found> find(const std::string& name) const;
  std::string value(const std::string& name, const std::string& otherwise = "") const;
  // Those of the line and the files. The hook's environment can only be asked by name.
  std::set<std::string> names() const;

  // With $NAME, ${NAME}, ${NAME:-default} and Spring's ${NAME:default} filled in.
  std::string expanded(std::string_view text, int depth = 0) const;

  const std::string& mode() const { return mode_; }  // development, test, production…

  // The text of the nearest file of that name, without a byte order mark and CRLF.
  struct File {
    std::string path;
    std::string name;  // Seen from the project's top.
    std::string text;
  };
  std::optional<File> nearest(const std::string& name) const;

 private:
  void add_dotenv(const std::string& name);
  void add_test_overrides();

  Disk& disk_;
  const Run& run_;
  std::string mode_;
  mutable int expansions_ = 0;
  std::map<std::string, Found> forced_;  // These outrank the hook's environment,
  std::map<std::string, Found> loaded_;  // and these do not.
};

// The assignments in a .env file, in order, with quotes and comments removed.
std::vector<std::pair<std::string, std::string>> assignments_in_dotenv(std::string_view source);

}  // namespace project
