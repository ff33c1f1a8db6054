#include "setup/config_edit.hpp"

#include <algorithm>
#include <stdexcept>

#include "agents/registration/settings_file.hpp"
#include "hook/offers.hpp"
#include "os/environment.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace setup {
namespace {

constexpr size_t kNowhere = std::string::npos;

// Where a top-level key starts.
size_t place_of_key(const std::string& source, const std::string& key) {
  const std::string_view body = text::without_bom(source);
  const size_t line = ('\n' + std::string(body)).find('\n' + key + ':');
  return line == kNowhere ? line : line + source.size() - body.size();
}

size_t start_of_next_line(const std::string& source, size_t from) {
  return std::min(source.find('\n', from), source.size() - 1) + 1;
}

// Where the value ends that starts on this line, before any comment that follows it.
size_t end_of_value(const std::string& source, size_t line) {
  for (size_t next = line; (next = start_of_next_line(source, next)) < source.size();) {
    const std::string_view row =
        text::trim(std::string_view(source).substr(next, start_of_next_line(source, next) - next));
    if (row.empty() || row[0] == '#') continue;
    if (!text::contains(" -]", source[next])) break;
    line = next;
  }
  const std::string_view rest =
      std::string_view(source).substr(0, source.find_first_of("#\n", line));
  return rest.find_last_not_of(text::kBlanks) + 1;
}

}  // namespace

std::vector<std::string> trust_words(policy::TrustSet trust) {
  policy::TrustSet everyday;
  policy::add_named(everyday, "everyday");
  const bool whole = std::ranges::all_of(
      policy::kTrusts, [&](policy::Trust one) { return !everyday.has(one) || trust.has(one); });
  std::vector<std::string> words;
  if (whole) words.emplace_back("everyday");
  for (const policy::Trust one : policy::kTrusts) {
    if (trust.has(one) && !(whole && everyday.has(one))) words.emplace_back(name_of(one));
  }
  return words;
}

ConfigEdit::ConfigEdit(std::string project, const std::optional<std::string>& source)
    : project_(std::move(project)) {
  edit_.path = hook::user_config_file().path;
  edit_.after = edit_.before = agents::read_if_present(edit_.path);
  edit_.back_up = edit_.before.has_value();
  source_ = source.value_or(edit_.before.value_or(""));
  newline_ = text::contains(source_, "\r\n") ? "\r\n" : "\n";
  if (const auto errors = config().errors; !errors.empty())
    throw std::runtime_error(text::join(errors, " "));
}

hook::Config ConfigEdit::config() const {
  return hook::make_config({edit_.path, source_}, {.project = project_}, os::variable);
}

void ConfigEdit::require(bool worked, const std::string& wanted) const {
  if (source_.find('\0') != kNowhere)
    throw std::runtime_error(edit_.path + " is UTF-16. Save it as UTF-8, or set '" + wanted +
                             "' by hand.");
  if (!worked || !config().errors.empty())
    throw std::runtime_error(edit_.path + " has an unusual layout. Set '" + wanted + "' by hand.");
}

void ConfigEdit::set(const std::string& key, const std::string& value) {
  const std::string line = key + (value.empty() ? ":" : ": ") + value;
  if (const size_t from = place_of_key(source_, key); from != kNowhere) {
    const std::string old = source_.substr(from, end_of_value(source_, from) - from);
    std::string comments;
    for (const std::string_view row : text::lines(old)) {
      if (text::contains(row, '#'))
        comments.append(text::trim(row.substr(row.find('#')))).append(newline_);
    }
    source_.replace(from, old.size(), comments + line);
  } else {
    const std::string_view body = text::without_bom(source_);
    source_ += (body.empty() || body.ends_with('\n') ? "" : newline_) + line + newline_;
  }
}

void ConfigEdit::set_approvals(const std::string& word) {
  const std::string wanted = "approvals: " + word;
  set("approvals", word);
  require(config().settings.approvals ==
              hook::make_config({"", wanted}, {}, os::variable).settings.approvals,
          wanted);
  edit_.subject += (edit_.subject.empty() ? "" : ", ") + wanted;
  edit_.after = source_;
}

void ConfigEdit::set_trust(const std::vector<std::string>& words) {
  const std::string list = '[' + text::join(words, ", ") + ']';
  set("trust", list);
  if (words.empty()) {
    const size_t from = place_of_key(source_, "trust");
    source_.erase(from, start_of_next_line(source_, from) - from);
  }
  require(trust_words(config().settings.trust) == words, "trust: " + list);
  edit_.subject += (edit_.subject.empty() ? "trust: " : ", trust: ") + list;
  edit_.after = source_;
}

void ConfigEdit::add_to_list(const std::string& key, const std::string& item) {
  const auto list = [&] {
    return key == "write" ? config().settings.writable : config().settings.services;
  };
  std::vector<std::string> items = list();
  if (std::ranges::count(items, item) == 0) items.push_back(item);
  const std::string value = text::replace_all(text::dump(items), "\",\"", "\", \"");
  set(key, value);
  require(list() == items, key + ": " + value);
  edit_.subject += (edit_.subject.empty() ? "" : ", ") + key + ": " + value;
  edit_.after = source_;
}

void ConfigEdit::add_rule(std::string_view name, const std::string& fields, bool here_only) {
  const size_t before = config().settings.rules.added.rules.size();
  const std::string rule = hook::rule_text(name, fields, source_, here_only ? project_ : "");
  add_entry("rules", rule);
  require(config().settings.rules.added.rules.size() == before + 1, "rules: [" + rule + ']');
}

void ConfigEdit::add_call(const policy::AllowedCall& call) {
  const size_t before = config().settings.calls.size();
  const std::string entry =
      "{call: " + text::dump(call.subject) +
      (call.tool.empty() ? "" : ", tool: " + text::dump(call.tool)) +
      (call.folder.empty() || !call.tool.empty() ? "" : ", in: " + text::dump(call.folder)) +
      ", despite: [" + text::join(call.despite, ", ") + "], project: " + text::dump(project_) + '}';
  add_entry("calls", entry);
  require(config().settings.calls.size() == before + 1, "calls: [" + entry + ']');
}

void ConfigEdit::add_entry(const std::string& list, const std::string& entry) {
  if (place_of_key(source_, list) == kNowhere) set(list, "");
  const size_t key = place_of_key(source_, list);
  const size_t value = source_.find_first_not_of(" \t", source_.find(':', key) + 1);
  if (value != kNowhere && source_[value] == '[') {
    source_.insert(value + 1, entry + ", ");
  } else {
    if (source_.find('\n', key) == kNowhere) source_ += newline_;
    const size_t first = start_of_next_line(source_, key);
    // It goes first, indented as the entry that it comes before.
    std::string indent = "  ";
    for (const std::string_view line : text::lines(std::string_view(source_).substr(first))) {
      const std::string_view content = text::trim(line);
      if (content.empty() || content[0] == '#') continue;
      if (content[0] == '-') indent = line.substr(0, line.find('-'));
      break;
    }
    source_.insert(first, indent + "- " + entry + newline_);
  }
  edit_.subject += (edit_.subject.empty() ? "" : ", ") + entry;
  edit_.after = source_;
}

}  // namespace setup
