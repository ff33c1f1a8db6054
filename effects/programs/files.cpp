// Programs that put files somewhere: where each lands depends on what is there already.
#include <algorithm>

#include "effects/programs/call.hpp"
#include "effects/programs/network.hpp"
#include "os/path.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace effects {

namespace {

// The start of the name that stands for whatever mktemp will choose.
constexpr std::string_view kMadeUpName = "mktemp.";

// Whether a destination that is taken for a folder may turn out to be none, or the reverse. An
// earlier command, or an earlier run of this one, may have made or removed it.
bool is_in_doubt(ProgramCall& call, const Value& destination, bool into) {
  FileView& files = call.files();
  const std::string real = call.real_path(destination);
  if (real.empty()) return false;
  if (files.may_be_gone(real) ||
      files.may_be_gone(os::normal_path("/", call.path(destination).text)))
    return true;
  if (files.is_directory(real))
    return call.drift().files_restored ||
           (files.written(real) != nullptr && files.written(real)->fresh);
  return !files.exists(real) && (into || call.drift().files_unseen || call.drift().repeating ||
                                 call.invocation.has("--relative"));
}

}  // namespace

std::vector<Placement> placements_of(ProgramCall& call, Values sources, bool slash_means_contents) {
  const Invocation& invocation = call.invocation;
  const Values folders = invocation.values_of("--target-directory");
  if (sources.empty() || (folders.empty() && sources.size() == 1)) return {};
  const Value destination = folders.empty() ? sources.back() : folders.back();
  if (folders.empty()) sources.pop_back();
  // If that file is not among them after all, another is the destination.
  if (folders.empty() && destination.taint.partial && destination.known() && sources.size() > 1)
    call.plan().opaque(Cause::unlisted_changes, shown(invocation.title()));
  // Words that stand for what a pattern may match can turn out to be one.
  const bool onto_file = call.files().entry(call.real_path(destination)).kind == Entry::Kind::file;
  const bool into = !invocation.has("--no-target-directory") && !onto_file &&
                    (!folders.empty() || sources.size() > 1 || destination.text.ends_with('/') ||
                     call.is_directory(destination));
  if (is_in_doubt(call, destination, into))
    call.will().make_unnamed(text::contains(destination.text, "..")
                                 ? call.path(destination)
                                 : Value{os::normal_path("/", call.path(destination).text)},
                             "*");
  std::vector<Placement> placements;
  for (const Value& source : sources) {
    std::string name(os::base_name(as_path(source)));
    if (name == "." || (slash_means_contents && source.text.ends_with('/'))) name.clear();
    if (text::contains(source.text, kAnyPath)) name.insert(0, {kAnyPath, '/'});
    if (name == ".." || (slash_means_contents && invocation.has("--relative")))
      name = unknown_value().text;
    if (invocation.has("--parents"))
      name = text::contains(source.text, "..") ? unknown_value().text : "./" + as_path(source);
    const bool makes_unknown_folders = invocation.has("--parents") && !Value{name}.known();
    if (into && (name.starts_with(kMadeUpName) || makes_unknown_folders))
      call.will().make_unnamed(call.path(destination), "*");
    placements.push_back(
        {source, call.path(into && !name.empty()
                               ? destination.with_text(os::join_path(destination.text, name))
                               : destination)});
    placements.back().destination.taint.links = true;
  }
  return placements;
}

namespace {

bool keeps_links(const Invocation& invocation) {
  return invocation.program == "rsync" ? invocation.has("-a -l --archive")
                                       : invocation.has("-r -R -a -d -P --recursive --archive");
}

// The target of a source that is a link, if the copy is to be a link too.
std::optional<Value> link_to_keep(ProgramCall& call, const Value& source) {
  const bool keeps = keeps_links(call.invocation);
  const auto place =
      keeps && source.known() ? call.files().resolve(call.path(source).text, false) : std::nullopt;
  const Entry entry = place ? call.files().entry(*place) : Entry();
  return entry.kind == Entry::Kind::link ? std::optional(Value{entry.target}) : std::nullopt;
}

// cp writes through the links that it meets in a folder that is there already.
void write_through_links(ProgramCall& call, const std::string& from, const std::string& to) {
  if (!call.files().is_directory(to)) return;
  const auto files = call.files().search(from, "*");
  if (!files) return call.plan().opaque(Cause::unlisted_changes, shown(call.invocation.title()));
  const auto unsure = call.plan().perhaps();
  for (const std::string& file : *files) {
    const std::string place = os::join_path(to, os::relative_to(file, from));
    if (call.facts().entry(place).kind == Entry::Kind::link &&
        call.facts().entry(file).kind == Entry::Kind::file)
      call.will().write({place}, Writing::replace);
  }
}

// A copy that lands on a folder is of a folder, or it fails.
bool copies_tree(ProgramCall& call, const Placement& placement) {
  return call.is_directory(placement.source) || call.is_directory(placement.destination) ||
         (call.may_appear(placement.source) &&
          call.invocation.has("-r -R -a --recursive --archive") &&
          !text::contains(placement.source.text, {&kAnyPath, 1}));
}

void copy_to(ProgramCall& call, const Placement& placement, const Value& content, bool tree) {
  const bool keeps =
      (call.invocation.surely_has("--no-clobber --ignore-existing") &&
       !call.invocation.has("--force")) ||
      (!call.scope->absent.empty() && call.real_path(placement.destination) == call.scope->absent);
  const Value text = tree || !call.io.certain || keeps ? unknown_value(content.taint) : content;
  const std::string from = call.real_path(placement.source);
  const std::string to = call.real_path(placement.destination);
  const auto link = link_to_keep(call, placement.source);
  if (link && !call.invocation.has("-L -H")) return call.will().link(placement.destination, *link);
  // Of options that keep and follow a link, the last wins.
  const bool may_keep = link && call.invocation.has("-a -d -P --archive");
  // One run may leave a link there, and the next write through it.
  if (may_keep || (call.drift().repeating && keeps_links(call.invocation) &&
                   !placement.source.known() && placement.destination.known()))
    call.plan().opaque(Cause::unlisted_changes, shown(call.invocation.title()));
  if (tree && call.invocation.program != "rsync") write_through_links(call, from, to);
  call.will().write_over(placement.destination,
                         tree    ? Writing::tree
                         : keeps ? Writing::edit
                                 : Writing::replace,
                         text);
  if (tree) call.files().note_copy(from, to);
}

// Only the names that the folder has are written, so that the rest of the destination is no
// concern.
void copy_contents(ProgramCall& call, const Placement& folder) {
  constexpr size_t kMostNames = 50;
  const std::string from = call.real_path(folder.source);
  const auto names = folder.source.known() && call.files().written(from) == nullptr
                         ? call.facts().children(from)
                         : std::nullopt;
  if (!names || names->size() > kMostNames)
    return copy_to(call, folder, unknown_value(call.taint), true);
  for (const std::string& name : *names) {
    const Placement inner{
        Value{os::join_path(from, name)},
        folder.destination.with_text(os::join_path(folder.destination.text, name))};
    call.will().write_over(inner.destination,
                           call.is_directory(inner.source) ? Writing::tree : Writing::replace,
                           unknown_value(call.taint));
  }
}

// host:path, but not ./odd:name.
bool is_remote_path(const Value& path) {
  return path.text.find(':') < path.text.find('/');
}

void extract(ProgramCall& call) {
  call.plan().opaque(Cause::open_ended, "an archive decides which files are written");
  if (call.invocation.has("--absolute-names"))
    call.plan().opaque(Cause::unresolved_target, "absolute names in an archive");
  call.will().write(call.scope->cwd, Writing::tree, unknown_value(call.taint));
}

}  // namespace

void handle_copy(ProgramCall& call) {
  const Invocation& invocation = call.invocation;
  if (invocation.program == "install" && invocation.has("-d")) {
    for (const Value& folder : invocation.operands) {
      if (call.is_directory(folder)) call.will().change_mode(call.path(folder), false);
      call.will().write(call.path(folder), Writing::folder);
    }
    return;
  }
  const auto placements = placements_of(call, invocation.operands);
  // Given `cp -R tpl/ src`, GNU's makes src/tpl, and BSD's copies what is in tpl.
  const auto contents = invocation.program == "cp" && invocation.has("-r -R -a")
                            ? placements_of(call, invocation.operands, true)
                            : placements;
  // A lone operand is an error, unless it stands for several.
  if (placements.empty() && !invocation.operands.empty() &&
      !Value{as_path(invocation.operands[0])}.known())
    call.will().write(call.path(invocation.operands[0]).with_text(unknown_value().text),
                      Writing::edit);
  for (const Placement& placement : placements) {
    Value content = call.read(placement.source);
    if (call.files().written(call.real_path(placement.source)) == nullptr && !content.known())
      content = unknown_value(content.taint);
    copy_to(call, placement, content, copies_tree(call, placement));
  }

  const auto either_way = call.plan().perhaps();

  for (size_t i = 0; i < contents.size(); ++i) {
    if (contents[i].destination.text != placements[i].destination.text &&
        copies_tree(call, placements[i]))
      copy_contents(call, contents[i]);
  }
}

void handle_move(ProgramCall& call) {
  const auto placements = placements_of(call, call.invocation.operands);
  if (placements.empty() && !std::ranges::all_of(call.invocation.operands, &Value::known)) {
    call.plan().opaque(Cause::unresolved_target, "move " + shown(call.invocation.operands[0].text));
  }
  const bool spares = call.invocation.surely_has("-n --no-clobber") &&
                      !call.invocation.has("-f --force -i --interactive");
  for (const Placement& placement : placements) {
    const std::string to = call.real_path(placement.destination);
    // One run may leave a link to a folder there, and the next move into it.
    if (call.drift().repeating && placement.source.taint.links && placement.destination.known())
      call.plan().opaque(Cause::unlisted_changes, "mv");
    if (!spares || !call.files().exists(to)) {
      call.will().move(call.path(placement.source), placement.destination);
    } else if (call.files().written(to) != nullptr || call.files().may_be_gone(to)) {
      call.plan().opaque(Cause::unlisted_changes, "mv");  // It may not be there after all.
    }
  }
}

void handle_link(ProgramCall& call) {
  const Invocation& invocation = call.invocation;
  Values operands = invocation.operands;
  if (operands.size() == 1 && !invocation.has("--target-directory")) operands.push_back({"."});
  for (const Placement& placement : placements_of(call, operands)) {
    const bool from_here = !invocation.has("--symbolic") || invocation.has("--relative");
    const Value target = from_here ? call.path(placement.source) : placement.source;
    const Value reached{os::join_path(os::parent_of(placement.destination.text), target.text)};
    // A link is a second name: one to a secret exposes it, and a hard one lets the file be changed.
    call.will().read(reached);
    if (!invocation.has("--symbolic")) call.will().write(reached, Writing::edit);
    if (!call.in_project(reached))
      call.plan().remark(Sign::link_leaves_project, "a link to " + shown(target.text));
    // Once the name leads to a folder, the next run puts its link in there.
    if (call.drift().repeating && placement.destination.known() && !invocation.has("-T") &&
        (!reached.known() || call.is_directory(reached)))
      call.plan().opaque(Cause::unlisted_changes, "ln");
    call.will().link(placement.destination, target);
  }
}

void handle_sync(ProgramCall& call) {
  const Invocation& invocation = call.invocation;
  if (invocation.operands.size() < 2 || invocation.surely_has("--dry-run")) return;
  const Value& last = invocation.operands.back();
  const bool deletes = invocation.has("--del --delete*");
  TransferReader transfer(call);
  for (const Value& operand : invocation.operands) {
    if (is_remote_path(operand)) transfer.add(Role::url, operand);
    if (&operand != &last && is_remote_path(last) && !is_remote_path(operand))
      transfer.add(Role::upload, operand);
    if (&operand != &last && invocation.has("--remove-source-files") && !is_remote_path(operand))
      call.will().remove(call.path(operand), true);
  }
  if (std::ranges::any_of(invocation.operands, is_remote_path)) transfer.finish();
  if (is_remote_path(last))
    return deletes ? call.plan().remark(Sign::deletes_elsewhere, shown(last.text)) : void();
  Values operands = invocation.operands;
  for (Value& operand : operands) {
    if (is_remote_path(operand))
      operand = {"./" + operand.text.substr(operand.text.find(':') + 1), {.download = true}};
  }
  for (const Placement& placement : placements_of(call, operands, true)) {
    const bool fetched = placement.source.taint.download;
    const bool tree =
        fetched ? call.is_directory(placement.destination) : copies_tree(call, placement);
    if (deletes)
      call.will().remove(placement.destination.with_text(
                             os::join_path(placement.destination.text, {&kAnyPath, 1})),
                         true);
    copy_to(call, placement,
            fetched ? unknown_value({.download = true}) : call.read(placement.source), tree);
  }
}

void handle_tar(ProgramCall& call) {
  const Invocation& invocation = call.invocation;
  // "tar cfC a b c" is "tar -c -f a -C b c".
  if (call.words.size() > 1 && text::matches("[a-zA-Z]*", call.words[1].text) &&
      invocation.program != "unzip") {
    Values words{call.words[0]};
    auto next = call.words.begin() + 2;
    for (const char letter : call.words[1].text) {
      words.push_back({{'-', letter}});
      if (text::contains("bCfFgHIKLNTVX", letter) && next != call.words.end())
        words.push_back(*next++);
    }
    words.insert(words.end(), next, call.words.end());
    Value output;
    call.shell.run_words(words, call.scope, {call.io.in, &output}, false);
    call.output = std::move(output);
    return;
  }
  Values archives =
      invocation.program == "unzip"
          ? Values(invocation.operands.begin(),
                   invocation.operands.begin() + (invocation.operands.empty() ? 0 : 1))
          : invocation.values_of("--file");
  for (Value& archive : archives) {
    if (is_remote_path(archive)) call.plan().remark(Sign::uploads, shown(archive.text));
    if (archive.text != "-") archive = call.path(archive);
  }
  for (const Value& folder :
       invocation.values_of(invocation.program == "unzip" ? "-d" : "--directory"))
    call.scope = with_cwd(call.scope, call.path(folder));
  if (invocation.has("--create --append --update")) {
    for (const Value& member : invocation.operands) {
      call.read(member);
      if (call.is_directory(member))
        call.will().pass_on(call.real_path(member), Passing::packed,
                            invocation.values_of("--exclude"));
      if (invocation.has("--remove-files")) call.will().remove(call.path(member), true);
    }
    for (const Value& archive : archives) {
      if (archive.text != "-")
        call.will().write(archive, Writing::replace, unknown_value(call.taint));
    }
    return;
  }
  for (const Value& archive : archives) call.read(archive);
  if (invocation.has(invocation.program == "unzip" ? "-p" : "--to-stdout")) {
    for (const Value& member : invocation.operands) call.will().mention(call.path(member));
  }
  // Without a mode tar does nothing.
  if (invocation.program != "unzip" && !invocation.has("--extract") && invocation.unlisted.empty())
    return;
  if (!invocation.surely_has(invocation.program == "unzip" ? "-l -t -p -v -Z"
                                                           : "--list --to-stdout"))
    extract(call);
}

void handle_dd(ProgramCall& call) {
  Value content = call.io.in != nullptr ? *call.io.in : Value();
  for (const Value& operand : call.invocation.operands) {
    if (operand.text.starts_with("if="))
      content = call.read(operand.with_text(operand.text.substr(3)));
    if (operand.text.starts_with(kAnyText))
      call.plan().opaque(Cause::unresolved_target, "dd " + shown(operand.text));
  }
  for (const Value& operand : call.invocation.operands) {
    if (operand.text.starts_with("of="))
      call.will().write(call.path(operand.with_text(operand.text.substr(3))), Writing::replace,
                        unknown_value(content.taint));
  }
}

// The name is made up, which does no harm: nothing else has it.
void handle_mktemp(ProgramCall& call) {
  const Invocation& invocation = call.invocation;
  const Values folders = invocation.values_of("-p --tmpdir");
  const Variable* assigned = find_variable(call.scope, "TMPDIR");
  Value folder{call.layout().named.temporary.empty() ? "/tmp" : call.layout().named.temporary};
  if (assigned != nullptr && !assigned->items.empty()) folder = assigned->items[0];
  if (!invocation.operands.empty() && !invocation.has("-t --tmpdir"))
    folder = {os::parent_of(invocation.operands[0].text)};
  if (!invocation.operands.empty() && invocation.operands[0].opaque()) folder = unknown_value();
  // With -t, TMPDIR counts for more than -p.
  const bool has_tmpdir = assigned != nullptr || !call.layout().named.temporary.empty();
  if (!folders.empty() && !(has_tmpdir && invocation.has("-t"))) folder = folders.back();
  const Value path = call.path({os::join_path(
      folder.text, std::string(kMadeUpName) + std::to_string(call.files().all_written().size()))});
  call.will().write_invented(path, invocation.has("-d") ? Writing::folder : Writing::create);
  if (!invocation.operands.empty() && !invocation.operands[0].known())
    call.plan().opaque(Cause::unlisted_changes, "mktemp");
  const std::string_view name =
      invocation.operands.empty() ? "tmp.XXX" : os::base_name(invocation.operands[0].text);
  call.will().make_unnamed(call.path(folder), as_pattern(name.substr(0, name.find("XXX"))) + '*');
  call.output = Value{path.text + '\n'};
}

}  // namespace effects
