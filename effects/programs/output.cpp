// What a program prints, as far as a later command could act on it.
#include <algorithm>

#include "effects/programs/roles.hpp"
#include "effects/shell/printing.hpp"
#include "os/path.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

// "lines -l:paths -c:word": the last kind whose option is present.
Output output_kind(const Invocation& invocation) {
  Output kind = Output::text;
  if (invocation.entry == nullptr ||
      (!invocation.unlisted.empty() && invocation.entry->prints != name_of(Output::word)))
    return kind;
  for (const std::string_view clause : text::split(invocation.entry->prints)) {
    const size_t colon = clause.find(':');
    if (colon == std::string_view::npos || invocation.has(clause.substr(0, colon)))
      kind = word_named<Output>(clause.substr(colon + 1)).value_or(Output::text);
  }
  return kind;
}

// wc and rev-parse repeat their operands, and date prints what its format says.
bool could_be_echoed_as_path(const Value& operand) {
  const std::string& text = operand.text;
  const bool format = text.starts_with('+');
  return operand.opaque() || text.starts_with('/') || text.starts_with('.') ||
         text::contains_any(text, "../ /..") ||
         (format && (text.find_first_of("/ *") != std::string::npos ||
                     text::contains_any(text, "+. +- %D %x %n %t")));
}

Values files_of(const Invocation& invocation) {
  Values files;
  const auto roles = invocation.operand_roles();
  for (size_t i = 0; i < roles.size(); ++i) {
    if (roles[i] == Role::read || roles[i] == Role::list) files.push_back(invocation.operands[i]);
  }
  return files;
}

std::string input_of(ProgramCall& call) {
  Values files = files_of(call.invocation);
  if (files.empty()) files = {{"-"}};
  Value all;
  for (const Value& file : files) {
    const FileView::Written* own =
        file.text == "-" ? nullptr : call.files().written(call.real_path(file));
    all.append(file.text == "-" && call.io.in != nullptr ? *call.io.in
               : own != nullptr                          ? own->content
                                                         : unknown_value());
  }
  return std::move(all.text);
}

// Some lines of the input, in some order: only lines that stand for many stay true of that.
std::string some_lines_of(const std::string& input) {
  const auto lines = text::split(input, "\n");
  const bool general = std::ranges::all_of(
      lines, [](auto line) { return line.find_first_of(kHoles) != std::string_view::npos; });
  return general ? input : unknown_value().text;
}

// Git lists the files below the current folder, unless a pathspec leads to others in the checkout.
void add_places_above(ProgramCall& call, Values& places) {
  const std::string here = call.real_path({"."});
  for (const Value& operand : call.invocation.operands) {
    if (!text::matches_any("/* ..* :/* :(top*", operand.text)) continue;
    const std::string top = call.files().repository_of(here).value_or(here);
    const std::string place =
        operand.text[0] == ':' || text::has_wildcard(operand.text) ? top : call.real_path(operand);
    if (os::is_within(place, top) && !os::is_within(place, here)) places.push_back({place});
  }
}

std::string paths_of(ProgramCall& call, bool bare_names) {
  Values places = files_of(call.invocation);
  if (places.empty()) places = {{"."}};
  if (call.invocation.program == "git") add_places_above(call, places);
  std::string lines;
  for (const Value& place : places) {
    const bool folder = !place.known() || call.is_directory(place);
    if (bare_names && folder) lines += std::string("./") + kAnyPath + '\n';
    if (!folder && call.may_appear(place))
      lines +=
          (bare_names ? std::string{kAnyWord} : os::join_path(place.text, {&kAnyPath, 1})) + '\n';
    if (!bare_names || !folder || places.size() > 1)
      lines += (folder ? os::join_path(place.text, {&kAnyPath, 1}) : place.text) + '\n';
  }
  return lines;
}

bool lists_hidden_files(const Invocation& invocation) {
  if (invocation.program == "ls") return invocation.has("-a -A --all --almost-all");
  if (invocation.program == "git")
    return invocation.has("-o --others") &&
           (invocation.has("-i --ignored") || !invocation.has("--exclude-standard"));
  return invocation.program.starts_with("fd") && invocation.has("-u -I --no-ignore");
}

// grep --include='*.js' and git ls-files '*.go' only name files of that kind.
std::string narrowed(const std::string& lines, const Invocation& invocation) {
  Values patterns = invocation.values_of("--include --glob");
  if (invocation.program == "git") {
    const size_t first = invocation.separator.value_or(
        invocation.subcommand.at(0) == "ls-files" ? 0 : invocation.operands.size());
    patterns.assign(invocation.operands.begin() + static_cast<std::ptrdiff_t>(first),
                    invocation.operands.end());
  }
  const auto is_extension = [](const Value& pattern) {
    return pattern.text.starts_with("*.") &&
           std::all_of(pattern.text.begin() + 2, pattern.text.end(), text::is_word);
  };
  if (patterns.empty() || patterns.size() > 8 || !std::ranges::all_of(patterns, is_extension))
    return lines;
  std::string all;
  for (const Value& pattern : patterns)
    all += text::replace_all(lines, std::string{kAnyPath, '\n'},
                             std::string{kAnyPath, '/'} + pattern.text + '\n');
  return all;
}

}  // namespace

Value output_of(ProgramCall& call) {
  Value output = call.output.value_or(Value());
  output.taint.add(call.taint);
  if (call.output) return output;
  const Output kind = output_kind(call.invocation);
  if (kind == Output::word &&
      std::ranges::none_of(call.invocation.operands, could_be_echoed_as_path))
    return {{kAnyWord, '\n'}};
  if (kind == Output::top) {
    const auto top = call.files().repository_of(call.real_path({"."}));
    return top ? Value{*top + '\n'} : unknown_value();
  }
  if (kind == Output::paths || kind == Output::names)
    return {narrowed(paths_of(call, kind == Output::names), call.invocation),
            {.hidden = call.taint.hidden || lists_hidden_files(call.invocation),
             .links = !call.invocation.does(Trait::searches),
             .partial = true}};
  output.text = kind == Output::nothing ? ""
                : kind == Output::input ? input_of(call)
                : kind == Output::lines ? some_lines_of(input_of(call))
                                        : unknown_value().text;
  if (const Values files = files_of(call.invocation); kind == Output::input && files.size() == 1)
    output.file = call.real_path(files[0]);
  return output;
}

void handle_path_part(ProgramCall& call) {
  const Invocation& invocation = call.invocation;
  if (invocation.operands.size() != 1 || invocation.has("--relative-to --relative-base -s -a"))
    return;
  const Value& path = invocation.operands[0];
  if (invocation.program == "which") {
    if (invocation.options.empty()) call.output = place_on_path(path);
    return;
  }
  std::string part;
  if (invocation.program == "basename" && !path.opaque()) {
    part = text::contains(path.text, {&kAnyPath, 1}) ? std::string(1, kAnyWord)
                                                     : std::string(os::base_name(path.text));
  } else if (invocation.program == "dirname" && path.known()) {
    part = os::parent_of(path.text.substr(0, path.text.find_last_not_of('/') + 1)
                             .append(path.text == "/" ? "/" : ""));
  } else if (invocation.program == "realpath" ||
             (invocation.program == "readlink" && invocation.has("-f -e -m"))) {
    part = call.real_path(path);
  }
  if (!part.empty()) call.output = Value{part + '\n'};
}

}  // namespace effects
