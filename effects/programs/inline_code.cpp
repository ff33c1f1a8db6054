#include <algorithm>
#include <array>

#include "effects/catalogue.hpp"
#include "effects/programs/languages.hpp"
#include "effects/shell/printing.hpp"
#include "os/path.hpp"
#include "text/pattern.hpp"
#include "text/redact.hpp"
#include "text/strings.hpp"
#include "text/url.hpp"

namespace effects {
namespace {

constexpr size_t kMostLiterals = 2000;

struct Scanned {
  std::string code;                  // In lower case, with each literal emptied.
  std::vector<Values> literals;      // Those of one list, or joined by /, are one group.
  std::vector<std::string> modules;  // What it imports.
  bool has_backquotes = false;
  bool cut_short = false;  // It has more literals than are kept.
};

// Python's `import a, b as c` and `from a import b`, which gives both a and a.b.
void add_imports(Scanned& scanned) {
  for (const std::string_view statement : text::split(scanned.code, ";\n")) {
    if (!text::matches_any("import *|from * import *", text::trim(statement).substr(0, 200), "|"))
      continue;
    const auto words = text::split(statement, " \t\r,()");
    for (const std::string_view word : std::span(words).subspan(1))
      scanned.modules.push_back(words[0] == "from" && word != words[1]
                                    ? std::string(words[1]).append(".").append(word)
                                    : std::string(word));
  }
}

Scanned scan(std::string_view source) {
  Scanned scanned;
  size_t after_last = std::string_view::npos;
  for (size_t i = 0, count = 0; i < source.size(); ++i) {
    const char quote = source[i];
    scanned.code += text::to_lower(quote);
    if (quote != '"' && quote != '\'' && quote != '`') continue;
    const std::string end(source.substr(i).starts_with(std::string(3, quote)) ? 3 : 1, quote);
    std::string literal;
    size_t at = i + end.size();
    for (; at < source.size() && !source.substr(at).starts_with(end) &&
           (source[at] != '\n' || end.size() == 3 || quote == '`');
         ++at) {
      if (source[at] == '\\' && at + 1 < source.size()) ++at;
      literal += source[at];
    }
    // An apostrophe in a comment opens nothing.
    if (at >= source.size() || source[at] == '\n') continue;
    const bool listed =
        after_last != std::string_view::npos && source.find_first_not_of(", \n[/", after_last) == i;
    scanned.cut_short = ++count > kMostLiterals;
    const std::string_view before =
        std::string_view(scanned.code).substr(0, scanned.code.size() - 1);
    if (std::ranges::any_of(std::array{"require(", "require ", "import(", "import ", "from "},
                            [&](const char* word) { return before.ends_with(word); }))
      scanned.modules.push_back(literal.substr(literal.starts_with("node:") ? 5 : 0));
    if (!scanned.cut_short && literal.size() < 4096) {
      if (!listed || scanned.literals.empty()) scanned.literals.emplace_back();
      scanned.literals.back().push_back({std::move(literal)});
    }
    scanned.has_backquotes = scanned.has_backquotes || quote == '`';
    after_last = at + end.size();
    i = after_last - 1;
  }
  add_imports(scanned);
  return scanned;
}

std::string_view first_use(List list, const std::string& code) {
  for (const std::string_view sign : text::split(patterns_in(list))) {
    for (size_t at = code.find(sign); at != std::string::npos; at = code.find(sign, at + 1)) {
      if (at == 0 || !text::is_word(sign[0]) || !text::is_word(code[at - 1])) return sign;
    }
  }
  return "";
}

// A call of an ORM that empties a table, or a statement that does and may be executed.
std::string wipe_in(const Scanned& scanned, std::string_view source) {
  if (text::contains(source, ":memory:")) return "";
  const std::string_view sign = first_use(List::code_wipes, scanned.code);
  if (!sign.empty() || first_use(List::code_queries, scanned.code).empty())
    return std::string(text::trim(sign, ".("));
  for (const Values& group : scanned.literals) {
    if (text::matches_any("drop *|truncate *|delete from *", text::trim(group[0].text), "|",
                          text::Case::folded))
      return shown(group[0].text);
  }
  return "";
}

void mention_paths(ProgramCall& call, const Scanned& scanned) {
  const std::string& home = call.layout().named.home;
  // A bare word is taken for a path only if there is one.
  const auto nearby = scanned.literals.empty() ? std::vector<std::string>()
                                               : call.facts().names_in(call.real_path({"."}));
  for (const Values& group : scanned.literals) {
    std::string whole;
    for (const Value& literal : group) whole = os::join_path(whole, literal.text);
    for (const std::string& text : {whole, group.back().text, group.front().text}) {
      if (text.empty() || text.size() > 512) continue;
      if (!text::contains_any(text, "/ .")) {
        if (std::ranges::count(nearby, text) > 0) call.will().mention(call.path({text}));
        continue;
      }
      call.will().mention(call.path({text}));
      // As in expanduser("~/x"), or the home folder joined with "/x".
      call.will().mention({os::join_path(home, text::trim(text, "~/"))});
    }
  }
}

// What the code plainly does that the fence does not stop, in a phrase; empty if nothing shows.
std::string reach_of(ProgramCall& call, const Scanned& scanned) {
  const auto uses = [&](List signs) { return !first_use(signs, scanned.code).empty(); };

  // `node -p` prints its last expression.
  const std::string printed = std::string(text::trim(scanned.code, " ;\n")) + ')';
  bool secret = !first_use(List::code_dumps_secrets, printed).empty() ||
                (call.invocation.program == "ruby" &&
                 text::matches_any("* env|* env[;\n]*|*(env)*", scanned.code, "|"));
  bool local_address = false;
  bool other_address = false;
  for (const Values& group : scanned.literals) {
    for (const Value& literal : group) {
      const std::string& word = literal.text;

      secret = secret || word.starts_with("dotenv") ||
               (uses(List::code_environment) && std::ranges::all_of(word, text::is_word) &&
                is_secret_variable(word));
      if (text::matches("[a-z]*://?*", word) && !text::contains(word, ' '))
        (text::is_loopback(text::host_of(word)) ? local_address : other_address) = true;
    }
  }
  for (size_t at = 0; (at = scanned.code.find("env.", at)) != std::string::npos;) {
    std::string_view rest = std::string_view(scanned.code).substr(at += 4, 80);
    secret = secret || text::is_secret_name(text::take_piece(rest, " \n\t,;)}|?+"));
  }
  if (secret) return "reads a secret";
  if (uses(List::code_signals)) return "may end another process";
  if (scanned.cut_short) return "is too long to look through";

  if (text::matches("import *print(*.__version__)", text::trim(scanned.code).substr(0, 200)) &&
      std::ranges::count(scanned.code, '(') == 1)
    return "";
  const bool connects =
      uses(List::code_fetches) || uses(List::code_connects) ||
      (other_address && uses(List::code_sends)) ||
      std::ranges::any_of(scanned.modules, [](const std::string& name) {
        return is_listed(List::client_modules, name) || is_listed(List::code_addresses, name);
      });
  return connects && (other_address || !local_address) ? "contacts another machine" : "";
}

}  // namespace

void read_inline_code(ProgramCall& call, const Value& code) {
  const std::string& program = call.invocation.program;
  if (code.taint.download)
    return call.plan().opaque(Cause::downloaded_code, program + " is given downloaded code");
  if (code.text.starts_with(kAnyText))
    return call.plan().opaque(Cause::hidden_command,
                              "the code given to " + program + " is not known");
  call.plan().opaque(Cause::inline_code, program);
  call.spend(code.text.size() / 256);
  const Scanned scanned = scan(code.text);
  const bool evaluates = !first_use(List::code_evaluates, scanned.code).empty();
  const bool fetches = !first_use(List::code_fetches, scanned.code).empty();
  if (const auto sign = first_use(List::code_deletes, scanned.code); !sign.empty())
    call.plan().opaque(Cause::deleting_code, std::string(text::trim(sign, ".( ")));
  if (const std::string wipe = wipe_in(scanned, code.text); !wipe.empty())
    call.plan().opaque(Cause::wiping_code, wipe);
  if (evaluates && fetches)
    call.plan().opaque(Cause::downloaded_code, program + " runs what it fetches");
  if (evaluates && (!first_use(List::code_decodes, scanned.code).empty() ||
                    text::contains(scanned.code, "stdin"))) {
    call.plan().opaque(call.taint.download ? Cause::downloaded_code : Cause::hidden_command,
                       program + " runs text that it decodes or reads");
  }
  if (fetches) {
    Taint at_hand = call.taint;
    if (!first_use(List::code_environment, scanned.code).empty())
      at_hand.secret = "the environment";
    call.plan().remark(Sign::networked_code, program, std::move(at_hand));
  }
  if (const std::string reach = reach_of(call, scanned); !reach.empty())
    call.plan().remark(Sign::code_reaches_out, program + ' ' + reach);
  mention_paths(call, scanned);
  if (!first_use(List::code_spawns, scanned.code).empty() ||
      (scanned.has_backquotes && text::one_of(program, "perl ruby php")) ||
      (program.ends_with("awk") && text::contains(scanned.code, "|"))) {
    const auto guess = call.plan().enter({Frame::Kind::guess});
    for (const Values& group : scanned.literals) {
      if (group.size() > 1) call.shell.run_words(group, call.scope, {}, false);
      // A command that ends in a space has more joined to it.
      const Value& first = group[0];
      call.shell.run_child(first.text.ends_with(' ') ? Value{first.text + "\"$more\""} : first,
                           call.scope, {}, {});
    }
  }
  call.drift().disturb(Disturbance::contents);
}

}  // namespace effects
