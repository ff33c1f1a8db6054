#include "effects/files/file_steps.hpp"

#include <algorithm>
#include <map>

#include "effects/catalogue.hpp"
#include "effects/files/braces.hpp"
#include "effects/files/stakes.hpp"
#include "effects/files/targets.hpp"
#include "os/path.hpp"
#include "project/work.hpp"
#include "text/pattern.hpp"
#include "text/redact.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

bool is_sink(std::string_view path) {
  return text::one_of(path, "/dev/null /dev/stdout /dev/stderr /dev/tty /dev/fd/1 /dev/fd/2");
}

// Settings files that are harmless for most people, and where some keep a token.
bool holds_secret(FileView& files, const Location& target) {
  if (!is_listed(List::may_hold_secrets, target.named)) return false;
  const Value stored = files.contents(target.path).value_or(Value());
  return std::ranges::any_of(text::lines(stored.text), [](std::string_view line) {
    // Redaction also hides the name in ssh://name@host, which is no secret.
    const size_t at = line.find('@', line.find("://"));
    if (at != std::string_view::npos && at - line.find("://") < 24 &&
        line.rfind(':', at) == line.find("://"))
      line.remove_prefix(at);
    return text::redact(line) != line;
  });
}

}  // namespace

Access FileSteps::access_to(Location target, bool tree) {
  Access access{.zone = forecast_.layout.zone_of(target.path),
                .tree = tree,
                .before = files_.entry(target.path).kind};
  access.target = std::move(target);
  return access;
}

Access FileSteps::change_of(Location target, bool tree) {
  Access access = access_to(std::move(target), tree);
  const Location& place = access.target;
  access.aliases = settings_linked_to(forecast_, place.path);
  access.agent_made = forecast_.agent_made(place.path);
  if (place.below && access.zone == Zone::project && !project::is_regenerable(*place.below))
    access.matching = files_.search(place.path, *place.below);
  // The pieces of a name with a blank in it are other names.
  if (place.below && (forecast_.drift.paths_split || forecast_.drift.lines_split)) {
    const auto torn = files_.search(place.path, forecast_.drift.paths_split ? "*[ \t\n]*" : "*\n*");
    if (!torn || !torn->empty()) plan_.opaque(Cause::unlisted_changes, "names with blanks");
  }
  return access;
}

// Where a path cannot be worked out, its end may still give it away, as in "$DIR/.ssh/id_rsa".
size_t FileSteps::add_unresolved(Effect effect, const Value& path) {
  const std::string guess =
      "/…" + os::normal_path("/", text::replace_all(path.text.substr(0, 4096), "\x01", "…"));
  return plan_.add(
      effect,
      Access{.target = {guess, guess}, .resolved = false, .source = plan_.source_of(guess)});
}

void FileSteps::mention(const Value& path, Mention use) {
  if (plan_.remote()) return;
  const std::string as_named = os::normal_path("/", path.text.substr(0, 4096));
  for (Location& target :
       files_.locate(path, true).value_or(std::vector<Location>{{as_named, as_named}})) {
    Access access = access_to(std::move(target), false);
    access.mentioned = use;
    access.aliases = settings_linked_to(forecast_, access.target.path);
    access.tree = use == Mention::changed && access.before == Entry::Kind::directory &&
                  access.target.path != forecast_.layout.real.project;
    plan_.add(Effect::list, std::move(access));
  }
}

void FileSteps::list(const Value& path) {
  if (plan_.remote() || !path.known()) return;
  const std::string named = os::normal_path("/", path.text);
  const Layout& layout = forecast_.layout;
  const Zone zone =
      os::is_within(named, layout.named.project) ? Zone::project : layout.zone_of(named);
  plan_.add(Effect::list, Access{.target = {named, named}, .zone = zone});
}

Value FileSteps::read(const Value& path) {
  Value content = unknown_value({.file = true, .download = path.taint.download});
  if (plan_.remote()) {
    // Its name may still give a secret away.
    plan_.access_at(add_unresolved(Effect::list, path)).mentioned = Mention::read;
    return content;
  }
  auto targets = files_.locate(path, true);
  if (!targets) {
    plan_.remark(Sign::unresolved_read, shown(path.text));
    content.taint.sources = plan_.access_at(add_unresolved(Effect::read, path)).source;
    return content;
  }
  for (const std::string& file : could_stand_for(path, List::usual_secrets)) mention({file});
  for (Location& target : *targets) {
    if (target.path == "/dev/null") return {};
    const FileView::Written* own = files_.written(target.path);
    if (own != nullptr && path.known()) content = own->content;
    content.file = own == nullptr && path.known() ? target.path : "";
    content.taint.download = content.taint.download || files_.was_downloaded(target.path);
    const bool folder = target.below || files_.is_directory(target.path) ||
                        os::is_within(forecast_.layout.real.home, target.path);
    Access access = access_to(std::move(target), folder);
    access.holds_secret = holds_secret(files_, access.target);
    access.source = plan_.source_of(access.target.path);
    content.taint.sources |= access.source;
    plan_.add(Effect::read, std::move(access));
  }
  return content;
}

void FileSteps::read_matching(const Value& folder, std::string_view pattern) {
  for (const std::string& alternative : expand_braces(pattern)) {
    std::string name(os::base_name(alternative));
    std::erase_if(name, [](char c) { return c == '*' || c == '{' || c == '}'; });
    if (!name.empty()) read(folder.with_text(os::join_path(folder.text, name)));
  }
}

void FileSteps::read_names(const std::string& path) {
  for (Location& target : located(files_, {path})) {
    Access access = access_to(std::move(target), false);
    access.names_only = true;
    plan_.add(Effect::read, std::move(access));
  }
}

void FileSteps::pass_on(const std::string& path, Passing passing, const Values& excluded) {
  if (plan_.remote() || path.empty()) return;
  pass_on_stored(path, passing, excluded);
  if (passing != Passing::packed) return;
  for (const std::string& original : files_.originals_of(path))
    pass_on_stored(original, passing, excluded);
}

void FileSteps::pass_on_stored(const std::string& path, Passing passing, const Values& excluded) {
  Access access{.target = {path, path}, .zone = forecast_.layout.zone_of(path), .passing = passing};
  access.tree = forecast_.facts.entry(path).kind == Entry::Kind::directory;
  if (access.tree) access.matching = files_.search(path, "*");
  if (access.matching) {
    std::erase_if(*access.matching, [&](const std::string& file) {
      return std::ranges::any_of(excluded, [&](const Value& pattern) {
        const std::string name(text::trim(
            pattern.text.starts_with("./") ? pattern.text.substr(2) : pattern.text, "/"));
        return text::matches("*/" + name, file) || text::matches("*/" + name + "/*", file);
      });
    });
  }
  plan_.add(Effect::read, std::move(access));
}

// Files that a search finds in several folders may share a name, and the last one moved then
// replaces the others.
std::optional<Stake> FileSteps::stake_of_collision(const Access& source, const Value& to) {
  const auto places = located(files_, to);
  if (!source.target.below || !source.matching || places.empty()) return std::nullopt;
  const bool keeps_own_path = places[0].below && places[0].below != source.target.below &&
                              places[0].path == source.target.path;
  if (keeps_own_path) return std::nullopt;
  std::map<std::string_view, const std::string*> by_name;
  for (const std::string& path : *source.matching) {
    if (files_.is_directory(path) || text::contains(path, "/.git/")) continue;
    const auto [first, added] = by_name.try_emplace(to.known() ? "" : os::base_name(path), &path);
    if (added) continue;
    return Stake{Stake::Kind::unresolved, forecast_.layout.display(*first->second) + " and " +
                                              forecast_.layout.display(path) +
                                              " would be moved to one name"};
  }
  return std::nullopt;
}

void FileSteps::patch(const Value& path) {
  for (const size_t step : write_each(path, Writing::append, unknown_value()))
    plan_.access_at(step).how = Writing::edit;
}

bool FileSteps::is_private(const Value& path) {
  return std::ranges::any_of(located(files_, path), [&](const Location& target) {
    return holds_secret(files_, target) ||
           forecast_.known.is_private(forecast_.layout, access_to(target, false));
  });
}

Value FileSteps::as_list(Value input) {
  constexpr size_t kLongestList = 16 << 10;
  const std::string& file = input.file;
  if (file.empty() || forecast_.drift.files_unseen || files_.was_filled(file) ||
      files_.may_be_gone(file) || !input.taint.secret.empty() ||
      forecast_.layout.zone_of(file) != Zone::project || is_private({file}))
    return input;
  const auto stored = files_.contents(file);
  if (stored && stored->known() && !stored->text.empty() && stored->text.size() <= kLongestList &&
      stored->text.find_first_of(std::string_view("\0\r", 2)) == std::string::npos)
    input.text = stored->text;
  return input;
}

void FileSteps::write(const Value& path, Writing how, const Value& content) {
  write_each(path, how, content);
}

void FileSteps::write_over(const Value& path, Writing how, const Value& content) {
  replace_links(path);
  write_each(path, how, content);
}

void FileSteps::replace_links(const Value& path) {
  if (plan_.remote()) return;
  const auto unsure = plan_.perhaps();
  for (const std::string& link : links_named(files_, path)) {
    Access access = change_of({link, link}, false);
    access.how = Writing::replace;
    plan_.add(Effect::write, std::move(access));
  }
}

void FileSteps::make_unnamed(const Value& folder, const std::string& pattern) {
  if (plan_.remote()) return;
  for (Location& place : located(files_, folder)) {
    place.below = pattern;
    Access access = access_to(std::move(place), true);
    access.how = Writing::create;
    access.invented = true;
    plan_.add(Effect::write, std::move(access));
  }
}

// A path with an unknown word is located under one made-up name, and may have any other.
void FileSteps::add_unnamed(const Value& path) {
  const std::string whole = as_path(path);
  const size_t hole = whole.find(kAnyWord);
  if (hole >= whole.find(kAnyPath)) return;
  const size_t name = whole.rfind('/', hole) + 1;
  make_unnamed({whole.substr(0, name)},
               as_pattern(whole.substr(name, whole.find('/', hole) - name)));
}

void FileSteps::write_assumed(const Value& path, Writing how) {
  const auto unsure = plan_.perhaps();
  for (const size_t step : write_each(path, how, unknown_value()))
    plan_.access_at(step).assumed = true;
}

void FileSteps::write_invented(const Value& path, Writing how) {
  for (const size_t step : write_each(path, how, {})) plan_.access_at(step).invented = true;
}

std::vector<size_t> FileSteps::write_each(const Value& path, Writing how, const Value& content) {
  if (is_sink(path.text)) return {};
  if (plan_.remote()) {
    if (how != Writing::create && how != Writing::folder && how != Writing::output)
      plan_.remark(Sign::writes_other_checkout, "write " + shown(path.text) + " elsewhere");
    return {};
  }
  const auto targets = landing_places(files_, path);
  if (!targets) {
    plan_.access_at(add_unresolved(Effect::write, path)).how = how;
    const bool loses = how == Writing::replace || how == Writing::tree;
    plan_.opaque(loses ? Cause::unresolved_target : Cause::unresolved_path,
                 (loses ? "write " : "") + shown(path.text));
    return {};
  }
  for (const std::string& file : could_stand_for(path, List::project_settings)) {
    if (forecast_.layout.zone_of(targets->front().path) != Zone::temporary)
      mention({file}, Mention::changed);
  }
  const auto unsure = plan_.perhaps(!path.known());
  std::vector<size_t> steps;
  for (const Location& target : *targets) {
    if (const auto step = write_to(target, how, content)) steps.push_back(*step);
  }
  add_unnamed(path);
  if (const auto beside = beside_root(path))
    write_each(*beside, how == Writing::replace ? Writing::tree : how, content);
  return steps;
}

std::optional<size_t> FileSteps::write_to(const Location& target, Writing how,
                                          const Value& content) {
  const Entry before = files_.entry(target.path);
  const bool existed = before.kind != Entry::Kind::missing;
  const bool folder = before.kind == Entry::Kind::directory;
  const bool only_creates = how == Writing::create || how == Writing::folder;
  if (is_sink(target.path)) return std::nullopt;
  // A folder that the line makes may come too late, as when flock creates its file first.
  if (only_creates && folder && !target.below && !files_.may_be_gone(target.path) &&
      (how == Writing::folder || forecast_.facts.entry(target.path).kind != Entry::Kind::missing))
    return std::nullopt;
  const bool replaces =
      existed && (how == Writing::tree || (how == Writing::replace && (!folder || target.below)) ||
                  (how == Writing::output && !folder));
  Access access = change_of(target, how == Writing::tree || target.below);
  access.how = how;
  access.replaces = replaces;
  const Zone zone = access.zone;
  const size_t step = plan_.add(Effect::write, std::move(access));
  if (replaces && forecast_.may_hold_work(target.path)) {
    plan_.access_at(step).stake =
        stake_in(forecast_, target, how == Writing::output ? Loss::rebuild : Loss::overwrite);
  } else if (how == Writing::edit && existed && forecast_.may_hold_work(target.path)) {
    plan_.access_at(step).rewrites = folder || !forecast_.agent_made(target.path);
  }

  const FileView::Written* own = files_.written(target.path);
  FileView::Written written =
      own != nullptr ? *own : FileView::Written{.entry = before, .fresh = !existed};
  if (!existed) {
    const bool makes_folder = how == Writing::tree || how == Writing::folder;
    written.entry.kind = makes_folder ? Entry::Kind::directory : Entry::Kind::file;
    if (forecast_.drift.feeds_next_round(os::base_name(target.path)))
      plan_.opaque(Cause::unlisted_changes, "a loop whose pattern matches what it makes");
  }
  // An earlier write may be the one that counts, when this one is conditional.
  const bool whole = own == nullptr && !folder && (!existed || how == Writing::replace);
  written.content.taint.add(content.taint);
  written.content.text = whole ? content.text : unknown_value().text;
  const bool in_place = how == Writing::edit || how == Writing::append;
  written.built = how == Writing::output || how == Writing::folder ||
                  (folder && in_place && (own == nullptr || own->built));
  // What a replaced file held has been accounted for.
  written.fresh = written.fresh || (replaces && !folder);
  if (!only_creates || !existed) files_.note(target.path, std::move(written));
  if (how == Writing::tree) forecast_.drift.files_unseen = true;
  if (zone == Zone::project)
    forecast_.drift.disturb(folder ? Disturbance::contents : Disturbance::metadata);
  return step;
}

void FileSteps::fill(const Value& path, const Value& content) {
  for (const Location& target : located(files_, path)) {
    const FileView::Written* own = files_.written(target.path);
    if (own == nullptr) continue;
    FileView::Written written = *own;
    written.content.text = content.text;
    written.content.file.clear();
    written.content.taint.add(content.taint);
    files_.note(target.path, std::move(written));
  }
}

void FileSteps::remove(const Value& path, bool recursive) {
  if (plan_.remote()) return plan_.remark(Sign::deletes_elsewhere, "delete " + shown(path.text));
  const auto targets = files_.locate(path, false);
  if (!targets) {
    add_unresolved(Effect::remove, path);
    return plan_.opaque(Cause::unresolved_target, "delete " + shown(path.text));
  }
  const auto unsure = plan_.perhaps(!path.known());
  for (const Location& target : *targets) {
    Access access = change_of(target, recursive || target.below);
    if (recursive && !path.glob_folder.empty() && &target == &targets->back())
      access.empties = located(files_, {path.glob_folder});
    const size_t step = plan_.add(Effect::remove, std::move(access));
    plan_.access_at(step).stake = forecast_.may_hold_work(target.path)
                                      ? stake_in(forecast_, target, Loss::remove)
                                      : moved_work_in(forecast_, target.path);
    files_.note_removal(target.path);
  }
}

void FileSteps::change_mode(const Value& path, bool recursive) {
  if (plan_.remote()) return;
  const auto targets = landing_places(files_, path);
  if (!targets) return plan_.opaque(Cause::unresolved_path, shown(path.text));
  for (const Location& target : *targets)
    plan_.add(Effect::chmod, change_of(target, recursive || target.below));
}

void FileSteps::link(const Value& path, const Value& target) {
  if (plan_.remote()) return;
  const auto places = files_.locate(path, false);
  if (!places) return plan_.opaque(Cause::unresolved_target, "link " + shown(path.text));
  for (const Location& place : *places) {
    const bool fresh = !files_.exists(place.path);
    // Later commands would be followed to where the link leads, even if it was never made.
    if (!fresh)
      plan_.remark(Sign::link_replaces, "a link replaces " + forecast_.layout.display(place.path));
    write_to(place, Writing::tree, target);
    if (place.below) continue;  // The link is somewhere in that folder, which stays one.
    files_.note(place.path, {.entry = {Entry::Kind::link, target.text}, .fresh = fresh});
  }
  add_unnamed(path);
}

void FileSteps::move(const Value& from, const Value& to) {
  if (plan_.remote()) return write(to, Writing::replace);
  const auto sources = files_.locate(from, false);
  if (!sources) return plan_.opaque(Cause::unresolved_target, "move " + shown(from.text));
  const Value content = read(from);
  const Location& first = sources->front();
  const Entry moved = files_.entry(first.path);
  const std::vector<Location> places = located(files_, to);
  bool holds_work = moved.kind == Entry::Kind::directory;
  bool from_project = false;
  std::vector<size_t> steps;
  for (const Location& source : *sources) {
    Access access = change_of(source, true);
    if (!places.empty()) access.to = places.front().path;
    access.stake = stake_of_collision(access, to);
    from_project = from_project || access.zone == Zone::project;
    holds_work = holds_work || !access.agent_made;
    steps.push_back(plan_.add(Effect::move, std::move(access)));
  }
  if (is_sink(to.text)) return remove(from, true);
  for (const Location& source : *sources) files_.note_removal(source.path);
  if (moved.kind == Entry::Kind::link) return link(to, {moved.target});
  const bool folder = moved.kind == Entry::Kind::directory;
  if (folder && !first.below && !places.empty()) files_.note_copy(first.path, places.front().path);
  replace_links(to);
  for (const size_t step : write_each(to, folder ? Writing::tree : Writing::replace, content)) {
    if (forecast_.may_appear(first.path)) plan_.access_at(step).tree = true;
  }
  for (const Location& place : places) {
    const FileView::Written* own = files_.written(place.path);
    if (!holds_work || own == nullptr) continue;
    FileView::Written written = *own;
    written.holds_work = true;
    files_.note(place.path, std::move(written));
    plan_.access_at(steps[0]).work_lands_in.push_back(place.path);
    // A later call would delete it from there without a question.
    if (from_project && !plan_.access_at(steps[0]).stake &&
        forecast_.layout.is_disposable(place.path))
      plan_.access_at(steps[0]).stake = stake_in(forecast_, first, Loss::move_away);
  }
}

void FileSteps::by_git(Effect effect, Location target, bool tree) {
  Access access{.zone = forecast_.layout.zone_of(target.path),
                .before = forecast_.facts.entry(target.path).kind};
  if (effect == Effect::remove) files_.note_removal(target.path);
  if (effect == Effect::write && access.before == Entry::Kind::missing)
    files_.note_return(target.path);
  access.target = std::move(target);
  access.tree = tree || access.before == Entry::Kind::directory;
  access.how = Writing::restore;
  access.replaces = access.before != Entry::Kind::missing;
  access.by_git = true;
  plan_.add(effect, std::move(access));
}

void FileSteps::git_records(const std::string& repository, std::optional<Stake> stake) {
  const std::string path = os::join_path(repository, ".git");
  plan_.add(Effect::write, Access{.target = {path, path},
                                  .zone = forecast_.layout.zone_of(path),
                                  .resolved = !repository.empty(),
                                  .tree = true,
                                  .how = Writing::records,
                                  .by_git = true,
                                  .stake = std::move(stake)});
}

}  // namespace effects
