#include <unistd.h>

#include <exception>

#include "cli/app.hpp"
#include "os/file.hpp"
#include "text/strings.hpp"

int main(int argc, char** argv) {
  try {
    return cli::run_command_line(argc, argv);
  } catch (const std::exception& error) {
    os::write_all(STDERR_FILENO, "jev-autopilot: " + text::printable(error.what()) + "\n");
    return 1;
  }
}
