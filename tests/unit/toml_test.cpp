#include "effects/tasks/toml.hpp"

#include "tests/unit/catch.hpp"

TEST_CASE("TOML keeps accented letters in every kind of string") {
  const auto parsed = effects::parse_toml(
      "\xEF\xBB\xBF# \u00e9\r\na = '\u00e91'\n\"\u00fc\" = \"\"\"x\\\n  \u00e9%41\\u00e9\"\"\"\nn "
      "= 1");
  REQUIRE(parsed);
  CHECK(*parsed == Json{{"a", "\u00e91"}, {"\u00fc", "x\u00e9%41\u00e9"}, {"n", nullptr}});
}

TEST_CASE("text that is not TOML is refused") {
  std::string dotted = "a";
  for (int i = 0; i < 200'000; ++i) dotted += ".a";
  for (const std::string& source : std::vector<std::string>{
           "[", "[=]", "[[.", "\u00e9 = 1", "a = \u00e9", "a = 1 \u0416", "a = [}", "\xFF",
           "a = " + std::string(100'000, '['), dotted + " = 1"}) {
    CHECK_FALSE(effects::parse_toml(source));
  }
}
