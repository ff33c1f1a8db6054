#include "text/redact.hpp"

#include <algorithm>

#include "text/redact/commands.hpp"
#include "text/redact/names.hpp"
#include "text/strings.hpp"

namespace text {
namespace {

using redaction::Source;
using redaction::Span;

constexpr size_t kShortestKnown = 4;
constexpr size_t kMostFound = 64;  // Each costs a search of whatever it is then hidden in.

bool is_token_character(char c) {
  return is_word(c) || c == '-';
}

// `at` follows the `://` of an address.
void read_authority(Source& source, size_t at) {
  constexpr std::string_view kEnds = " \t\r\n\"'";
  std::string_view authority = source.of({at, source.find(" \t\r\n\"'/", at, source.size())});
  // What follows a colon is a port, or else a password with a slash in it.
  if (const size_t colon = authority.find(':');
      colon != std::string_view::npos && !contains(authority, '@') &&
      !contains_any(authority, "$ [ {") && !all_digits(authority.substr(colon + 1)))
    authority = source.of({at, source.find(kEnds, at)});
  const size_t sign = authority.rfind('@');
  if (sign != std::string_view::npos && authority.substr(0, sign) != "git") {
    source.hide({at, at + sign});
  } else if (authority == "hooks.slack.com" || source.from(at).starts_with("discord.com/api/web")) {
    source.hide_to(redaction::kValueEnds, at + authority.size() + 1);
  }
}

// `user:password@host` with no scheme before it. `at` follows the colon.
void read_login(Source& source, size_t at) {
  const size_t sign = source.find("@:/ \t\r\n\"'", at);
  if (source[sign] != '@' || !is_alpha(source[sign + 1]) || source.from(sign).starts_with("@sha"))
    return;
  if (redaction::looks_made_up(source.of({at, sign})) || source.from(sign).starts_with("@tcp("))
    source.hide_to("@", at);
}

bool read_private_key(Source& source, size_t start) {
  const std::string_view rest = source.from(start);
  if (!rest.starts_with("-----BEGIN") || !contains(rest.substr(0, 60), "PRIVATE KEY")) return false;
  const size_t footer = rest.find("-----END");
  const size_t end = footer == std::string_view::npos ? footer : rest.find("-----", footer + 8);
  source.hide({start, end == std::string_view::npos ? source.size() : start + end + 5});
  return true;
}

// Hides a word that is a secret by its shape alone.
bool read_token(Source& source, Span word) {
  const std::string_view text = source.of(word);
  if (text[0] == '-' && read_private_key(source, word.from)) return true;
  if (source[word.to] == '.' && (text.starts_with("eyJ") || one_of(text, "ya29 SG hvs"))) {
    size_t end = word.to;
    while (is_token_character(source[end]) || source[end] == '.') ++end;
    if (end - word.from >= 24) {
      source.hide({word.from, end});
      return true;
    }
  }
  if (!redaction::is_token(text)) return false;
  source.hide(word);
  return true;
}

std::vector<Span> find_secrets(std::string_view text) {
  Source source(text);
  redaction::NameReader names(source);
  redaction::CommandReader commands(source);
  size_t command_start = 0;
  for (size_t at = 0; (at = source.past_hidden(at)) < text.size();) {
    const size_t start = at++;
    const char c = text[start];
    if (is_token_character(c)) {
      while (is_token_character(source[at])) ++at;
      if (read_token(source, {start, at})) continue;
      commands.read({start, at});
      names.read({start, at});
    } else if (c == ':') {
      if (source.from(at).starts_with("//")) read_authority(source, at + 2);
      if (is_word(source[start - 1])) read_login(source, at);
    } else if (c == '<' && source[at] == '<' && source[start - 1] != '<') {
      commands.read_pipeline(command_start);
    } else if (c == '\\' && source[at] == 'n') {
      ++at;  // A line break inside a string is no part of the next word.
    } else if (contains(";&|", c) || (c == '\n' && source[start - 1] != '\\')) {
      command_start = at;
    }
  }
  return std::move(source).hidden();
}

bool names_secret(const Json& value) {
  return value.is_string() && is_secret_name(value.get_ref<const std::string&>()) &&
         !contains(value.get_ref<const std::string&>(), ' ');
}

Json redact_array(const Json& array, std::span<const std::string> known) {
  Json result = Json::array();
  bool after_option = false;
  for (const Json& item : array) {
    result.push_back(after_option ? Json(kRedacted) : redact_json(item, known));
    after_option = names_secret(item) && item.get_ref<const std::string&>().starts_with('-') &&
                   !contains(item.get_ref<const std::string&>(), '=');
  }
  return result;
}

Json redact_object(const Json& object, std::span<const std::string> known) {
  bool secret_record = false;
  for (const auto& [key, item] : object.items())
    secret_record = secret_record || (redaction::is_name_field(key) && names_secret(item));
  Json result = Json::object();
  for (const auto& [key, item] : object.items()) {
    const redaction::Secrecy secrecy = redaction::secrecy_of(key);
    const bool secret = secrecy == redaction::Secrecy::sure ||
                        (secret_record && redaction::is_value_field(key)) ||
                        (secrecy == redaction::Secrecy::perhaps && item.is_string() &&
                         redaction::looks_made_up(item.get_ref<const std::string&>()));
    result[redact(key, known)] =
        secret && !item.is_boolean() ? Json(kRedacted) : redact_json(item, known);
  }
  return result;
}

}  // namespace

bool is_secret_name(std::string_view name) {
  return redaction::secrecy_of(name) == redaction::Secrecy::sure;
}

std::string redact(std::string_view source, std::span<const std::string> known) {
  std::string result;
  size_t copied = 0;
  for (const Span span : find_secrets(source)) {
    result.append(source.substr(copied, span.from - copied)).append(kRedacted);
    copied = span.to;
  }
  result.append(source.substr(copied));
  for (const std::string& secret : known) {
    if (secret.size() >= kShortestKnown && contains(result, secret)) {
      result = replace_all(result, secret, kRedacted);
    }
  }
  return result;
}

std::vector<std::string> secrets_in(std::string_view source) {
  std::vector<std::string> found;
  for (const Span span : find_secrets(source)) {
    if (found.size() == kMostFound) break;
    found.emplace_back(source.substr(span.from, span.to - span.from));
  }
  return found;
}

Json redact_json(const Json& value, std::span<const std::string> known) {
  if (value.is_string()) return redact(value.get_ref<const std::string&>(), known);
  if (value.is_array()) return redact_array(value, known);
  return value.is_object() ? redact_object(value, known) : value;
}

}  // namespace text
