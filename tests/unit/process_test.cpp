#include "os/process.hpp"

#include "os/socket.hpp"
#include "tests/unit/catch.hpp"

namespace {

os::Deadline after_ms(int count) {
  return os::Clock::now() + std::chrono::milliseconds(count);
}

std::string more_than_a_socket_holds() {
  std::string lines;
  for (int number = 0; lines.size() < 4'000'000; ++number) lines += std::to_string(number) + '\n';
  return lines;
}

}  // namespace

TEST_CASE("a send to a peer that does not read ends at the deadline") {
  const auto [ours, theirs] = os::socket_pair();
  CHECK_FALSE(os::send_and_finish(ours, more_than_a_socket_holds(), after_ms(50)));
}

TEST_CASE("a program may write while it is still given input") {
  const std::string input = more_than_a_socket_holds();
  const auto exit = os::run({.arguments = {"/bin/cat"}, .input = input}, after_ms(10'000));
  REQUIRE(exit);
  CHECK((exit->output == input));
  for (const size_t limit : {size_t{10}, input.size() - 1}) {
    CHECK_FALSE(os::run({.arguments = {"/bin/cat"}, .input = input, .output_limit = limit},
                        after_ms(10'000)));
  }
}

TEST_CASE("a program need not read its input") {
  const std::string input = more_than_a_socket_holds();
  const auto exit = os::run({.arguments = {"/bin/echo", "done"}, .input = input}, after_ms(10'000));
  REQUIRE(exit);
  CHECK(exit->output == "done\n");
  const os::Deadline late = after_ms(10'000);
  CHECK_FALSE(os::run({.arguments = {"/bin/sleep", "20"}, .input = input}, after_ms(50)));
  CHECK(os::Clock::now() < late);
}
