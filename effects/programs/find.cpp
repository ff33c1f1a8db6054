// find: commands run on names that are only known by where they lie.
#include <algorithm>
#include <utility>

#include "effects/catalogue.hpp"
#include "effects/programs/call.hpp"
#include "effects/shell/launch.hpp"
#include "os/path.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

class FindReader {
 public:
  explicit FindReader(ProgramCall& call) : call_(call), words_(call.words) {}

  void read() {
    for (; next_ < words_.size() && text::matches_any("-[HLPEXdsx] -O[0-3] --", words_[next_].text);
         ++next_) {
      follows_ = follows_ || words_[next_].text == "-L";
    }
    for (; next_ < words_.size() && !text::matches_any("-?* ( ! ,", words_[next_].text); ++next_)
      roots_.push_back(words_[next_]);
    if (roots_.empty()) roots_ = {{"."}};
    for (const Value& root : roots_) {
      call_.will().list(call_.path(root));
      if (root.text.starts_with(kAnyText))
        call_.plan().opaque(Cause::unlisted_option, "find: an argument that could be an option");
    }
    if (follows_) links_listed_ = add_linked_folders();
    if (follows_ && !links_listed_) call_.plan().opaque(Cause::unlisted_changes, "find -L");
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

  // With -L, a link to a folder is one more place to search. False if there are too many.
  bool add_linked_folders() {
    constexpr size_t kMostRoots = 16;
    FileView& files = call_.files();
    for (size_t i = 0; i < roots_.size(); ++i) {
      const Value root = roots_[i];
      const std::string real = call_.real_path(root);
      const auto inside = files.search(real, "*");
      if (!inside || roots_.size() > kMostRoots) return false;
      for (const std::string& path : *inside) {
        if (files.entry(path).kind != Entry::Kind::link) continue;
        const std::string place = files.resolve(path).value_or("");
        const auto holds_it = [&](const Value& other) {
          return os::is_within(place, call_.real_path(other));
        };
        if (files.is_directory(place) && std::ranges::none_of(roots_, holds_it))
          roots_.push_back({os::join_path(root.text, os::relative_to(path, real))});
      }
    }
    return true;
  }

  // "?*" is some of the files, and "*" is all of them.
  Values found() const {
    std::vector<std::string> patterns = names_;
    if (patterns.empty() || unnamed_branch_) patterns = {filtered_ ? "?*" : "*"};
    Values items;
    for (const Value& root : roots_) {
      const auto named = [&](const std::string& pattern) {
        return text::matches(pattern, os::base_name(root.text), text::Case::folded);
      };
      if (root.known() &&
          (call_.files().entry(call_.real_path(root)).kind == Entry::Kind::file ||
           (is_link(root) && may_find_links() && std::ranges::any_of(patterns, named))))
        items.push_back(root);
      for (const std::string& pattern : patterns)
        items.push_back({os::join_path(root.text, std::string{kAnyPath, '/'} + pattern),
                         {.hidden = may_find_secrets(root),
                          .links = may_find_links(),
                          .root = pattern.ends_with('*') && may_find_root()}});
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
        passes = passes && text::matches(words_[i + 1].text, test == "-path"
                                                                 ? os::join_path(root.text, ".env")
                                                                 : ".env") != negated;
    }
    return passes;
  }

  bool is_link(const Value& root) const {
    const auto place = call_.files().resolve(call_.path(root).text, false);
    return place && call_.files().entry(*place).kind == Entry::Kind::link;
  }

  bool may_find_root() const {
    for (size_t i = 1; i + 1 < next_; ++i) {
      const std::string& value = words_[i + 1].text;
      if (words_[i].text == "-mindepth" && value != "0") return false;
      if (words_[i].text == "-type" && text::one_of(words_[i - 1].text, "! -not") == (value == "d"))
        return false;
    }
    return true;
  }

  bool may_find_links() const {
    if (follows_) return true;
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
    output_.taint.nuls = output_.taint.nuls || word == "-print0";
    if (word == "-print" || word == "-print0") return print_found();
    if (follows_ && !links_listed_ && word != "-ls" && word != "-printf")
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
  bool links_listed_ = false;
  bool acted_ = false;
  bool negating_ = false;
  bool branching_ = false;
  bool pruned_ = false;
  int negated_depth_ = 0;
};

}  // namespace

void handle_find(ProgramCall& call) {
  FindReader(call).read();
}

}  // namespace effects
