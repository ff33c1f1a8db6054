#include "hook/fencing.hpp"

#include <fcntl.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "fence/kernel.hpp"
#include "fence/refusal.hpp"
#include "hook/checkpoints.hpp"
#include "hook/log.hpp"
#include "jev/endpoint.hpp"
#include "os/environment.hpp"
#include "os/file.hpp"
#include "os/path.hpp"
#include "policy/event/privacy.hpp"
#include "project/disk.hpp"
#include "project/protection.hpp"
#include "text/strings.hpp"

namespace hook {
namespace {

using policy::Attempt;
using policy::Verdict;

constexpr std::string_view kUnpreparedMark = "unprepared";

// A file's folder, since a program that writes one mostly makes others beside it.
std::string place_to_allow(const std::string& path, const std::string& home) {
  std::string place = project::real_disk().entry(path).kind == project::Entry::Kind::directory
                          ? path
                          : os::parent_of(path);
  return os::is_within(home, place) ? path : place;
}

}  // namespace

void remove_fence_prefix(policy::Event& event) {
  std::visit(
      [](auto& what) {
        if constexpr (requires { what.call; }) {
          policy::Call& call = what.call;
          if (!call.command.starts_with(". ")) return;
          call.subject = call.command =
              std::string(fence::Gate(os::state_directory()).without_prefix(call.command));
          if (call.input.contains("command")) call.input["command"] = call.command;
        }
      },
      event.what);
}

std::string Fencing::ticket_name() const {
  return fence::Gate::name_for(event_.call().command, event_.session, event_.call().id);
}

void Fencing::follow(Outcome& outcome) {
  if (event_.as<policy::SessionStart>() != nullptr) return prepare_shell();
  if (event_.as<policy::Stop>() != nullptr) {
    if (!event_.as<policy::Stop>()->background_work) gate_.discard_session(event_.session);
    const policy::Session& session = around_.memory.session();
    if (std::ranges::count(session.told, kUnpreparedMark) > 0 && !session.shell_prepared)
      tell_of_obstacle(
          "this session began before the guard could prepare its shell. A new session will have "
          "it");
  }
  if (event_.call().kind != effects::ToolCall::Kind::shell) return;
  if (const auto* result = event_.as<policy::Result>()) return after_call(*result);
  if (outcome.call.protection.confinement != project::Confinement::sandbox &&
      outcome.call.plan.is_opaque())
    before_call(outcome);
}

void Fencing::prepare_shell() {
  const std::string file = around_.agent.shell_file();
  // Even with the fence off, so that turning it on needs no new session.
  const std::string script = gate_.script(around_.places.program);
  const bool prepared =
      !file.empty() &&
      (text::contains(os::read_file(file, 1 << 20).value_or(""), script) ||
       os::append_line(os::open_private(file, O_RDWR | O_CREAT | O_APPEND), script));
  const std::string obstacle = around_.protector.obstacle_to_fence();
  around_.memory.update([&](policy::Session& session) {
    session.shell_prepared = prepared;
    session.fence_obstacle = obstacle;
  });
}

void Fencing::before_call(Outcome& outcome) {
  const policy::Assessment& call = outcome.call;
  const Verdict verdict = outcome.decision.verdict;
  // The agent requests permission just before it shows the call to a person.
  const bool is_shown = verdict == Verdict::ask ||
                        event_.is_at(Attempt::Stage::permission_request) ||
                        rests_on(outcome.decision, policy::Ground::user_pass);
  const bool runs_code = call.plan.has(effects::Mark::runs_code);
  if (is_shown || verdict == Verdict::deny || (!runs_code && verdict != Verdict::allow))
    return gate_.discard_alike(ticket_name());
  if (call.protection.confinement == project::Confinement::none) {
    if (runs_code && !call.protection.unconfined.empty())
      tell_of_obstacle(call.protection.unconfined);
    return;
  }
  fenced = issue_ticket(call, verdict);
  if (!fenced && verdict == Verdict::allow &&
      (outcome.call.judgement.trusted.has(policy::Trust::code) ||
       outcome.call.judgement.trusted.has(policy::Trust::installs)))
    outcome.decision.verdict = Verdict::none;
}

bool Fencing::issue_ticket(const policy::Assessment& call, Verdict verdict) {
  const bool prepared = around_.memory.session().shell_prepared;
  if (!prepared &&
      !(around_.agent.lets_rewrite(event_, verdict) && event_.call().input.contains("command"))) {
    // A person may yet be asked, so the end of the turn is soon enough to say so.
    around_.memory.update([](policy::Session& session) {
      if (std::ranges::count(session.told, kUnpreparedMark) == 0)
        session.told.emplace_back(kUnpreparedMark);
    });
    return false;
  }
  fence::Surroundings allowed{around_.settings.writable, jev::key_variables()};
  std::ranges::copy(call.protection.linked, std::back_inserter(allowed.also_writable));
  const std::string& command = event_.call().command;
  const bool issued =
      gate_.issue(ticket_name(), {command, event_.cwd, fence::policy_for(call.plan, allowed)});
  const auto changed = issued && !prepared
                           ? gate_.with_prefix(around_.places.program, ticket_name(), command)
                           : std::nullopt;
  if (changed) {
    input = event_.call().input;
    input["command"] = *changed;
    if (!event_.call().description.empty()) input["description"] = event_.call().description;
  }
  if (issued && (prepared || changed)) return true;
  tell_of_obstacle("nothing can be written to " + around_.places.state);
  return false;
}

void Fencing::after_call(const policy::Result& result) {
  const std::string name = ticket_name();
  const auto ticket = gate_.read(name);
  if (!ticket) return;
  // The end of a call in the background is reported while its shell still starts.
  const os::Deadline deadline =
      os::Clock::now() + std::chrono::seconds(result.call.in_background ? 5 : 0);
  while (!gate_.was_used(name) && os::Clock::now() < deadline)
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  const bool used = gate_.was_used(name);
  gate_.discard(name);
  if (!used) {
    if (result.ending != policy::Result::Ending::succeeded) return;  // It may never have started.
    const std::string why = "the agent's shell did not take a call through it";
    const bool prepared = around_.memory.session().shell_prepared;
    around_.memory.update([&](policy::Session& session) {
      session.fence_obstacle = why;
      if (!prepared) session.told.emplace_back(kUnpreparedMark);
    });
    if (prepared) tell_of_obstacle(why);
    return;
  }
  const std::string& home = around_.places.home;
  const auto found = fence::refusal_in(
      result.output, result.ending == policy::Result::Ending::failed, *ticket, home);
  if (!found) return;
  const auto clean = [&](const std::string& text) {
    return policy::sanitised(text, 500, around_.settings.secrets);
  };
  const std::string path = clean(found->path);
  const std::string remedy =
      found->for_good || path.empty()
          ? ""
          : program_to_type() + " allow --write " + text::shell_quoted(place_to_allow(path, home));
  around_.memory.update(
      [&](policy::Session& session) { policy::remember_refusal(session, result.call, path); });
  advice =
      "That call ran inside the fence, where code can write only to the project, temporary folders "
      "and caches, and has none of the user's credentials. " +
      (path.empty() ? "That may be why it was denied something."
                    : "It was kept from " + path + '.') +
      " If it should not go there, fix the code. If it must, run the very same command again: the "
      "user is then asked, and it runs outside the fence." +
      (remedy.empty() ? "" : " The user can allow it for good with: " + remedy);
  refusal = {{"event", kRefusalEvent},
             {"tool", clean(result.call.tool)},
             {"input", clean(result.call.command)},
             {"path", path},
             {"remedy", remedy}};
}

void Fencing::tell_of_obstacle(const std::string& why) {
  const std::string text =
      "The project's code runs without a fence, since " + why +
      ". So it can change files anywhere, and `trust` does not cover code or installs.";
  if (is_news(text, around_.memory)) notice = text;
}

}  // namespace hook
