#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace project {

// What signs the user in to one kind of service. Each field is a list, with spaces between.
struct Credentials {
  std::string_view needed_by;  // Patterns on a program's name and its arguments, joined by @.
  std::string_view stores;     // Files and folders in the home folder.
  std::string_view variables;  // Patterns.
};

std::span<const Credentials> kinds_of_credentials();

// All the stores, as paths. They need not exist.
std::vector<std::string> credential_stores(const std::string& home);

}  // namespace project
