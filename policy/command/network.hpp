#pragma once

#include <string>
#include <vector>

#include "policy/command/call.hpp"

namespace policy {

// What one program sends, and to whom.
class Transfer {
 public:
  explicit Transfer(Call& call) : call_(call) {}

  // Takes the arguments in the roles url, data, form, upload and header.
  void add(std::string_view role, const Value& value);
  void report();

 private:
  void add_file(const Value& name);
  void report_secrets(const std::string& host);

  Call& call_;
  std::vector<std::string> hosts_;
  Taint body_;
  Taint headers_;
  bool sends_ = false;
};

}  // namespace policy
