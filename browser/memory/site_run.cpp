#include "browser/memory/site_run.hpp"

#include <algorithm>
#include <functional>

#include "browser/failure.hpp"
#include "browser/loop/budget.hpp"
#include "browser/memory/memory.hpp"
#include "browser/memory/store.hpp"
#include "text/strings.hpp"
#include "text/url.hpp"

namespace browser {
namespace {

constexpr double kFlowFits = 0.5;
constexpr size_t kLargestToolResult = 50'000;

const std::string& source_of(const Site& site, const Json& tool) {
  return site.files.at(text::string_field(tool, "path"));
}

SiteTool flow_tool(const Site& site, const std::string& name) {
  const auto saved = text::parse_json(source_of(site, tool_of(site, kFlows, name)));
  return {{site.id}, name, flow_from(saved.value_or(Json()))};
}

// A command line gives only text, which is read as the declared type.
Json typed_arguments(const Json& tool, const Json& given) {
  const Json& schemas = text::field(tool, "args");
  Json arguments = Json::object();
  for (const auto& [name, value] : given.items()) {
    if (!schemas.contains(name)) throw Failure("the tool has no argument " + name);
    const std::string& type = text::string_field(schemas[name], "type");
    const bool spelled = value.is_string() && type != "string";
    arguments[name] = spelled ? text::parse_json(value.get<std::string>()).value_or(Json()) : value;
    if (!has_type(arguments[name], type)) {
      throw Failure(std::string(name).append(" must be of type ").append(type));
    }
  }
  for (const auto& [name, schema] : schemas.items()) {
    if (text::flag_field(schema, "required") && !arguments.contains(name)) {
      throw Failure("the tool needs the value " + name);
    }
  }
  return arguments;
}

SiteTool named_tool(const std::vector<Site>& sites, const Json& arguments, const PageTask& task) {
  const bool in_page = text::string_field(arguments, "flow").empty();
  const std::string& name = text::string_field(arguments, in_page ? "page_tool" : "flow");
  for (const Site& site : sites) {
    if (!in_page && !tool_of(site, kFlows, name).is_null()) return flow_tool(site, name);
    if (const Json& tool = tool_of(site, kPageTools, name); !tool.is_null()) {
      if (!in_page) throw Failure(name + " is an in-page tool: give it as page_tool");
      if (!covers(site, task.url)) {
        throw Failure("an in-page tool needs the url of a page on its site");
      }
      return {{site.id, site.manifest},
              name,
              std::nullopt,
              source_of(site, tool),
              typed_arguments(tool, text::field(arguments, "values"))};
    }
    if (!tool_of(site, kNodeTools, name).is_null()) {
      throw Failure(name + " is a Node tool, which needs ego lite");
    }
  }
  throw Failure(sites.front().id + " has no " + (in_page ? "in-page tool" : "flow") + " named " +
                text::clip(name, 100));
}

std::optional<SiteTool> flow_for_goal(const std::vector<Site>& sites, const PageTask& task,
                                      const text::Secrets& secrets, Adviser& adviser) {
  std::vector<SiteTool> usable;
  std::vector<jev::Option> options{{"none", "No saved flow does this"}};
  Json state{{"goal", secrets.redact(task.goal)}};
  for (const Site& site : sites) {
    for (const auto& [name, tool] : text::field(site.manifest, kFlows.key).items()) {
      SiteTool candidate = flow_tool(site, name);
      if (!missing_arguments(*candidate.flow, task).empty() || !is_flow_for(tool, task.url) ||
          options.size() == most_described(adviser.limits()) ||
          std::ranges::count(options, name, &jev::Option::name) > 0) {
        continue;
      }
      const std::string description = with_values(text::string_field(tool, "description"), task);
      options.push_back({name, text::clip(name + ": " + secrets.redact(description), 200)});
      state["flows"].push_back(options.back().description);
      usable.push_back(std::move(candidate));
    }
  }
  if (usable.empty()) return std::nullopt;
  adviser.require_key();
  const jev::Reply reply = adviser.ask(
      {state,
       {jev::choice("flow", "Which saved flow achieves `goal`?", std::move(options)),
        jev::noul("fits",
                  "Does any of `flows` achieve `goal`, and nothing that it does not ask for?")}});
  const jev::Answer& choice = reply.answers.at("flow");
  const auto chosen = std::ranges::find(usable, choice.choice, &SiteTool::name);
  if (chosen == usable.end() ||
      std::min(choice.value, reply.answers.at("fits").value) < kFlowFits) {
    return std::nullopt;
  }
  return std::move(*chosen);
}

// A bare host stands for every app on it. The call's address, or the name of the tool, must say
// which.
void narrow_to_one_app(std::vector<Site>& sites, const std::string& name, const std::string& url,
                       const std::string& tool) {
  const auto keep_if_any = [&](const auto& fits) {
    if (std::ranges::any_of(sites, fits)) std::erase_if(sites, std::not_fn(fits));
  };
  keep_if_any([&](const Site& site) { return covers(site, url); });
  keep_if_any([&](const Site& site) { return has_part(site, tool); });
  if (std::ranges::count(sites, false, is_for_all_ports) > 1) refuse_if_several(sites, name);
}

// The flow starts at its own path, on the origin that the call named.
void adopt_flow(const SavedFlow& flow, const Permit& permit, PageTask& task) {
  if (const auto missing = missing_arguments(flow, task); !missing.empty()) {
    throw Failure("the flow needs a value for " + text::join(missing, ", "));
  }
  for (const auto& [name, value] : flow.fixed) {
    if (task.value_named(name) == nullptr) {
      task.values.push_back({name, value, text::is_secret_value(name, value)});
    }
  }
  const std::string home = text::origin_of(flow.url);
  task.url = task.url.empty() ? home : text::origin_of(task.url);
  task.url += text::after_origin(flow.url);
  if (permit.kind == Permit::Kind::typed) {
    std::ranges::copy_if(flow.origins, std::inserter(task.origins, task.origins.end()),
                         [&](const std::string& origin) { return origin != home; });
    task.origins.insert(text::origin_of(task.url));
  }
  if (task.goal.empty()) task.goal = with_values(flow.goal, task);
  for (const std::string& state : flow.require) task.require.push_back(with_values(state, task));
  task.most_actions += flow.steps.size();
}

}  // namespace

std::optional<SiteTool> prepare_site_tool(const Json& arguments, const Permit& permit,
                                          PageTask& task, const text::Secrets& secrets,
                                          Adviser& adviser) {
  const std::string& site = text::string_field(arguments, "site");
  const bool flow = !text::string_field(arguments, "flow").empty();
  const bool in_page = !text::string_field(arguments, "page_tool").empty();
  if (task.url.empty() && (site.empty() || permit.kind != Permit::Kind::typed)) {
    throw Failure("site_run needs url: an address on the site");
  }
  if (flow == in_page && (flow || task.goal.empty())) {
    throw Failure("give one of a flow, an in-page tool or a goal");
  }
  const std::string& name = site.empty() ? task.url : site;
  std::vector<Site> sites = usable_sites(name);
  if (sites.empty() && (flow || in_page)) {
    throw Failure(find_sites(name).empty() ? "nothing is remembered about " + name
                                           : name + " has problems, which `site check` lists");
  }
  // A site that is named by its id may be run on any port, as when an app has moved.
  if (!task.url.empty() && !site.empty() && !sites.empty() &&
      !covers(sites.front(), text::host_of(task.url))) {
    throw Failure("the url is not on the site " + sites.front().id);
  }
  narrow_to_one_app(sites, name, task.url,
                    text::string_field(arguments, flow ? "flow" : "page_tool"));
  auto tool = flow || in_page ? named_tool(sites, arguments, task)
                              : flow_for_goal(sites, task, secrets, adviser);
  if (tool && tool->flow) adopt_flow(*tool->flow, permit, task);
  return tool;
}

std::optional<Ending> ask_before_page_tool(const SiteTool& tool, const Permit& permit,
                                           const Job& job) {
  const std::string step =
      "run " + tool.name + " of " + tool.site.id + " on " + text::origin_of(job.task.url);
  const std::string why = "an in-page tool is imported code, and can do anything that the page can";
  if (permit.kind == Permit::Kind::asked || job.task.confirm == step ||
      job.task.allow_irreversible ||
      (job.caller.has_person() &&
       job.caller.ask_to_continue("About to " + step + ": " + why + ".", [] {}))) {
    return std::nullopt;
  }
  return Ending{Status::needs_confirmation,
                why + ". To run it, call again with `confirm` set to `pending`",
                {{"pending", step}}};
}

Ending run_page_tool(const SiteTool& tool, Actor& actor, Tab& tab) {
  // The file is one function expression. The arguments are parsed, so they are never code.
  const std::string expression = "(async () => { const tool = " + tool.source +
                                 "\n; return JSON.stringify(await tool(JSON.parse(" +
                                 text::dump(text::dump(tool.arguments)) + "))); })()";
  const auto frames = tab.page().frames();
  if (!frames.empty() && !covers(tool.site, frames.front().origin)) {
    return {Status::blocked, "the page has left the tool's site for " + frames.front().origin};
  }
  const auto reply = frames.empty()
                         ? std::nullopt
                         : tab.page().call({"Runtime.evaluate",
                                            {{"expression", expression},
                                             {"uniqueContextId", frames.front().page_context},
                                             {"awaitPromise", true}}});
  if (auto ending = actor.open("")) return *ending;
  if (!reply) throw Failure("the page navigated before the tool returned");
  if (const Json& details = text::field(*reply, "exceptionDetails"); !details.is_null()) {
    const std::string& why = text::string_field(text::field(details, "exception"), "description");
    throw Failure("the tool threw " + text::clip(actor.job().secrets.scrub(why), 300));
  }
  const std::string& returned = text::string_field(text::field(*reply, "result"), "value");
  if (returned.size() > kLargestToolResult) {
    throw Failure("the tool returned more than " + std::to_string(kLargestToolResult) + " bytes");
  }
  return {Status::done, "", {{"value", text::parse_json(returned).value_or(Json())}}};
}

}  // namespace browser
