#include "browser/loop/request_effect.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "browser/loop/wording.hpp"
#include "text/strings.hpp"
#include "text/url.hpp"

namespace browser {
namespace {

constexpr size_t kLongestCommand = 4;  // Words. More are a title, as in /how-to-delete-a-branch.

constexpr size_t kShortestHash = 16;

using Fields = std::vector<std::pair<std::string, std::string>>;

// `deleteUser`, `delete_user` and `users.delete` alike, each word in the singular.
Words words_of_name(std::string_view name) {
  std::string spaced;
  for (size_t at = 0; at < name.size(); ++at) {
    if (at > 0 && text::is_upper(name[at]) && !text::is_upper(name[at - 1])) spaced += ' ';
    spaced += name[at];
  }
  Words words = words_of(spaced);
  for (std::string& word : words) {
    if (word.size() > 3 && word.ends_with('s')) word.pop_back();
  }
  return words;
}

RequestEffect effect_of_name(const Words& words) {
  if (words.empty() || words.size() > kLongestCommand || has_any(words, "cart basket") ||
      has_any(words, "get list search update set edit save preview can", 1)) {
    return {};
  }
  const auto verb = [](const std::string& word) { return effect_of_words({word}, 1); };
  const bool deletes = verb(words.front()) == kDeletes || verb(words.back()) == kDeletes;
  if (deletes) return {kDeletes, true};
  if (has_any(words, "remove trash")) return {kDeletes};
  if (words.size() == 1 && words[0] == "pay") return {kPays, true};
  // To post a payment or to create an order is to conclude one.
  Words command = words;
  if (words.size() == 1 || words[0] == "create") command.insert(command.begin(), "submit");
  const bool only_opens = words.back() == "checkout" && words.size() == 1;
  return {only_opens ? "" : effect_of_words(command, command.size())};
}

bool is_id(std::string_view segment) {
  return std::ranges::any_of(segment, text::is_digit);
}

std::vector<std::string_view> named_segments(std::string_view address) {
  auto segments = text::split(address.substr(0, address.find('?')), "/:");
  std::erase_if(segments, [](std::string_view one) { return is_id(one) || one == "api"; });
  return segments;
}

RequestEffect effect_of_path(std::string_view address) {
  const auto segments = named_segments(address);
  const auto is_cart = [](std::string_view one) { return text::one_of(one, "cart basket"); };
  if (segments.empty() || std::ranges::any_of(segments, is_cart)) return {};
  const Words last = words_of_name(segments.back());
  // Alone, /api/send is where analytics go.
  if (segments.size() == 1 && last == Words{"send"}) return {};
  RequestEffect found = effect_of_name(last);
  // A saved page's own name may start with the verb: /notes/delete-old-branches.
  if (last.size() > 2 && text::contains(segments.back(), '-')) found.certain = false;
  if (segments.size() == 1) return found;
  Words both = words_of_name(segments[segments.size() - 2]);
  if (both.size() == 1 && effect_of_words(both, 1) == kDeletes)
    return {kDeletes, true};  // /delete/ada
  if (!found.effect.empty() || !has_any(last, "place confirm complete finish cancel", 1))
    return found;
  both.insert(both.begin(), last.front());
  return {effect_of_words(both, 1)};
}

void add_form_fields(std::string_view encoded, Fields& fields) {
  for (const std::string_view pair : text::split(encoded, "&")) {
    const size_t sign = std::min(pair.find('='), pair.size());
    fields.emplace_back(
        text::replace_all(text::replace_all(pair.substr(0, sign), "%5B", "["), "%5D", "]"),
        pair.substr(std::min(sign + 1, pair.size())));
  }
}

void add_multipart_fields(std::string_view body, Fields& fields) {
  constexpr std::string_view kName = "form-data; name=\"";
  for (size_t at = 0; (at = body.find(kName, at)) != std::string_view::npos;) {
    at += kName.size();
    const size_t value = body.find("\r\n\r\n", at);
    if (value == std::string_view::npos) break;
    const std::string_view rest = body.substr(value + 4);
    fields.emplace_back(body.substr(at, body.find('"', at) - at), rest.substr(0, rest.find('\r')));
  }
}

// Only the top level, of one object or of a batch: what lies deeper is the data being saved.
void add_json_fields(const Json& body, Fields& fields) {
  for (const Json& object : body.is_array() ? body : Json::array({body})) {
    if (!object.is_object()) continue;
    for (const auto& [name, value] : object.items()) {
      if (value.is_structured()) continue;
      fields.emplace_back(name, value.is_string() ? value.get<std::string>() : text::dump(value));
    }
  }
}

Fields fields_of(const Outgoing& request) {
  Fields fields;
  const size_t mark = request.url.find('?');
  if (mark != std::string::npos)
    add_form_fields(std::string_view(request.url).substr(mark + 1), fields);
  if (request.body.starts_with("--")) {
    add_multipart_fields(request.body, fields);
  } else if (const auto json = text::parse_json(request.body)) {
    add_json_fields(*json, fields);
  } else {
    add_form_fields(request.body, fields);
  }
  return fields;
}

// The fields that the mutations of a GraphQL document select, such as `deleteUser`.
std::vector<std::string_view> mutations_in(std::string_view document) {
  std::vector<std::string_view> names;
  bool mutates = false;
  int depth = 0;
  for (size_t at = 0; at < document.size(); ++at) {
    const char c = document[at];
    if (c == '"' || c == '#') {
      for (++at; at < document.size() && document[at] != (c == '"' ? '"' : '\n'); ++at) {
        if (document[at] == '\\') ++at;
      }
    } else if (text::contains("{(", c)) {
      ++depth;
    } else if (text::contains(")}", c)) {
      if (--depth == 0 && c == '}') mutates = false;
    } else if (text::is_word(c) || c == '$') {
      const size_t start = at;
      while (at + 1 < document.size() && text::is_word(document[at + 1])) ++at;
      const std::string_view word = document.substr(start, at + 1 - start);
      mutates = mutates || (depth == 0 && word == "mutation");
      if (mutates && depth == 1 && c != '$') names.push_back(word);
    }
  }
  return names;
}

void keep_graver(RequestEffect& found, RequestEffect other) {
  if (found.effect.empty() || (other.certain && !found.certain)) found = other;
}

RequestEffect effect_of_fields(const Fields& fields) {
  RequestEffect found;
  const bool has_query = std::ranges::count(fields, "query", &Fields::value_type::first) > 0;
  for (const auto& [name, value] : fields) {
    const bool is_set = !text::one_of(text::lower(value), "0 false off null no");
    // Django's and Rails's marks on the part of a form that is to go.
    if (is_set && !value.empty() && (name.ends_with("-DELETE") || name.ends_with("[_destroy]"))) {
      return {kDeletes, true};
    }
    if (is_set && text::one_of(name, "delete _delete destroy deleted trashed")) {
      keep_graver(found, {kDeletes});
    } else if (!value.empty() &&
               text::one_of(text::lower(name), "card_number cardnumber cvc cvv")) {
      keep_graver(found, {kPays});
    } else if (name == "query") {
      for (const auto mutation : mutations_in(value)) {
        keep_graver(found, effect_of_name(words_of_name(mutation)));
      }
    } else if (text::one_of(name, "action _action intent op operation cmd command method") ||
               (name == "operationName" && !has_query)) {
      // A bare noun here is a setting, as in method=email.
      const Words words = words_of_name(value);
      if (words.size() > 1 || effect_of_words(words, 1) == kDeletes ||
          has_any(words, "pay remove trash")) {
        keep_graver(found, {effect_of_name(words).effect});
      }
    }
  }
  return found;
}

}  // namespace

RequestEffect effect_of_request(const Outgoing& request) {
  if (text::one_of(request.method, "OPTIONS HEAD")) return {};
  const Fields fields = fields_of(request);
  const std::string_view address = text::after_origin(request.url);
  bool deletes = text::lower(request.method) == "delete";
  bool prefetches = false;
  for (const auto& [name, value] : request.headers.items()) {
    const std::string header = text::lower(name + ":" + text::dump(value));
    deletes = deletes || (header.starts_with("x-") && text::contains(header, "method") &&
                          header.ends_with(":\"delete\""));
    prefetches = prefetches || text::contains(header, "prefetch");
  }
  for (const auto& [name, value] : fields) {
    deletes = deletes || (text::lower(name) == "_method" && text::lower(value) == "delete");
  }
  if (deletes) {
    const std::string path = text::lower(address.substr(0, address.find('?')));
    const bool signs_out = text::contains_any(path, "logout log_out signout sign_out sign-out") ||
                           path.ends_with("/session");
    return signs_out ? RequestEffect() : RequestEffect{kDeletes, true};
  }
  RequestEffect found = effect_of_fields(fields);
  // PUT and PATCH store what their address names.
  if (!text::one_of(request.method, "PUT PATCH") || effect_of_path(address).certain) {
    keep_graver(found, effect_of_path(address));
  }
  if (request.method != "GET") return found;
  // A GET should change nothing. One that names a record and says "delete" may all the same.
  const auto is_number = [](std::string_view part) {
    return text::all_digits(part) || (is_id(part) && part.size() >= kShortestHash);
  };
  const bool may_delete = found.effect == kDeletes && !prefetches &&
                          std::ranges::any_of(text::split(address, "/?&="), is_number) &&
                          !text::contains_any(address, "/trash delete- remove-");
  return {may_delete ? kDeletes : ""};
}

}  // namespace browser
