#include <unistd.h>

#include <exception>
#include <string_view>

#include "cli/app.hpp"
#include "hook/run.hpp"
#include "os/file.hpp"
#include "text/strings.hpp"

int main(int argc, char** argv) {
  try {
    const bool observe = argc == 2 && std::string_view(argv[1]) == "--observe";
    // The hook buffers nothing, and destructors would touch pages that it has no other use for.
    if ((argc == 1 || observe) && isatty(STDIN_FILENO) == 0) _exit(hook::run(observe));
    return cli::run_command_line(observe ? 1 : argc, argv);
  } catch (const std::exception& error) {
    os::write_all(STDERR_FILENO, "jev-autopilot: " + text::printable(error.what()) + "\n");
    return 1;
  }
}
