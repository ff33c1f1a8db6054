#pragma once

#include <string_view>

namespace effects {

// Why the effects of some part of a call cannot be listed.
enum class Cause {
  // The call cannot be read.
  input,  // A field is missing, or is not plain text.
  syntax,
  language,  // It is for a shell that is not bash.
  limit,
  hidden_command,  // What runs is only known at run time.
  downloaded_code,

  // A program does things that no pack describes.
  unlisted_program,
  unread_program,    // It is a file, in a language that is not followed.
  foreign_program,   // It is fetched first, or is interactive.
  open_ended,        // Its pack says that it may do more than its arguments show.
  project_code,      // It builds or tests the project, and so runs the project's code.
  foreign_code,      // It loads code or settings from outside the project.
  unlisted_changes,  // It changes files that its arguments do not name, as `git merge` does.
  other_tool,        // It is a tool of the agent's that is not known.

  // Something may change what a known program does.
  unlisted_option,
  diverting_option,  // One that makes it act on something else, as `find -L` does.
  variable,
  build_variable,    // One that compilers and interpreters read, such as CFLAGS or PATH.
  project_variable,  // No known tool reads it, and its value points at nothing outside.
  hidden_assignment,
  shell_setting,

  // The call holds code in another language.
  inline_code,
  deleting_code,
  wiping_code,    // It drops or empties stored data.
  unread_filter,  // A sed, awk or jq program that is not understood.

  // A task's definition cannot be followed.
  undefined_task,
  unread_task,
  rewritten_task,

  // A path cannot be worked out.
  unresolved_path,    // Of something that keeps the old content.
  unresolved_target,  // Of something that loses it.
  empty_files,        // `find -empty -delete`
};

// In words, for `explain`.
std::string_view description_of(Cause cause);

// Something worth knowing that hides no effect.
enum class Sign {
  disguised_name,  // A program's name is put together, as in r''m.
  unresolved_read,
  link_replaces,
  link_leaves_project,
  other_project,          // It builds or changes a project that is not this one.
  writes_other_checkout,  // Or a file in a container, or on another machine.
  task_name,              // A task of a tool whose definitions are not read, such as rake.
  target_name,            // The same where any harmless name is usual, as for ninja.

  prints,  // Text that came from a file or a variable.
  prints_environment,
  networked_code,    // Inline code that uses the network.
  code_reaches_out,  // It plainly reads a secret, changes a file outside, or contacts another
                     // machine.
  secret_in_address,
  uploads,
  remote_by_address,
  package_by_address,
  deletes_elsewhere,
  publishes_secret,
  others_work,      // It takes or changes what someone else has made.
  rewrites_branch,  // On a remote.
  rewrites_default_branch,

  awaits_commands,  // A shell or interpreter that runs whatever is typed into it.
  schedules_prompt,
  runs_the_hook,
  steers_the_guard,  // This program, with arguments that are not known.
};

}  // namespace effects
