#include "text/unicode.hpp"

#include "tests/unit/catch.hpp"

TEST_CASE("folding ignores case and how accents are composed") {
  CHECK(text::folded("Re\u0301sume\u0301.TXT") == "r\u00e9sum\u00e9.txt");
  CHECK(text::folded("R\u00c9SUM\u00c9") == "r\u00e9sum\u00e9");
  CHECK(text::folded("README") == "readme");
  CHECK(text::folded("Z\xff") == "z\xff");
}
