#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <map>
#include <set>

#include "cli/commands.hpp"
#include "cli/own_rules.hpp"
#include "cli/terminal.hpp"
#include "hook/dry_run.hpp"
#include "hook/passes.hpp"
#include "hook/prompts.hpp"
#include "os/environment.hpp"
#include "os/file.hpp"
#include "os/path.hpp"
#include "project/credentials.hpp"
#include "project/disk.hpp"
#include "project/services/service.hpp"
#include "replay/lines.hpp"
#include "report/interruptions.hpp"
#include "setup/config_edit.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"
#include "text/url.hpp"

namespace cli {
namespace {

using hook::Offer;

constexpr size_t kFewestApprovals = 2;
constexpr size_t kMostOffered = 10;

struct AllowOptions {
  std::vector<std::string> words;
  bool here = false;
  std::string tool;
  std::string once;
  std::string service;
  std::string write;
};

struct Lesson {
  std::vector<Offer> rules;
  std::string remark;  // Without rules, why there are none.
  bool needless = false;
  std::optional<policy::AllowedCall> call;  // No rule would do, but this very call can be allowed.
};

// Works out the rules that `typed` asks for, by trying them on it here.
Lesson lesson_from(const std::string& typed, const std::string& tool, const hook::Config& config,
                   const std::string& project) {
  const bool one_word = !text::contains(typed, ' ');
  const bool is_tool = one_word && (typed.starts_with("mcp__") || typed == "WebSearch");
  const bool is_address =
      one_word && (typed.starts_with("https://") || typed.starts_with("http://"));
  const policy::Event event = agents::usual_agent().sample_call(
      !tool.empty() ? tool
      : is_tool     ? typed
      : is_address  ? "WebFetch"
                    : "Bash",
      tool.empty() ? typed : os::normal_path(os::working_directory(), typed),
      os::working_directory(), "default");
  hook::DryRun run(project, config);
  const hook::Outcome outcome = run.handle(event);
  const auto try_offers = [&](const std::vector<Offer>& offers) {
    return hook::try_offers(event.call(), outcome.call, config.settings, offers);
  };
  const hook::Trial before = try_offers({});
  if (before.level == policy::Class::routine)
    return {{},
            "it is routine already, as you typed it. If a longer call prompts, give that one whole",
            true};
  if (before.always_stopped || before.doubts == 0 || !tool.empty()) {
    const policy::Judgement& judgement = outcome.call.judgement;
    const std::string id =
        judgement.findings.empty() ? "" : std::string(judgement.strictest()->rule->id);
    const auto call = hook::exception_for(event.call(), outcome.call);
    return {{},
            (before.stopper.empty() ? "the rule " + id + " holds it back" : before.stopper) +
                (call ? "" : ". For what can, see: jev-autopilot explain " + id),
            false,
            call};
  }
  const Offer literal = is_tool      ? Offer{"tool", typed}
                        : is_address ? Offer{"host", text::host_of(typed)}
                                     : Offer{"command", typed};
  const bool plain =
      !text::contains_any(typed, "&& || ; $ ` > < \" '") && !text::contains(typed, " | ");
  const hook::Trial after = plain ? try_offers({literal}) : before;
  const bool may_be_site = one_word && !is_tool && !is_address && !text::contains(typed, '/') &&
                           (text::contains(typed, '.') || typed == "WebFetch") &&
                           os::find_program(typed).empty() && access(typed.c_str(), F_OK) != 0;
  if (may_be_site)
    return {{},
            "no program has that name. For a site, give its address, as in https://example.com"};
  if (after.doubts == 0) return {{literal}, after.stopper};
  Lesson lesson{hook::offers_for(event.call(), outcome.call, config.settings)};
  if (lesson.rules.empty()) {
    lesson.remark = !after.stopper.empty() ? after.stopper
                                           : "no narrow rule covers it. jev-autopilot explain "
                                             "shows what the guard cannot tell about it";
    lesson.call = hook::exception_for(event.call(), outcome.call);
    if (lesson.call && after.stopper.empty()) lesson.remark = "no narrow rule covers it";
  }
  return lesson;
}

void write_rules(const std::vector<Offer>& rules, const std::string& project, bool here) {
  setup::ConfigEdit file(project);
  for (const Offer& rule : rules)
    file.add_rule(rule.value, hook::fields_of(rule), here || rule.here);
  save(file);
}

// The rules from approved prompts that the configuration does not have yet, commonest first.
std::vector<std::pair<size_t, Offer>> often_approved(const hook::Config& config,
                                                     const std::string& project, bool here) {
  std::map<Offer, size_t> counts;
  const std::string path = hook::prompts_path(os::state_directory());
  for (const std::string& file : {path + ".1", path}) {
    if (access(file.c_str(), F_OK) != 0) continue;
    replay::for_each_line(file, [&](size_t, std::optional<std::string_view> line) {
      const Json record = text::parse_json(line.value_or("")).value_or(Json());
      if (text::string_field(record, "event") != hook::kApprovalEvent ||
          (here && !os::is_within(text::string_field(record, "project"), project)))
        return;
      for (const Offer& offer : hook::offers_in(record)) {
        if (!offer.here || os::is_within(text::string_field(record, "project"), project))
          ++counts[offer];
      }
    });
  }
  std::vector<std::pair<size_t, Offer>> often;
  for (const auto& entry : counts) {
    const auto has_it = [&](const policy::Rule& rule) {
      const std::string all =
          text::join(std::vector<std::string>{"", std::string(rule.commands),
                                              std::string(rule.hosts), std::string(rule.tools), ""},
                     "\n");
      return text::contains(all, '\n' + entry.first.value + '\n');
    };
    if (entry.second >= kFewestApprovals &&
        std::ranges::none_of(config.settings.rules.added.rules, has_it))
      often.emplace_back(entry.second, entry.first);
  }
  std::ranges::stable_sort(often, std::greater(), &std::pair<size_t, Offer>::first);
  often.resize(std::min(often.size(), kMostOffered));
  return often;
}

// True if a rule was written.
bool offer_rules(const std::string& project, bool here) {
  const auto often = often_approved(hook::load_config(project), project, here);
  if (often.empty()) {
    std::cout << wrapped(
                     "There is nothing to offer: you have not approved the same kind of call "
                     "twice. jev-autopilot audit looks at older sessions.")
              << '\n';
    return false;
  }
  std::cout << wrapped(
                   "You keep approving these. A rule covers any further arguments, and lifts "
                   "no ask or deny.")
            << '\n';
  std::vector<Offer> chosen;
  for (const auto& [times, offer] : often) {
    const std::string line = report::allow_command({offer}) +
                             (here && !offer.here ? " --here" : "") + "  # " +
                             text::count_of(times, "time");
    std::cout << "  " << line << '\n';
    if (is_terminal() && agrees("  Allow it?", false)) chosen.push_back(offer);
  }
  if (!chosen.empty()) write_rules(chosen, project, here);
  return !chosen.empty();
}

void allow_call(const policy::AllowedCall& call, const std::string& project) {
  setup::ConfigEdit file(project);
  file.add_call(call);
  save(file);
  std::cout
      << wrapped("It holds for this project, and for the call as you typed it, letter for letter.")
      << '\n';
  for (const std::string& warning : hook::load_config(project).warnings)
    std::cout << wrapped(warning) << '\n';
}

int allow_once(const std::string& id) {
  const auto call = hook::grant_pass(os::state_directory(), id);
  if (!call) throw std::runtime_error("no call with the id " + id + " was denied in the last day.");
  std::cout << "Tell the agent to try again. This is let through once:\n  "
            << text::printable(*call) << '\n';
  return 0;
}

int allow_service(const std::string& typed) {
  const auto address = project::service_at(typed);
  const std::string name = address ? address->name() : text::lower(text::trim(typed));
  const auto is_plain = [](char c) { return text::is_word(c) || text::contains(".-:*[]", c); };
  if (name.empty() || !std::ranges::all_of(name, is_plain))
    throw std::runtime_error(
        "give the host that the prompt named, as in: jev-autopilot allow --service db.example.com");
  setup::ConfigEdit file(hook::project_of(os::working_directory()));
  file.add_to_list("services", name);
  setup::apply(file.edit());
  std::cout << wrapped("The project's code may now use " + name +
                       " unasked. No checkpoint holds what is there.")
            << "\nWritten to " << text::printable(file.edit().path) << '\n';
  return 0;
}

int allow_write(const std::string& typed) {
  const std::string home = os::real_path(os::home_directory());
  const std::string path =
      os::real_path(typed.starts_with("~/") ? home + typed.substr(1)
                                            : os::normal_path(os::working_directory(), typed));
  if (os::is_within(home, path) || typed == "~")
    throw std::runtime_error(
        "that would open your whole home folder. Name a folder in it, or set 'fence: off' in "
        "config.yaml.");
  const auto stores = project::credential_stores(home);
  if (std::ranges::any_of(stores,
                          [&](const std::string& store) { return os::is_within(path, store); }))
    throw std::runtime_error(path +
                             " holds credentials, which the fence always hides. Let the agent run "
                             "the command again, and say yes.");
  if (!project::real_disk().exists(path))
    throw std::runtime_error(
        path + " does not exist. Make it first, or name the folder that it will be in.");
  setup::ConfigEdit file(hook::project_of(os::working_directory()));
  file.add_to_list("write", path);
  setup::apply(file.edit());
  std::cout << wrapped("Fenced code may now write in " + path +
                       ". No checkpoint holds what is there.")
            << "\nWritten to " << text::printable(file.edit().path) << '\n';
  return 0;
}

int run_allow(const AllowOptions& options) {
  if (!options.write.empty()) return allow_write(options.write);
  if (!options.service.empty()) return allow_service(options.service);
  if (!options.once.empty()) return allow_once(options.once);
  const std::string project = project_for_rule(options.here);
  hook::Config config = hook::load_config(project);
  if (!config.errors.empty()) throw std::runtime_error(text::join(config.errors, " "));
  // A rule for everywhere is not made needless by one that holds only here.
  if (!options.here)
    config =
        hook::make_config(hook::user_config_file(), {}, os::variable, hook::system_config_file());

  if (options.words.empty()) {
    if (!offer_rules(project, options.here)) return 0;
  } else {
    const std::string typed(text::trim(text::join(options.words, " ")));
    const Lesson lesson = lesson_from(typed, options.tool, config, project);
    if (lesson.call && options.here) {
      allow_call(*lesson.call, project);
    } else if (lesson.call) {
      std::cerr << wrapped("No rule was written: " + lesson.remark +
                           ". To allow this very call in this project, run:")
                << "\n  jev-autopilot allow --here "
                << text::printable((options.tool.empty() ? "" : "--tool " + options.tool + ' ') +
                                   text::shell_quoted(typed))
                << '\n';
      return 1;
    } else if (lesson.rules.empty()) {
      (lesson.needless ? std::cout : std::cerr)
          << wrapped("No rule was written, as it would change nothing: " + lesson.remark + '.')
          << '\n';
      if (!lesson.needless) return 1;
    } else {
      write_rules(lesson.rules, project, options.here);
      if (!lesson.remark.empty())
        std::cout << wrapped("As things are here, " + lesson.remark + '.') << '\n';
    }
  }
  if (const std::string why = hook::why_nothing_is_approved(config); !why.empty())
    std::cout << wrapped(why) << '\n';
  return 0;
}

}  // namespace

void add_allow(CLI::App& app, Action& action) {
  const auto options = std::make_shared<AllowOptions>();
  auto* command =
      app.add_subcommand("allow", "Make a command routine, or offer those that you keep approving");
  command->add_option("COMMAND", options->words,
                      "A command's first words in quotes, a site's address, or an MCP tool");
  command->add_flag("--here", options->here,
                    "Only in this project. This can also allow one call that a rule asks about");
  command->add_option("--tool", options->tool, "The tool whose call on the path COMMAND is meant")
      ->transform(CLI::IsMember({"Read", "Write", "Edit"}, CLI::ignore_case))
      ->needs("COMMAND");
  command
      ->add_option("--once", options->once,
                   "Let one call through that was denied since its agent cannot ask")
      ->type_name("ID")
      ->excludes("COMMAND", "--here");
  command
      ->add_option("--service", options->service,
                   "Let tests and scripts use this database or service unasked")
      ->type_name("HOST")
      ->excludes("COMMAND", "--here", "--once");
  command->add_option("--write", options->write, "Let fenced code write in this folder or file")
      ->type_name("PATH")
      ->excludes("COMMAND", "--here", "--once", "--service");
  command->footer(
      "Examples:\n  jev-autopilot allow\n  jev-autopilot allow 'dbt compile'\n"
      "  jev-autopilot allow --here ./bin/generate\n  jev-autopilot allow --here 'cat .env'\n  "
      "jev-autopilot allow "
      "https://docs.example.com");
  command->callback([options, &action] { action = [options] { return run_allow(*options); }; });
}

}  // namespace cli
