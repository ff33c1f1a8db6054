#include "effects/tools/connections.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "effects/programs/languages.hpp"
#include "effects/task_names.hpp"
#include "os/path.hpp"
#include "project/disk.hpp"
#include "project/services/service.hpp"
#include "project/services/services.hpp"
#include "project/services/variables.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

using project::Service;

constexpr size_t kMostRuns = 16;  // Of different folders or variables, whose settings are read.

// The disk as the line leaves it, so that `cp .env.production .env && pytest` is seen through.
class DiskAfter : public project::Disk {
 public:
  explicit DiskAfter(Forecast& forecast) : forecast_(forecast) {}

  std::optional<std::string> contents(const std::string& path) override {
    const FileView::Written* own = forecast_.files.written(path);
    if (own != nullptr && own->content.known()) return own->content.text;
    return forecast_.facts.contents(own != nullptr && !own->content.file.empty() ? own->content.file
                                                                                 : path);
  }
  std::string variable(const std::string& name) override { return forecast_.facts.variable(name); }
  std::string forwarder_of(int port) override {
    const auto [known, is_new] = forwarders_.try_emplace(port);
    if (is_new) known->second = forecast_.facts.forwarder_of(port);
    return known->second;
  }

 private:
  Forecast& forecast_;
  std::map<int, std::string> forwarders_;
};

// The frame itself, and then each around it.
std::vector<const Frame*> outward_from(const Plan& plan, const Frame& frame) {
  std::vector<const Frame*> frames;
  for (const Frame* at = &frame; at->kind != Frame::Kind::call; at = &plan.frames[at->parent])
    frames.push_back(at);
  return frames;
}

bool is_named_with_only(List words, std::string_view name) {
  const auto pieces = text::split(name.substr(0, name.find('.')), ":-_/");
  return !pieces.empty() && is_listed(words, pieces[0]) && name != "check" &&
         !has_word_from(List::test_task_words, name) && !has_word_from(List::database_words, name);
}

bool is_among(List commands, const Frame& frame) {
  std::string command = frame.invocation.program;
  for (size_t i = 1; i < std::min<size_t>(frame.words.size(), 8); ++i)
    command += '@' + frame.words[i].text.substr(0, 64);
  return is_listed(commands, command);
}

bool runs_tests(const Plan& plan, const Frame& frame) {
  if (is_among(List::test_commands, frame)) return true;
  // A compiler in a task named `test` only prepares for them.
  return !frame.invocation.does(Trait::builds) &&
         std::ranges::any_of(outward_from(plan, frame), [](const Frame* outer) {
           return outer->kind == Frame::Kind::task &&
                  has_word_from(List::test_task_words, outer->name);
         });
}

bool works_on_database(const Frame& frame) {
  const bool is_tool = is_listed(List::database_tools, frame.invocation.program) &&
                       !frame.invocation.does(Trait::builds);
  const bool has_tasks =
      text::matches_any("rails rake mix mvn* gradle* dotnet manage.py django-admin artisan",
                        frame.invocation.program);
  return is_tool || (has_tasks && std::ranges::any_of(frame.words, [](const Value& word) {
                       return has_word_from(List::database_words, word.text);
                     }));
}

bool inline_code_reaches_services(const Plan& plan, Facts& facts, const Frame& frame) {
  std::set<std::string, std::less<>> modules;
  for (const std::string& folder : {frame.cwd, frame.cwd + "/src"}) {
    for (const std::string& name : facts.names_in(folder))
      modules.insert(name.substr(0, name.find('.')));
  }
  const std::string code = plan.command + ' ' + command_text(frame.words);
  std::string_view previous;
  for (const std::string_view word : text::split(code, " \t\n;,.()[]{}'\"`/@=")) {
    if (is_listed(List::service_libraries, word) ||
        (text::one_of(previous, "import from require") && modules.contains(word)))
      return true;
    previous = word;
  }
  return false;
}

// Whether the step may run the application itself, as a linter or a compiler does not.
bool runs_application(const Plan& plan, Facts& facts, const Frame& frame, Cause cause) {
  if (frame.marks.has(Mark::runs_tests) || works_on_database(frame)) return true;
  // Their tasks load the whole application.
  if (text::one_of(frame.invocation.program, "rake rails") && !frame.invocation.operands.empty() &&
      text::contains(frame.invocation.operands[0].text, ':'))
    return !text::matches_any("assets:* tmp:* log:* rubocop:*", frame.invocation.operands[0].text);
  if (!frame.marks.has(Mark::runs_code) || cause == Cause::project_code) return false;
  if (cause == Cause::open_ended) return is_among(List::application_commands, frame);
  if (cause == Cause::inline_code) return inline_code_reaches_services(plan, facts, frame);
  const Values& script = frame.invocation.rest.empty() ? frame.words : frame.invocation.rest;
  return !is_named_with_only(List::static_task_words, os::base_name(script[0].text)) &&
         std::ranges::none_of(outward_from(plan, frame), [](const Frame* outer) {
           return outer->kind == Frame::Kind::task &&
                  is_named_with_only(List::static_task_words, outer->name);
         });
}

bool runs_code(const Plan& plan, const Frame& frame, Cause cause) {
  const Invocation& invocation = frame.invocation;
  const Frame& outer = plan.frames[frame.parent];
  switch (cause) {
    case Cause::project_code:
    case Cause::unread_program:
    case Cause::undefined_task:
    case Cause::unread_task:
      return true;
    case Cause::inline_code:
    case Cause::deleting_code:
      return !invocation.does(Trait::database) && !invocation.program.ends_with('q');
    case Cause::open_ended:
      return invocation.does(Trait::packages) ||
             is_listed(List::package_managers, invocation.program);
    case Cause::unlisted_program:
      return frame.marks.has(Mark::project_program) ||
             is_among(List::application_commands, frame) || works_on_database(frame) ||
             is_among(List::test_commands, frame) || outer.kind == Frame::Kind::task ||
             is_listed(List::package_managers, outer.invocation.program) ||
             outer.invocation.program == "python" ||
             is_listed(List::package_managers, invocation.program);
    default:
      return false;
  }
}

project::Run run_of(const Plan& plan, const Frame& frame) {
  project::Run run{
      frame.cwd.empty() ? plan.layout.real.project : frame.cwd,
      plan.layout.real.checkout.empty() ? plan.layout.real.project : plan.layout.real.checkout,
      frame.exported, plan.settings_loaded, frame.marks.has(Mark::runs_tests)};
  if (!os::is_within(run.folder, run.top)) run.top = plan.layout.real.project;
  for (const Frame* outer : outward_from(plan, frame)) {
    for (const Value& word : outer->words) run.words.push_back(word.text.substr(0, 256));
  }
  return run;
}

// Where psql, mysql or dropdb connects. Nothing if that cannot be told.
std::optional<Service> server_of_client(const Frame& frame, project::Disk& disk,
                                        const project::Run& run) {
  const Invocation& client = frame.invocation;
  const bool is_postgres = text::one_of(client.program, "psql dropdb pg_restore");
  if (!is_postgres && !text::one_of(client.program, "mysql mariadb")) return std::nullopt;
  const auto given = [&](const char* options, const char* variable) {
    const Values values = client.values_of(options);
    if (!values.empty()) return values.back();
    return Value{frame.exported.contains(variable) ? frame.exported.at(variable)
                                                   : disk.variable(variable)};
  };
  Value database =
      given(is_postgres ? "-d --dbname" : "-D --database", is_postgres ? "PGDATABASE" : "");
  if (!client.operands.empty() && !client.has("-d -D --dbname --database"))
    database = client.operands[0];
  // As in psql "$DATABASE_URL".
  if (database.taint.secret.starts_with('$') && database.text.size() == 1)
    database = {
        project::Variables(disk, run).value(database.taint.secret.substr(1), database.text)};
  const Value host = given("-h --host", is_postgres ? "PGHOST" : "MYSQL_HOST");
  const Value port =
      given(is_postgres ? "-p --port" : "-P --port", is_postgres ? "PGPORT" : "MYSQL_TCP_PORT");
  if (!database.known() || !host.known() || !port.known() || !given("", "PGSERVICE").text.empty() ||
      !given("", "PGHOSTADDR").text.empty())
    return std::nullopt;
  if (text::contains(database.text, "://"))
    return text::contains(database.text, "service=") ? std::nullopt
                                                     : project::service_at(database.text);
  if (text::contains(database.text, '=')) return std::nullopt;
  Service server = project::service_at((is_postgres ? "postgres://?host=" : "mysql://?host=") +
                                       host.text + "&port=" + port.text)
                       .value_or(Service());
  server.database = database.text;
  server.user =
      given(is_postgres ? "-U --username" : "-u --user", is_postgres ? "PGUSER" : "").text;
  server.password =
      given(is_postgres ? "" : "--password", is_postgres ? "PGPASSWORD" : "MYSQL_PWD").text;
  if (server.password.empty() && !is_postgres) server.password = given("-p", "").text;
  return server;
}

bool only_reads(const Frame& client) {
  const bool lists = client.invocation.program == "psql" && client.invocation.has("-l");
  return (lists || !client.statements.empty()) && client.invocation.unlisted.empty() &&
         !client.invocation.has("-v") && std::ranges::all_of(client.statements, sql_only_reads);
}

// Frameworks make and empty these for each run of the tests.
bool is_for_tests(const Service& service) {
  return text::matches_any("test testing test_* *_test *-test *_testing *_test[0-9_]* *_tests",
                           service.database);
}

class Finder {
 public:
  Finder(Plan& plan, Forecast& forecast) : plan_(plan), facts_(forecast.facts), disk_(forecast) {}

  void follow(const Step& step) {
    size_t position = step.frame;
    while (plan_.frames[position].kind == Frame::Kind::task)
      position = plan_.frames[position].parent;
    Frame& frame = plan_.frames[position];
    if (frame.kind != Frame::Kind::program || frame.guessed || frame.surveyed || frame.remote ||
        frame.help == Frame::Help::surely)
      return;
    const Cause cause = step.opaque()->cause;
    const Frame& task = plan_.frames[step.frame];
    if (runs_code(plan_, frame, cause)) frame.marks.add(Mark::runs_code);
    // What `npx` or `python -m` starts has a frame of its own.
    if (frame.invocation.rest_role == Role::run && !frame.invocation.rest.empty()) return;
    if (frame.marks.has(Mark::runs_code) &&
        (runs_tests(plan_, frame) ||
         (&task != &frame && has_word_from(List::test_task_words, task.name))))
      frame.marks.add(Mark::runs_tests);
    if (follow_client(frame, position)) return;
    const bool is_static_task =
        &task != &frame && is_named_with_only(List::static_task_words, task.name);
    const bool by_code = !is_static_task && runs_application(plan_, facts_, frame, cause);
    // A program that nothing describes is no reason to ask, but the local database is saved in
    // case.
    const bool may_connect = frame.invocation.entry == nullptr ||
                             text::matches_any("docker* podman*", frame.invocation.program);
    if (!by_code && (is_static_task || !may_connect)) return;
    const std::vector<Service>& services = services_for(frame);
    for (const Service& service : services) {
      if (!(frame.marks.has(Mark::runs_tests) && !service.remote && is_for_tests(service)))
        add(service, position, by_code);
    }
    const auto is_local = [](const Service& service) {
      return !service.is_database() || !service.remote;
    };
    if (std::ranges::any_of(services, &Service::is_database) &&
        std::ranges::all_of(services, is_local) && !rewrites_settings())
      frame.marks.add(Mark::local_database);
  }

 private:
  bool follow_client(Frame& frame, size_t position) {
    auto server = server_of_client(frame, disk_, run_of(plan_, frame));
    if (!server) return false;
    project::locate(disk_, *server);
    if (!server->remote && only_reads(frame)) {
      frame.marks.add(Mark::reads_database);
      return true;
    }
    // The project's own settings have the password, where the client would take it from a prompt.
    for (const Service& own : services_for(frame)) {
      if (own.kind == server->kind && own.database == server->database &&
          own.port_or_default() == server->port_or_default() && !own.remote && !server->remote)
        server = own;
    }
    if (!server->database.empty()) add(*server, position, false);
    return true;
  }

  const std::vector<Service>& services_for(const Frame& frame) {
    project::Run run = run_of(plan_, frame);
    // Only some words choose settings, so most runs in a line share theirs.
    std::string key = run.folder + (run.tests ? "\ntests" : "\n");
    for (const auto& [name, value] : run.exported) key.append(name).append("=").append(value);
    for (const std::string& word : run.words)
      key += text::contains_any(word, "env setting profile --ds manage.py production staging")
                 ? word
                 : "";
    if (services_.size() >= kMostRuns && !services_.contains(key))
      throw TooComplex{"it runs code under too many different settings"};
    const auto [known, is_new] = services_.try_emplace(key);
    if (is_new) known->second = project::services_of(disk_, run);
    return known->second;
  }

  void add(const Service& service, size_t frame, bool by_code) {
    const auto is_same = [&](const Connection& other) {
      return other.service.name() == service.name() && other.service.port == service.port &&
             other.service.database == service.database && other.by_code == by_code;
    };
    if (std::ranges::none_of(plan_.connections, is_same))
      plan_.connections.push_back({service, frame, by_code});
  }

  bool rewrites_settings() const {
    return std::ranges::any_of(plan_.steps, [](const Step& step) {
      return step.effect == Effect::write &&
             text::matches_any(".env* *.ini *.y*ml *.prisma settings.py",
                               os::base_name(step.access()->target.path));
    });
  }

  Plan& plan_;
  Facts& facts_;
  DiskAfter disk_;
  std::map<std::string, std::vector<Service>> services_;
};

}  // namespace

void find_connections(Plan& plan, Forecast& forecast) {
  Finder finder(plan, forecast);
  for (const Step& step : plan.steps) {
    if (step.opaque() != nullptr) finder.follow(step);
  }
}

}  // namespace effects
