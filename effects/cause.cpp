#include "effects/cause.hpp"

namespace effects {

std::string_view description_of(Cause cause) {
  switch (cause) {
    case Cause::input:
      return "unreadable input";
    case Cause::syntax:
      return "unreadable syntax";
    case Cause::language:
      return "another shell's language";
    case Cause::limit:
      return "past a limit";
    case Cause::hidden_command:
      return "known only at run time";
    case Cause::downloaded_code:
      return "downloaded code";
    case Cause::unlisted_program:
    case Cause::unread_program:
    case Cause::foreign_program:
      return "a program that no pack describes";
    case Cause::open_ended:
      return "may do more than its arguments show";
    case Cause::project_code:
      return "runs the project's code";
    case Cause::foreign_code:
      return "loads code from outside the project";
    case Cause::unlisted_changes:
      return "changes files that it does not name";
    case Cause::other_tool:
      return "a tool that is not known";
    case Cause::unlisted_option:
    case Cause::diverting_option:
      return "an option whose effect is not known";
    case Cause::variable:
    case Cause::build_variable:
    case Cause::project_variable:
    case Cause::hidden_assignment:
      return "a variable that may change what programs do";
    case Cause::shell_setting:
      return "changes how the shell reads commands";
    case Cause::inline_code:
    case Cause::unread_filter:
      return "code in another language";
    case Cause::deleting_code:
      return "code that deletes files";
    case Cause::wiping_code:
      return "code that deletes stored data";
    case Cause::undefined_task:
    case Cause::unread_task:
      return "a task whose definition was not read";
    case Cause::rewritten_task:
      return "a task that the same line rewrites";
    case Cause::unresolved_path:
    case Cause::unresolved_target:
    case Cause::empty_files:
      return "files that cannot be worked out";
  }
  return "";
}

}  // namespace effects
