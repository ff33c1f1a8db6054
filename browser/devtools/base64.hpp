#pragma once

#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <string>
#include <string_view>

namespace browser {

// The bytes of a picture or a body, as the browser sends them.
inline std::string from_base64(std::string_view encoded) {
  namespace iterators = boost::archive::iterators;
  using Decoder = iterators::transform_width<iterators::binary_from_base64<const char*>, 8, 6>;
  std::string bytes(Decoder(encoded.data()), Decoder(encoded.data() + encoded.size()));
  bytes.resize(encoded.substr(0, encoded.find('=')).size() * 3 / 4);  // Padding decodes as zeros.
  return bytes;
}

}  // namespace browser
