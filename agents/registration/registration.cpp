#include "agents/registration/registration.hpp"

#include <algorithm>
#include <stdexcept>

#include "agents/agent.hpp"
#include "agents/registration/settings_file.hpp"
#include "effects/shell/printing.hpp"
#include "os/environment.hpp"
#include "os/path.hpp"
#include "shell/parse.hpp"
#include "text/strings.hpp"

namespace agents {
namespace {

// The words of a line's first command. A substitution reads as "$".
std::vector<std::string> opening_words(const shell::Node& node) {
  if (node.words.empty() && !node.children.empty()) return opening_words(node.children.front());
  std::vector<std::string> words;
  for (const shell::Word& word : node.words) {
    std::string& spelled = words.emplace_back();
    for (const shell::Part& part : word.parts)
      spelled += part.kind == shell::Part::Kind::literal ? part.text : "$";
  }
  return words;
}

}  // namespace

// What is taken for the guard gets replaced and removed, so `jev-autopilot report` is the user's.
bool ListedHook::runs_guard() const {
  const auto parsed = shell::parse(command());
  const auto* script = std::get_if<shell::Script>(&parsed);
  if (script == nullptr) return false;
  const std::vector<std::string> words = opening_words(script->root);
  const auto is_hook_option = [](const std::string& word) {
    return word == "--observe" || word.starts_with("--agent") || named(word) != nullptr;
  };
  return !words.empty() && std::all_of(words.begin() + 1, words.end(), is_hook_option) &&
         (os::base_name(words[0]) == kProgramName || words[0] == os::executable_path());
}

std::string Registration::folder() const {
  return os::normal_path(os::working_directory(), agent().user_folder());
}

std::string Registration::command(std::string_view verb, Scope scope) const {
  std::string line = "jev-autopilot " + std::string(verb);
  if (&agent() != &usual_agent()) line.append(" --agent ").append(agent().name());
  if (scope == Scope::project || scope == Scope::local)
    line.append(" --scope ").append(name_of(scope));
  return line;
}

std::string programs_link() {
  return os::data_directory() + "/programs";
}

std::string Registration::line_for(const Installation& guard) const {
  // Gemini CLI expands $NAME in its settings before any shell sees the quotes.
  return text::replace_all(effects::single_quoted(guard.program), "$", "$''") + " --agent " +
         std::string(agent().name()) + (guard.observe ? " --observe" : "");
}

std::string path_from_variable(const char* variable, const std::string& otherwise) {
  const std::string_view named = os::variable(variable);
  return named.empty() ? otherwise : os::normal_path(os::working_directory(), named);
}

Json read_agent_settings(const std::string& path, Comments comments) {
  std::string source = read_if_present(path).value_or("");
  // Each of these clients drops or rejects such a file, though it looks right in an editor.
  if (text::without_bom(source).size() != source.size())
    throw std::runtime_error(path + " starts with a byte order mark. Save it without one");
  try {
    return JsonText(std::move(source), comments).root();
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(path + " does not parse: " + error.what());
  }
}

}  // namespace agents
