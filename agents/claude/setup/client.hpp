#pragma once

#include "agents/claude/setup/files.hpp"
#include "agents/registration/registration.hpp"

namespace agents::claude {

const Registration& registration();

// Its checks for `doctor`. `files` are the settings that a session would read.
using SettingsFiles = std::vector<SettingsFile>;
void check_switches(Examination& exam, const SettingsFiles& files);
void check_hook_entries(const Examination& exam);
void check_acceptance(Examination& exam, const SettingsFiles& files);
void check_mode(const Examination& exam, const SettingsFiles& files);
void check_sandbox(const Examination& exam, const SettingsFiles& files);

// Why Claude Code's sandbox cannot work on this machine; empty if a trial of it did.
std::string why_sandbox_fails();

}  // namespace agents::claude
