#include "browser/loop/wheel.hpp"

#include "browser/failure.hpp"
#include "browser/loop/decision.hpp"
#include "browser/loop/irreversible.hpp"
#include "browser/loop/questions.hpp"
#include "browser/page/keys.hpp"
#include "browser/page/screenshot.hpp"
#include "text/strings.hpp"

namespace browser {
namespace {

constexpr size_t kMostRowsShown = 150;
constexpr size_t kLookTextBytes = 3000;

// Suggestions and dialogs often follow an input after a timer, and a second look costs a turn.
constexpr std::chrono::milliseconds kAfterthought{400};

std::optional<long long> index_argument(const Json& arguments, std::string_view name) {
  if (text::field(arguments, name).is_null()) return std::nullopt;
  return text::integer_field(arguments, name);
}

Query read_query(const Json& arguments) {
  Query query{std::string(text::trim(text::string_field(arguments, "text"))),
              std::string(text::trim(text::string_field(arguments, "selector")))};
  if (query.empty() || !index_argument(arguments, "index")) return query;
  throw Failure("give either an index, or text and a selector");
}

// For each element, what tells it from every other that the space has shown.
std::vector<std::string> identities_of(Page& page, const Capture& capture) {
  std::vector<Json> serials;
  serials.reserve(capture.frames.size());
  for (const Frame& frame : capture.frames) {
    serials.push_back(
        page.run(frame, "serialsOf", Json::array({capture.snapshot.id})).value_or(Json::array()));
  }
  std::vector<std::string> identities;
  for (const Element& element : capture.snapshot.elements) {
    const Json& known = serials[element.frame];
    if (element.slot >= known.size()) throw Failure("the page is navigating: look again");
    identities.push_back(capture.frames[element.frame].own_context + " " +
                         text::dump(known[element.slot]) + " " + describe(element));
  }
  return identities;
}

// All else that the caller's choice and the guard depend on.
std::string appearance_of(const Element& element, const Snapshot& snapshot) {
  return text::dump(Json::array({snapshot.url, element.value, element.href, element.action,
                                 element.submits, element.is("checked"), element.can.empty()}));
}

struct ShownRow {
  std::string words;
  bool fresh = false;
};

std::vector<ShownRow> number_rows(Page& page, const Capture& capture, Shown& shown) {
  std::vector<std::string> identities = identities_of(page, capture);
  const auto earlier = std::exchange(shown.rows, {});
  std::vector<ShownRow> rows;
  for (const Element& element : capture.snapshot.elements) {
    std::string& identity = identities[rows.size()];
    const bool fresh = !earlier.contains(identity);
    const long long index = fresh ? ++shown.last_index : earlier.at(identity).index;
    shown.rows[std::move(identity)] = {index, appearance_of(element, capture.snapshot)};
    rows.push_back({"[" + std::to_string(index) + "] " + describe_with_uses(element), fresh});
  }
  return rows;
}

// Where there is no room for all, what a step has brought up goes first: a menu that opens is often
// the last thing in its document.
Json listed_rows(const std::vector<ShownRow>& rows, bool fresh_first) {
  const size_t fresh =
      fresh_first ? static_cast<size_t>(std::ranges::count(rows, true, &ShownRow::fresh)) : 0;
  size_t spare = kMostRowsShown - std::min(fresh, kMostRowsShown);
  Json listed = Json::array();
  for (const ShownRow& row : rows) {
    const bool urgent = fresh_first && row.fresh;
    if (listed.size() == kMostRowsShown || (!urgent && spare == 0)) continue;
    if (!urgent) --spare;
    listed.push_back(row.words);
  }
  return listed;
}

Json view_of(Actor& actor, Tab& tab, const LookRequest& request, Shown& shown) {
  std::vector<ShownRow> rows = number_rows(tab.page(), actor.captured(), shown);
  const std::string wanted = text::lower(request.find);
  std::erase_if(
      rows, [&](const ShownRow& row) { return !text::contains(text::lower(row.words), wanted); });
  rows.erase(rows.begin(), rows.begin() + static_cast<long>(std::min(request.skip, rows.size())));
  const Snapshot* before = actor.situation().before;
  Json view{{"elements", listed_rows(rows, before != nullptr)},
            {"text", excerpt(actor.snapshot(), before, kLookTextBytes, &Line::text)}};
  if (rows.size() > kMostRowsShown) view["more_elements"] = rows.size() - kMostRowsShown;
  if (!actor.snapshot().foreign.empty()) view["unread_frames_from"] = actor.snapshot().foreign;
  return view;
}

// Null when the element is gone, or no longer as it was shown.
const Element* element_at(long long index, const Actor& actor, Tab& tab, const Shown& shown) {
  if (index < 1 || index > shown.last_index) {
    throw Failure("no look in this space has shown an element " + std::to_string(index));
  }
  const std::vector<std::string> identities = identities_of(tab.page(), actor.captured());
  for (size_t place = 0; place < identities.size(); ++place) {
    const Element& element = actor.snapshot().elements[place];
    const auto row = shown.rows.find(identities[place]);
    if (row == shown.rows.end() || row->second.index != index) continue;
    return row->second.appearance == appearance_of(element, actor.snapshot()) ? &element : nullptr;
  }
  return nullptr;
}

bool takes_value(Operation operation) {
  using enum Operation;
  return operation == type || operation == append || operation == select || operation == upload ||
         operation == go;
}

// Fills in the operation as the target understands it, and the value.
void complete(Move& move, const PageTask& task) {
  const Operation asked = move.operation;
  if (needs_target(asked) && move.target != nullptr) {
    const auto understood = adapted(asked, *move.target);
    if (!understood) {
      throw Failure(std::string(name_of(asked)) + " cannot be done on " +
                    describe_with_uses(*move.target));
    }
    move.operation = *understood;
  }
  if (takes_value(move.operation) && task.values.empty()) {
    throw Failure(std::string(name_of(move.operation)) + " needs a value");
  }
  if (task.values.empty()) return;
  if (takes_value(move.operation) || asked == Operation::select_text) {
    move.value = &task.values.front();
  } else if (asked == Operation::type) {
    move = fill(*move.target, task.values.front());
  }
}

// Jev's opinion, as the loop would have it. Without one, the wording alone decides.
bool seems_irreversible(Actor& actor, const Move& move, std::string& remark) {
  Adviser& adviser = actor.job().adviser;
  if (!adviser.available() || move.target == nullptr || !can_commit(move.operation) ||
      actor.danger_in(move)) {
    return false;
  }
  try {
    const jev::Reply reply = adviser.ask(step_request(actor.situation(), step_of(move)));
    return reply.answers.at("irreversible").value >= kIrreversible;
  } catch (const PageCut&) {
    return true;
  } catch (const TaskLost& lost) {
    remark = std::string("only its wording was checked for an irreversible step: ") + lost.what();
    return false;
  }
}

Ending no_single_match(const std::vector<Element>& matches) {
  if (matches.empty())
    return {Status::stuck, "not done, nothing visible has that text or selector"};
  Ending ending{Status::ambiguous,
                "not done, several elements match: give text and a selector that only one has"};
  for (const Element& match : matches)
    ending.details["candidates"].push_back({{"element", identify(match)}});
  return ending;
}

Ending outcome_of_step(Actor& actor, const std::string& remark) {
  const InputStep& step = actor.job().progress.steps.back();
  if (step.performed()) {
    actor.await_difference(kAfterthought, false);
    actor.check_edits();
  }
  if (auto ending = actor.check_guards()) return *ending;
  if (step.result == Attempt::Result::covered) return {Status::blocked, step.note};
  return step.performed() ? Ending{Status::done, remark} : Ending{Status::stuck, step.note};
}

Ending attempt_step(Actor& actor, Tab& tab, const StepRequest& request, const Shown& shown) {
  // The call that is repeated has had its input. All that was missing is the request.
  if (const auto hold = actor.resume_hold(); hold && !hold->late) {
    return outcome_of_step(actor, "the held request was sent, and no input was repeated");
  }
  Move move{.operation = request.operation, .key = request.key};
  std::vector<Element> matches;
  if (!request.query.empty()) {
    matches = actor.pick(request.query, request.operation);
    if (matches.size() != 1) return no_single_match(matches);
    move.target = matches.data();
    if (move.target->role == kTextRole) move.selector = request.query.selector;
  }
  for (const auto& [index, element] :
       {std::pair(request.index, &move.target), std::pair(request.to, &move.destination)}) {
    if (!index) continue;
    *element = element_at(*index, actor, tab, shown);
    if (*element != nullptr) continue;
    return {Status::stuck, "not done, element " + std::to_string(*index) +
                               " has changed or gone since it was shown"};
  }
  complete(move, actor.job().task);
  std::string remark;
  move.irreversible = seems_irreversible(actor, move, remark);
  if (auto ending = actor.act({&move, 1})) return *ending;
  return outcome_of_step(actor, remark);
}

}  // namespace

LookRequest read_look(const Json& arguments) {
  const long long skip = text::integer_field(arguments, "skip");
  if (skip < 0) throw Failure("skip must not be negative");
  LookRequest request{text::string_field(arguments, "find"),
                      static_cast<size_t>(skip),
                      text::flag_field(arguments, "screenshot"),
                      index_argument(arguments, "index"),
                      read_query(arguments),
                      text::strings_field(arguments, "styles")};
  if (request.styles.empty() || request.index || !request.query.empty()) return request;
  throw Failure("styles needs the element: an index, text or a selector");
}

StepRequest read_step(const Json& arguments, const PageTask& task) {
  const std::string name = text::lower(text::string_field(arguments, "operation"));
  const auto operation = operation_named(name);
  if (!operation || *operation >= Operation::delegate) {
    throw Failure("the operation must be one of " + text::join(input_names(), ", "));
  }
  StepRequest step{*operation, index_argument(arguments, "index"), index_argument(arguments, "to"),
                   text::string_field(arguments, "key"), read_query(arguments)};
  const bool aimed = step.index || !step.query.empty();
  const auto chord = chord_named(step.key);
  const bool presses = step.operation == Operation::key;
  if (!chord || chord->key.empty() == presses) {
    throw Failure(presses ? "key must be a letter, a digit or a name such as ArrowDown, after any "
                            "of Control+, Shift+, Meta+ and, before a name, Alt+"
                          : "with " + name + ", key holds only modifiers such as Control");
  }
  if (!presses && !step.key.empty() && !is_click(step.operation)) {
    throw Failure(name + " takes no key");
  }
  // Any other key would go to whatever has the focus, which the guard has not seen.
  const bool escapes = chord->key == "Escape" && chord->modifiers == 0;
  if (escapes) step.key = chord->key;
  if (needs_target(step.operation) && !aimed && !escapes) {
    throw Failure(name + " needs the index of an element, its text or a selector");
  }
  if (aimed && step.operation >= Operation::wait)
    throw Failure(name + " takes no index, text or selector");
  if (step.to.has_value() != (step.operation == Operation::drag)) {
    throw Failure("`to` is the index of where a drag ends, and only a drag has one");
  }
  if (step.operation == Operation::select_text && !aimed && task.values.empty()) {
    throw Failure("select_text needs an index, or the text as a value");
  }
  const auto& values = task.values;
  const bool one_list =
      values.size() > 1 && !values.front().list.empty() &&
      values.front().list == values.back().list &&
      (step.operation == Operation::select || step.operation == Operation::append);
  if (values.size() > 1 && takes_value(step.operation) && !one_list) {
    throw Failure(name + " takes one value");
  }
  return step;
}

Ending look_at_page(Actor& actor, Tab& tab, const LookRequest& request, Shown& shown) {
  const Element* element = request.index ? element_at(*request.index, actor, tab, shown) : nullptr;
  if (request.index && element == nullptr) {
    return {Status::stuck, "that element has changed or gone since it was shown",
            view_of(actor, tab, request, shown)};
  }
  const Capture& capture = actor.captured();
  Json view = element != nullptr || !request.query.empty()
                  ? inspect(tab.page(), capture, element, request.query, request.styles,
                            actor.job().secrets)
                  : view_of(actor, tab, request, shown);
  view["window"] = tab.page().run(capture.frames.front(), "windowSize").value_or(Json());
  if (request.screenshot) view["screenshot"] = screenshot(tab.page(), capture);
  return {Status::done, "", std::move(view)};
}

Ending take_step(Actor& actor, Tab& tab, const StepRequest& request, Shown& shown) {
  Ending ending = attempt_step(actor, tab, request, shown);
  if (!actor.captured().frames.empty()) ending.details.update(view_of(actor, tab, {}, shown));
  return ending;
}

}  // namespace browser
