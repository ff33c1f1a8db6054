#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <stdexcept>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "hook/checkpoints.hpp"
#include "hook/scope.hpp"
#include "os/environment.hpp"
#include "os/file.hpp"
#include "review/views.hpp"
#include "text/strings.hpp"

namespace cli {
namespace {

constexpr size_t kFilesListed = 12;
constexpr size_t kLabelWidth = 10;

struct ReviewOptions {
  std::string session;
  std::string html;
  bool diff = false;
  bool json = false;
};

void print_line(std::string label, Colour colour, const std::string& text) {
  label.resize(kLabelWidth, ' ');
  std::cout << "   " << painted(text::printable(label), colour) << wrapped(text, kLabelWidth + 3)
            << '\n';
}

void print_prompt(const review::Prompt& prompt) {
  const std::string request =
      text::clip(text::replace_all(text::trim(request_of(prompt)), "\n", " "), 200);
  const std::string head = std::to_string(prompt.number) + (prompt.number < 10 ? ". " : ".");
  std::cout << '\n'
            << painted(head + wrapped(request + (prompt.undone ? " (undone)" : ""), head.size()),
                       Colour::bold)
            << '\n';
  const size_t listed = std::min(prompt.files.size(), kFilesListed);
  size_t width = 0;
  for (size_t i = 0; i < listed; ++i)
    width = std::max(width, std::min<size_t>(prompt.files[i].path.size(), 50));
  for (size_t i = 0; i < listed; ++i) {
    std::string path = prompt.files[i].path;
    path.resize(std::max(path.size(), width), ' ');
    print_line(std::string(prompt.files[i].kind()), Colour::plain,
               path + "  " + counts_of(prompt.files[i]));
  }
  if (listed < prompt.files.size())
    print_line("", Colour::plain,
               "and " + text::count_of(prompt.files.size() - listed, "more file"));
  const std::vector<review::Remark> remarks = remarks_on(prompt);
  for (const review::Remark& remark : remarks) {
    print_line(remark.label,
               std::array{Colour::plain, Colour::green, Colour::yellow, Colour::red}.at(
                   static_cast<size_t>(remark.tone)),
               remark.text);
    if (!remark.command.empty()) print_line("", Colour::plain, "Run: " + remark.command);
  }
  if (prompt.files.empty() && remarks.empty())
    std::cout << "   " << painted("Nothing was changed.", Colour::faint) << '\n';
}

void print_review(const review::Review& review, bool is_latest) {
  std::cout << wrapped(text::trim(headline_of(review) + ". " + caveat_of(review))) << '\n';
  for (const review::Prompt& prompt : review.prompts) print_prompt(prompt);
  if (std::ranges::all_of(review.prompts, [](const auto& prompt) { return prompt.files.empty(); }))
    return;
  const std::string program = hook::program_to_type();
  const std::string which =
      is_latest ? "" : " --session " + text::printable(text::shell_quoted(review.session));
  std::cout << '\n'
            << painted("The changes: " + program + " review --diff" + which +
                           "\nTo go back:  " + program + " undo --prompt N" + which,
                       Colour::faint)
            << '\n';
}

// On a terminal it is for reading, and anywhere else it is byte for byte what git takes.
void print_diff(const review::Diff& diff) {
  if (::isatty(STDOUT_FILENO) == 0) {
    std::cout << diff.text << std::flush;
  } else if (!diff.text.empty()) {
    std::string pager = os::find_program("less").empty() ? "cat" : "less";
    for (const char* name : {"PAGER", "GIT_PAGER"}) {
      if (!os::variable(name).empty()) pager = os::variable(name);
    }
    ::setenv("LESS", "FRX", 0);  // As git does.
    std::signal(SIGPIPE, SIG_IGN);
    FILE* pipe = ::popen(pager.c_str(),
                         "w");  // NOLINT(cert-env33-c): the user's own setting is a shell command.
    if (pipe == nullptr)
      throw std::runtime_error("The pager cannot be started: " + os::last_error());
    os::write_all(::fileno(pipe), painted_diff(diff.text));
    ::pclose(pipe);
  }
  if (diff.text.empty() && diff.left_out.empty()) std::cerr << "The agent changed no file.\n";
  for (const std::string& file : diff.left_out)
    std::cerr << "Left out: " << text::printable(file) << ".\n";
}

int run_review(const ReviewOptions& options) {
  const std::string project = hook::project_of(folder_of_shell());
  const hook::Config config = hook::load_config(project);
  const undo::Settings settings = hook::undo_settings(config, project);
  undo::Store store(settings, os::Clock::now() + std::chrono::minutes(1));
  const review::Run run = review::find_run(store, session_meant(options.session), false);
  const review::Secrecy secrecy(config, review::top_of(run));
  if (options.diff) {
    print_diff(review::diff_of(store, run, secrecy));
    return 0;
  }
  const review::Review review = review::review_of(
      store, run, secrecy, options.html.empty() ? review::Detail::counts : review::Detail::hunks);
  if (options.json) {
    print_json(json_of(review), true);
  } else if (options.html.empty()) {
    print_review(review, options.session.empty());
  } else {
    write_page(options.html, page_of(review));
  }
  return 0;
}

}  // namespace

void add_review(CLI::App& app, Action& action) {
  const auto options = std::make_shared<ReviewOptions>();
  auto* command = app.add_subcommand("review", "Show what the agent did, prompt by prompt");
  command
      ->add_option("--session", options->session,
                   "Its id, or the start of it; by default this project's latest")
      ->type_name("ID");
  auto* diff = command->add_flag("--diff", options->diff, "Print the agent's changes as one diff");
  auto* html = command->add_option("--html", options->html, "Write a page, with the diffs")
                   ->type_name("FILE")
                   ->excludes(diff);
  command->add_flag("--json", options->json, "Print it as JSON")->excludes(diff, html);
  command->footer(
      "Examples:\n  jev-autopilot review\n  jev-autopilot review --diff > agent.patch\n  "
      "jev-autopilot review --html review.html");
  command->callback([options, &action] { action = [options] { return run_review(*options); }; });
}

}  // namespace cli
