#include "hook/narrator.hpp"

#include <algorithm>

#include "policy/progress/account.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace hook {
namespace {

using policy::Verdict;

constexpr size_t kMostFilesNamed = 200;

// Without the advice that is meant for the agent.
std::string cause_of(const Outcome& outcome) {
  const policy::Decision& by_code = outcome.inquiry.code.decision;
  const std::string& reason =
      (by_code.rule == outcome.decision.rule ? by_code : outcome.decision).reason;
  return reason.substr(0, std::min(reason.find(" ["), reason.find(" A yes ")));
}

}  // namespace

std::string Narrator::clean(std::string_view text, size_t bytes) const {
  return policy::sanitised_ends(text, bytes, around_.settings.secrets);
}

void Narrator::add_trouble(std::string kind, const std::string& why, std::string command) {
  const policy::Call& call = event_.call();
  const bool is_shell = call.kind == effects::ToolCall::Kind::shell;
  line_["troubles"].push_back(
      json_of({std::move(kind), clean((is_shell ? "" : call.tool + ' ') + call.subject, 500),
               clean(why, 500), std::move(command), policy::digest_of_subject(call)}));
  around_.memory.update(
      [&](policy::Session& session) { policy::note_refusal(session.progress, call); });
}

void Narrator::follow(const Outcome& outcome, const Checkpoints& checkpoints,
                      const Fencing& fencing, const std::string& pass) {
  const policy::Decision& decision = outcome.decision;
  if (event_.as<policy::Attempt>() != nullptr && decision.verdict == Verdict::deny)
    add_trouble(
        "refused", cause_of(outcome),
        program_to_type() + (pass.empty() ? " explain " + decision.rule : " allow --once " + pass));
  if (const auto* blocked = event_.as<policy::Blocked>())
    add_trouble("blocked", "Auto mode blocked it: " + blocked->reason, "");
  if (!fencing.refusal.is_null()) {
    const std::string& path = text::string_field(fencing.refusal, "path");
    add_trouble("fenced", "The fence kept it from " + (path.empty() ? "something" : path) + '.',
                text::string_field(fencing.refusal, "remedy"));
  }
  for (const undo::Surprise& loss : checkpoints.news().surprises) {
    line_["troubles"].push_back(json_of(
        {"lost", loss.text, clean(loss_of(loss), 1000),
         can_be_restored(loss) ? program_to_type() + " undo " + std::to_string(loss.number) : "",
         "", loss.number}));
  }
  for (const Trespass& trespass : checkpoints.trespasses()) {
    line_["troubles"].push_back(
        json_of({"protected", trespass.call, clean(trespass.words, 1000),
                 program_to_type() + " undo " + std::to_string(trespass.checkpoint), "",
                 trespass.checkpoint}));
  }
  if (!checkpoints.undone().empty())
    around_.memory.update([](policy::Session& session) { policy::note_undo(session.progress); });
  if (event_.as<policy::Stop>() != nullptr) give_account(outcome);
  if (!outcome.advance.unpushed.empty()) {
    const std::vector<std::string> left = around_.protector.unpushed_commits();
    std::ranges::copy_if(
        outcome.advance.unpushed, std::back_inserter(pushed_),
        [&](const std::string& commit) { return std::ranges::count(left, commit) == 0; });
  }
}

void Narrator::give_account(const Outcome& outcome) {
  const policy::Progress& progress = around_.memory.session().progress;
  const bool goes_on = outcome.decision.verdict == Verdict::nudge;
  const bool false_claim = outcome.inquiry.false_claim;
  if (false_claim || (progress.turn.untold && !goes_on)) account = policy::account_of(progress);
  if (false_claim) {
    const std::string fact = policy::checks_in_words(progress);
    account = text::trim(account + (text::contains(account, fact) ? "" : ' ' + fact));
    account += " The agent's claim about the checks is not borne out";
    account += goes_on ? ", so it was sent back." : ".";
    if (!goes_on)
      line_["troubles"].push_back(
          json_of({"claimed", clean(event_.subject(), 300), "That is not borne out. " + fact}));
  }
  if (!account.empty()) account += " See: " + program_to_type() + " review";
  if (progress.turn.untold && !goes_on)
    around_.memory.update([](policy::Session& session) { session.progress.turn.untold = false; });
}

void Narrator::write(const Outcome& outcome) {
  const policy::Advance& step = outcome.advance;
  if (outcome.prompted) {
    // What came to light only now belongs to the prompt before.
    if (!line_.is_null())
      append_to_story(around_.places.state, event_.session, around_.places.project,
                      std::exchange(line_, {}));
    line_["prompt"] = clean(event_.subject(), 2000);
  }
  for (size_t i = 0; i < std::min(step.files.size(), kMostFilesNamed); ++i)
    line_["files"].push_back(clean(step.files[i], 1000));
  if (!step.files.empty()) line_["checkpoint"] = step.checkpoint;
  if (step.bears_on_checks) {
    const policy::Progress& progress = around_.memory.session().progress;
    line_["checks"] = name_of(policy::checks_of(progress));
    line_["checks_in_words"] = policy::checks_in_words(progress);
  }
  if (step.bears_on_tests) {
    Json& weakened = line_["weakened"] = Json::array();
    for (const policy::Weakening& one : policy::weakened_in(around_.memory.session().progress.turn))
      weakened.push_back({{"path", one.path}, {"test", one.test}, {"how", name_of(one.kind)}});
  }
  for (const policy::Deed& deed : step.deeds)
    line_["irreversible"].push_back({{"kind", deed.kind},
                                     {"what", deed.what},
                                     {"pushed", deed.kind == "push" ? std::exchange(pushed_, {})
                                                                    : std::vector<std::string>()}});
  if (step.lifts_refusal && !line_.contains("troubles"))
    line_["cleared"] = policy::digest_of_subject(event_.call());
  if (!line_.is_null())
    append_to_story(around_.places.state, event_.session, around_.places.project, std::move(line_));
}

}  // namespace hook
