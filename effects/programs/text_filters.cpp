// sed, awk and jq, each of which can also write files, run commands or print the environment.
#include <algorithm>

#include "effects/programs/languages.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

class SedReader {
 public:
  SedReader(ProgramCall& call, std::string_view script) : call_(call), rest_(script) {}

  // False if the script is not understood.
  bool read() {
    while (!rest_.empty()) {
      const char c = next();
      if (text::contains(" \t\n;,!$~+{}=dDgGhHlnNpPqQxzFIM", c) || text::is_digit(c) ||
          c == kAnyWord)
        continue;
      if (c == '/' || c == '\\') {
        if (!skip_to(c == '/' ? c : next(), true)) return false;
      } else if (c == 's' || c == 'y') {
        const char delimiter = next();
        if (!skip_to(delimiter, c == 's') || !skip_to(delimiter, false) || !read_flags())
          return false;
      } else if (text::contains(":btT", c)) {
        take_until(";\n");
      } else if (text::contains("#aic", c)) {
        while (take_until("\n").ends_with('\\') && c != '#' && !rest_.empty()) next();
      } else if (!read_outside_command(c)) {
        return false;
      }
    }
    return true;
  }

 private:
  char next() {
    if (rest_.empty()) return '\n';
    const char c = rest_[0];
    rest_.remove_prefix(1);
    return c;
  }

  std::string take_until(std::string_view ends) {
    const std::string_view text = rest_.substr(0, rest_.find_first_of(ends));
    rest_.remove_prefix(text.size());
    return std::string(text::trim(text));
  }

  bool skip_to(char delimiter, bool is_pattern) {
    while (!rest_.empty()) {
      const char c = next();
      if (c == delimiter) return true;
      if (c == '\\') next();
      if (c != '[' || !is_pattern) continue;
      if (rest_.starts_with('^')) next();
      if (rest_.starts_with(']')) next();
      for (char inner = 0; !rest_.empty() && (inner = next()) != ']';) {
        if (inner == '[' && rest_.starts_with(':'))
          rest_.remove_prefix(std::min(rest_.find(']'), rest_.size() - 1) + 1);
      }
    }
    return false;
  }

  bool read_flags() {
    while (!rest_.empty() && (text::contains("gpiImM ", rest_[0]) || text::is_digit(rest_[0])))
      next();
    return rest_.empty() || text::contains(";\n}#ew", rest_[0]);
  }

  bool read_outside_command(char c) {
    const Value argument{take_until("\n")};
    if (c == 'r' || c == 'R') call_.read(argument);
    if (c == 'w' || c == 'W') call_.will().write(call_.path(argument), Writing::replace);
    if (c == 'e')
      call_.shell.run_child(argument.text.empty() ? unknown_value() : argument, call_.scope, {},
                            {});
    return text::contains("rRwWe", c);
  }

  ProgramCall& call_;
  std::string_view rest_;
};

// An awk or jq program with its strings, and awk's regular expressions, emptied.
std::string without_literals(std::string_view program, bool with_patterns) {
  std::string code;
  char last = '(';
  for (size_t i = 0; i < program.size(); ++i) {
    const char c = program[i];
    code += c;
    if (c == '"' || (with_patterns && c == '/' && text::contains("(,~!&|{};\n=", last))) {
      for (++i; i < program.size() && program[i] != c && program[i] != '\n'; ++i) {
        if (!with_patterns && program.substr(i).starts_with("\\(")) return std::string(program);
        if (program[i] == '\\') ++i;
      }
    }
    if (c == '#' && with_patterns) i = std::min(program.find('\n', i), program.size()) - 1;
    if (c != ' ' && c != '\t') last = c;
  }
  return code;
}

// A ">" redirects only in a print statement, outside parentheses.
bool prints_to_file(std::string_view code) {
  for (const std::string_view statement : text::split(code, ";{}")) {
    int depth = 0;
    for (const char c : statement.substr(std::min(statement.find("print"), statement.size()))) {
      depth += c == '(' ? 1 : c == ')' ? -1 : 0;
      if (c == '>' && depth <= 0) return true;
    }
  }
  return false;
}

// print > "name" replaces a file; a name that is put together at run time is not followed.
void write_named_files(ProgramCall& call, std::string_view program) {
  for (size_t at = 0; (at = program.find('>', at)) != std::string_view::npos;) {
    const bool appends = program.substr(at).starts_with(">>");
    at = std::min(program.find_first_not_of("> \t", at), program.size());
    const size_t end = program.find('"', at + 1);
    if (!program.substr(at).starts_with('"') || end == std::string_view::npos) continue;
    const std::string_view after = text::trim(program.substr(end + 1, 16), " \t");
    if (!after.empty() && !text::contains(";}\n", after[0])) continue;
    call.will().write(call.path({std::string(program.substr(at + 1, end - at - 1))}),
                      appends ? Writing::append : Writing::replace);
  }
}

}  // namespace

bool sed_discards_input(const Invocation& invocation, const Value& script) {
  constexpr std::string_view kSweeping = R"(d *,$d *!d /^/d /./d /.\*/d [qQ] [0-9]*[qQ])";
  const auto sweeps = [&](std::string_view command) {
    command = text::trim(command);
    if (const size_t end = command.find(",$");
        end != std::string_view::npos && text::all_digits(command.substr(0, end)))
      command = text::trim(command.substr(end + 2));
    if (command.size() < 2 || command[0] != 's')
      return text::matches_any(kSweeping, text::replace_all(command, " ", ""));
    const auto parts = text::split(command.substr(2), command.substr(1, 1));
    return !parts.empty() && text::trim(parts[0], "^$") == ".*" && !text::contains(command, "&");
  };
  // The commands of a block apply only to the lines that it selects.
  const std::string_view outside = std::string_view(script.text).substr(0, script.text.find('{'));
  return invocation.has("--quiet") || std::ranges::any_of(text::split(outside, ";\n"), sweeps);
}

void read_sed(ProgramCall& call, const Value& script) {
  for (const Value& suffix : call.invocation.values_of("--in-place")) {
    if (text::contains_any(suffix.text, "/ *"))
      call.plan().opaque(Cause::unresolved_target, "a backup named " + shown(suffix.text));
  }
  if (script.opaque() || !SedReader(call, script.text).read())
    call.plan().opaque(Cause::unread_filter, "sed " + shown(script.text));
}

void read_awk(ProgramCall& call, const Value& program) {
  const std::string code = without_literals(program.text, true);
  if (program.opaque())
    return call.plan().opaque(Cause::unread_filter, "awk " + shown(program.text));
  if (text::contains_any(text::replace_all(code, "||", ""), "system | @ ENVIRON ARGV") ||
      prints_to_file(code) || (text::contains(code, "getline") && text::contains(code, "<"))) {
    if (prints_to_file(code)) write_named_files(call, program.text);
    read_inline_code(call, program);
  }
}

void read_jq(ProgramCall& call, const Value& filter) {
  const std::string code = without_literals(filter.text, false);
  if (filter.opaque()) call.plan().opaque(Cause::unread_filter, "jq " + shown(filter.text));
  for (const char* word :
       {"env", "ENV", "strenv", "envsubst", "import", "include", "load", "load_str", "system"}) {
    // After a dot it is a field.
    if (!text::contains_word(text::replace_all(code, std::string(".") + word, "."), word)) continue;
    call.taint.secret = "the environment";
    call.plan().opaque(Cause::inline_code, "a filter that uses " + std::string(word));
  }
}

}  // namespace effects
