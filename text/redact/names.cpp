#include "text/redact/names.hpp"

namespace text::redaction {
namespace {

constexpr std::string_view kNoValues =
    "true false null nil none undefined string str bool boolean number int any required optional "
    "await new const";
constexpr std::string_view kObjects =
    "self this process os env config cfg settings options opts args req request var local secrets "
    "data";
// Calls whose last argument is a password, though their names do not say so.
constexpr std::string_view kSignIns =
    "login signin authenticate getconnection userpassword simple_bind_s";

bool equals_any(std::string_view word, std::initializer_list<std::string_view> choices) {
  return std::ranges::any_of(choices, [&](std::string_view choice) {
    return word.size() == choice.size() && std::ranges::equal(word, choice, {}, to_lower);
  });
}

// The arguments of such a call say where a secret is kept.
bool looks_up(std::string_view callee) {
  return contains_any(lower(callee),
                      "get env read load fetch find input prompt require open has is_ contains");
}

bool is_scheme(std::string_view word) {
  const bool capitals =
      std::ranges::none_of(word, [](char c) { return is_alpha(c) && !is_upper(c); });
  return !word.empty() && word.size() <= 24 && is_alpha(word[0]) &&
         std::ranges::all_of(word, [](char c) { return is_word(c) || c == '-'; }) &&
         (!looks_made_up(word) || (capitals && contains(word, '-')) || word.starts_with("OAuth"));
}

// How far a word is from the start of its line, if only a list's dash stands before it.
std::optional<size_t> indent_of(const Source& source, size_t word) {
  size_t at = word;
  while (at > 0 && word - at < Source::kNear && contains(" \t-", source[at - 1])) --at;
  if (at > 0 && source[at - 1] != '\n') return std::nullopt;
  return word - at;
}

}  // namespace

bool is_name_field(std::string_view field) {
  return equals_any(field, {"name", "key", "variable", "parameterkey", "header", "field", "label",
                            "type", "--name", "--key"});
}

bool is_value_field(std::string_view field) {
  return equals_any(field, {"value", "default", "parametervalue", "defaultvalue", "--value"});
}

void NameReader::read(Span word) {
  const Secrecy secrecy = secrecy_here(word);
  if (secrecy != Secrecy::none) read_after({word, secrecy});
  if (source_[word.from] == '-' && one_of(source_.of(word), "-u --user --proxy-user")) {
    // Any program's `-u name:password`, but not a container's `-u 1000:1000`.
    const size_t colon = source_.find(" \n:%", source_.skip(" =", word.to));
    if (source_[colon] == ':' && source_[colon + 1] != '/' &&
        !all_digits(source_.value_at(colon + 1)))
      source_.hide_to(kValueEnds, colon + 1);
  }
  read_record(word, secrecy);
  earlier_ = {word, earlier_[0], earlier_[1]};
}

Secrecy NameReader::secrecy_here(Span word) const {
  const std::string_view name = source_.of(word);
  const char before = source_[word.from - 1];
  const char after = source_[word.to];
  if (name.size() > 80 || name.starts_with("--no-")) return Secrecy::none;
  if (before == '/' && source_[word.from - 2] == '<') return Secrecy::none;
  if (word.from < value_expected_until_ &&
      (is_value_field(name) || (before == '<' && name == "string")))
    return Secrecy::sure;
  if (after == '=' && contains("?&", before) &&
      equals_any(name, {"key", "sig", "signature", "code"}))
    return Secrecy::sure;
  if (after == '(' && (one_of(lower(name), kSignIns) || (before == '.' && earlier(0) == "jwt")))
    return Secrecy::perhaps;
  if (equals_any(name, {"by", "convertto-securestring"})) {
    const bool sql =
        equals_any(earlier(0), {"identified"}) || equals_any(earlier(2), {"identified"});
    return sql || name.size() > 2 ? Secrecy::sure : Secrecy::none;
  }
  if (name == "PASS" && after == ':') return Secrecy::none;  // A test runner's report.
  return secrecy_of(name);
}

// The name and the value may come in either order.
void NameReader::read_record(Span word, Secrecy secrecy) {
  const std::string_view field = source_.of(word);
  if (is_value_field(field)) {
    last_value_field_ = word;
    value_expected_until_ = 0;
  } else if (is_name_field(field) && contains(":=>\"'\\", source_[word.to])) {
    if (field != "type" && source_[word.from - 1] != '/') value_expected_until_ = 0;
  } else if (secrecy == Secrecy::sure) {
    const bool dotted = contains(".:/", source_[word.from - 1]);
    const bool named = is_name_field(earlier(0)) ||
                       (dotted && (is_name_field(earlier(1)) || is_name_field(earlier(2))));
    const bool opens = contains("{\r\n", source_[source_.skip("\\\"': =", word.to)]);
    if (named || opens) value_expected_until_ = word.to + Source::kNear / 2;
    if (!named || last_value_field_.to == 0 || word.from - last_value_field_.to > Source::kNear)
      return;
    if (const std::string_view gap = source_.of({last_value_field_.to, word.from});
        !contains_any(gap, "} { > <") && !contains(gap, "- "))
      read_after({last_value_field_, Secrecy::sure});
    last_value_field_ = {};
  }
}

void NameReader::read_after(const Name& name) {
  const std::string_view word = source_.of(name.span);
  const size_t end = name.span.to;
  const size_t closed = source_.skip("\\\"'`]*", end);
  const bool quoted = closed > end || source_[name.span.from - 1] == ':';
  const size_t sign = source_.skip(" \t", closed);
  const std::string_view rest = source_.from(sign);
  const auto value_after = [&](size_t length) { return source_.skip(" \t", sign + length); };

  if (source_[end] == '(' || (source_[end] == '{' && source_[end + 1] == '"')) {
    const bool signs_in = one_of(lower(word), kSignIns) && source_[source_.find(",)", end)] == ',';
    return read_brackets(end, signs_in || (name.secrecy == Secrecy::sure && !looks_up(word)));
  }
  if (source_[closed] == '>') {
    const size_t value = source_.skip(kBlanks, closed + 1);
    if (source_.from(value).starts_with("<![CDATA[")) return source_.hide_to("]", value + 9);
    const size_t close = source_.find("<", value);
    if (source_.from(close).starts_with("</") || close == value + Source::kNear) {
      const std::string_view inside = trim(source_.of({value, close}));
      if (name.secrecy == Secrecy::sure || looks_made_up(inside)) source_.hide_to("<\r\n", value);
    }
    return;
  }
  if (rest.starts_with("::") && !rest.starts_with("::=")) return;
  if (read_declaration(name, closed)) return;
  // After these, a bare word is more code.
  for (const std::string_view mark :
       {"===", "!==", "== ", "!=", "||=", "?\?=", "||", "??", "or ", "<-", "->", "to ", ",", ") ||",
        ") ??", ") or ", ").fill(", ").type("}) {
    if (!rest.starts_with(mark)) continue;
    const size_t value = source_.skip(kBlanks, sign + mark.size());
    const auto literal = source_.literal_at(value);
    if (!literal) break;
    // A list of names, such as ["password", "email"], pairs nothing.
    const bool listed =
        mark == "," && !word.starts_with('-') &&
        (!quoted || word == "pass" || source_[source_.skip("\\\"' ", literal->to)] != ')' ||
         secrecy_of(source_.of(*literal)) == Secrecy::sure);
    if (equals_any(word, {"authorization"}) && quoted) return read_header(name, value);
    return hide_if_secret(listed ? Secrecy::perhaps : name.secrecy, value);
  }
  if (rest.starts_with("== ") || rest.starts_with("===")) return;
  for (const std::string_view mark : {"::=", ":=", "=>", "?=", "+=", ":-", "=", ":"}) {
    if (rest.starts_with(mark)) return read_assigned(name, sign, value_after(mark.size()));
  }
  const bool continued = rest.starts_with('\\') && is_space(source_[sign + 1]);
  if (sign > closed)
    read_phrase({name.span, closed > end ? Secrecy::perhaps : name.secrecy},
                continued ? source_.skip(kBlanks, sign + 1) : sign);
}

// A type between the name and its value: `key: &str = "…"`, `key string = "…"`, `key[] = "…"`.
bool NameReader::read_declaration(const Name& name, size_t at) {
  if (source_[name.span.from] == '-') return false;
  const size_t sign = source_.find("=\n\"(),/-", at, 64);
  const std::string_view type = trim(source_.of({at, sign}), " \t:?!+|");
  if (source_[sign] != '=' || type.empty() || (contains(type, ';') && !contains(type, "get;")))
    return false;
  if (std::ranges::count(type, ' ') > (contains_any(type, "| {") ? 4 : 1)) return false;
  const size_t value = source_.skip(kBlanks, sign + 1);
  const bool spaced = source_[sign - 1] == ' ' && value > sign + 1;
  const bool typed = source_[at] == '[' || (source_[at] == ':' && one_of(type, kNoValues));
  if (!typed && (!spaced || looks_made_up(type.substr(0, type.find_first_of(" <["))))) return false;
  if (source_[at] != ':' && !source_.literal_at(value, 0)) return false;
  read_assigned(name, sign, value);
  return true;
}

void NameReader::read_assigned(const Name& name, size_t sign, size_t value) {
  const std::string word = lower(source_.of(name.span));
  // In `TOKEN= make`, nothing is assigned. In `grep "token=" file`, the quote closes a string.
  if (source_[sign] == '=' && sign == name.span.to && value > sign + 1 &&
      source_[sign + 1] == ' ' && !source_.literal_at(value, 0))
    return hide_if_secret(Secrecy::perhaps, value);
  if (contains("\"'", source_[value]) && source_[value] == source_[name.span.from - 1] &&
      sign == name.span.to && is_space(source_[value + 1]))
    return;
  if (const size_t end = source_.skip("|>+-", value); contains("\r\n", source_[end]))
    return read_lines_below(name, end, end > value);
  if (word.ends_with("authorization") || word.ends_with("cookie")) return read_header(name, value);
  if (source_.literal_at(value, 0)) return hide_if_secret(name.secrecy, value);
  read_bare(name, sign, value);
}

void NameReader::read_bare(const Name& name, size_t sign, size_t value) {
  const bool spaced = source_[value - 1] == ' ';
  if (source_[value] == '`' && spaced) {
    const size_t end = source_.find("` \n", value + 1);
    if (source_[end] == '`' &&
        (name.secrecy == Secrecy::sure || looks_made_up(source_.of({value + 1, end}))))
      source_.hide_to("`", value + 1);
    return;
  }
  if (source_.refers(value)) return;
  const std::string_view word = source_.of(name.span);
  const bool variable =
      !spaced && std::ranges::all_of(word, [](char c) { return is_upper(c) || !is_alpha(c); });
  if (!variable) {
    const size_t callee = source_.from(value).starts_with("new ") ? value + 4
                          : source_.from(value).starts_with("[]") ? value + 2
                                                                  : value;
    const size_t open = source_.find("([{ \t\r\n\"'`&;|,=@#%", callee);
    const std::string_view called = source_.of({callee, open});
    if (contains("([{", source_[open]) &&
        (called.empty() ||
         contains(source_.of({open, source_.find("\n", open)}), source_[open] == '(' ? ')' : ']') ||
         is_space(source_[open + 1])) &&
        (!looks_made_up(called) || contains_any(called, ". _ ::")))
      return read_brackets(
          open, name.secrecy == Secrecy::sure && source_[open] == '(' && !looks_up(called));
    const size_t dot = called.find('.');
    if (dot != std::string_view::npos && one_of(called.substr(0, dot), kObjects)) return;
  }
  const std::string first = lower(trim(source_.value_at(value), ",}"));
  if (one_of(first, kNoValues)) return;
  const size_t line_end = source_.find("\r\n", value);
  const bool statement = source_[sign] == '=' && spaced && source_[line_end - 1] == ';';
  if (statement) return hide_if_secret(Secrecy::perhaps, value);
  if (one_of(first, "bearer basic token")) {
    if (source_[value + first.size()] == ' ') return source_.hide_value(value + first.size() + 1);
  }
  // In YAML and INI files a value runs to the end of the line, whatever signs it holds.
  if (name.secrecy == Secrecy::sure && spaced && indent_of(source_, name.span.from) &&
      source_[name.span.from] != '-') {
    const bool phrase = source_[sign] == ':' && contains_any(lower(word), "pass mnemonic value");
    return source_.hide_to(phrase ? "\r\n" : kBlanks, value);
  }
  hide_if_secret(name.secrecy, value);
}

// The scheme of `Authorization: Scheme credentials` stays, whatever it is called.
void NameReader::read_header(const Name& name, size_t value) {
  const auto literal = source_.literal_at(value, 0);
  size_t at = literal ? literal->from : value;
  char quote = source_[literal ? at - 1 : name.span.from - 1];
  if (!literal && source_[at] == '`' && source_[at - 1] == ' ') quote = source_[at++];
  const bool enclosed = contains("\"'`", quote) && (at > value || source_[name.span.to] != quote);
  const bool cookie = to_lower(source_[name.span.to - 1]) == 'e';
  const std::string_view first = source_.value_at(at);
  if (!cookie && is_scheme(first) && source_[at + first.size()] == ' ') {
    at = source_.skip(" ", at + first.size());
  } else if (!enclosed && !(cookie && contains(first, '='))) {
    return read_bare(name, value, value);
  }
  if (source_.refers(at) || source_[at] == '<') return;
  if (!enclosed) {
    const bool list = cookie || contains(trim(source_.value_at(at), "="), '=') ||
                      source_[source_.find(kValueEnds, at)] == '"';
    return list && source_[name.span.to] == ':' ? source_.hide_to("\r\n", at)
                                                : source_.hide_value(at);
  }
  // A substitution among the credentials is still a command.
  size_t end = at;
  while (end < source_.size() && source_[end] != quote && source_[end] != '\n' &&
         !source_.from(end).starts_with("$("))
    end += source_[end] == '\\' && source_[end - 1] == '=' ? 2 : 1;
  source_.hide({at, std::min(end, source_.size())});
}

// A YAML block, or a value that a formatter moved to the next line.
void NameReader::read_lines_below(const Name& name, size_t line_end, bool block) {
  const size_t first = source_.skip(kBlanks, line_end);
  if (!block) {
    const size_t value = source_.from(first).starts_with("- ") ? first + 2 : first;
    const auto literal = source_.literal_at(value);
    const size_t end = literal ? literal->to + 1 : source_.find(" \t\r\n:=", value);
    if (contains(":= ", source_[end]) || source_[first - 1] == '\n') return;
    return hide_if_secret(literal && value == first ? name.secrecy : Secrecy::perhaps, value);
  }
  const size_t depth = indent_of(source_, name.span.from).value_or(0);
  size_t end = first;
  for (size_t line = first; line < source_.size() && indent_of(source_, line).value_or(0) > depth &&
                            name.secrecy == Secrecy::sure;
       line = source_.skip(kBlanks, end))
    end = source_.find("\r\n", line, source_.size());
  source_.hide({first, end});
}

// The strings in a call's arguments, a list or an object.
void NameReader::read_brackets(size_t open, bool last_is_secret) {
  Span last;
  int depth = 0;
  for (size_t at = open; at < std::min(source_.size(), open + Source::kNear); ++at) {
    if (contains("([{", source_[at]) && ++depth > 3) break;
    if (contains(")]}", source_[at]) && --depth == 0) break;
    const auto literal = source_.literal_at(at);
    if (!literal) continue;
    const std::string_view text = source_.of(*literal);
    const bool field = source_[source_.skip("\\\"' ", literal->to)] == ':';
    if (!field && looks_made_up(text) && !contains(text, '@')) source_.hide_value(at);
    last = field || depth > 1 || contains(text, ' ') ? Span() : Span{at, literal->to};
    at = source_.skip("\\", literal->to);
  }
  if (last_is_secret && last.to > 0) source_.hide_value(last.from);
}

// With only a blank after the name: an option, a setting, SQL or prose.
void NameReader::read_phrase(const Name& name, size_t value) {
  const std::string_view word = source_.of(name.span);
  if (source_[value] == '-') return;
  if (word.starts_with('-')) return hide_if_secret(name.secrecy, value);
  const bool set = one_of(earlier(0), "set setx setenv ENV config -x -gx -Ux") ||
                   earlier(1) == "login" || word.starts_with("_auth") ||
                   one_of(word, "requirepass masterauth rootpw ConvertTo-SecureString");
  const bool compound = contains(word, '_') || contains(".:", source_[name.span.from - 1]) ||
                        earlier(1) == "login" || !one_of(earlier(0), "set config");
  bool stated = false;
  // "the password for staging is …"
  const bool detour = one_of(source_.value_at(value), "for of");
  for (size_t at = value, words = 0; words < (detour ? 5U : 1U) && !stated; ++words) {
    const std::string_view next = source_.value_at(at);
    at = source_.skip(" ", at + next.size());
    stated = one_of(next, "is is: was to") || (words > 0 && next.ends_with(':'));
    if (stated) value = at;
  }
  if (source_[value] == '`') ++value;
  const bool quoted = source_.literal_at(value, 0).has_value();
  const bool introduces = stated || earlier(0).starts_with("def") ||
                          source_[name.span.from - 1] == '@' ||
                          equals_any(word, {"by", "password"});
  if (name.secrecy == Secrecy::sure && ((set && compound && !stated) || (quoted && introduces)))
    return source_.hide_value(value);
  const std::string_view next = source_.value_at(value);
  if (equals_any(word, {"bearer"}) && next.size() >= 20) return source_.hide_value(value);
  if (name.secrecy == Secrecy::sure || stated || contains("\"'", source_[name.span.to]) ||
      equals_any(word, {"bearer", "key"}))
    hide_if_secret(Secrecy::perhaps, value);
}

void NameReader::hide_if_secret(Secrecy secrecy, size_t value) {
  const auto literal = source_.literal_at(value);
  if (secrecy == Secrecy::sure ||
      looks_made_up(literal ? source_.of(*literal) : source_.value_at(value)))
    source_.hide_value(value);
}

}  // namespace text::redaction
