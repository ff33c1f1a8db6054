#include <set>

#include "browser/failure.hpp"
#include "browser/loop/budget.hpp"
#include "browser/loop/irreversible.hpp"
#include "browser/loop/ranking.hpp"
#include "browser/loop/request_effect.hpp"
#include "browser/loop/wording.hpp"
#include "browser/memory/flow.hpp"
#include "browser/page/downloads.hpp"
#include "browser/page/keys.hpp"
#include "browser/page/sections.hpp"
#include "tests/unit/catch.hpp"

namespace {

browser::Element control(std::string role, std::string label, std::string context = "") {
  browser::Element element{{std::move(role), std::move(label), std::move(context)}};
  element.can = {browser::Operation::click};
  return element;
}

std::string effect_of_click(const browser::Element& element) {
  const auto nothing_around = [] { return browser::Surroundings(); };
  return std::string(
      danger_of(browser::Move{browser::Operation::click, &element}, nothing_around).effect);
}

std::string effect_of_click(const char* role, const char* label) {
  return effect_of_click(control(role, label));
}

// "deletes" when it is certain, and "deletes?" when an ordinary save could look the same.
std::string effect_of_sending(const char* method, const std::string& path, const char* body = "",
                              const Json& headers = Json::object()) {
  const auto [effect, certain] =
      browser::effect_of_request({method, "http://app.test" + path, headers, body});
  return std::string(effect) + (certain || effect.empty() ? "" : "?");
}

}  // namespace

TEST_CASE("code knows a step that pays, orders, sends or deletes") {
  for (const char* label : {"Place order",
                            "Pay $24.00",
                            "BUY NOW",
                            "Yes, delete it",
                            "Send",
                            "Confirm and pay",
                            "Complete purchase",
                            "Remove account",
                            "× destroy",
                            "Submit your payment",
                            "Order",
                            "Cancel subscription",
                            "Jetzt kaufen",
                            "Delete…",
                            "🗑Delete",
                            "×Delete",
                            "Pay→",
                            "«Buy»",
                            "LÖSCHEN",
                            "Move to Trash",
                            "Trash",
                            "fa fa-trash",
                            "Drop table",
                            "Refund",
                            "Clear all data",
                            "Delete / archive"}) {
    CAPTURE(label);
    CHECK_FALSE(effect_of_click("button", label).empty());
  }
  for (const char* label :
       {"Add to cart", "Checkout", "Continue to payment", "Order history", "Sort order",
        "Remove filter", "Sign in", "Submit", "PayPal", "Deleted", "Payé", "Restore from Trash",
        "Trash (3)", "Close file", "Reset account password", "Drop file here", "Free of charge"}) {
    CAPTURE(label);
    CHECK(effect_of_click("button", label).empty());
  }
  CHECK(effect_of_click("link", "Delete") == "deletes");
  CHECK(effect_of_click("link", "Yes, delete my account") == "deletes");
  CHECK(effect_of_click("button", "Yes, I am sure, please delete it") == "deletes");
  CHECK(effect_of_click("link", "How to pay").empty());
  CHECK(browser::effect_of_question(browser::words_of("Are you sure? This cannot be undone.")) ==
        "cannot be undone");
  CHECK(browser::effect_of_question(browser::words_of("Leave this page?")).empty());
}

TEST_CASE("the title of a task is no command, unless it reads as one") {
  const auto effect = [](const char* label, bool titles_task, const char* detail = "",
                         const char* href = "") {
    browser::Element element = control("clickable", label);
    element.titles_task = titles_task;
    element.detail = detail;
    element.href = href;
    return effect_of_click(element);
  };
  CHECK(effect("Buy milk", true).empty());
  CHECK(effect("Send the invoice", true, "", "http://app.test/tasks/7/change/").empty());
  CHECK(effect("Edit Buy milk", false).empty());
  CHECK(effect("Pay invoice", true) == "pays");
  CHECK(effect("Send the invoice", true, "", "http://app.test/invoices/7/send") == "sends");
  CHECK(effect("Buy milk", true, "$2") == "orders");
  CHECK(effect("Delete selected", true) == "deletes");
  CHECK(effect("Place order", true) == "orders");
  CHECK(effect("Edit and send", false) == "sends");
}

TEST_CASE("a request is known by what it does, however its framework spells that") {
  CHECK(effect_of_sending("DELETE", "/users/7") == "deletes");
  CHECK(effect_of_sending("POST", "/users/7", "", {{"X-HTTP-Method-Override", "DELETE"}}) ==
        "deletes");
  for (const char* path :
       {"/users/7?_method=DELETE", "/admin/auth/user/7/delete/", "/api/deleteUser",
        "/delete_user.php", "/trpc/user.delete?batch=1", "/files/bulk-delete", "/destroy/7",
        "/users/delete/ada", "/v1/users/7:delete", "/s3/deleteObjects"}) {
    CAPTURE(path);
    CHECK(effect_of_sending("POST", path) == "deletes");
  }
  for (const char* body : {"a=1&_method=delete", R"({"_method": "DELETE"})", "book_set-0-DELETE=on",
                           "user%5Bpets%5D%5B0%5D%5B_destroy%5D=1",
                           R"([{"query": "mutation { a: deleteUser(id: 7) { id } }"}])"}) {
    CAPTURE(body);
    CHECK(effect_of_sending("POST", "/x", body) == "deletes");
  }
  CHECK(effect_of_sending("POST", "/invoices/7/pay") == "pays");
  CHECK(effect_of_sending("POST", "/v1/charges") == "pays?");
  CHECK(effect_of_sending("POST", "/v1/payment_intents/pi_3/confirm") == "pays?");
  CHECK(effect_of_sending("POST", "/checkout/complete") == "orders?");
  CHECK(effect_of_sending("POST", "/api/orders") == "orders?");
  CHECK(effect_of_sending("POST", "/invoices/7/send") == "sends?");
  CHECK(effect_of_sending("POST", "/x", R"({"operationName": "SendMessage"})") == "sends?");
  CHECK(effect_of_sending("POST", "/rpc", R"({"method": "user.remove"})") == "deletes?");
  CHECK(effect_of_sending("PATCH", "/notes/7", R"({"trashed": true})") == "deletes?");
  CHECK(effect_of_sending("GET", "/post.php?post=7&action=trash") == "deletes?");
}

TEST_CASE("an ordinary request has no effect") {
  for (const char* path : {"/admin/auth/user/7/change/", "/cart/remove", "/cart/items/7/delete",
                           "/checkout", "/api/send", "/orders/search", "/getDeletePolicy",
                           "/wiki/how-to-delete-a-branch", "/login?next=/users/7/delete"}) {
    CAPTURE(path);
    CHECK(effect_of_sending("POST", path).empty());
  }
  for (const char* body :
       {"title=delete&allow_delete=on", "pet%5B_destroy%5D=false", "method=email",
        R"({"permissions": {"delete": true}})", R"({"deleted": false})",
        R"({"query": "{ deleteLog { id } }"})", R"({"query": "delete mutation"})",
        R"({"query": "mutation { saveNote(text: \"} deleteUser\") { canDelete } }"})"}) {
    CAPTURE(body);
    CHECK(effect_of_sending("POST", "/x", body).empty());
  }
  CHECK(effect_of_sending("PUT", "/orders/7").empty());
  CHECK(effect_of_sending("GET", "/docs/v2/delete").empty());
  CHECK(effect_of_sending("GET", "/users/7/delete", "", {{"Sec-Purpose", "prefetch"}}).empty());
  CHECK(effect_of_sending("OPTIONS", "/users/7/delete").empty());
  CHECK(effect_of_sending("DELETE", "/users/sign_out").empty());
}

TEST_CASE("a flow's pages keep their names and lose their ids and values") {
  const browser::PageTask task{.goal = "Buy",
                               .url = "http://shop.test/",
                               .values = {{"item", "Desk lamp"}, {"user", "Ada"}}};
  browser::Progress progress;
  for (const auto& [label, path] :
       {std::pair("Desk lamp", "/"), std::pair("Add", "/products/bright-one"),
        std::pair("Next", "/people/ada/orders/17")}) {
    progress.steps.push_back(
        {.operation = browser::Operation::click, .target = {"link", label}, .page = {path}});
  }
  const browser::SavedFlow flow = browser::flow_from(to_json(make_flow(task, progress, {})));
  CHECK(flow.steps[0].page.path == "/");
  CHECK(flow.steps[1].page.path == "/products/*");
  CHECK(flow.steps[2].page.path == "/people/*/orders/*");
}

TEST_CASE("a key is known however it is spelled, and an access key is not") {
  const auto chord = browser::chord_named("ctrl+SHIFT+enter").value_or(browser::Chord());
  CHECK(chord.key == "Enter");
  CHECK(chord.modifiers == (browser::Chord::control | browser::Chord::shift));
  for (const char* name : {"Alt+d", "Enter+Control", "a+b", "Return", "Shift+Insert"}) {
    CAPTURE(name);
    CHECK_FALSE(browser::chord_named(name));
  }
}

TEST_CASE("a download gets no name that leaves its folder or takes effect there") {
  CHECK(browser::safe_file_name("Report 2.pdf") == "Report 2.pdf");
  CHECK(browser::safe_file_name("../x\ny") == "download-.._x_y");
  CHECK(browser::safe_file_name(".envrc") == "download-.envrc");
  CHECK(browser::safe_file_name("CLAUDE.md") == "download-CLAUDE.md");
}

TEST_CASE("no cut of a line shows Jev a secret, and other text stays word for word") {
  const size_t before = GENERATE(range<size_t>(0, 60));
  std::vector<browser::Line> lines{
      {std::string(before, 'x') + " password: hunter22 and then some more words to fill the line"}};
  redact_lines(lines);
  std::string whole;
  for (const browser::Line& piece : short_lines(lines, 40)) whole += piece.redacted + " ";
  CHECK(whole == lines[0].redacted + " ");
  CHECK(whole.find("hunter22") == std::string::npos);
  if (before < 5) CHECK(short_lines(lines, 40)[0].text.find("hunter22") != std::string::npos);
}

TEST_CASE("sections lose no element and cut no card") {
  std::vector<browser::Element> elements;
  for (size_t index = 0; index < size_t{7} * 130; ++index) {
    elements.push_back(control("button", "Add"));
    elements.back().depth = index % 7 != 0 ? 5 : index % 70 != 0 ? 4 : 2;
  }
  size_t next = 0;
  for (const browser::Section section : browser::split_elements(elements)) {
    CHECK(section.begin == next);
    CHECK(section.begin % 7 == 0);
    CHECK(section.end - section.begin <= browser::kMostInSection);
    next = section.end;
  }
  CHECK(next == elements.size());
}

TEST_CASE("a ranking offers everything once, within the limits, whatever the size") {
  const auto [count, words] = GENERATE(
      table<size_t, size_t>({{1, 3}, {249, 3}, {250, 40}, {996, 3}, {700, 150}, {1, 40000}}));
  browser::Ranking ranking{Json::object(), "section", "Which?", "Any?"};
  for (size_t index = 0; index < count; ++index) {
    std::string& description = ranking.descriptions.emplace_back();
    for (size_t word = 0; word < words; ++word) description += "\"語" + std::to_string(word) + " ";
  }
  const auto requests = browser::ranking_requests(ranking);
  CHECK(requests.size() <= 4);
  std::multiset<std::string> offered;
  for (const jev::Request& request : requests) {
    const std::string body = jev::request_body(request, "typesafe-ai/jev-1.13.0");
    CHECK(body.size() < 96'000);
    CHECK(browser::estimate_tokens(body) < 28'000);
    CHECK(request.questions[0].options.size() < 255);
    for (const jev::Option& option : request.questions[0].options) offered.insert(option.name);
  }
  offered.erase("none");
  CHECK(offered.size() == count);
  CHECK(std::set(offered.begin(), offered.end()).size() == count);
  ranking.descriptions.resize(997);
  CHECK_THROWS_AS(browser::ranking_requests(ranking), browser::Failure);
}

TEST_CASE("a flow takes a number for a name only where it named something") {
  const browser::PageTask task{.goal = "Buy 2 of Kettle 2",
                               .url = "http://shop.test/",
                               .values = {{"count", "2"}, {"item", "kettle"}, {"size", "M"}}};
  browser::Progress progress;
  progress.steps = {{browser::Operation::type, {"textbox", "Count"}, {}, "count"},
                    {browser::Operation::click, {"radio", "Medium"}, {}, "size"},
                    {browser::Operation::click, {"button", "Add", "Kettle 2"}}};
  const browser::SavedFlow flow = browser::flow_from(to_json(make_flow(task, progress, {})));
  CHECK(flow.steps[2].target.context == "{item} 2");
  CHECK(flow.arguments == std::vector<std::string>{"count", "item"});
  CHECK(flow.fixed == std::map<std::string, std::string>{{"size", "M"}});
}

TEST_CASE("a saved target matches one element or none") {
  const browser::Snapshot page{.elements = {control("button", "Pay $30.50"),
                                            control("link", "Cart (3)"),
                                            control("button", "Delete", "Invoice 13"),
                                            control("button", "Edit"), control("button", "Edit")}};
  const auto find = [&](const browser::Locator& saved) { return find_target(saved, {}, page); };
  CHECK(find({"button", "pay $24.00"}) == page.elements.data());
  CHECK(find({"link", "Cart (0)"}) == &page.elements[1]);
  CHECK(find({"link", "Pay $30.50"}) == nullptr);
  CHECK(find({"button", "Pay"}) == nullptr);
  CHECK(find({"button", "Delete", "Invoice 12"}) == nullptr);
  CHECK(find({"button", "Edit"}) == nullptr);
}

TEST_CASE("a secret value is hidden however a page spells it") {
  text::Secrets secrets;
  for (const char* value : {"open sésame%", "4242424242424242", "737"}) secrets.add(value);
  CHECK(secrets.scrub("?p=open+s%C3%A9same%25&q=OPEN sésame%") == "?p=[redacted]&q=[redacted]");
  CHECK(secrets.scrub("4242 4242 4242 4242, 737, not 17370") ==
        "[redacted], [redacted], not 17370");
  CHECK(secrets.scrub("4242-4242-4242-4242 or open sésa…") == "[redacted] or [redacted]…");
  CHECK(secrets.scrub("open sésa") == "open sésa");
  secrets.add("password");
  CHECK(secrets.scrub("Password: password") == "Password: [redacted]");
  CHECK(text::is_secret_value("Card PIN", "12"));
  CHECK_FALSE(text::is_secret_value("phone", "555 0100"));
}
