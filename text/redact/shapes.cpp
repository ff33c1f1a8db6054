#include "text/redact/shapes.hpp"

#include <algorithm>
#include <array>

#include "text/strings.hpp"

namespace text::redaction {
namespace {

constexpr std::string_view kTokenPrefixes =
    "sk- sk_ rk_live_ rk_test_ pk_live_ whsec_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xoxb- "
    "xoxp- xoxa- xoxs- xoxr- xapp- AKIA ASIA AIza npm_ pypi- hf_ dop_v1_ dckr_pat_ shpat_ vck_ "
    "tsk_ gsk_ xai- lin_api_ sbp_ GOCSPX- AGE-SECRET-KEY-";

// Every name that `secrecy_of` knows holds one of these.
constexpr auto kStems = std::to_array<std::string_view>(
    {"pas", "pat", "pin", "psk", "pw",  "sec", "ses", "sid", "sig", "sal", "tok", "key",
     "cre", "coo", "cvv", "cvc", "aut", "dsn", "otp", "jwt", "bea", "hma", "mne"});

// Runs on every word of a text, so most letters are settled by one look in a table.
bool has_stem(std::string_view name) {
  static constexpr auto kSecondLetters = [] {
    std::array<unsigned, 32> table{};
    for (const std::string_view stem : kStems) table[stem[0] & 31] |= 1U << (stem[1] & 31);
    return table;
  }();
  for (size_t at = 0; at + 1 < name.size(); ++at) {
    if ((kSecondLetters[name[at] & 31] >> (name[at + 1] & 31) & 1) == 0) continue;
    for (const std::string_view stem : kStems) {
      if (std::ranges::equal(name.substr(at, stem.size()), stem, {}, to_lower)) return true;
    }
  }
  return false;
}

// The last part of db_pass, db-pass, db.pass or dbPass, without a number after it.
std::string_view last_part(std::string_view name) {
  while (!name.empty() && !is_alpha(name.back())) name.remove_suffix(1);
  size_t start = name.size();
  while (start > 0 && is_alpha(name[start - 1])) {
    --start;
    const bool after_small = start > 0 && !is_upper(name[start - 1]);
    const bool before_small = start + 1 < name.size() && !is_upper(name[start + 1]);
    if (is_upper(name[start]) && (after_small || before_small)) break;
  }
  return name.substr(start);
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

}  // namespace

Secrecy secrecy_of(std::string_view name) {
  using enum Secrecy;
  if (!has_stem(name) || name == "PWD" || name == "OLDPWD") return none;
  const std::string word = lower(name);
  const std::string last = lower(last_part(name));
  if (one_of(last, "file path dir stdin fd name url type sock count limit length ref")) return none;
  if (last == "id") return contains(word, "secret") ? perhaps : none;
  if (one_of(last, "pass pwd pat auth cookie authorization dsn cvv cvc otp psk mnemonic"))
    return sure;
  if (word.ends_with("token") || word.ends_with("-bearer") ||
      contains_any(
          word,
          "secret password passwd passphrase credential apikey accesskey privatekey token_") ||
      one_of(last,
             "dbpass pgpass sshpass storepass keypass srcstorepass deststorepass requirepass "
             "masterauth rootpw bindpw"))
    return sure;
  if (last == "key") {
    if (contains_any(word, "public primary foreign sort")) return none;
    // In camel case most keys belong to maps and caches.
    const bool separated = word.size() > 4 && !is_alnum(word[word.size() - 4]);
    return separated ||
                   contains_any(word, "sign crypt master account licen auth shared subscription")
               ? sure
               : perhaps;
  }
  const bool doubtful = one_of(last,
                               "keys tokens cookies creds pw pin passcode salt jwt bearer hmac sig "
                               "signature session sid sessionid jsessionid phpsessid") ||
                        word.ends_with("pass") || word.ends_with("key") ||
                        contains_any(word, "token api_key api-key");
  return doubtful ? perhaps : none;
}

bool has_known_issuer(std::string_view word) {
  const auto varied = [](char c) { return is_digit(c) || is_upper(c); };
  const bool one_run = word.size() - (word.find_last_of("-_") + 1) >= 16;
  return word.size() >= 16 && has_prefix(word, kTokenPrefixes) &&
         (one_run || std::ranges::any_of(word, varied));
}

bool is_token(std::string_view word) {
  return has_known_issuer(word) || (word.size() >= 16 && looks_random(word));
}

bool looks_made_up(std::string_view value) {
  if (value.size() < 6 || contains("/.~$-<{%*[(", value[0]) || contains(value, "://")) return false;
  const size_t dot = value.rfind('.');
  const bool file = dot != std::string_view::npos && dot + 1 < value.size() &&
                    value.size() - dot <= 5 && std::ranges::all_of(value.substr(dot + 1), is_alpha);
  const auto unusual = [](char c) { return is_digit(c) || contains("!@#", c); };
  return !file && std::ranges::none_of(value, is_space) && std::ranges::any_of(value, is_alpha) &&
         std::ranges::any_of(value, unusual);
}

}  // namespace text::redaction
