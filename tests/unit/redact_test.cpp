#include "text/redact.hpp"

#include "tests/unit/catch.hpp"
#include "text/strings.hpp"

TEST_CASE("secrets are hidden and the rest of the line is kept") {
  const auto [source, expected] = GENERATE(table<std::string, std::string>({
      {"API_KEY=abc123 ./run", "API_KEY=[redacted] ./run"},
      {"export DB_PASSWORD='two words'; ls", "export DB_PASSWORD='[redacted]'; ls"},
      {"curl -H 'Authorization: Bearer abc.def' x", "curl -H 'Authorization: Bearer [redacted]' x"},
      {"curl -H \"X-Api-Key: abc\" x", "curl -H \"X-Api-Key: [redacted]\" x"},
      {"curl -H 'Cookie: a=1; b=2' x", "curl -H 'Cookie: [redacted]' x"},
      {"curl -u me:hunter2 x", "curl -u me:[redacted] x"},
      {"psql postgres://app:p@ss@db/shop", "psql postgres://[redacted]@db/shop"},
      {"https://x.example/a?key=abc&page=2", "https://x.example/a?key=[redacted]&page=2"},
      {"mysql -uroot -phunter2 shop", "mysql -uroot -p[redacted] shop"},
      {"tool --token abc --verbose", "tool --token [redacted] --verbose"},
      {R"({"password": "a b", "user": "me"})", R"({"password": "[redacted]", "user": "me"})"},
      {"my password is hunter22 ok", "my password is [redacted] ok"},
      {"CREATE USER a IDENTIFIED BY 'pw'", "CREATE USER a IDENTIFIED BY '[redacted]'"},
      {"use ghp_" + std::string(36, 'a') + " now", "use [redacted] now"},
      {"a eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln b", "a [redacted] b"},
      {"-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY----- x", "[redacted] x"},
  }));
  CHECK(text::redact(source) == expected);
  CHECK(text::redact(expected) == expected);
}

TEST_CASE("what only resembles a secret is kept") {
  const std::string source = GENERATE(
      "git show 45df707c90efb256896d4dd27615c6c0458247f9", "TOKEN=$(cat file) run",
      "curl -H \"Authorization: Bearer $TOKEN\" x", "mkdir -p build", "docker run -u 1000:1000 x",
      "go test -run TestCondenseSession_GeminiMultiCheckpoint2", "fix the password reset page",
      "git clone ssh://git@host/repo", "max_tokens=100", "docker login --password-stdin registry");
  CHECK(text::redact(source) == source);
}

TEST_CASE("known values and secret fields are hidden") {
  const std::vector<std::string> known{"plainword"};
  CHECK(text::redact_json({{"a", {"x plainword"}}, {"password", 1234}}, known) ==
        Json{{"a", {"x [redacted]"}}, {"password", "[redacted]"}});
}
