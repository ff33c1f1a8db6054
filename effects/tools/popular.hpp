#pragma once

namespace effects {

// The most used first, one name a line. effects/packs/popular/README.md names the sources.
extern const char* const kPopularOnNpm;
extern const char* const kPopularOnPypi;

}  // namespace effects
