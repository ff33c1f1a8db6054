#include "tests/unit/catch.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"
#include "text/url.hpp"

TEST_CASE("clipping never splits a character") {
  CHECK(text::clip("ééééé", 8) == "éé…");
  CHECK(text::clip_front("ééééé", 8) == "…éé");
  CHECK(text::clip("short", 8) == "short");
}

TEST_CASE("control characters are shown, not sent") {
  CHECK(text::printable("a\x1b[2J\né\xc2\x9b") == "a\\x1b[2J\\né\\xc2\\x9b");
}

TEST_CASE("JSON with a lone surrogate parses, and JSON past the depth limit does not") {
  CHECK(text::parse_json(R"("a\ud800b\ud83d\ude00\\ud800")").value() == "a\uFFFDb😀\\ud800");
  CHECK_FALSE(text::parse_json(std::string(300, '[') + std::string(300, ']')).has_value());
}

TEST_CASE("the host is the one a client would contact") {
  CHECK(text::host_of("https://localhost@Evil.example:8/x") == "evil.example");
  CHECK(text::host_of("evil.example/?u=http://localhost") == "evil.example");
  CHECK(text::host_of("git@host:repo") == "host");
  CHECK(text::is_loopback(text::host_of("http://[::1]:80/")));
  CHECK_FALSE(text::is_loopback("127.0.0.1.evil.example"));
}

TEST_CASE("an origin is written as a browser writes it, or not at all") {
  CHECK(text::origin_of("HTTPS://Shop.Example:443/cart?to=http://x") == "https://shop.example");
  CHECK(text::origin_of("http://127.0.0.1:03000#top") == "http://127.0.0.1:3000");
  CHECK(text::origin_of("http://[::1]:81") == "http://[::1]:81");
  for (const char* url :
       {"file:///etc/hostname", "shop.example", "http://", "http://a@b/", "http://a\\@b/",
        "http://a:1x", "http://a:70000", "http://[::1", "http://é"}) {
    CHECK(text::origin_of(url).empty());
  }
}

TEST_CASE("an address that a browser would spell differently has no origin") {
  for (const char* url : {"http://127.1", "http://0x7f.0.0.1", "http://2130706433", "http://[0::1]",
                          "http://010.0.0.1"})
    CHECK(text::origin_of(url).empty());
  CHECK(text::origin_of("HTTP://127.0.0.1:80/a") == "http://127.0.0.1");
  CHECK(text::origin_of("http://[::1]:3000") == "http://[::1]:3000");
}
