#include <iostream>

#include "browser/memory/memory.hpp"
#include "browser/memory/store.hpp"
#include "cli/browse_call.hpp"
#include "cli/browse_options.hpp"
#include "cli/terminal.hpp"
#include "text/strings.hpp"

namespace cli {
namespace {

void on_site_command(CLI::App* command, Action& action, std::function<Json()> work) {
  command->callback([&action, work = std::move(work)] {
    action = [work] {
      print_json(work(), true);
      return 0;
    };
  });
}

int run_site_tool(Json arguments, const std::vector<std::string>& words) {
  const std::string site = text::string_field(arguments, "site");
  if (text::contains(site, "://") && !arguments.contains("url")) arguments["url"] = site;
  for (const std::string& word : words) {
    if (&word != words.data() || is_assignment(word)) {
      add_value(arguments, word);
      continue;
    }
    const bool in_page = std::ranges::any_of(browser::find_sites(site), [&](const auto& found) {
      return !browser::tool_of(found, browser::kPageTools, word).is_null();
    });
    arguments[in_page ? "page_tool" : "flow"] = word;
  }
  return call_tool(browser::Tool::site_run, std::move(arguments));
}

int check_store(const std::string& folder) {
  if (!folder.empty() && !std::filesystem::is_directory(folder)) {
    throw std::runtime_error(folder + " is not a folder");
  }
  const std::string store = folder.empty() ? browser::store_folder().string() : folder;
  const std::vector<std::string> problems = browser::check_sites(store);
  for (const std::string& problem : problems) std::cout << text::printable(problem) << '\n';
  std::cout << text::count_of(browser::site_folders(store).size(), "site") << ", "
            << text::count_of(problems.size(), "problem") << '\n';
  return problems.empty() ? 0 : 1;
}

}  // namespace

void add_site(CLI::App& app, Action& action) {
  const auto arguments = std::make_shared<Json>(Json::object());
  const auto given = [=](const char* name) { return text::string_field(*arguments, name); };
  const auto add_site_name = [&](CLI::App* command) {
    add_text_option(*command, "site", "site", arguments, "Its id, its host or an address on it")
        ->required();
    return command;
  };
  CLI::App* site = app.add_subcommand("site", "What the browser remembers about sites")
                       ->footer("Examples:\n  jev-autopilot site list\n  jev-autopilot site check");
  site->require_subcommand(1);

  on_site_command(add_site_name(site->add_subcommand("recall", "Show a site's notes and tools")),
                  action, [=] { return browser::recall(given("site")); });
  on_site_command(site->add_subcommand("list", "List the sites"), action, browser::list_sites);

  CLI::App* learn = add_site_name(site->add_subcommand("learn", "Save a note, or a run as a flow"));
  add_text_option(*learn, "--note", "note", arguments, "A lasting fact about the site");
  add_text_option(*learn, "--name", "name", arguments, "The note's name");
  add_text_option(*learn, "--flow", "flow", arguments,
                  "Save a run that ended done under this name");
  add_text_option(*learn, "--run", "run", arguments,
                  "That run's id; the site's latest unless given");
  add_text_option(*learn, "--description", "description", arguments, "What the flow does");
  on_site_command(learn, action, [=] { return browser::learn(*arguments, {}); });

  CLI::App* run = add_site_name(site->add_subcommand("run", "Run a flow or an in-page tool"));
  const auto words = std::make_shared<std::vector<std::string>>();
  run->add_option("tool-and-values", *words, "Its name, then NAME=VALUE for each argument");
  add_text_option(*run, "--goal", "goal", arguments, "With no name: have Jev pick the flow");
  add_action_options(*run, arguments);
  add_page_options(*run, arguments);
  run->callback([=, &action] { action = [=] { return run_site_tool(*arguments, *words); }; });

  CLI::App* forget =
      add_site_name(site->add_subcommand("forget", "Forget a site, or a part of it"));
  add_text_option(*forget, "tool", "tool", arguments, "A flow, tool or note");
  on_site_command(forget, action, [=] { return browser::forget(given("site"), given("tool")); });

  CLI::App* import = site->add_subcommand("import", "Copy in sites from ego lite's learnings");
  add_text_option(*import, "folder", "folder", arguments, "A store, or one site")->required();
  on_site_command(import, action, [=] { return browser::import_sites(given("folder")); });

  CLI::App* check = site->add_subcommand("check", "Validate the sites; exit 1 on a problem");
  add_text_option(*check, "folder", "folder", arguments, "Another store, or one site");
  check->callback([=, &action] { action = [=] { return check_store(given("folder")); }; });
}

}  // namespace cli
