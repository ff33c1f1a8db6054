#include "text/secrets.hpp"

#include <algorithm>

#include "text/redact.hpp"
#include "text/strings.hpp"

namespace text {
namespace {

// Shorter values, such as a card's three digits, are hidden only where they stand alone.
constexpr size_t kShortestAnywhere = 4;
constexpr size_t kShortestCut = 8;  // Of the start of a value, where a text breaks off.

int hex_digit(char c) {
  const size_t value = std::string_view("0123456789abcdef").find(to_lower(c));
  return value == std::string_view::npos ? -1 : static_cast<int>(value);
}

// The length of `secret` at the start of `rest`, whatever its percent-encoding. Case counts only in
// a plain word, so that a password such as "password" leaves the labels of its form readable.
size_t spelled_length(std::string_view rest, std::string_view secret, bool may_be_cut) {
  size_t at = 0;
  bool recased = false;
  for (const char wanted : secret) {
    if (at == rest.size() || rest.substr(at) == "…")
      return may_be_cut && !recased && at >= kShortestCut ? at : 0;
    const bool escape = rest[at] == '%' && at + 2 < rest.size() && hex_digit(rest[at + 1]) >= 0 &&
                        hex_digit(rest[at + 2]) >= 0;
    if (escape && hex_digit(rest[at + 1]) * 16 + hex_digit(rest[at + 2]) ==
                      static_cast<unsigned char>(wanted)) {
      at += 3;
    } else if (to_lower(rest[at]) == to_lower(wanted) || (wanted == ' ' && rest[at] == '+')) {
      recased = recased || rest[at] != wanted;
      ++at;
    } else {
      return 0;
    }
  }
  return recased && std::ranges::all_of(secret, is_alpha) ? 0 : at;
}

std::string rejoined(std::string_view value, std::string_view separators, std::string_view gap) {
  std::string result;
  for (const std::string_view piece : split(value, separators)) {
    result.append(result.empty() ? "" : gap).append(piece);
  }
  return result;
}

bool is_card_number(std::string_view value) {
  const std::string digits = rejoined(value, " -", "");
  if (!all_digits(digits) || digits.size() < 14 || digits.size() > 19) return false;
  int sum = 0;
  for (size_t place = 0; place < digits.size(); ++place) {
    const int digit = (digits[digits.size() - 1 - place] - '0') * (place % 2 == 0 ? 1 : 2);
    sum += digit / 10 + digit % 10;
  }
  return sum % 10 == 0;
}

}  // namespace

bool is_secret_value(std::string_view name, std::string_view value) {
  const std::string word = lower(replace_all(name, " ", "_"));
  const bool on_forms =
      one_of(word.substr(word.find_last_of("_-.") + 1), "pw pwd pin passcode totp ssn iban");
  return on_forms || is_secret_name(word) || is_card_number(value) ||
         (!contains(value, " ") && redact(value) != value);
}

void Secrets::add(std::string_view value) {
  std::vector<std::string> forms{std::string(value), rejoined(value, kBlanks, " ")};
  const std::string quoted =
      dump(Json(std::string(value)));  // As a page or its console shows JSON.
  forms.push_back(quoted.substr(1, quoted.size() - 2));
  if (is_card_number(value)) {
    std::string digits = forms.emplace_back(rejoined(value, " -", ""));
    for (size_t at = 4; at < digits.size(); at += 5) digits.insert(at, " ");
    forms.push_back(digits);
    forms.push_back(replace_all(digits, " ", "-"));
  }
  for (std::string& form : forms) {
    if (!trim(form).empty() && std::ranges::count(spellings_, form) == 0) {
      spellings_.push_back(std::move(form));
    }
  }
  std::ranges::stable_sort(spellings_, std::greater(), &std::string::size);
}

std::string Secrets::scrub(std::string_view source) const {
  if (spellings_.empty()) return std::string(source);
  const auto joins = [&](size_t at) { return at < source.size() && is_alnum(source[at]); };
  // A short text is whole: the label "Password" is not the start of "Password1".
  const bool may_be_cut = source.size() >= 64 || source.ends_with("…");
  std::string result;
  for (size_t at = 0; at < source.size();) {
    size_t length = 0;
    for (const std::string& secret : spellings_) {
      length = spelled_length(source.substr(at), secret, may_be_cut);
      if (length > 0 && secret.size() < kShortestAnywhere &&
          (joins(at - 1) || joins(at + length))) {
        length = 0;
      }
      if (length > 0) break;
    }
    result.append(length > 0 ? kRedacted : source.substr(at, 1));
    at += std::max<size_t>(length, 1);
  }
  return result;
}

Json Secrets::scrub_json(const Json& value) const {
  if (value.is_string()) return scrub(value.get_ref<const std::string&>());
  Json result = value;
  if (!value.is_structured()) return result;
  for (const auto& [key, item] : result.items()) {
    // Our own words, which a password such as "done" must not spoil.
    if (!one_of(key, "status operation run") || !item.is_string()) item = scrub_json(item);
  }
  return result;
}

std::string Secrets::redact(std::string_view source) const {
  return text::redact(scrub(source));
}

}  // namespace text
