// find and xargs: commands run on names that are only known by where they lie.
#include <algorithm>
#include <utility>

#include "effects/catalogue.hpp"
#include "effects/path.hpp"
#include "effects/pattern.hpp"
#include "effects/programs/call.hpp"
#include "effects/shell/launch.hpp"
#include "effects/shell/printing.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

Values substituted(const Values& words, std::string_view mark, const Value& item) {
  Values result = words;
  for (Value& word : result) {
    if (!text::contains(word.text, mark)) continue;
    if (word.text.size() * item.text.size() > (size_t{1} << 24))
      throw TooComplex{"an argument grows too long"};
    word.text = text::replace_all(word.text, mark, item.text);
    word.taint.add(item.taint);
  }
  return result;
}

class FindReader {
 public:
  explicit FindReader(ProgramCall& call) : call_(call), words_(call.words) {}

  void read() {
    for (; next_ < words_.size() && matches_any("-[HLPEXdsx] -O[0-3] --", words_[next_].text);
         ++next_) {
      follows_ = follows_ || words_[next_].text == "-L";
    }
    for (; next_ < words_.size() && !matches_any("-?* ( ! ,", words_[next_].text); ++next_)
      roots_.push_back(words_[next_]);
    if (roots_.empty()) roots_ = {{"."}};
    for (const Value& root : roots_) {
      call_.will().list(call_.path(root));
      if (root.text.starts_with(kAnyText))
        call_.plan().opaque(Cause::unlisted_option, "find: an argument that could be an option");
    }
    while (next_ < words_.size()) read_primary(words_[next_++].text);
    if (!acted_) {
      // With no action, what is pruned is printed too.
      names_.insert(names_.end(), pruned_names_.begin(), pruned_names_.end());
      unnamed_branch_ = unnamed_branch_ || pruned_names_.size() == names_.size() || prunes_unnamed_;
      print_found();
    }
    call_.output = output_;
  }

 private:
  const Value& take() { return next_ < words_.size() ? words_[next_++] : nothing_; }

  // "?*" is some of the files, and "*" is all of them.
  Values found() const {
    std::vector<std::string> patterns = names_;
    if (patterns.empty() || unnamed_branch_) patterns = {filtered_ ? "?*" : "*"};
    Values items;
    for (const Value& root : roots_) {
      const auto named = [&](const std::string& pattern) {
        return matches(pattern, base_name(root.text), Case::folded);
      };
      if (root.known() &&
          (call_.files().entry(call_.real_path(root)).kind == Entry::Kind::file ||
           (is_link(root) && may_find_links() && std::ranges::any_of(patterns, named))))
        items.push_back(root);
      for (const std::string& pattern : patterns)
        items.push_back({join_path(root.text, std::string{kAnyPath, '/'} + pattern),
                         {.hidden = may_find_secrets(root), .links = may_find_links()}});
    }
    call_.spend(items.size());
    return items;
  }

  // Whether the tests on paths let a .env file through. With alternatives that is not worked out.
  bool may_find_secrets(const Value& root) const {
    bool passes = true;
    for (size_t i = 1; i + 1 < next_; ++i) {
      const std::string& test = words_[i].text;
      if (text::one_of(test, "-o -or , (")) return true;
      const bool negated = text::one_of(words_[i - 1].text, "! -not");
      if (test == "-path" || (test == "-name" && negated))
        passes =
            passes && matches(words_[i + 1].text,
                              test == "-path" ? join_path(root.text, ".env") : ".env") != negated;
    }
    return passes;
  }

  bool is_link(const Value& root) const {
    const auto place = call_.files().resolve(call_.path(root).text, false);
    return place && call_.files().entry(*place).kind == Entry::Kind::link;
  }

  bool may_find_links() const {
    bool passes = true;
    for (size_t i = 1; i + 1 < next_; ++i) {
      // What stands before `-prune -o` only keeps folders out.
      if (text::one_of(words_[i].text, "-o -or ,") && words_[i - 1].text != "-prune") return true;
      if (words_[i].text == "-prune") passes = true;
      if (words_[i].text == "(" && text::one_of(words_[i - 1].text, "! -not")) return true;
      if (words_[i].text == "-type" && !text::one_of(words_[i - 1].text, "! -not"))
        passes = passes && !text::one_of(words_[i + 1].text, "f d");
    }
    return passes;
  }

  void print_found() {
    for (const Value& item : found()) {
      output_.text += item.text + '\n';
      output_.taint.add(item.taint);
    }
  }

  void read_primary(const std::string& word) {
    const bool negated = std::exchange(negating_, false) || negated_depth_ > 0;
    const bool starts_branch = std::exchange(branching_, false);
    const bool names = (word == "-name" || word == "-iname") && !negated;
    if (starts_branch && !names) unnamed_branch_ = true;
    if (word == "!" || word == "-not") {
      negating_ = true;
    } else if (word == "(" || word == ")") {
      if (negated) negated_depth_ += word == "(" ? 1 : -1;
    } else if (text::one_of(word, "-o -or ,")) {
      branching_ = !pruned_;
      unnamed_branch_ = !pruned_ && (unnamed_branch_ || names_.empty());
      prunes_unnamed_ = prunes_unnamed_ || (pruned_ && names_.empty());
      if (std::exchange(pruned_, false)) {
        pruned_names_.insert(pruned_names_.end(), names_.begin(), names_.end());
        names_.clear();
      }
    } else if (names) {
      const Value& pattern = take();
      if (pattern.known() && !text::contains_any(pattern.text, "/ .."))
        names_.push_back(pattern.text);
      if (!pattern.known() || names_.size() > 32) unnamed_branch_ = true;
      filtered_ = filtered_ || pattern.text != "*";
    } else if (is_listed(List::find_tests, word)) {
      take();
      filtered_ = filtered_ || !text::one_of(word, "-type -maxdepth -mindepth");
    } else if (is_listed(List::find_flags, word)) {
      pruned_ = word == "-prune";
      follows_ = follows_ || word == "-follow";
      filtered_ = filtered_ || word == "-empty";
      only_empty_ = only_empty_ || (word == "-empty" && !negated);
    } else {
      read_action(word);
    }
  }

  void read_action(const std::string& word) {
    acted_ = true;
    if (word == "-print" || word == "-print0") return print_found();
    if (follows_ && word != "-ls" && word != "-printf")
      call_.plan().opaque(Cause::diverting_option, "find acts on what links lead to");
    if (word == "-delete") {
      if (follows_)
        call_.plan().opaque(Cause::unresolved_target, "find follows links while it deletes");
      const bool alternatives = std::ranges::any_of(
          words_, [](const Value& other) { return text::one_of(other.text, "-o -or ,"); });
      if (only_empty_ && !alternatives &&
          std::ranges::all_of(roots_, [&](const Value& root) { return call_.in_project(root); })) {
        return call_.plan().opaque(Cause::empty_files, "whatever is empty");
      }
      for (const Value& item : found()) call_.will().remove(call_.path(item), true);
    } else if (text::one_of(word, "-exec -execdir -ok -okdir")) {
      run_on_each(word.ends_with("dir"));
    } else if (text::one_of(word, "-fprint -fprint0 -fls -fprintf")) {
      call_.will().write(call_.path(take()), Writing::replace);
      if (word == "-fprintf") take();
    } else {
      if (word == "-printf") take();
      if (word != "-printf" && word != "-ls")
        call_.plan().opaque(Cause::unlisted_option, "find: " + shown(word));
      output_.text += kAnyText;
    }
  }

  void run_on_each(bool in_its_folder) {
    Values command;
    while (next_ < words_.size()) {
      const Value& word = take();
      if (word.text == ";" || (word.text == "+" && !command.empty() && command.back().text == "{}"))
        break;
      command.push_back(word);
    }
    if (command.empty()) return;
    const Scoped<bool> repeating(call_.drift().repeating, true);
    const Scope scope = in_its_folder ? with_cwd(call_.scope, unknown_value()) : call_.scope;
    for (const Value& item : found()) {
      run_program(call_.shell, substituted(command, "{}", in_its_folder ? call_.path(item) : item),
                  scope, {nullptr, &output_});
    }
  }

  ProgramCall& call_;
  const Values& words_;
  const Value nothing_;
  size_t next_ = 1;
  Values roots_;
  Value output_;
  std::vector<std::string> names_;  // Every file so far selected has one of them,
  bool unnamed_branch_ = false;     // unless an alternative selects by something else.
  std::vector<std::string> pruned_names_;
  bool prunes_unnamed_ = false;
  bool filtered_ = false;
  bool only_empty_ = false;
  bool follows_ = false;
  bool acted_ = false;
  bool negating_ = false;
  bool branching_ = false;
  bool pruned_ = false;
  int negated_depth_ = 0;
};

Values items_for_xargs(ProgramCall& call, bool by_line) {
  if (call.invocation.has("-a -d") || call.io.in == nullptr) return {unknown_value(call.taint)};
  const Value input = call.invocation.has("-0") ? *call.io.in : call.will().as_list(*call.io.in);
  if (input.text.find_first_of("\"'\\") != std::string::npos) return {unknown_value(call.taint)};
  if (!by_line && text::contains(input.text, kAnyPath)) call.drift().paths_split = true;
  Values items;
  for (const std::string_view item :
       text::split(input.text, by_line || input.opaque() ? "\n" : text::kBlanks)) {
    call.spend();
    items.push_back(input.with_text(std::string(text::trim(item))));
  }
  return items;
}

}  // namespace

void handle_find(ProgramCall& call) {
  FindReader(call).read();
}

void handle_xargs(ProgramCall& call) {
  const Invocation& invocation = call.invocation;
  const Values command = invocation.rest.empty() ? Values{{"echo"}} : invocation.rest;
  const Values marks = invocation.values_of("-I -J -i");
  const bool replaces = invocation.has("-I -J -i");
  const Values items = items_for_xargs(call, replaces || invocation.has("-0"));
  Value output;
  const Io io{nullptr, &output};
  const Scoped<bool> repeating(call.drift().repeating, true);
  if (replaces) {
    const std::string mark = marks.empty() || marks.back().text.empty() ? "{}" : marks.back().text;
    for (const Value& item : items)
      run_program(call.shell, substituted(command, mark, item), call.scope, io);
    if (items.empty()) run_program(call.shell, command, call.scope, io);
  } else {
    Values all = command;
    all.insert(all.end(), items.begin(), items.end());
    // An item with a hole stands for many, so it is also the last of several.
    if (!items.empty() && !items.back().known()) all.push_back(items.back());
    if (invocation.has("-n -L") && items.size() > 1) {
      for (const Value& item : items)
        run_program(
            call.shell,
            [&] {
              Values one = command;
              one.push_back(item);
              return one;
            }(),
            call.scope, io);
    }
    run_program(call.shell, all, call.scope, io);
  }
  const bool echoes = invocation.rest.empty() && !items.empty() && !items[0].known();
  call.output = echoes && call.io.in != nullptr ? *call.io.in : output;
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
