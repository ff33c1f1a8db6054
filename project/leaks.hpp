// Redaction hides whatever might be a secret, at no cost when it is wrong. A prompt has a cost, so
// this takes only what surely is one: a checksum, an id and a fixture's placeholder are not.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace project {

struct KnownSecret {
  std::string value;
  std::string title;  // For people: "the value of API_KEY in .env".
};

// The secrets that a file of settings such as .env holds.
void add_secrets_of(std::string_view name, std::string_view text, std::vector<KnownSecret>& known);

// The secrets in text that is about to be published in the file `path`, seen from the project.
std::vector<KnownSecret> leaks_in(std::string_view path, std::string_view text,
                                  const std::vector<KnownSecret>& known);

}  // namespace project
