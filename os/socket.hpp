#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "os/file.hpp"

// Unix stream sockets that close on exec. A message ends where the sender stops writing.
namespace os {

std::pair<Descriptor, Descriptor> socket_pair();
bool fits_socket_address(const std::string& path);
Descriptor connect_to(const std::string& path);
Descriptor listen_at(const std::string& path);

// Sends what there is room for now, and takes it off the front of `bytes`. False on an error.
// Sending leaves the socket non-blocking, so read from it only after poll(2).
bool send_what_fits(const Descriptor& socket, std::string_view& bytes);

// Sends all of `bytes`, then the end of the stream.
bool send_and_finish(const Descriptor& socket, std::string_view bytes, Deadline deadline);

}  // namespace os
