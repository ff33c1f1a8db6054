#pragma once

// The files of packaging/completion. They hold no list of their own: each runs
// `jev-autopilot --complete WORD...`, which reads the parser, so the two cannot drift apart.
namespace cli {

extern const char* const kBashCompletion;
extern const char* const kZshCompletion;
extern const char* const kFishCompletion;

}  // namespace cli
