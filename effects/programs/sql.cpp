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

bool sql_destroys(std::string_view statements) {
  return std::ranges::any_of(statements_in(statements), destroys);
}

void read_sql(ProgramCall& call, const Value& statements) {
  const auto nested = call.shell.deeper();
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
