#pragma once

#include <string>

#include "jev/answer.hpp"
#include "jev/endpoint.hpp"
#include "jev/exchange.hpp"
#include "os/file.hpp"

// The live service, reached through the relay program: merely linking libcurl would make every hook
// call ten times slower. The relay stays up to keep its connections warm; where it cannot, it is
// run once per request.
namespace jev {

std::string relay_beside(const std::string& program);
std::string relay_program();  // Beside this program, never from PATH.
std::string relay_socket();

class Client : public Service {
 public:
  explicit Client(Endpoint endpoint) : endpoint_(std::move(endpoint)) {}

  // Returns within the endpoint's timeout, retries included. Threads may call it at once.
  Reply ask(const Request& request) override;

  // Starts the relay and has it connect, without waiting for the connection.
  void warm_up() const;

 private:
  HttpResponse exchange(std::string body, os::Deadline deadline) const;

  Endpoint endpoint_;
};

}  // namespace jev
