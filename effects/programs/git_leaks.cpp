#include "effects/programs/git_leaks.hpp"

#include <algorithm>

#include "effects/programs/search.hpp"
#include "os/path.hpp"
#include "project/leaks.hpp"
#include "project/repository.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

void check_additions(ProgramCall& call, const std::string& repository,
                     const std::optional<std::vector<Addition>>& additions, size_t whole_files) {
  if (!additions)
    return call.plan().opaque(
        Cause::diverting_option,
        call.invocation.title() + ": what it adds is too much to look through for secrets");
  if (additions->empty()) return;
  std::vector<project::KnownSecret> known;
  for (const std::string& file : secret_files_below(call.forecast, repository, {})) {
    if (!text::matches_any("*example* *sample* *template* *.dist *.test", os::base_name(file)) &&
        is_private_file(call.forecast, file))
      project::add_secrets_of(os::seen_from(repository, file),
                              call.facts().contents(file).value_or(""), known);
  }
  for (size_t i = 0; i < additions->size(); ++i) {
    const auto& [path, lines] = (*additions)[i];
    const std::string_view name = os::seen_from(repository, path);
    if (i >= whole_files && may_hold_secrets(os::base_name(path)))
      call.will().pass_on(path, Passing::staged);
    const auto leaks = project::leaks_in(name, lines, known);
    // What the file's last commit holds is not added now.
    const std::string old = !leaks.empty() && call.invocation.subcommand[0] == "commit"
                                ? call.facts().committed_text(repository, path)
                                : "";
    const auto added = std::ranges::find_if(
        leaks, [&](const project::KnownSecret& leak) { return !text::contains(old, leak.value); });
    if (added != leaks.end())
      call.plan().remark(Sign::publishes_secret,
                         shown(std::string(name)) + " holds " + added->title);
  }
}

}  // namespace

void check_commit(ProgramCall& call, const std::string& repository) {
  const auto git = project::git_folders_of(call.facts(), repository);
  const std::string head = git ? call.facts().contents(git->own + "/HEAD").value_or("") : "";
  if (!call.drift().branch_changed && head.starts_with("ref: refs/heads/"))
    call.plan().frame().branches.emplace_back(text::trim(head.substr(16)));
  std::vector<Addition> additions;
  for (const Step& step : call.plan().steps()) {
    if (step.access() != nullptr && step.access()->passing == Passing::staged)
      additions.push_back({step.access()->target.path});
  }
  for (Addition& addition : additions)
    addition.lines = call.files().contents(addition.path).value_or(Value()).text;
  const size_t whole_files = additions.size();
  const auto staged = call.facts().additions(repository, "");
  for (const Addition& addition : staged.value_or(std::vector<Addition>())) {
    if (std::ranges::count(std::span(additions).first(whole_files), addition.path,
                           &Addition::path) == 0)
      additions.push_back(addition);
  }
  check_additions(call, repository, staged ? std::optional(std::move(additions)) : std::nullopt,
                  whole_files);
}

void check_push(ProgramCall& call, const std::string& repository, const std::string& revision) {
  check_additions(call, repository, call.facts().additions(repository, revision), 0);
}

}  // namespace effects
