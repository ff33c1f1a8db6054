#pragma once

#include <string>
#include <vector>

#include "effects/programs/call.hpp"

namespace effects {

// Works out what one program sends, and to whom.
class TransferReader {
 public:
  explicit TransferReader(ProgramCall& call) : call_(call) {}

  // Takes the arguments in the roles url, data, form, upload and header.
  void add(Role role, const Value& value);
  void finish();  // Adds the steps.

 private:
  void add_file(const Value& name);

  ProgramCall& call_;
  std::vector<std::string> hosts_;
  Taint body_;
  Taint headers_;
  bool sends_ = false;
  bool to_daemon_ = false;
};

}  // namespace effects
