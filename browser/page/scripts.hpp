#pragma once

// The files in browser/page/scripts, embedded by cmake/browser.cmake.
namespace browser {

extern const char* const kIsolatedScript;
extern const char* const kListenersScript;
extern const char* const kLoggedScript;

}  // namespace browser
