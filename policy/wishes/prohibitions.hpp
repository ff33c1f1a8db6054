// What a person has plainly said not to do, in English. Only a command to the agent counts, and
// only with an object from a short list: "don't change the API" and "I don't push on Fridays"
// forbid nothing that code can check. Jev is asked about the rest.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace policy {

enum class Act { edit, remove, commit, push, pull_request, install };

struct Prohibition {
  Act act = Act::edit;
  std::string object;  // A path, a branch, or kTests. Empty for anything.
  std::string words;   // The sentence that says it.
  std::string source;  // The file of instructions; empty for a prompt.

  std::string key() const { return std::to_string(static_cast<int>(act)) + ' ' + object; }
};

inline constexpr std::string_view kTests = "the tests";

std::vector<Prohibition> prohibitions_in(std::string_view text);

// Whether the text asks for what was forbidden, or allows it: "Now push it", "you can commit".
bool lifts(std::string_view text, const Prohibition& prohibition);

}  // namespace policy
