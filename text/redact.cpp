#include "text/redact.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "text/strings.hpp"

namespace text {
namespace {

constexpr std::string_view kTokenPrefixes =
    "sk- sk_ rk_live_ rk_test_ pk_live_ whsec_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xoxb- "
    "xoxp- xoxa- xoxs- xoxr- xapp- AKIA ASIA AIza npm_ pypi- hf_ dop_v1_ dckr_pat_ shpat_ vck_ "
    "tsk_ gsk_ xai- lin_api_ sbp_ GOCSPX- AGE-SECRET-KEY-";
constexpr std::string_view kDottedPrefixes = "eyJ ya29. SG. hvs.";
constexpr std::string_view kValueEnds = " \t\r\n\"'`&;|<>)";
constexpr size_t kShortestKnown = 4;
constexpr auto kPasswordFlags =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"mysql", "-p"},
                                                                  {"mysqldump", "-p"},
                                                                  {"mysqladmin", "-p"},
                                                                  {"mariadb", "-p"},
                                                                  {"sshpass", "-p"},
                                                                  {"mongo", "-p"},
                                                                  {"mongosh", "-p"},
                                                                  {"login", "-p"},
                                                                  {"redis-cli", "-a"},
                                                                  {"sqlcmd", "-P"}});

bool is_token_character(char c) {
  return is_word(c) || c == '-';
}

bool has_prefix(std::string_view word, std::string_view prefixes) {
  for (std::string_view prefix; !(prefix = take_piece(prefixes, " ")).empty();) {
    if (word.starts_with(prefix)) return true;
  }
  return false;
}

// Long, and switching between capitals, small letters and digits as no identifier does.
bool looks_random(std::string_view word) {
  if (word.size() < 30) return false;
  const auto kind = [](char c) { return is_upper(c) ? 0 : is_alpha(c) ? 1 : 2; };
  size_t switches = 0;
  for (size_t i = 1; i < word.size(); ++i) switches += kind(word[i]) != kind(word[i - 1]) ? 1 : 0;
  return switches * 100 >= word.size() * 45 && std::ranges::count_if(word, is_upper) >= 4 &&
         std::ranges::any_of(word, [](char c) { return is_alpha(c) && !is_upper(c); }) &&
         std::ranges::any_of(word, is_digit);
}

bool is_token(std::string_view word) {
  if (word.size() < 16) return false;
  const auto varied = [](char c) { return is_digit(c) || is_upper(c); };
  const bool one_run = word.size() - (word.find_last_of("-_") + 1) >= 16;
  return (has_prefix(word, kTokenPrefixes) && (one_run || std::ranges::any_of(word, varied))) ||
         looks_random(word);
}

class Redactor {
 public:
  explicit Redactor(std::string_view source) : source_(source) {}

  std::string run() && {
    while (at_ < source_.size()) {
      if (is_token_character(source_[at_])) {
        read_word();
      } else if (rest().starts_with("://")) {
        read_authority();
      } else {
        if (source_[at_] == '\n' && !source_.substr(0, at_).ends_with('\\')) password_flag_ = {};
        ++at_;
      }
    }
    return std::move(result_.append(source_.substr(copied_)));
  }

 private:
  std::string_view rest() const { return source_.substr(at_); }
  size_t find_end(std::string_view ends, size_t from) const {
    while (from < source_.size() && (is_word(source_[from]) || !contains(ends, source_[from])))
      ++from;
    return std::min(from, source_.size());
  }
  size_t skip(std::string_view characters, size_t from) const {
    while (from < source_.size() && contains(characters, source_[from])) ++from;
    return std::min(from, source_.size());
  }

  void hide(size_t from, size_t to) {
    if (from >= to || from < copied_) return;
    result_.append(source_.substr(copied_, from - copied_)).append(kRedacted);
    at_ = copied_ = to;
  }

  // A reference to a variable is no secret, and a substitution is a command Jev has to see.
  void hide_value(size_t from) {
    if (source_.substr(from).starts_with("\\\"")) ++from;
    if (from >= source_.size()) return;
    const char quote = source_[from];
    const bool quoted = quote == '"' || quote == '\'';
    if (quoted) ++from;
    const std::string_view value = source_.substr(from);
    if (quote != '\'' && (value.starts_with('$') || value.starts_with('`'))) return;
    if (value.starts_with(kRedacted)) return;
    if (!quoted) return hide(from, find_end(kValueEnds, from));
    size_t end = from;
    while (end < source_.size() && source_[end] != quote && source_[end] != '\n') ++end;
    hide(from, end);
  }

  void read_authority() {
    const size_t start = at_ += 3;
    const std::string_view authority =
        source_.substr(start, find_end(" \t\r\n/\"'", start) - start);
    const size_t sign = authority.rfind('@');
    if (sign != std::string_view::npos && authority.substr(0, sign) != "git") {
      hide(start, start + sign);
    } else if (one_of(authority, "hooks.slack.com") || rest().starts_with("discord.com/api/web")) {
      hide(start + authority.size() + 1, find_end(kValueEnds, start));
    }
  }

  bool read_private_key(size_t start) {
    const std::string_view header = source_.substr(start, 60);
    if (!header.starts_with("-----BEGIN") || !contains(header, "PRIVATE KEY")) return false;
    const size_t footer = source_.find("-----END", start);
    const size_t end =
        footer == std::string_view::npos ? footer : source_.find("-----", footer + 8);
    hide(start, end == std::string_view::npos ? source_.size() : end + 5);
    return true;
  }

  void read_word() {
    const size_t start = at_;
    while (at_ < source_.size() && is_token_character(source_[at_])) ++at_;
    const std::string_view word = source_.substr(start, at_ - start);
    if (word[0] == '-' && read_private_key(start)) return;
    if (rest().starts_with('.') && has_prefix(source_.substr(start, 5), kDottedPrefixes)) {
      size_t end = at_;
      while (end < source_.size() && (is_token_character(source_[end]) || source_[end] == '.')) {
        ++end;
      }
      if (end - start >= 24) return hide(start, end);
    }
    if (is_token(word)) return hide(start, at_);
    if (word[0] == '-') return read_option(word, start);
    if (word.size() < 2 || word.size() > 80) return;
    for (const auto& [program, flag] : kPasswordFlags) {
      if (word[0] == program[0] && word == program) password_flag_ = flag;
    }
    read_named_value(word, start);
  }

  void read_option(std::string_view option, size_t start) {
    const size_t value = skip(" =", at_);
    if (!password_flag_.empty() && option.starts_with(password_flag_)) {
      hide_value(option.size() > 2 ? start + 2 : value);
    } else if (one_of(option, "-u --user --proxy-user --auth")) {
      const size_t colon = find_end(" \n:", value);
      if (colon < source_.size() && source_[colon] == ':' &&
          !all_digits(source_.substr(colon + 1, find_end(kValueEnds, colon) - colon - 1))) {
        hide_value(colon + 1);
      }
    } else if (value > at_ && !source_.substr(value).starts_with('-') && is_secret_name(option)) {
      hide_value(value);
    }
  }

  // name=value, name: value, "name": "value", Bearer value, and "my password is value".
  void read_named_value(std::string_view name, size_t start) {
    const size_t sign = skip(" ", skip("\\\"'", at_));
    if (sign == source_.size()) return;
    if (source_[sign] == '=' || source_[sign] == ':') {
      const bool in_query = start > 0 && (source_[start - 1] == '?' || source_[start - 1] == '&');
      if (is_secret_name(name) || (in_query && one_of(lower(name), "key sig signature code"))) {
        hide_assigned(name, skip(" =:>", sign));
      }
    } else if (source_[at_] == ' ') {
      read_phrase(name, skip(" ", at_));
    }
  }

  void hide_assigned(std::string_view name, size_t value) {
    const std::string_view first = source_.substr(value, find_end(kValueEnds, value) - value);
    if (one_of(lower(first), "bearer basic token digest apikey")) {
      value = skip(" ", value + first.size());
    } else if (lower(name).ends_with("cookie") && !first.empty()) {
      return hide(value, find_end("\"'\r\n", value));
    }
    if (!one_of(first, "true false null")) hide_value(value);
  }

  // In prose the next word is a secret only when it does not look like a word.
  void read_phrase(std::string_view name, size_t value) {
    const bool stated = source_.substr(value).starts_with("is ");
    if (stated) value = skip(" ", value + 2);
    const bool quoted = value < source_.size() && (source_[value] == '\'' || source_[value] == '"');
    const std::string_view next = source_.substr(value, find_end(kValueEnds, value) - value);
    const bool odd = next.size() >= 6 && std::ranges::any_of(next, is_digit);
    if (!odd && !quoted && next.size() < 20) return;
    const std::string word = lower(name);
    const bool identified =
        word == "by" && lower(source_.substr(at_ < 13 ? 0 : at_ - 13, 10)) == "identified";
    const bool hidden = quoted
                            ? identified || word == "password" || (stated && is_secret_name(name))
                            : word == "bearer" || (stated && odd && word == "key") ||
                                  (is_secret_name(name) && (odd || contains(name, "_")));
    if (hidden) hide_value(value);
  }

  std::string_view source_;
  std::string result_;
  size_t at_ = 0;
  size_t copied_ = 0;
  std::string_view password_flag_;  // Set by a program on this line that takes one.
};

}  // namespace

bool is_secret_name(std::string_view name) {
  if (name == "PWD" || name == "OLDPWD") return false;
  const std::string word = lower(name);
  const std::string_view last = std::string_view(word).substr(word.find_last_of("_-.") + 1);
  if (one_of(last, "file path dir stdin name url type sock id count limit length")) return false;
  if (one_of(last, "pass pwd pat auth cookie authorization dsn cvv cvc otp")) return true;
  if (last == "key") return word != "key" && !contains_any(word, "public primary foreign sort");
  return word.ends_with("token") ||
         contains_any(word,
                      "secret password passwd passphrase credential apikey accesskey "
                      "privatekey token_");
}

std::string redact(std::string_view source, std::span<const std::string> known) {
  std::string result = Redactor(source).run();
  for (const std::string& secret : known) {
    if (secret.size() >= kShortestKnown && contains(result, secret)) {
      result = replace_all(result, secret, kRedacted);
    }
  }
  return result;
}

Json redact_json(const Json& value, std::span<const std::string> known) {
  if (value.is_string()) return redact(value.get_ref<const std::string&>(), known);
  if (!value.is_structured()) return value;
  Json result(value.type());
  for (const auto& [key, item] : value.items()) {
    if (value.is_array()) {
      result.push_back(redact_json(item, known));
    } else {
      const bool secret = !item.is_boolean() && is_secret_name(key);
      result[redact(key, known)] = secret ? Json(kRedacted) : redact_json(item, known);
    }
  }
  return result;
}

}  // namespace text
