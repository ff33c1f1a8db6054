#include <algorithm>

#include "effects/catalogue.hpp"
#include "effects/programs/languages.hpp"
#include "effects/programs/scripts.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

// In lower case, without comments and the contents of strings. A quoted name stays, but starts
// neither of those. Dialects differ on whether a backslash escapes a quote, so both are read.
std::string bare_sql(std::string_view source, bool with_escapes) {
  std::string code;
  for (size_t i = 0; i < source.size(); ++i) {
    const std::string_view rest = source.substr(i);
    if (text::contains("\"`[", rest[0])) {
      const size_t length =
          std::min(rest.find(rest[0] == '[' ? ']' : rest[0], 1), rest.size() - 1) + 1;
      code += text::lower(rest.substr(0, length));
      i += length - 1;
      continue;
    }
    if (rest[0] == '\'' && with_escapes) {
      for (++i; i < source.size() && source[i] != '\'';) i += source[i] == '\\' ? 2 : 1;
      code += ' ';
      continue;
    }
    const std::string_view end = rest[0] == '\''                                      ? "'"
                                 : rest.starts_with("--")                             ? "\n"
                                 : rest.starts_with("/*") && !rest.starts_with("/*!") ? "*/"
                                                                                      : "";
    code += end.empty() ? text::to_lower(rest[0]) : ' ';
    if (!end.empty()) i = std::min(source.find(end, i + 1), source.size()) + end.size() - 1;
  }
  return code;
}

std::vector<std::string> statements_in(std::string_view source) {
  std::string code = bare_sql(source, false);
  if (text::contains(source, "\\'")) code += ';' + bare_sql(source, true);
  const auto pieces = text::split(code, code.starts_with('.') ? ";\n" : ";");
  return {pieces.begin(), pieces.end()};
}

bool destroys(std::string_view statement) {
  const auto words = text::split(statement, " \t\r\n().,\"{}");
  for (size_t i = 0; i < words.size(); ++i) {
    const bool stands_alone = i > 0 && text::one_of(words[i - 1], "on for do before after or");
    if (is_listed(List::destructive_queries, words[i]) && !stands_alone) return true;
  }
  return false;
}

}  // namespace

bool sql_only_reads(std::string_view source) {
  // Dollar quotes, and comments that MySQL runs or does not end, are not followed by `bare_sql`.
  if (!Value{std::string(source)}.known() || text::contains_any(source, "$ /* -- # \\' \\\""))
    return false;
  source = text::trim(source);
  if (source.starts_with('\\')) {
    return !text::contains(source.substr(1), '\\') &&
           source.find_first_of("`\n") == std::string_view::npos &&
           text::matches_any(R"(\\d* \\l \\l+ \\list \\conninfo \\sf \\sv \\z \\x)",
                             text::split(source)[0]);
  }
  return std::ranges::all_of(
      statements_in(text::replace_all(source, "\\G", ";")), [](const std::string& statement) {
        const auto words = text::split(statement, " \t\r\n(),");
        if (words.empty()) return true;
        if (!text::one_of(words[0], "select with table values show explain describe desc") ||
            text::contains(statement, '\\') || text::contains(statement, ":="))
          return false;
        const auto changes = [&](std::string_view word) {
          return words[0] != "show" &&
                 text::one_of(word,
                              "insert update delete merge replace into create drop alter truncate "
                              "execute call lock copy share refresh");
        };
        if (std::ranges::any_of(words, changes)) return false;
        // Any function but the well-known ones may have effects.
        for (size_t open = 0; (open = statement.find('(', open + 1)) != std::string::npos;) {
          const size_t end = statement.find_last_not_of(text::kBlanks, open - 1) + 1;
          size_t start = end;
          while (start > 0 && (text::is_word(statement[start - 1]) ||
                               text::contains(".\"`", statement[start - 1]) ||
                               (statement[start - 1] & 0x80) != 0))
            --start;
          if (start < end &&
              !is_listed(List::harmless_sql_calls, statement.substr(start, end - start)))
            return false;
        }
        return true;
      });
}

bool sql_destroys(std::string_view statements) {
  return std::ranges::any_of(statements_in(statements), destroys);
}

void read_sql(ProgramCall& call, const Value& statements) {
  const auto nested = call.shell.deeper();
  call.plan().frame().statements.push_back(statements.text);
  if (statements.taint.download)
    return call.plan().opaque(Cause::downloaded_code, "downloaded statements");
  if (statements.text.starts_with(kAnyText))
    return call.plan().opaque(
        Cause::hidden_command,
        "the statements given to " + call.invocation.program + " are not known");
  call.spend(statements.text.size() / 256);
  for (const std::string_view line : text::lines(statements.text)) {
    for (const std::string_view escape : {".shell ", ".system ", "\\! ", "system "}) {
      if (text::trim(line).starts_with(escape))
        call.shell.run_child({std::string(text::trim(line).substr(escape.size()))}, call.scope, {},
                             {});
    }
    const auto words = text::split(line, " \t;'\"");
    if (words.size() == 2 && text::one_of(words[0], ".read \\i \\include source"))
      read_sql(call, stored_text(call, {std::string(words[1])}));
    if (words.size() >= 2 && text::one_of(words[0], ".output .once .backup .save \\o \\out") &&
        words.back() != "stdout")
      call.will().write(call.path({std::string(words.back())}), Writing::replace);
  }
  for (const std::string& piece : statements_in(statements.text)) {
    const std::string_view statement = text::trim(piece);
    if (destroys(statement)) return call.plan().opaque(Cause::wiping_code, shown(statements.text));
    const bool reads =
        text::matches_any(
            "select* with* explain* .tables* .schema* .indexes* .headers* .mode* "
            "pragma?table_info*",
            statement) &&
        !text::contains_any(
            statement,
            "writefile readfile load_extension edit( insert replace fts3_tokenizer \n. \x01");
    if (!statement.empty() && !reads)
      call.plan().opaque(Cause::inline_code, shown(statements.text));
  }
}

}  // namespace effects
