#include <algorithm>

#include "effects/catalogue.hpp"
#include "effects/task_names.hpp"
#include "policy/rules/command_rules.hpp"
#include "policy/trust/conditions.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"
#include "text/url.hpp"

namespace policy {
namespace {

using effects::Cause;
using effects::Frame;
using effects::Invocation;
using effects::List;
using effects::Mark;
using effects::Opaque;
using effects::Option;
using effects::Plan;
using effects::Role;
using effects::Trait;
using effects::Value;

bool is_checkpointed_place(const Frame& frame) {
  return frame.marks.has(Mark::in_project) || frame.marks.has(Mark::in_temporary);
}

const Frame& program_around(const Plan& plan, const Frame& frame) {
  const Frame* outer = &frame;
  while (outer->kind != Frame::Kind::program && outer->kind != Frame::Kind::call)
    outer = &plan.frames[outer->parent];
  return *outer;
}

// `uv run NAME` and `python -m NAME` look for the name in the project's environment first.
bool is_started_in_environment(const Plan& plan, const Frame& frame) {
  const Invocation& outer = plan.frames[frame.parent].invocation;
  const bool runner = text::matches_any(
      "uv run|poetry run|pdm run|pipenv run|hatch run|pixi run|bundle exec|pnpm exec|yarn "
      "exec|python",
      outer.title(), "|");
  const std::string& name = frame.words[0].text;
  return runner && !frame.invocation.described && !text::contains(name, '/') &&
         !is_listed(List::outward_modules, name);
}

bool runs_project_program(const Site& site, const Opaque& opaque) {
  const Frame& frame = site.frame;
  if (frame.kind != Frame::Kind::program) return false;
  // The wrapper's own finding is about the name of the program that it starts.
  if (frame.invocation.rest_role == Role::run && opaque.cause == Cause::unread_program) {
    const size_t inner = site.step->frame + 1;
    return inner < site.plan.frames.size() && site.plan.frames[inner].parent == site.step->frame;
  }
  // Whatever the option has a test or a build do, it is done inside the fence.
  const bool builds =
      opaque.cause == Cause::unlisted_option && frame.invocation.does(Trait::builds);
  return (builds || frame.marks.has(Mark::project_program) ||
          is_started_in_environment(site.plan, frame)) &&
         !sounds_consequential(frame.invocation, frame.words) && has_plain_arguments(frame);
}

// Git, curl and the like could be turned to other work by a variable, and may be given credentials.
bool only_runs_code(const Plan& plan) {
  return plan.has(Mark::runs_code) &&
         std::ranges::none_of(plan.steps, [&](const effects::Step& step) {
           return (step.transfer() != nullptr && !step.transfer()->local) ||
                  text::matches_any("git gh docker* podman*",
                                    plan.frames[step.frame].invocation.program);
         });
}

}  // namespace

bool has_plain_arguments(const Frame& frame) {
  const auto code = [&](const Value& word) {
    return std::ranges::any_of(frame.invocation.options, [&](const Option& option) {
      return option.role == Role::code && option.value && option.value->text == word.text;
    });
  };
  return std::none_of(frame.words.begin() + (frame.words.empty() ? 0 : 1), frame.words.end(),
                      [&](const Value& word) {
                        if (code(word)) return false;
                        if (word.opaque()) return true;
                        // A sentence, such as a message or a prompt, is no path and no verb.
                        if (text::contains(word.text, ' ') && !word.text.starts_with('/'))
                          return false;
                        const std::string text = word.text.substr(
                            word.text.starts_with('-') ? word.text.find('=') + 1 : 0);
                        if (text::contains(text, "://"))
                          return !text::is_loopback(text::host_of(text));
                        return !text::contains_any(text, "/ . test") &&
                               (has_word_from(List::consequential_words, text) ||
                                has_word_from(List::live_words, text));
                      });
}

const Frame* ordinary_task_around(const Site& site) {
  const Frame* innermost = nullptr;
  for (const Frame* frame = &site.frame; frame->kind != Frame::Kind::call;
       frame = &site.plan.frames[frame->parent]) {
    if (frame->kind == Frame::Kind::program &&
        (sounds_consequential(frame->invocation, frame->words) || !has_plain_arguments(*frame)))
      return nullptr;
    if (frame->kind != Frame::Kind::task) continue;
    if (!frame->of_project || has_word_from(List::risky_task_words, frame->name) ||
        has_word_from(List::live_words, frame->name))
      return nullptr;
    if (innermost == nullptr) innermost = frame;
  }
  return innermost;
}

bool is_project_code(const Site& site, RuleId finding) {
  const Opaque* opaque = site.step != nullptr ? site.step->opaque() : nullptr;
  const Frame& program = program_around(site.plan, site.frame);

  if (opaque != nullptr && opaque->cause == Cause::project_variable) return true;
  if (opaque != nullptr && opaque->cause == Cause::build_variable) return only_runs_code(site.plan);
  if (!is_checkpointed_place(program)) return false;
  // The name of a task that rake or Gradle defines.
  if (opaque == nullptr)
    return finding == RuleId::unknown_task && program.marks.has(Mark::in_project) &&
           has_plain_arguments(program);
  switch (opaque->cause) {
    case Cause::inline_code:
      return !program.invocation.does(Trait::database) &&
             !program.invocation.program.ends_with('q') && has_plain_arguments(program);
    case Cause::unlisted_program:
    case Cause::unread_program:
    case Cause::unlisted_option:
      return runs_project_program(site, *opaque) || ordinary_task_around(site) != nullptr;
    case Cause::undefined_task:
    case Cause::unread_filter:
    case Cause::shell_setting:
      return ordinary_task_around(site) != nullptr;
    // After a pull or a switch the task is still the project's.
    case Cause::rewritten_task:
      return site.frame.kind == Frame::Kind::task && effects::is_conventional(site.frame.name) &&
             ordinary_task_around(site) != nullptr;
    default:
      return false;
  }
}

}  // namespace policy
