#include <unistd.h>

#include <exception>
#include <optional>
#include <stdexcept>
#include <string_view>

#include "cli/app.hpp"
#include "fence/gate.hpp"
#include "hook/run.hpp"
#include "os/file.hpp"
#include "text/strings.hpp"

namespace {

struct HookOptions {
  const agents::Agent* agent = nullptr;
  bool observe = false;
};

// Nothing if there is any other argument. The hook cannot wait for the full parser to be set up.
std::optional<HookOptions> hook_options(int argc, char** argv) {
  HookOptions options;
  for (int i = 1; i < argc; ++i) {
    const std::string_view word = argv[i];
    if (word == "--observe") {
      options.observe = true;
    } else if (word.starts_with("--agent=") || (word == "--agent" && i + 1 < argc)) {
      const std::string name = text::lower(word == "--agent" ? argv[++i] : word.substr(8));
      options.agent = agents::named(name);
      if (options.agent == nullptr)
        throw std::invalid_argument("no agent is called '" + name + "'." +
                                    text::suggestion(name, text::join(agents::agent_names(), " ")));
    } else {
      return std::nullopt;
    }
  }
  return options;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc == 6 && std::string_view(argv[1]) == "--enter-fence")
      return fence::Gate(argv[2]).enter(argv[3], argv[4], argv[5]);
    const auto options = hook_options(argc, argv);
    // The hook buffers nothing, and destructors would touch pages that it has no other use for.
    if (options && isatty(STDIN_FILENO) == 0) _exit(hook::run(options->agent, options->observe));
    return cli::run_command_line(options ? 1 : argc, argv);
  } catch (const std::exception& error) {
    os::write_all(STDERR_FILENO, "jev-autopilot: " + text::printable(error.what()) + "\n");
    return 1;
  }
}
