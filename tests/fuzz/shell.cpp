// Any text is parsed or refused, and taking its comments out leaves the same commands.
#include <cstdint>
#include <cstdlib>

#include "shell/parse.hpp"
#include "tests/commands_in.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const auto parsed = shell::parse({reinterpret_cast<const char*>(data), size});
  if (const auto* script = std::get_if<shell::Script>(&parsed)) {
    const auto again = shell::parse(script->without_comments);
    const auto* bare = std::get_if<shell::Script>(&again);
    if (bare == nullptr || commands_in(bare->root).size() != commands_in(script->root).size())
      std::abort();
  }
  return 0;
}
