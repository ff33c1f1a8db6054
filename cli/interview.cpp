#include "cli/interview.hpp"

#include <iostream>

#include "cli/terminal.hpp"
#include "hook/config.hpp"
#include "setup/sandbox.hpp"
#include "text/strings.hpp"

namespace cli {
namespace {

bool takes(const char* title, const std::string& gain, const char* cost, const char* question) {
  std::cout << painted(title, Colour::bold) << '\n'
            << wrapped(gain) << '\n'
            << wrapped(std::string("Cost: ") + cost) << '\n';
  const bool taken = agrees(question, true);
  std::cout << '\n';
  return taken;
}

}  // namespace

void interview(setup::Installation& wanted) {
  Json settings = Json::object();
  for (const auto& file : agents::claude::settings_files(wanted.project, wanted.project))
    settings.merge_patch(file.content);
  const std::string& mode = text::string_field(text::field(settings, "permissions"), "defaultMode");
  if (wanted.mode.empty() && !text::one_of(mode, "default manual acceptEdits") &&
      takes(
          "Mode",
          "Claude Code starts in " + (mode.empty() ? "auto" : mode) +
              " mode, where the guard stops harm but approves nothing. In the default mode it "
              "approves routine calls.",
          "a call that the guard cannot vouch for prompts you, where auto mode would ask a model.",
          "Start sessions in the default mode?")) {
    wanted.mode = "default";
  }
  if (wanted.trust.empty() && hook::load_config(wanted.project).settings.trust.empty() &&
      takes("Trust",
            "With everyday trust, code approves ordinary work and needs no key: the project's own "
            "code, installs, pushing a branch, local services and reading the web.",
            "code and packages that the guard has not read run unasked. Undo restores the "
            "project's files, but nothing outside it, and nothing that was sent.",
            "Trust everyday work?")) {
    wanted.trust = {"everyday"};
  }
  if (wanted.sandbox || text::field(settings, "sandbox").contains("enabled")) return;
  if (const std::string why = setup::why_sandbox_fails(); !why.empty()) {
    std::cout << wrapped("We recommend Claude Code's sandbox, but " + why +
                         ". Once that is fixed, run: jev-autopilot install --sandbox")
              << "\n\n";
    return;
  }
  wanted.sandbox = takes(
      "Sandbox (recommended)",
      "Claude Code's sandbox keeps commands from writing outside the project, while the guard "
      "keeps the work inside it.",
      "the first connection to each host prompts, and a tool that writes elsewhere, or uses "
      "Docker, has to ask to leave the sandbox.",
      "Turn the sandbox on?");
}

}  // namespace cli
