#pragma once

#include "browser/page/capture.hpp"

namespace browser {

// The window as a PNG in base64. It shows no more than the capture does: what holds a secret value
// is blank, and so is every frame that was not read. Throws Failure.
std::string screenshot(Page& page, const Capture& capture);

}  // namespace browser
