// The scripts of package.json, in one package or across a workspace.
#include <algorithm>

#include "effects/catalogue.hpp"
#include "effects/programs/task_run.hpp"
#include "effects/shell/launch.hpp"
#include "effects/task_names.hpp"
#include "os/path.hpp"
#include "text/json.hpp"
#include "text/pattern.hpp"
#include "text/strings.hpp"
#include "yaml/reader.hpp"

namespace effects {
namespace {

struct Package {
  std::string file;
  Json manifest;
};

Package read_package(ProgramCall& call, const std::string& file) {
  const auto source = manifest_text(call, file);
  auto manifest = text::parse_json(source.value_or("{}"));
  if (!manifest)
    call.plan().opaque(Cause::unread_task, call.layout().display(file) + " is not JSON");
  return {file, std::move(manifest).value_or(Json())};
}

std::vector<std::string> workspace_patterns(ProgramCall& call, const Package& root) {
  const Json& listed = text::field(root.manifest, "workspaces");
  if (!listed.is_null())
    return listed.is_array() ? text::strings_field(root.manifest, "workspaces")
                             : text::strings_field(listed, "packages");
  const std::string path = os::parent_of(root.file) + "/pnpm-workspace.yaml";
  if (!call.files().exists(path)) return {};
  try {
    const yaml::Reader file("pnpm-workspace.yaml", manifest_text(call, path).value_or(""));
    return file.strings(yaml::child(file.root(), "packages"));
  } catch (const yaml::Error& error) {
    call.plan().opaque(Cause::unread_task, shown(error.what()));
    return {};
  }
}

// Those that `filters` name exactly, or else all of them.
std::vector<Package> workspace_packages(ProgramCall& call, Package root, const Values& filters) {
  std::vector<std::string> patterns = workspace_patterns(call, root);
  for (std::string folder = os::parent_of(os::parent_of(root.file));
       patterns.empty() && call.layout().zone_of(folder) == Zone::project;
       folder = os::parent_of(folder)) {
    if (!call.files().exists(folder + "/package.json")) continue;
    root = read_package(call, folder + "/package.json");
    patterns = workspace_patterns(call, root);
  }
  const std::string top = os::parent_of(root.file);
  std::vector<Package> all;
  for (const std::string& pattern : patterns) {
    for (const char* deep : {"*", "*/*", "*/*/*"}) {
      for (const std::string& file :
           call.files().glob(text::replace_all(pattern, "**", deep) + "/package.json", top)) {
        if (!text::contains(file, "node_modules/"))
          all.push_back(read_package(call, os::normal_path(top, file)));
      }
      if (!text::contains(pattern, "**")) break;
    }
  }
  std::vector<Package> chosen;
  for (const Value& filter : filters) {
    const auto found = std::ranges::find_if(all, [&](const Package& package) {
      return text::string_field(package.manifest, "name") == filter.text ||
             os::parent_of(package.file) == os::normal_path(top, filter.text);
    });
    const bool is_root =
        filter.text == text::string_field(root.manifest, "name") || call.real_path(filter) == top;
    if (found == all.end() && !is_root) return all;
    chosen.push_back(found == all.end() ? root : *found);
  }
  if (all.empty()) all.push_back(std::move(root));
  return chosen.empty() ? all : chosen;
}

Values filters_of(const Invocation& invocation) {
  const bool named = invocation.title().ends_with(" workspace") && !invocation.operands.empty();
  return named ? Values{invocation.operands[0]}
               : invocation.values_of("--workspace --filter --scope --projects");
}

bool leaves_package(const Invocation& invocation) {
  return invocation.does(Trait::workspaces) || !filters_of(invocation).empty() ||
         invocation.has("--workspaces --recursive --workspace-root");
}

std::vector<Package> selected_packages(ProgramCall& call) {
  const Invocation& invocation = call.invocation;
  const auto file = find_manifest(call, "package.json", true);
  if (!file) return {};
  const Package own = read_package(call, *file);
  if (!leaves_package(invocation)) return {own};
  std::vector<Package> packages;
  if (!invocation.has("--workspace-root") || invocation.has("--recursive --filter"))
    packages = workspace_packages(call, own, filters_of(invocation));
  if (invocation.has("--workspace-root --include-workspace-root")) {
    const auto top = find_manifest(call, "pnpm-workspace.yaml", true);
    packages.push_back(top ? read_package(call, os::parent_of(*top) + "/package.json") : own);
  }
  return packages;
}

// False if the package has no such script.
bool run_script(ProgramCall& call, const Package& package, const std::string& name,
                const Values& extras) {
  const Json& scripts = text::field(package.manifest, "scripts");
  if (!scripts.contains(name)) return false;
  TaskRun task(call, name, package.file, extras);
  for (const std::string& step : {"pre" + name, name, "post" + name}) {
    const std::string label = call.layout().display(package.file) + ": " + step;
    if (!scripts.contains(step) || call.shell.is_running(label)) continue;
    task.run(label,
             with_arguments(text::string_field(scripts, step), step == name ? extras : Values()),
             os::parent_of(package.file));
  }
  return true;
}

void run_named(ProgramCall& call, const std::vector<Package>& packages, const Value& name,
               const Values& extras) {
  bool found = false;
  for (const Package& package : packages) {
    for (const auto& script : text::field(package.manifest, "scripts").items()) {
      if (text::matches(name.text, script.key()))
        found = run_script(call, package, script.key(), extras) || found;
    }
  }
  if (found) return;
  // pnpm, yarn and bun fall back on an installed program of that name.
  const Invocation& invocation = call.invocation;
  if (text::one_of(invocation.program, "pnpm yarn bun") &&
      (is_listed(List::javascript_tools, name.text) || !is_conventional(name.text)) &&
      !invocation.has("--recursive")) {
    Values words = extras;
    words.insert(words.begin(), name);
    if (!is_listed(List::javascript_tools, name.text))
      TaskRun(call, name.text, call.real_path({"package.json"}), extras).undefined();
    return run_in_packages(call, words);
  }
  TaskRun(call, name.text, call.real_path({"package.json"}), extras).undefined();
}

}  // namespace

void run_in_packages(ProgramCall& call, const Values& words) {
  Worlds scopes;
  if (leaves_package(call.invocation) && !call.plan().remote()) {
    for (const Package& package : selected_packages(call))
      scopes.push_back(with_cwd(call.scope, {os::parent_of(package.file)}));
  }
  if (scopes.empty()) scopes = {call.scope};
  Value output;
  for (const Scope& scope : scopes) run_program(call.shell, words, scope, {call.io.in, &output});
  call.output = std::move(output);
}

void handle_package_scripts(ProgramCall& call) {
  const Invocation& invocation = call.invocation;
  if (call.plan().remote()) return;
  Values words = invocation.operands;
  const std::string verb = invocation.subcommand.empty() ? "run" : invocation.subcommand.back();
  if (verb == "workspace" && words.size() > 1 && text::one_of(words[1].text, "add remove")) {
    words[0] = call.words[0];
    return run_program(call.shell, words, call.scope, call.io);
  }
  if (verb == "workspace" && !words.empty()) {
    words.erase(words.begin(),
                words.begin() + (words.size() > 1 && words[1].text == "run" ? 2 : 1));
  } else if (text::one_of(verb, "test t tst start stop restart")) {
    words.insert(words.begin(), {verb[0] == 't' ? "test" : verb});
  }
  if (words.empty())
    return verb == "run" && invocation.subcommand.empty()
               ? call.plan().opaque(Cause::open_ended, invocation.program)
               : void();

  const std::vector<Package> packages = selected_packages(call);
  if (!invocation.does(Trait::many_tasks))
    return run_named(call, packages, words[0], {words.begin() + 1, words.end()});
  const auto names = static_cast<std::ptrdiff_t>(invocation.separator.value_or(words.size()));
  for (const Value& name : Values(words.begin(), words.begin() + names))
    run_named(call, packages, name, {words.begin() + names, words.end()});
}

}  // namespace effects
