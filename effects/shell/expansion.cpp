#include "effects/shell/expansion.hpp"

#include <algorithm>
#include <utility>

#include "effects/files/braces.hpp"
#include "effects/shell/printing.hpp"
#include "effects/shell/zsh.hpp"
#include "os/path.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

using shell::Part;

bool is_bare_text(const Part& part) {
  return part.kind == Part::Kind::literal && !part.quoted;
}

// Parts that braces cannot split stand in the text as their number between two NULs.
std::vector<shell::Word> with_braces_expanded(const shell::Word& word) {
  std::string outline;
  for (size_t i = 0; i < word.parts.size(); ++i) {
    outline += is_bare_text(word.parts[i]) ? text::replace_all(word.parts[i].text, {"\0", 1}, "")
                                           : '\0' + std::to_string(i) + '\0';
  }
  std::vector<shell::Word> words;
  for (const std::string& expanded : expand_braces(outline)) {
    std::vector<Part>& parts = words.emplace_back().parts;
    bool numbered = false;
    for (size_t start = 0, end = 0; start < expanded.size();
         start = end + 1, numbered = !numbered) {
      end = std::min(expanded.find('\0', start), expanded.size());
      const std::string piece = expanded.substr(start, end - start);
      if (!piece.empty())
        parts.push_back(numbered ? word.parts.at(std::stoul(piece)) : Part{.text = piece});
    }
  }
  return words;
}

}  // namespace

// The fields of one word, as they are built.
class Expander::Fields {
 public:
  Fields(Forecast& forecast, const Scope& scope, bool whole)
      : forecast_(forecast), scope_(scope), whole_(whole) {}

  void add(const Value& piece, bool quoted) {
    forecast_.budget.spend(piece.text.size() / 256);
    if (forecast_.drift.paths_captured && !field_.text.empty() &&
        text::contains(piece.text, kAnyPath))
      forecast_.plan.opaque(Cause::unlisted_changes, "a search that may find nothing");
    if (whole_ && text::contains(piece.text, kAnyPath)) forecast_.drift.paths_captured = true;
    present_ = present_ || quoted || !piece.text.empty();
    if (!whole_ && !quoted && !pattern_ && piece.text.find_first_of("*?[") != std::string::npos) {
      text::append_escaped(pattern_.emplace(), field_.text);
    }
    if (pattern_ && quoted) text::append_escaped(*pattern_, piece.text);
    if (pattern_ && !quoted) *pattern_ += piece.text;
    field_.append(piece);
  }

  void add_split(const Value& piece) {
    if (whole_) return add(piece, true);
    if (text::contains(piece.text, kAnyPath)) forecast_.drift.paths_split = true;
    const Variable* custom = find_variable(scope_, "IFS");
    const Value separators =
        custom != nullptr && !custom->items.empty() ? custom->items[0] : Value{" \t\n"};
    const std::string text = separators.known() ? piece.text : unknown_value().text;
    for (size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
      end = std::min(text.find_first_of(separators.text, start), text.size());
      // zsh splits what a command prints, but takes no piece of it for a pattern.
      const Value field = piece.with_text(text.substr(start, end - start));
      add(field, scope_->dialect == Dialect::zsh && !field.text.empty());
      if (end < text.size()) finish();
    }
    splits_further_ = splits_further_ || (piece.opaque() && !field_.text.starts_with(kAnyText));
  }

  void separate() { whole_ ? add({" "}, true) : finish(); }

  Values take() {
    present_ = present_ || whole_;
    finish();
    if (splits_further_) done_.push_back(unknown_value());
    return std::move(done_);
  }

 private:
  void finish() {
    forecast_.budget.spend();
    if (pattern_ && text::has_wildcard(*pattern_)) {
      glob(*pattern_);
    } else if (present_) {
      done_.push_back(std::move(field_));
    }
    field_ = {};
    pattern_.reset();
    present_ = false;
  }

  void glob(const std::string& pattern) {
    const std::string& text = field_.text;
    const std::string folder = text.substr(0, text.rfind('/', text.find_first_of("*?[")) + 1);
    const Value place = path_from(scope_, field_);
    if (field_.opaque() || text::contains(text, kAnyPath) || place.opaque())
      return done_.push_back(field_);
    // zsh, the default on macOS, lets ** cross folders.
    if (!place.known() || text::contains(pattern, "**/")) {
      const std::string below = text::contains(text.substr(folder.size()), "..")
                                    ? unknown_value().text
                                    : std::string{kAnyPath, '/'}.append(os::base_name(text));
      done_.push_back(field_.with_text((folder.empty() ? "./" : folder) + below));
      done_.back().taint.links = true;
      if (!place.known()) return;
      // In bash it is a plain star, which also enters a link to a folder.
      const std::vector<std::string> names = forecast_.files.glob(pattern, scope_->cwd.text);
      const auto is_behind_link = [&](const std::string& name) {
        const std::string above = os::normal_path(scope_->cwd.text, os::parent_of(name));
        return forecast_.files.entry(above).kind == Entry::Kind::link;
      };
      if (std::ranges::none_of(names, is_behind_link)) return;
      for (const std::string& name : names) done_.insert(done_.end() - 1, field_.with_text(name));
      return;
    }
    if (forecast_.drift.repeating)
      forecast_.drift.repeated_patterns.emplace(os::base_name(pattern));
    if (text::one_of(text.substr(folder.size()), "* .* */ ** .[!.]* .[^.]* .??* ?*"))
      field_.glob_folder = folder.empty() ? "." : folder;
    std::vector<std::string> names = forecast_.files.glob(pattern, scope_->cwd.text);
    const bool open = may_match_more(folder, !names.empty());
    // A pattern whose files are gone is passed on as it is, and git or find then reads it.
    const bool emptied = !names.empty() && std::ranges::all_of(names, [&](const std::string& name) {
      return forecast_.files.may_be_gone(os::normal_path(scope_->cwd.text, name));
    });
    if (names.empty() || open || emptied) names.push_back(text);
    // Git or an earlier command may have taken some of them away.
    field_.taint.partial = field_.taint.partial || forecast_.drift.files_restored || emptied;
    for (std::string& name : names)
      done_.push_back({std::move(name), field_.taint, field_.glob_folder});
    if (open) done_.back().taint.pattern = true;
  }

  // Whether the pattern may match files that an earlier command in the line will have made. A name
  // such as app/[id].tsx only looks like a pattern.
  bool may_match_more(const std::string& folder, bool matched) {
    const auto real = [&](const std::string& name) {
      return forecast_.files.resolve(path_from(scope_, {name}).text).value_or("");
    };
    return forecast_.drift.files_unseen && (matched ? forecast_.files.was_filled(real(folder + '.'))
                                                    : !forecast_.files.exists(real(field_.text)));
  }

  Forecast& forecast_;
  const Scope& scope_;
  bool whole_;
  Values done_;
  Value field_;
  std::optional<std::string> pattern_;  // Kept only once the field has a bare wildcard.
  bool present_ = false;
  bool splits_further_ = false;  // Unknown text may hold spaces, and so further fields.
};

Value Expander::home_of(std::string_view user) {
  const std::string name = user.empty()  ? "HOME"
                           : user == "+" ? "PWD"
                           : user == "-" ? "OLDPWD"
                                         : "";
  if (!name.empty()) {
    const Values stored = lookup(name).value_or(Values());
    return stored.empty() ? unknown_value() : stored[0];
  }
  const std::string& home = shell_.layout().named.home;
  if (user == os::base_name(home)) return {home};
  return {user == "root" ? "/root"
                         : os::join_path(home.starts_with("/Users/") ? "/Users" : "/home", user)};
}

Values Expander::substitute(const Part& part) {
  if (part.kind == Part::Kind::parameter) return parameter(part);
  if (part.kind == Part::Kind::arithmetic) {
    arithmetic(single(part.words.at(0)));
    return {{{kAnyWord}}};
  }
  if (part.kind == Part::Kind::pattern) return {unknown_value(single(part.words.at(0)).taint)};
  Value output;
  const Value written = unknown_value({.file = true});
  shell_.run_subshell(*part.body, scope_,
                      {part.kind == Part::Kind::process_out ? &written : input_, &output});
  if (part.kind == Part::Kind::process_out) return {{"/dev/null"}};
  if (part.kind == Part::Kind::process_in) return {shell_.open_descriptor(std::nullopt, output)};
  output.text.resize(output.text.find_last_not_of('\n') + 1);
  return {output};
}

// zsh neither splits nor globs what a variable holds.
void Expander::add_substituted(const Part& part, const Values& items, Fields& fields) {
  const bool zsh = scope_->dialect == Dialect::zsh;
  const bool joined =
      part.quoted && (part.text == "*" || (part.operation.empty() && part.text != "@"));
  for (const Value& item : items) {
    if (&item != items.data()) joined ? fields.add({" "}, true) : fields.separate();
    if (!part.quoted && (!zsh || part.kind != Part::Kind::parameter || !item.known())) {
      fields.add_split(item);
    } else if (part.quoted || !item.text.empty()) {
      fields.add(item, true);
    }
  }
}

void Expander::add_word(const shell::Word& word, Fields& fields) {
  const bool may_be_zsh = scope_->dialect != Dialect::bash;
  std::optional<std::string_view> rest;  // Of the next part, once a modifier has taken its start.
  for (const Part& part : word.parts) {
    if (part.kind != Part::Kind::literal) {
      Values items = substitute(part);
      const Part* next = &part != &word.parts.back() ? &part + 1 : nullptr;
      if (may_be_zsh && next != nullptr && next->kind == Part::Kind::literal &&
          next->quoted == part.quoted && zsh::continues_parameter(part, next->text)) {
        const bool exact = scope_->dialect == Dialect::zsh && items.size() == 1;
        rest = next->text;
        items = {zsh::modified(exact ? items[0] : unknown_value(joined(items).taint), *rest)};
      }
      add_substituted(part, items, fields);
      continue;
    }
    std::string_view text = std::exchange(rest, std::nullopt).value_or(part.text);
    if (&part == word.parts.data() && !part.quoted) {
      // As in of=~/file, which bash expands although it is no assignment.
      const size_t equals = text.find("=~");
      const size_t start = equals != std::string_view::npos &&
                                   std::all_of(text.begin(), text.begin() + equals, text::is_word)
                               ? equals + 1
                               : 0;
      const size_t end = std::min(text.find('/', start), text.size());
      if (text.substr(start).starts_with('~') && (end < text.size() || word.parts.size() == 1)) {
        fields.add({std::string(text.substr(0, start)) +
                    home_of(text.substr(start + 1, end - start - 1)).text},
                   true);
        text.remove_prefix(end);
      }
    }
    // The quotes around "$@" make no field of their own.
    if (!text.empty() || std::ranges::none_of(word.parts, [](const Part& other) {
          return other.text == "@" || other.operation == "[]";
        })) {
      fields.add({std::string(text)}, part.quoted);
    }
  }
}

void Expander::check_dialect(const shell::Word& word) {
  if (scope_->dialect != Dialect::bash && zsh::is_unreadable(word))
    shell_.plan().opaque(Cause::language, "a word that zsh reads in its own way");
}

Values Expander::fields(const shell::Word& word) {
  check_dialect(word);
  const auto expand = [&](const shell::Word& one) {
    Fields fields(shell_.forecast, scope_, false);
    add_word(one, fields);
    return fields.take();
  };
  if (std::ranges::none_of(word.parts, [](const Part& part) {
        return is_bare_text(part) && text::contains(part.text, "{");
      })) {
    return expand(word);
  }
  Values all;
  for (const shell::Word& one : with_braces_expanded(word))
    std::ranges::move(expand(one), std::back_inserter(all));
  return all;
}

Values Expander::fields(const std::vector<shell::Word>& words) {
  Values all;
  all.reserve(words.size());
  for (const shell::Word& word : words) std::ranges::move(fields(word), std::back_inserter(all));
  return all;
}

Value Expander::single(const shell::Word& word) {
  check_dialect(word);
  Fields fields(shell_.forecast, scope_, true);
  add_word(word, fields);
  return std::move(fields.take().at(0));
}

Value Expander::pattern(const shell::Word& word) {
  Value result;
  for (const Part& part : word.parts) {
    const Value piece = single({{part}});
    std::string escaped;
    text::append_escaped(escaped, piece.text);
    // In zsh, a variable's text is no pattern.
    const bool differs = scope_->dialect != Dialect::bash && part.kind != Part::Kind::literal &&
                         !part.quoted && text::has_wildcard(piece.text);
    result.append(differs       ? unknown_value(piece.taint)
                  : part.quoted ? piece.with_text(escaped)
                                : piece);
  }
  return result;
}

void Expander::arithmetic(const Value& expression) {
  shell_.check_subscripts(expression);
  if (!text::contains_any(expression.text, "= ++ --")) return;
  std::string_view rest = expression.text;
  for (std::string_view name;
       !(name = text::take_piece(rest, " \t\n+-*/%<>=!&|^~?:,;()[]")).empty();) {
    if (text::is_digit(name[0]) || !Value{std::string(name)}.known()) continue;
    scope_ = shell_.assign(scope_, std::string(name), {{{kAnyWord}}});
  }
}

}  // namespace effects
