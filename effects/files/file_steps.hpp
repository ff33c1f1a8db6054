#pragma once

#include <optional>

#include "effects/files/forecast.hpp"

namespace effects {

// Adds the steps for what a call does to files, and updates the view that later commands get. Shell
// commands and file tools use the same few functions, so a step looks the same however it is
// reached. Paths are absolute, and may have holes.
class FileSteps {
 public:
  explicit FileSteps(Forecast& forecast)
      : forecast_(forecast), files_(forecast.files), plan_(forecast.plan) {}

  void list(const Value& path);
  Value read(const Value& path);  // The content, as far as the line itself determines it.
  void read_matching(const Value& folder, std::string_view pattern);  // A search for named files.
  void pass_on(const std::string& path, Passing passing,
               const Values& excluded = {});  // A real path.
  void read_names(const std::string& path);   // Of the variables in a file, without their values.

  void write(const Value& path, Writing how, const Value& content = unknown_value());
  // For a program that may put a new file in the place of a link, as `sed -i` and `mv` do.
  void write_over(const Value& path, Writing how, const Value& content = unknown_value());
  // New files may appear below `folder`, with names that match `pattern`.
  void make_unnamed(const Value& folder, const std::string& pattern);
  void patch(const Value& path);  // An edit whose call holds the old text, so that none is lost.
  void write_assumed(const Value& path, Writing how = Writing::output);  // See Access::assumed.
  void write_invented(const Value& path, Writing how);                   // See Access::invented.
  void fill(const Value& path, const Value& content);  // What a file just written came to hold.
  void remove(const Value& path, bool recursive);
  void change_mode(const Value& path, bool recursive);
  void link(const Value& path, const Value& target);
  void move(const Value& from, const Value& to);

  // A file that git chooses to write or to delete, and a change to a repository's own records.
  void by_git(Effect effect, Location target, bool tree = false);
  void git_records(const std::string& repository, std::optional<Stake> stake = {});

  // For a path that is given to something that cannot be followed.
  void mention(const Value& path, Mention use = Mention::read);

  // Input that was left unread, with its file's text if that is a short list which stays as it is.
  Value as_list(Value input);

  // Whether the text of the file at a real path must stay out of the plan.
  bool is_private(const Value& path);

 private:
  Access access_to(Location target, bool tree);
  Access change_of(Location target, bool tree);
  void pass_on_stored(const std::string& path, Passing passing, const Values& excluded);
  void add_unnamed(const Value& path);
  void replace_links(const Value& path);
  size_t add_unresolved(Effect effect, const Value& path);
  std::vector<size_t> write_each(const Value& path, Writing how, const Value& content);
  std::optional<size_t> write_to(const Location& target, Writing how, const Value& content);

  std::optional<Stake> stake_of_collision(const Access& source, const Value& to);

  Forecast& forecast_;
  FileView& files_;
  PlanBuilder& plan_;
};

}  // namespace effects
