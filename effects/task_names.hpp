#pragma once

#include <string_view>

#include "effects/vocabulary.hpp"

// What a task's name says about it. db:drop, db-drop and dbDrop are the same two words.
namespace effects {

bool has_word_from(List list, std::string_view name);

// Whether it is named as a test, a build, a linter or a formatter, and as nothing more.
bool is_conventional(std::string_view name);

}  // namespace effects
