#include "effects/tasks/justfile.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "text/strings.hpp"

namespace effects {
namespace {

// [a, b("x"), c: "y"]
void read_attributes(std::string_view line, Justfile::Texts& attributes) {
  for (const std::string_view item : split_expressions(line.substr(1, line.rfind(']') - 1), ",")) {
    const size_t end = std::min(item.find_first_of("(:"), item.size());
    attributes[std::string(text::trim(item.substr(0, end)))] =
        text::trim(item.substr(end), "(): \t");
  }
}

// name a b="x": first (second a) && last
std::optional<std::pair<std::string, Justfile::Recipe>> read_header(std::string_view line) {
  const auto halves = split_expressions(line, ":");
  const auto head = halves.empty() ? halves : split_expressions(halves[0], " \t");
  if (head.empty() || halves[0].size() == line.size()) return std::nullopt;
  Justfile::Recipe recipe{.parameters = {head.begin() + 1, head.end()}};
  for (const std::string_view needed :
       split_expressions(line.substr(halves[0].size() + 1), " \t&")) {
    const auto words = split_expressions(
        needed[0] == '(' ? needed.substr(1, needed.size() - 2) : needed, text::kBlanks);
    if (!words.empty()) recipe.dependencies.emplace_back(words.begin(), words.end());
  }
  return {{std::string(text::trim(head[0], "@")), std::move(recipe)}};
}

// Where the string that opens at `start` closes; npos if it does not.
size_t end_of_string(std::string_view text, size_t start) {
  const std::string triple(3, text[start]);
  const std::string_view quote = text.substr(start, text.substr(start).starts_with(triple) ? 3 : 1);
  for (size_t i = start + quote.size(); i < text.size(); ++i) {
    if (text.substr(i).starts_with(quote)) return i + quote.size() - 1;
    if (text[i] == '\\' && quote[0] == '"') ++i;
  }
  return std::string_view::npos;
}

// The first line; for an item, with those that its strings and brackets run on to.
std::string_view take_line(std::string_view& rest) {
  const bool is_item = !text::is_space(rest[0]);
  size_t end = 0;
  for (int depth = 0; end < rest.size() && (rest[end] != '\n' || depth > 0); ++end) {
    if (!is_item) continue;
    const char c = rest[end];
    if (c == '#') end = std::min(rest.find('\n', end), rest.size()) - 1;
    if (text::contains("\"'`", c)) end = std::min(end_of_string(rest, end), rest.size() - 1);
    depth += text::contains("({[", c) ? 1 : text::contains(")}]", c) ? -1 : 0;
  }
  const std::string_view line = rest.substr(0, end);
  rest.remove_prefix(std::min(end + 1, rest.size()));
  return line;
}

}  // namespace

std::vector<std::string_view> split_expressions(std::string_view text,
                                                std::string_view separators) {
  std::vector<std::string_view> pieces;
  size_t start = 0;
  int depth = 0;
  for (size_t i = 0; i <= text.size(); ++i) {
    const bool ends = i == text.size() || text[i] == '#';
    if (ends || (depth == 0 && text::contains(separators, text[i]))) {
      if (i > start) pieces.push_back(text.substr(start, i - start));
      if (ends) break;
      start = i + 1;
    } else if (text::contains("\"'`", text[i])) {
      i = std::min(end_of_string(text, i), text.size() - 1);
    } else {
      depth += text[i] == '(' ? 1 : text[i] == ')' ? -1 : 0;
    }
  }
  return pieces;
}

std::vector<std::string> Justfile::read(std::string_view source) {
  std::vector<std::string> imports;
  Recipe* open = nullptr;
  Texts attributes;
  const std::string joined = text::replace_all(source, "\\\n", " ");
  Texts assigned;  // The last in a file counts, but not over those of the file that imports it.
  for (std::string_view rest = joined; !rest.empty();) {
    const std::string_view line = take_line(rest);
    if (text::trim(line).empty() || line[0] == '#') continue;
    if (text::is_space(line[0])) {
      if (open != nullptr) open->lines.emplace_back(text::trim(line));
      continue;
    }
    open = nullptr;
    if (line[0] == '[') {
      read_attributes(line, attributes);
      continue;
    }
    Texts own = std::exchange(attributes, {});
    const std::string_view bare = text::trim(split_expressions(line, "")[0]);
    const size_t mark = bare.find(":=");
    const bool assigns = mark != std::string_view::npos && mark < bare.find_first_of("\"'`");
    const auto words = split_expressions(bare.substr(0, assigns ? mark : bare.size()), " \t");
    const std::string name(words.empty() ? "" : words.back());
    const std::string value(assigns ? text::trim(bare.substr(mark + 2)) : "true");
    auto recipe = assigns ? std::nullopt : read_header(bare);
    const std::string_view keyword = words.size() == 2 ? words[0] : "";
    if (recipe) {
      if (first.empty() || own.contains("default")) first = recipe->first;
      recipe->second.attributes = std::move(own);
      open = &recipes.insert(std::move(*recipe))->second;
    } else if (keyword.starts_with("import")) {
      imports.push_back(name);
    } else if (keyword == "set" || assigns) {
      (keyword == "set" ? settings : keyword == "alias" ? aliases : assigned)[name] = value;
      if (keyword == "export") exported.insert(name);
    }
  }
  variables.merge(assigned);
  return imports;
}

}  // namespace effects
