#include "shell/parse.hpp"
#include "tests/commands_in.hpp"
#include "tests/unit/catch.hpp"
#include "text/strings.hpp"

namespace {

std::string programs_in(std::string_view source) {
  const auto parsed = shell::parse(source);
  const auto* script = std::get_if<shell::Script>(&parsed);
  if (script == nullptr) return "error";
  std::vector<std::string> names;
  for (const shell::Node* node : commands_in(script->root))
    names.push_back(node->words[0].literal().value_or("?"));
  return text::join(names, " ");
}

}  // namespace

TEST_CASE("the parser finds every command, and takes quoted text as data") {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"a; b && c || d | e & f", "a b c d e f"},
      {"(a; { b; }) |& c", "a b c"},
      {"if a; then b; elif c; then d; else e; fi", "a b c d e"},
      {"while a; do b; done; until c; do d; done", "a b c d"},
      {"for x in $(a); do b; done; for ((i=0; i<2; i++)); do c; done", "a b c"},
      {"case $(a) in x|y) b;; (*) c;& esac", "a b c"},
      {"f() { a; }; function g { b; }", "a b"},
      {"a \"$(b \"$(c)\")\" `d`", "a b c d"},
      {"a '$(b)' \\$c $'\\x24(d)'", "a"},
      {"x=$(a) y=(`b`) c ${z:-$(d)} $((1 + $(e)))", "c a b d e"},
      {"a <(b) > >(c) 2>&1", "a b c"},
      {"a <<E\n$(b)\nE\nc", "a b c"},
      {"a <<'E'\n$(b)\nE\nc", "a c"},
      {"a <<-E | b\n\tx\n\tE", "a b"},
      {"[[ $(a) =~ ^(x|y)$ ]] && b # c", "a b"},
      {"r''m; \\l\"s\"; $x", "rm ls ?"},
      {"a \\\n b\nc", "a c"},
      {"a 'b", "error"},
      {"if a; then b", "error"},
      {"a | | b", "error"},
      {"a $(b", "error"},
  };
  for (const auto& [source, programs] : cases) {
    INFO(source);
    CHECK(programs_in(source) == programs);
  }
}

TEST_CASE("quotes in a quoted pattern hide no command") {
  CHECK(programs_in(R"-(a "${x%$(b)}" "${x%$'\r'}")-") == "a b");
  CHECK(programs_in(R"-(a "${x%'$(b)'}")-") == "error");
}

TEST_CASE("a comment cannot decide between two readings") {
  CHECK(programs_in("a[ #]\n]=1") == "error");
  CHECK(programs_in("a[a[x]+= #]+`b`") == "error");
  CHECK(programs_in("((a) && b $#)") == "a b");
  CHECK(programs_in("((a #)\n) )") == "error");
}

TEST_CASE("the parser refuses nesting past 64 and text past 4 MiB") {
  const auto nested = [](size_t depth) {
    std::string source = "a";
    for (size_t i = 0; i < depth; ++i) source.insert(0, "( ").append(" )");
    return source;
  };
  CHECK(programs_in(nested(64)) == "a");
  CHECK(programs_in(nested(65)) == "error");
  CHECK(programs_in("a " + std::string(shell::kMaxSourceBytes, 'x')) == "error");
}
