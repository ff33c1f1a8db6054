#include "effects/invocation.hpp"

#include <algorithm>
#include <utility>

#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

struct OptionSpec {
  enum class Takes { nothing, value, attached };

  std::string_view names;
  Takes takes = Takes::nothing;
  std::string_view roles;
};

// "-o|--output=write" takes a value; "-i?" only one that is attached.
std::optional<OptionSpec> spec_in(std::string_view specs, std::string_view name) {
  for (std::string_view spec; !(spec = text::take_piece(specs, " ")).empty();) {
    const size_t mark = std::min(spec.find('='), spec.find('?'));
    if (!text::matches_any(spec.substr(0, mark), name, "|")) continue;
    if (mark == std::string_view::npos) return OptionSpec{spec};
    const std::string_view roles = spec.substr(mark + 1);
    return OptionSpec{spec.substr(0, mark),
                      spec[mark] == '=' ? OptionSpec::Takes::value : OptionSpec::Takes::attached,
                      roles.empty() ? "text" : roles};
  }
  return std::nullopt;
}

bool takes_the_rest(Role role) {
  return is_one_of(role, Role::run, Role::line, Role::script);
}

Role role_named(std::string_view name) {
  return word_named<Role>(name).value_or(Role::none);
}

struct OperandSpec {
  Role role;
  bool many;  // Written as "read...".
};

std::vector<OperandSpec> roles_of(const Invocation& call) {
  std::vector<OperandSpec> roles;
  std::string_view rest = call.entry == nullptr ? "" : call.entry->operands;
  for (std::string_view word; !(word = text::take_piece(rest, " ")).empty();)
    roles.push_back({role_named(word.substr(0, word.find('.'))), word.ends_with("...")});
  if (roles.empty() || !call.has(call.entry->instead)) return roles;
  // Code given inline takes the script's place, and the operands are its arguments.
  if (roles[0].role == Role::script)
    return {{call.has(call.entry->edits) ? Role::edit : Role::named, true}};
  roles.erase(roles.begin());
  return roles;
}

class InvocationReader {
 public:
  InvocationReader(std::span<const Program> own, std::string program, const Values& words)
      : words_(words), candidates_(entries_for(program, own)) {
    call_.program = std::move(program);
    call_.described = !candidates_.empty();
    choose_entry();
  }

  Invocation read() {
    bool options_ended = false;
    while (next_ < words_.size()) {
      const Value& word = words_[next_++];
      if (!options_ended && word.text == "--") {
        options_ended = true;
        call_.separator = call_.operands.size();
      } else if (!options_ended && word.text.size() > 1 && word.text[0] == '-') {
        if (!call_.operands.empty() || !word.text.starts_with("--") || !descend(word))
          read_option(word);
      } else {
        if (!options_ended && word.text.starts_with(kAnyText))
          call_.unlisted.emplace_back("an argument that could be an option");
        read_positional(word);
        options_ended = options_ended || (!call_.operands.empty() && call_.does(Trait::ordered));
      }
    }
    return std::move(call_);
  }

 private:
  static std::string_view word_at(const Program& entry, size_t index) {
    std::string_view rest = entry.command;
    std::string_view word = text::take_piece(rest, " ");
    for (; index > 0; --index) word = text::take_piece(rest, " ");
    return word;
  }

  // Of several entries for one command the last counts, which is the user's.
  void choose_entry() {
    call_.entry = nullptr;
    for (const Program* entry : candidates_) {
      if (word_at(*entry, call_.subcommand.size() + 1).empty()) call_.entry = entry;
    }
    if (call_.entry != nullptr) chain_.push_back(call_.entry);
  }

  bool descend(const Value& word) {
    std::vector<const Program*> deeper;
    for (const Program* entry : candidates_) {
      const std::string_view pattern = word_at(*entry, call_.subcommand.size() + 1);
      // An option may stand for a subcommand, as in `node --test`, but no wildcard matches one.
      if (pattern.starts_with("--") != word.text.starts_with("--")) continue;
      if (!pattern.empty() && !word.known() &&
          (call_.entry == nullptr || call_.entry->operands.empty()))
        call_.hidden_subcommand = true;
      if (word.known() && text::matches_any(pattern, word.text, "|")) deeper.push_back(entry);
    }
    if (deeper.empty()) return false;
    if (call_.entry != nullptr && !call_.does(Trait::any_option) && !call_.unlisted.empty())
      call_.unlisted_leading = true;
    candidates_ = std::move(deeper);
    call_.subcommand.push_back(word.text);
    const auto own = std::stable_partition(
        call_.options.begin(), call_.options.end(), [&](const Option& option) {
          return call_.entry == nullptr || !spec_in(call_.entry->leading, option.name);
        });
    std::move(own, call_.options.end(), std::back_inserter(call_.leading));
    call_.options.erase(own, call_.options.end());
    choose_entry();
    return true;
  }

  void take_rest(Role role, const Value& first) {
    call_.rest_role = role;
    call_.rest = {first};
    for (; next_ < words_.size(); ++next_) {
      call_.rest.push_back(words_[next_]);
      if (role == Role::script && !words_[next_].text.starts_with('-'))
        call_.positionals.push_back({words_[next_].text, false});
    }
  }

  void read_positional(const Value& word) {
    const bool doubtful = std::exchange(after_unlisted_, false);
    call_.positionals.push_back({word.text, doubtful});
    if (call_.operands.empty() && descend(word)) return;
    // It may be the value of an option we do not know, with the subcommand still to come.
    if (doubtful && call_.operands.empty() && call_.subcommand.empty() && candidates_.size() > 1 &&
        roles_of(call_).empty())
      return;
    if (call_.operands.size() < 4 || assigning_) {
      const std::vector<OperandSpec> roles = roles_of(call_);
      assigning_ = roles.size() == 2 && roles[0].role == Role::assign && roles[0].many;
      const size_t index = !assigning_                      ? call_.operands.size()
                           : text::contains(word.text, "=") ? 0
                                                            : 1;
      if (index < roles.size() && !roles[index].many && takes_the_rest(roles[index].role))
        return take_rest(roles[index].role, word);
    }
    call_.operands.push_back(word);
  }

  std::optional<OptionSpec> find_spec(std::string_view name) const {
    if (call_.entry != nullptr) {
      if (auto spec = spec_in(call_.entry->leading, name)) return spec;
    }
    for (auto entry = chain_.rbegin(); entry != chain_.rend(); ++entry) {
      if (auto spec = spec_in((*entry)->options, name)) return spec;
    }
    return std::nullopt;
  }

  void add(const std::string& name, const OptionSpec& spec, std::optional<Value> value) {
    // BSD's `sed -i ''`.
    if (spec.takes == OptionSpec::Takes::attached && !value && next_ < words_.size() &&
        words_[next_].text.empty())
      ++next_;
    if (spec.takes == OptionSpec::Takes::nothing ||
        (spec.takes == OptionSpec::Takes::attached && !value)) {
      return call_.options.push_back({name, spec.names, std::move(value), Role::text});
    }
    for (const std::string_view word : text::split(spec.roles, ",")) {
      const Role role = role_named(word);
      if (!value && next_ < words_.size()) value = words_[next_++];
      if (value && takes_the_rest(role)) take_rest(role, *std::exchange(value, std::nullopt));
      call_.options.push_back({name, spec.names, std::exchange(value, std::nullopt), role});
    }
  }

  void read_option(const Value& word) {
    after_unlisted_ = false;
    const size_t equals = word.text.find('=');
    const std::string name = word.text.substr(0, equals);
    const std::optional<Value> value =
        equals == std::string::npos ? std::nullopt
                                    : std::optional(word.with_text(word.text.substr(equals + 1)));
    const bool is_long = name.starts_with("--");
    const bool whole_words = std::ranges::any_of(
        chain_, [](const Program* entry) { return entry->traits.has(Trait::words); });
    auto spec = Value{name}.opaque() ? std::nullopt : find_spec(name);
    if (!spec && is_long && whole_words) spec = find_spec(name.substr(1));
    if (spec) return add(name, *spec, value);
    if (!is_long && !whole_words && read_letters(word)) return;
    call_.options.push_back({is_long && whole_words ? name.substr(1) : name, "", value});
    call_.unlisted.push_back(name);
    after_unlisted_ = !value;
  }

  // False if a letter is not listed.
  bool read_letters(const Value& word) {
    bool listed = true;
    for (size_t i = 1; i < std::min<size_t>(word.text.size(), 64); ++i) {
      const std::string name{'-', word.text[i]};
      const auto spec = find_spec(name);
      listed = listed && spec.has_value();
      if (!spec || !listed) {
        call_.options.push_back({.name = name, .names = spec ? spec->names : "", .guessed = true});
      } else if (spec->takes == OptionSpec::Takes::nothing) {
        add(name, *spec, std::nullopt);
      } else {
        add(name, *spec,
            i + 1 < word.text.size() ? std::optional(word.with_text(word.text.substr(i + 1)))
                                     : std::nullopt);
        return true;
      }
    }
    return listed && word.text.size() <= 64;
  }

  const Values& words_;
  size_t next_ = 1;
  std::vector<const Program*> candidates_;
  std::vector<const Program*> chain_;
  bool after_unlisted_ = false;
  bool assigning_ = false;
  Invocation call_;
};

bool is_spelled(const Option& option, std::string_view names) {
  for (std::string_view name; !(name = text::take_piece(names, " |")).empty();) {
    if (text::matches(name, option.name) ||
        (!text::has_wildcard(option.names) && text::matches_any(option.names, name, "|")))
      return true;
  }
  return false;
}

}  // namespace

Invocation read_invocation(std::span<const Program> own, std::string program, const Values& words) {
  return InvocationReader(own, std::move(program), words).read();
}

bool Invocation::has(std::string_view names) const {
  if (names.empty()) return false;
  return std::ranges::any_of(options, [&](const Option& option) {
    if (is_spelled(option, names)) return true;
    if (!option.names.empty() || option.name.size() < 3 || !option.name.starts_with("--"))
      return false;
    return std::ranges::any_of(text::split(names, " |"), [&](std::string_view name) {
      return name.starts_with(option.name);
    });
  });
}

bool Invocation::surely_has(std::string_view names) const {
  // An option may have been taken for a subcommand, as in `npm publish --dry-run`.
  bool present = std::ranges::any_of(subcommand, [&](const std::string& word) {
    return word.starts_with("--") && text::matches_any(names, word.substr(0, word.find('=')), " |");
  });
  bool after_unlisted = false;
  for (const Option& option : options) {
    if (!option.guessed && is_spelled(option, names)) {
      const bool off =
          option.value && (!option.value->known() ||
                           text::one_of(text::lower(option.value->text), "false no none 0 off"));
      present = !off && !after_unlisted;
    } else if (option.name.starts_with("--no-")) {
      const std::string positive = "--" + option.name.substr(5);
      present = present && std::ranges::none_of(text::split(names, " |"), [&](auto name) {
                  return name.starts_with(positive);
                });
    }
    // It could be the value of the option before it. Where the entry lists none, none is in doubt.
    after_unlisted = entry != nullptr && entry->handler != Handler::none && option.names.empty() &&
                     !option.value;
  }
  return present;
}

Values Invocation::values_of(std::string_view names) const {
  Values values;
  for (const Option& option : options) {
    if (option.value && is_spelled(option, names)) values.push_back(*option.value);
  }
  return values;
}

bool Invocation::does(Trait trait) const {
  return entry != nullptr && entry->traits.has(trait);
}

std::string Invocation::title() const {
  return subcommand.empty() ? program : program + ' ' + text::join(subcommand, " ");
}

std::vector<Role> Invocation::operand_roles() const {
  const std::vector<OperandSpec> specs = roles_of(*this);
  std::vector<Role> roles;
  for (const OperandSpec& spec : specs) {
    if (spec.many && takes_the_rest(specs.back().role))
      return std::vector(operands.size(), spec.role);
    const size_t others = std::min(specs.size() - 1, operands.size());
    roles.insert(roles.end(), spec.many ? operands.size() - others : 1, spec.role);
  }
  roles.resize(operands.size(), Role::none);
  if (entry != nullptr && has(entry->edits)) std::ranges::replace(roles, Role::read, Role::edit);
  return roles;
}

}  // namespace effects
