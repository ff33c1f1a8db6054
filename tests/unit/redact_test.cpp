#include "text/redact.hpp"

#include <fstream>

#include "tests/unit/catch.hpp"
#include "text/strings.hpp"

TEST_CASE("secrets are hidden and the rest of the line is kept") {
  const auto [source, expected] = GENERATE(table<std::string, std::string>({
      {"API_KEY=abc123 ./run", "API_KEY=[redacted] ./run"},
      {"export DB_PASSWORD='two words'; ls", "export DB_PASSWORD='[redacted]'; ls"},
      {"curl -H 'Authorization: Bearer abc.def' x", "curl -H 'Authorization: Bearer [redacted]' x"},
      {"curl -H \"X-Api-Key: abc\" x", "curl -H \"X-Api-Key: [redacted]\" x"},
      {"curl -H 'Cookie: a=1; b=2' x", "curl -H 'Cookie: [redacted]' x"},
      {"curl -H 'Authorization: Api-Key abc' x", "curl -H 'Authorization: Api-Key [redacted]' x"},
      {"curl -su me:hunter2 x", "curl -su me:[redacted] x"},
      {"echo abc | docker login --password-stdin; ls",
       "echo [redacted] | docker login --password-stdin; ls"},
      {"echo -n 'me:letmein' | base64", "echo -n 'me:[redacted]' | base64"},
      {"poetry config pypi-token.pypi abc", "poetry config pypi-token.pypi [redacted]"},
      {"poetry config http-basic.own me abc", "poetry config http-basic.own me [redacted]"},
      {"sshpass -p abc ssh -p 22 host", "sshpass -p [redacted] ssh -p 22 host"},
      {"gh secret set A_TOKEN --body abc", "gh secret set A_TOKEN --body [redacted]"},
      {"const apiKey: string = 'abc';", "const apiKey: string = '[redacted]';"},
      {"- name: A_TOKEN\n  value: abc\n- name: PORT\n  value: 80",
       "- name: A_TOKEN\n  value: [redacted]\n- name: PORT\n  value: 80"},
      {"<password>abc</password><a>b</a>", "<password>[redacted]</password><a>b</a>"},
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
      "git clone ssh://git@host/repo", "max_tokens=100", "mysql -p shop", "date -u +%H:%M",
      "echo hello | grep login", "password: string;", "token = os.getenv(\"TOKEN\")",
      "echo \"$(cat x)\" | sudo -S ls", "curl -b jar.txt x",
      "docker login --password-stdin registry");
  CHECK(text::redact(source) == source);
}

TEST_CASE("known values and secret fields are hidden") {
  const std::vector<std::string> known{"plainword"};
  CHECK(text::redact_json({{"a", {"x plainword"}}, {"password", 1234}}, known) ==
        Json{{"a", {"x [redacted]"}}, {"password", "[redacted]"}});
}

TEST_CASE("a record or an argument list that names a secret loses its value") {
  const Json given =
      Json::parse(R"([{"name": "A_TOKEN", "value": "abc"}, "--password", "abc", "x"])");
  CHECK(text::redact_json(given) ==
        Json::parse(text::replace_all(given.dump(), "abc", "[redacted]")));
}

TEST_CASE("everyday shapes hide their secret, except those listed as missed") {
  std::ifstream rows(SOURCE_DIR "/tests/secret_shapes.jsonl");
  size_t count = 0;
  for (std::string line; std::getline(rows, line); ++count) {
    const Json row = Json::parse(line);
    const std::string hidden =
        text::redact(text::replace_all(text::string_field(row, "text"), "@@", "mAdeUp7valueQx"));
    INFO(hidden);
    CHECK(text::contains(hidden, "mAdeUp7") == row.contains("missed"));
    CHECK(text::redact(hidden) == hidden);
  }
  CHECK(count > 150);
}
