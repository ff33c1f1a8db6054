#pragma once

#include <string>
#include <vector>

#include "agents/registration/registration.hpp"
#include "setup/install.hpp"

// `install` and `uninstall` for an agent other than Claude Code. These throw std::runtime_error.
namespace setup {

std::vector<FileEdit> plan_agent_install(const agents::Registration& agent,
                                         const Installation& wanted);
std::vector<FileEdit> plan_agent_uninstall(const agents::Registration& agent);

// After these edits were applied: removes the folders that `install` made, if they are empty.
void remove_made_folders(const std::vector<FileEdit>& edits);

// Paragraphs for someone who has just installed, with whatever still keeps the guard off here.
std::vector<std::string> notes_on_install(const agents::Registration& agent, bool observe);

// A paragraph for each agent on this machine that lacks the guard.
std::vector<std::string> notes_on_unguarded_agents();

}  // namespace setup
