// xargs and parallel: commands whose arguments arrive on standard input.
#include <algorithm>

#include "effects/programs/call.hpp"
#include "effects/shell/launch.hpp"
#include "effects/shell/printing.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

Values items_for_xargs(ProgramCall& call, bool by_line) {
  if (call.invocation.has("-a -d") || call.io.in == nullptr) return {unknown_value(call.taint)};
  const bool at_nuls = call.invocation.has("-0");
  const Value input = at_nuls ? *call.io.in : call.will().as_list(*call.io.in);
  if (input.text.find_first_of("\"'\\") != std::string::npos) return {unknown_value(call.taint)};
  if (!at_nuls && text::contains(input.text, kAnyPath))
    (by_line ? call.drift().lines_split : call.drift().paths_split) = true;
  if (!by_line && text::contains(input.text, kAnyPath) && text::contains(input.text, ' ') &&
      input.taint.partial)
    call.plan().opaque(Cause::unlisted_changes, "names with blanks");
  Values items;
  for (const std::string_view item :
       text::split(input.text, by_line || input.opaque() ? "\n" : text::kBlanks)) {
    call.spend();
    items.push_back(input.with_text(std::string(text::trim(item))));
  }
  return items;
}

void run_on(ProgramCall& call, const Values& items, Value& output) {
  const Invocation& invocation = call.invocation;
  const Values command = invocation.rest.empty() ? Values{{"echo"}} : invocation.rest;
  const Value nothing;
  const auto run = [&](const Values& words) {
    run_program(call.shell, words, call.scope, {items.empty() ? &nothing : nullptr, &output});
  };
  const auto followed_by = [&](const Values& more) {
    Values words = command;
    words.insert(words.end(), more.begin(), more.end());
    // An item with a hole stands for many, so it is also the last of several.
    if (!more.empty() && !more.back().known()) words.push_back(more.back());
    return words;
  };
  if (invocation.has("-I -J -i") && !items.empty()) {
    const Values marks = invocation.values_of("-I -J -i");
    const std::string mark = marks.empty() || marks.back().text.empty() ? "{}" : marks.back().text;
    for (const Value& item : items) run(substituted(command, mark, item));
    if (!invocation.has("-n -L")) return;  // Either, given later, may cancel the replacing.
  }
  if (invocation.has("-n -L") && items.size() > 1) {
    for (const Value& item : items) run(followed_by({item}));
  }
  run(followed_by(items));
}

}  // namespace

void handle_xargs(ProgramCall& call) {
  const Invocation& invocation = call.invocation;
  const Value* input = call.io.in;
  const Values items = items_for_xargs(call, invocation.has("-I -J -i -0"));
  const Scoped<bool> repeating(call.drift().repeating, true);
  Value output;
  run_on(call, items, output);
  const bool echoes = invocation.rest.empty() && !items.empty() && !items[0].known();
  call.output = echoes && input != nullptr ? *input : output;
  if (input == nullptr || items.empty()) return;

  const auto unsure = call.plan().perhaps();
  // With no NUL in it, the whole input is one name, line breaks and all.
  if (invocation.has("-0") && input->known() && !input->taint.nuls) run_on(call, {*input}, output);
  if (invocation.has("-I -J -i")) return;
  // A search may find just one of its files, or none, and GNU xargs runs the command even then.
  if (input->taint.partial && items.size() > 1 && !invocation.has("-n -L")) {
    for (const Value& item : items) run_on(call, {item}, output);
  }
  if (!invocation.has("-r") && (input->taint.partial || text::contains(input->text, kAnyPath)))
    run_on(call, {}, output);
}

// Its arguments come in too many ways to follow, so the command is given one that is not known.
void handle_parallel(ProgramCall& call) {
  const Values& rest = call.invocation.rest;
  const auto end =
      std::ranges::find_if(rest, [](const Value& word) { return word.text.starts_with(":::"); });
  // With no command, each argument is one.
  Value line = end == rest.begin() ? unknown_value() : joined({rest.begin(), end});
  const std::string typed = line.text;
  for (const char* mark : {"{}", "{.}", "{/}", "{//}", "{/.}", "{1}", "{2}"})
    line.text = text::replace_all(line.text, mark, "${item}");
  if (line.text == typed) line.text += " \"$item\"";
  call.shell.run_child(line, call.scope, {}, {});
}

}  // namespace effects
