#include "browser/page/accessible.hpp"

#include "text/strings.hpp"

namespace browser {
namespace {

constexpr int kMostHostsAtOnce = 40;
constexpr int kMostDoubtsAtOnce = 150;

// Handles to the elements that `function` returns, in order.
std::vector<std::string> elements_from(Page& page, const Frame& frame, std::string_view function,
                                       int most) {
  const std::string list = page.run_for_handle(frame, function, Json::array({most}));
  const Json listed = page.call({"Runtime.getProperties",
                                 {{"objectId", list}, {"ownProperties", true}},
                                 frame.session})
                          .value_or(Json());
  std::vector<std::string> handles;
  for (const Json& property : text::field(listed, "result")) {
    const Json& value = text::field(property, "value");
    if (text::string_field(value, "subtype") == "node") {
      handles.push_back(text::string_field(value, "objectId"));
    }
  }
  return handles;
}

// The role, the name, and the states as the text of their ARIA attributes.
Json accessible_facts(const Json& node) {
  Json facts;
  for (const char* key : {"role", "name"}) {
    facts[key] = text::string_field(text::field(node, key), "value");
  }
  for (const Json& property : text::field(node, "properties")) {
    const std::string& name = text::string_field(property, "name");
    const Json& value = text::field(text::field(property, "value"), "value");
    if (text::one_of(name, "checked disabled expanded selected pressed")) {
      facts[name] = value.is_string() ? value.get<std::string>() : text::dump(value);
    }
  }
  return facts;
}

}  // namespace

bool reveal_closed_roots(Page& page, const Frame& frame) {
  bool revealed = false;
  for (const std::string& host : elements_from(page, frame, "takeHosts", kMostHostsAtOnce)) {
    const auto node =
        page.call({"DOM.describeNode", {{"objectId", host}, {"depth", 0}}, frame.session});
    if (!node) continue;
    for (const Json& root : text::field(text::field(*node, "node"), "shadowRoots")) {
      if (text::string_field(root, "shadowRootType") != "closed") continue;
      page.run_on_node(frame, text::field(root, "backendNodeId"), "adoptRoot");
      revealed = true;
    }
  }
  return revealed;
}

bool settle_doubts(Page& page, const Frame& frame) {
  Json answers = Json::array();
  // While it is on, the tree is built once and not for each question.
  page.post({"Accessibility.enable", Json::object(), frame.session});
  for (const std::string& element : elements_from(page, frame, "takeDoubts", kMostDoubtsAtOnce)) {
    const Json which{{"objectId", element}, {"fetchRelatives", false}};
    const Json tree =
        page.call({"Accessibility.getPartialAXTree", which, frame.session}).value_or(Json());
    const Json& nodes = text::field(tree, "nodes");
    answers.push_back(accessible_facts(nodes.empty() ? nodes : nodes.front()));
  }
  page.post({"Accessibility.disable", Json::object(), frame.session});
  const auto settled = page.run(frame, "settleDoubts", Json::array({answers}));
  return settled && text::flag_field(*settled, "news");
}

}  // namespace browser
