#include "project/leaks.hpp"

#include <algorithm>
#include <set>

#include "project/work.hpp"
#include "text/redact.hpp"
#include "text/redact/shapes.hpp"
#include "text/strings.hpp"
#include "text/url.hpp"

namespace project {
namespace {

constexpr size_t kShortestKnown = 8;
constexpr size_t kShortestNamed = 16;
constexpr size_t kLongestLine = 4000;

bool is_placeholder(std::string_view value) {
  constexpr size_t kFewestLetters = 6;
  return text::contains_any(
             text::lower(value),
             "example dummy test fake mock sample placeholder changeme change-me your redacted "
             "xxxx 0000 12345 abcde password secret todo ${ {{ < ...") ||
         std::set<char>(value.begin(), value.end()).size() < kFewestLetters;
}

// What introduces the value says that it is one: `api_key = "`, `Bearer `, `postgres://app:`.
bool is_introduced(std::string_view line, std::string_view value) {
  const size_t at = line.find(value);
  const auto before = text::split(line.substr(0, at), " \t\"'`=:(,[]{}");
  if (at == std::string_view::npos || before.empty()) return false;
  const std::string_view after = line.substr(at + value.size());
  if (after.starts_with('@'))
    return !text::is_loopback(text::host_of("x://" + std::string(after.substr(1)))) &&
           text::contains(after.substr(0, after.find('/')), '.');
  return value.size() >= kShortestNamed && text::redaction::looks_made_up(value) &&
         std::ranges::any_of(value, text::is_digit) &&
         (text::one_of(before.back(), "Bearer Basic") || text::is_secret_name(before.back()));
}

}  // namespace

void add_secrets_of(std::string_view name, std::string_view text, std::vector<KnownSecret>& known) {
  for (const std::string_view line : text::lines(text)) {
    const auto words = text::split(line.substr(0, line.find_first_of("=:")), " \t\"'");
    for (std::string& value : text::secrets_in(line)) {
      if (value.size() >= kShortestKnown && !words.empty() && !is_placeholder(value) &&
          !std::ranges::all_of(value, text::is_alpha))
        known.push_back({std::move(value), "the value of " + text::redact(words.back()) + " in " +
                                               std::string(name)});
    }
  }
}

std::vector<KnownSecret> leaks_in(std::string_view path, std::string_view text,
                                  const std::vector<KnownSecret>& known) {
  std::vector<KnownSecret> leaks;
  std::ranges::copy_if(known, std::back_inserter(leaks), [&](const KnownSecret& secret) {
    return text::contains(text, secret.value);
  });
  // Tests have keys and passwords that were made for them.
  const bool is_fixture = is_test_path(path) || text::contains_any(path, "fixture mock");
  const size_t key = is_fixture ? std::string_view::npos : text.find("PRIVATE KEY-----");
  const auto body = key == std::string_view::npos
                        ? std::vector<std::string_view>()
                        : text::split(text.substr(key + 16, 200), " \r\n\\\"'");
  if (!body.empty() && body[0].size() >= 60)
    leaks.push_back({std::string(body[0]), "a private key"});
  for (const std::string_view line : text::lines(text)) {
    for (std::string& value :
         line.size() > kLongestLine ? std::vector<std::string>() : text::secrets_in(line)) {
      const bool issued =
          text::redaction::has_known_issuer(value) && std::ranges::any_of(value, text::is_digit);
      if (!is_placeholder(value) && (issued || (!is_fixture && is_introduced(line, value))))
        leaks.push_back({std::move(value), issued ? "a token" : "a password or a key"});
    }
  }
  return leaks;
}

}  // namespace project
