#pragma once

// The files in browser/page/scripts, embedded by cmake/browser.cmake.
namespace browser {

extern const char* const kIsolatedScript;
extern const char* const kListenersScript;

}  // namespace browser
