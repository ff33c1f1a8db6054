#pragma once

namespace cli {

// Everything but the hook, which has no arguments and does not pay for building the parser.
int run_command_line(int argc, char** argv);

}  // namespace cli
