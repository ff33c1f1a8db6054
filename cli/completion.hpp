#pragma once

#include <CLI/CLI.hpp>
#include <span>
#include <string>

namespace cli {

// What the last of `words` could become: one candidate a line, then a tab and its description.
std::string completions(const CLI::App& app, std::span<char* const> words);

}  // namespace cli
