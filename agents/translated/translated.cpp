#include "agents/translated/translated.hpp"

#include "agents/claude/decode.hpp"
#include "agents/translated/patch.hpp"
#include "os/environment.hpp"
#include "text/strings.hpp"

namespace agents {

using policy::Event;

std::optional<Event> TranslatedAgent::decode(Json payload) const {
  if (!payload.is_object()) return std::nullopt;
  Json reworded = translate(std::move(payload));
  reworded.erase("permission_mode");  // The same words do not mean the same there.
  std::optional<Event> event = claude::decode(std::move(reworded));
  if (!event) return event;
  if (event->call.tool == "Edit" && event->input.contains("patch")) {
    read_patch(event->call, text::string_field(event->input, "patch"));
    std::vector<std::string> paths;
    for (const effects::Operand& operand : event->call.operands) {
      const bool moved = operand.use == effects::Operand::Use::move;
      paths.push_back(moved ? operand.pattern : operand.text);
    }
    // One of its files may hold secrets, so Jev and the log get the paths alone.
    event->text = text::join(paths, ", ");
    event->input = {{"patched_files", paths}};
  }
  event->agent = name();
  event->can = {.continue_stop = true};
  // A nudge may come back as a prompt, and the prompt of a subagent is the main agent's.
  event->by_person =
      event->subagent.empty() && !text::contains(event->text.substr(0, 200), signed_text(""));
  complete(*event);
  return event;
}

Event TranslatedAgent::sample_call(const std::string& tool, const std::string& subject,
                                   const std::string& cwd, const std::string& mode) const {
  Event event = claude::sample_call(tool, subject, cwd, mode);
  event.agent = name();
  event.can = {};
  complete(event);
  return event;
}

Agent::TranscriptReader TranslatedAgent::transcript_reader(const std::string& path,
                                                           Listener listener) const {
  return [this, path, listener = std::move(listener),
          notes = Json::object()](std::string_view line) mutable {
    const Json record = text::parse_json(line).value_or(Json());
    if (!record.is_object()) return false;
    for (Json& payload : payloads_in(record, path, notes)) {
      payload["session_id"] = "audit";
      if (!payload.contains("cwd")) payload["cwd"] = text::string_field(notes, "cwd");
      if (const auto event = decode(std::move(payload))) listener(*event);
    }
    return true;
  };
}

void rename_member(Json& object, const char* from, const char* to) {
  if (!object.contains(from)) return;
  Json value = std::move(object[from]);
  object.erase(from);
  object[to] = std::move(value);
}

std::string folder_from(const char* variable, std::string_view name) {
  const std::string_view given = os::variable(variable);
  return given.empty() ? os::home_directory() + '/' + std::string(name) : std::string(given);
}

std::string reworded(const std::string& name, std::string_view pairs) {
  for (const std::string_view pair : text::split(pairs)) {
    if (pair.starts_with(name + '=')) return std::string(pair.substr(name.size() + 1));
  }
  return name;
}

std::string line_of(const Json& response) {
  return response.is_null() ? "" : text::dump(response) + '\n';
}

}  // namespace agents
