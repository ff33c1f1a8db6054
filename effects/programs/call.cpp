#include "effects/programs/call.hpp"

#include <algorithm>

#include "text/strings.hpp"

namespace effects {

std::string ProgramCall::real_path(const Value& name) const {
  const Value whole = path(name);
  return whole.known() && !plan().remote() ? files().resolve(whole.text).value_or("") : "";
}

bool ProgramCall::in_project(const Value& name) const {
  const Value whole = path(name);
  const auto targets = plan().remote() ? std::nullopt : files().locate(whole, true);
  return targets && std::ranges::all_of(*targets, [&](const Location& target) {
           return layout().zone_of(target.path) == Zone::project;
         });
}

bool is_input(const Value& name) {
  return text::one_of(name.text, "- /dev/stdin /dev/fd/0");
}

Value ProgramCall::read(const Value& name) {
  Value content = !is_input(name) ? will().read(path(name)) : io.in != nullptr ? *io.in : Value();
  taint.add(content.taint);
  return content;
}

Values substituted(const Values& words, std::string_view mark, const Value& item) {
  Values result = words;
  for (Value& word : result) {
    if (!text::contains(word.text, mark)) continue;
    if (word.text.size() * item.text.size() > (size_t{1} << 24))
      throw TooComplex{"an argument grows too long"};
    word.text = text::replace_all(word.text, mark, item.text);
    word.taint.add(item.taint);
  }
  return result;
}

}  // namespace effects
