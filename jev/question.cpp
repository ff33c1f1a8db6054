#include "jev/question.hpp"

#include "text/strings.hpp"

namespace jev {
namespace {

// Written as text because Json sorts its keys, and the order of options matters.
std::string criteria_of(const Question& question) {
  const bool listed = question.form == Form::score;
  std::string criteria = listed ? "[" : "{";
  for (const Option& option : question.options) {
    if (criteria.size() > 1) criteria += ',';
    if (!listed) criteria += text::dump(option.name) + ':';
    criteria += option.description.empty() && !listed ? "null" : text::dump(option.description);
  }
  return criteria + (listed ? ']' : '}');
}

std::string in_order(const Json& value, std::string_view leading) {
  if (!value.is_object() || value.empty() || leading.empty()) return text::dump(value);
  std::string fields;
  const auto add = [&](std::string_view key) {
    fields.append(fields.empty() ? "{" : ",")
        .append(text::dump(key))
        .append(":")
        .append(in_order(text::field(value, key), leading));
  };
  for (const std::string_view key : text::split(leading)) {
    if (value.contains(key)) add(key);
  }
  for (const auto& [key, item] : value.items()) {
    if (!text::one_of(key, leading)) add(key);
  }
  return fields + '}';
}

}  // namespace

std::string_view name_of(Form form) {
  return form == Form::noul ? "noul" : form == Form::choice ? "choice" : "score";
}

Question noul(std::string id, std::string instructions, std::string yes, std::string no) {
  Question question{std::move(id), Form::noul, std::move(instructions)};
  if (!yes.empty()) question.options = {{"true", std::move(yes)}, {"false", std::move(no)}};
  return question;
}

Question choice(std::string id, std::string instructions, std::vector<Option> options) {
  return {std::move(id), Form::choice, std::move(instructions), std::move(options)};
}

Question score(std::string id, std::string instructions, const std::vector<std::string>& levels) {
  Question question{std::move(id), Form::score, std::move(instructions)};
  for (const std::string& level : levels) {
    question.options.push_back({std::to_string(question.options.size()), level});
  }
  return question;
}

Request probe() {
  return {{{"command", "ls"}}, {noul("lists", "Does `command` list files?")}};
}

std::string request_body(const Request& request, const std::string& model) {
  std::string body = "{\"model\":" + text::dump(model) +
                     ",\"state\":" + in_order(request.state, request.leading) + ",\"questions\":{";
  for (const Question& question : request.questions) {
    if (&question != request.questions.data()) body += ',';
    body.append(text::dump(question.id)).append(":{\"type\":\"").append(name_of(question.form));
    body.append("\",\"instructions\":").append(text::dump(question.instructions));
    if (!question.options.empty()) body.append(",\"criteria\":").append(criteria_of(question));
    body += '}';
  }
  return body + "}}";
}

}  // namespace jev
