#include <algorithm>
#include <functional>

#include "browser/failure.hpp"
#include "browser/memory/memory.hpp"
#include "browser/memory/runs.hpp"
#include "browser/memory/store.hpp"
#include "text/digest.hpp"
#include "text/redact.hpp"
#include "text/strings.hpp"
#include "text/url.hpp"

namespace browser {
namespace {

struct Lesson {
  std::string site;
  std::string note;
  std::string name;  // Of the note or the flow.
  std::string run;
  std::string description;
};

Site new_site(const std::string& name) {
  const std::string origin = text::origin_of(text::contains(name, "://") ? name : "http://" + name);
  const std::string host = text::host_of(origin);
  if (host.empty() || host.starts_with('.') ||
      text::contains(name.substr(0, name.find('?')), "..")) {
    throw Failure("'" + text::clip(name, 100) + "' is not a site's id, a host or an http address");
  }
  const auto port = port_of(name);
  std::string stem = host.starts_with('_') ? "site" + host : host;
  std::ranges::replace_if(
      stem, [](char c) { return !text::is_word(c); }, '-');
  const auto is_taken = [](const std::string& id) {
    return std::filesystem::exists(store_folder() / id);
  };
  if (port && is_taken(stem)) stem += "-" + std::to_string(*port);
  std::string id = stem;
  for (int number = 2; is_taken(id); ++number) id = stem + "-" + std::to_string(number);
  Site site{id,
            {{"id", id},
             {"name",
              port.value_or(kUsualPort) == kUsualPort ? host : host + ":" + std::to_string(*port)},
             {"domains", Json::array({host})},
             {"notes", Json::array()},
             {"nodeTools", Json::object()},
             {"browserTools", Json::object()}}};
  if (port) site.manifest["ports"] = Json::array({*port});
  return site;
}

// The site that a lesson called `part` goes to, made if there is none. What is learned about one
// port goes to a site for all ports only to replace something there.
Site site_to_teach(const std::string& name, const std::string& part) {
  std::vector<Site> found = find_sites(name);
  if (port_of(name).value_or(kUsualPort) != kUsualPort) {
    std::erase_if(found, [&](const Site& site) {
      return is_for_all_ports(site) &&
             !(has_part(site, part) && is_flow_for(tool_of(site, kFlows, part), name));
    });
  } else if (!port_of(name) && std::ranges::any_of(found, is_for_all_ports)) {
    std::erase_if(found, std::not_fn(is_for_all_ports));
  } else if (!port_of(name)) {
    refuse_if_several(found, name);
  }
  if (found.empty()) return new_site(name);
  refuse_if_any(problems_of(found.front()));
  return std::move(found.front());
}

void check_lesson(const std::string& name, const std::string& words, const text::Secrets& secrets) {
  if (!is_plain_name(name)) throw Failure("a name may hold only letters, digits, - and _");
  if (words.size() > kLongestNote) {
    throw Failure("the text is past its limit of " + std::to_string(kLongestNote) + " bytes");
  }
  if (secrets.redact(words) != words || secrets.redact(name) != name) {
    throw Failure("nothing was written: the text holds what looks like a secret value");
  }
}

Json argument_schemas(const SavedFlow& flow) {
  Json schemas = Json::object();
  for (const std::string& name : flow.arguments) {
    const auto step = std::ranges::find(flow.steps, name, &InputStep::value);
    const bool has_field = step != flow.steps.end() && !step->target.role.empty();
    schemas[name] = {
        {"type", "string"},
        {"required", true},
        {"description", has_field ? "For " + describe(step->target) : "Names what to pick"}};
  }
  for (const auto& [name, value] : flow.fixed) {
    schemas[name] = {
        {"type", "string"}, {"required", false}, {"description", "Learned with " + value}};
  }
  return schemas;
}

Json learn_note(const Lesson& lesson, const text::Secrets& secrets) {
  const std::string note(text::trim(text::without_bom(lesson.note)));
  if (note.empty()) throw Failure("the note is empty");
  const std::string name =
      lesson.name.empty() ? "note-" + text::digest(note).substr(0, 8) : lesson.name;
  check_lesson(name, note, secrets);
  const StoreWriter writer;
  Site site = site_to_teach(lesson.site, name);
  const std::string path = "notes/" + name + ".md";
  if (std::ranges::count(text::strings_field(site.manifest, "notes"), path) == 0) {
    site.manifest["notes"].push_back(path);
  }
  site.files[path] = note + "\n";
  refuse_if_any(problems_of(site));
  writer.save(site);
  return {{"site", site.id}, {"note", name}};
}

Json learn_flow(const Lesson& lesson, const text::Secrets& secrets) {
  check_lesson(lesson.name, lesson.description, secrets);
  const StoreWriter writer;
  const std::vector<Site> known = find_sites(lesson.site);
  const bool by_id = known.size() == 1 && known.front().id == lesson.site;
  const Site named = by_id ? known.front() : new_site(lesson.site);
  const SavedFlow flow =
      finished_run(lesson.run, lesson.description.empty() ? lesson.name : lesson.description,
                   [&](const std::string& url) { return covers(named, url); });
  Site site = site_to_teach(by_id ? lesson.site : flow.url, lesson.name);
  if (flow.steps.empty()) throw Failure("the run took no step, so there is nothing to learn");
  if (text::contains(flow.url, text::kRedacted)) {
    throw Failure("nothing was written: the address that the run started from holds a secret");
  }
  for (const ToolKind& kind : {kPageTools, kNodeTools}) {
    if (!tool_of(site, kind, lesson.name).is_null()) {
      throw Failure(site.id + " already has an imported tool named " + lesson.name);
    }
  }
  const std::string path = std::string(kFlows.folder) + lesson.name + std::string(kFlows.ending);
  site.files[path] = text::dump(to_json(flow), 2) + "\n";
  site.manifest[kFlows.key][lesson.name] = {
      {"description", lesson.description.empty() ? flow.goal : lesson.description},
      {"path", path},
      {"origins", flow.origins},
      {"args", argument_schemas(flow)}};
  refuse_if_any(problems_of(site));
  writer.save(site);
  return {{"site", site.id},
          {"flow", lesson.name},
          {"args", argument_schemas(flow)},
          {"steps", flow.steps.size()}};
}

}  // namespace

Json learn(const Json& arguments, const text::Secrets& secrets) {
  const auto given = [&](std::string_view name) { return text::string_field(arguments, name); };
  const bool is_flow = !given("flow").empty();
  if (is_flow == !given("note").empty()) throw Failure("give either a note or the name of a flow");
  const Lesson lesson{given("site"), given("note"), given(is_flow ? "flow" : "name"), given("run"),
                      given("description")};
  return is_flow ? learn_flow(lesson, secrets) : learn_note(lesson, secrets);
}

}  // namespace browser
