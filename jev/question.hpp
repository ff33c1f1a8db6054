#pragma once

#include <string>
#include <vector>

#include "text/json.hpp"

namespace jev {

enum class Form { noul, choice, score };

std::string_view name_of(Form form);

struct Option {
  std::string name;  // The model sees it. Unused for a score, whose levels are numbered.
  std::string description;
};

struct Question {
  std::string id;  // The model does not see it.
  Form form = Form::noul;
  std::string instructions;
  std::vector<Option> options;  // In order: the model leans toward the first.
};

// A yes/no question. Give both criteria or neither.
Question noul(std::string id, std::string instructions, std::string yes = "", std::string no = "");
Question choice(std::string id, std::string instructions, std::vector<Option> options);
Question score(std::string id, std::string instructions, const std::vector<std::string>& levels);

struct Request {
  Json state;  // Already redacted.
  std::vector<Question> questions;
  // Keys of the state that are sent first, in this order: a server may drop the end.
  std::string_view leading;
};

// A small request, which shows whether a server answers and as which model.
Request probe();

// The body of POST /v1/systemone.
std::string request_body(const Request& request, const std::string& model);

}  // namespace jev
