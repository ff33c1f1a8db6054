#include "browser/page/page.hpp"

#include "browser/failure.hpp"
#include "browser/page/scripts.hpp"
#include "text/strings.hpp"
#include "text/url.hpp"

namespace browser {
namespace {

constexpr std::chrono::seconds kPagePatience{30};
constexpr int kPumpsUntilStalled = 120;  // About 3 s.
constexpr const char* kWorld = "jev-autopilot";
constexpr size_t kMostAlerts = 5;

// As one string, a large result is several times quicker than the protocol's own serialisation.
std::string as_json_text(const std::string& call) {
  return "(async () => JSON.stringify(await " + call + "))()";
}

std::string call_text(std::string_view function, const Json& arguments) {
  return std::string(function) + "(..." + text::dump(arguments) + ")";
}

std::optional<Json> script_result(const std::optional<Json>& reply) {
  if (!reply) return std::nullopt;
  if (const Json& details = text::field(*reply, "exceptionDetails"); !details.is_null()) {
    const std::string& why = text::string_field(text::field(details, "exception"), "description");
    throw Failure("cannot read the page: " + text::clip(why, 300));
  }
  return text::parse_json(text::string_field(text::field(*reply, "result"), "value"));
}

}  // namespace

Page::Page(const PageSetting& setting, std::string target, std::string session)
    : devtools_(setting.devtools),
      origins_(setting.origins),
      holds_(setting.holds),
      pauses_own_requests_(setting.pauses_own_requests),
      target_(std::move(target)),
      session_(std::move(session)),
      activity_(target_) {
  enable(session_);
}

void Page::feign_focus() {
  call({"Emulation.setFocusEmulationEnabled", {{"enabled", true}}});
}

void Page::enable(const std::string& session) {
  sessions_.insert(session);
  const Json script{{"source", kIsolatedScript}, {"worldName", kWorld}, {"runImmediately", true}};
  const Json children{{"autoAttach", true}, {"waitForDebuggerOnStart", true}, {"flatten", true}};
  // Room for the bodies of failed requests. A framework's error page can be large.
  const Json bodies{
      {"maxTotalBufferSize", 8 << 20}, {"maxResourceBufferSize", 2 << 20}, {"maxPostDataSize", 0}};
  post({"Page.enable", Json::object(), session});
  post({"Runtime.enable", Json::object(), session});
  post({"Log.enable", Json::object(), session});
  post({"Network.enable", bodies, session});
  if (pauses_own_requests_) post({"Fetch.enable", pausing(kScriptedRequests), session});
  post({"Page.addScriptToEvaluateOnNewDocument", script, session});
  post({"Page.setInterceptFileChooserDialog", {{"enabled", !attended_}}, session});
  post({"Target.setAutoAttach", children, session});
}

void Page::set_attended(bool attended) {
  attended_ = attended;
  for (const std::string& session : sessions_) {
    post({"Page.setInterceptFileChooserDialog", {{"enabled", !attended}}, session});
  }
  if (attended) post({"Page.bringToFront"});
}

void Page::handle_context(const DevtoolsEvent& event) {
  if (event.method == "Runtime.executionContextCreated") {
    const Json& context = text::field(event.params, "context");
    const Json& about = text::field(context, "auxData");
    const bool ours = text::string_field(context, "name") == kWorld;
    if (!ours && !text::flag_field(about, "isDefault")) return;
    Frame& frame = frames_[text::string_field(about, "frameId")];
    frame.id = text::string_field(about, "frameId");
    frame.session = event.session;
    (ours ? frame.own_context : frame.page_context) = text::string_field(context, "uniqueId");
    if (ours) frame.own_context_number = text::integer_field(context, "id");
    if (!ours) frame.origin = text::string_field(context, "origin");
    return;
  }
  const std::string& gone = text::string_field(event.params, "executionContextUniqueId");
  for (auto& [id, frame] : frames_) {
    for (std::string* context : {&frame.own_context, &frame.page_context}) {
      if (frame.session == event.session && (gone.empty() || gone == *context)) context->clear();
    }
  }
}

void Page::handle_dialog(const DevtoolsEvent& event) {
  if (attended_) return;
  const std::string& type = text::string_field(event.params, "type");
  const std::string& message = text::string_field(event.params, "message");
  const bool question = type == "confirm" || type == "prompt";
  // A frame written by script has no address, and a sandboxed one no origin of its own.
  const Frame* source = frame(text::string_field(event.params, "frameId"));
  const bool ours = origins_.contains(text::origin_of(text::string_field(event.params, "url"))) ||
                    (source != nullptr && origins_.contains(source->origin));
  if (ours && question && dialog_handler_) {
    dialog_ = Dialog{type == "prompt", message};
    return;
  }
  if (ours && type == "alert" && alerts_.size() < kMostAlerts) alerts_.push_back(message);
  post({"Page.handleJavaScriptDialog", {{"accept", !question}}, event.session});
}

void Page::handle(const DevtoolsEvent& event) {
  const auto param = [&](std::string_view name) -> const std::string& {
    return text::string_field(event.params, name);
  };
  activity_.handle(event);
  if (event.method.starts_with("Runtime.executionContext")) {
    handle_context(event);
  } else if (event.method == "Page.frameAttached") {
    frames_[param("frameId")].parent = param("parentFrameId");
  } else if (event.method == "Page.frameDetached" && param("reason") != "swap") {
    frames_.erase(param("frameId"));
  } else if (event.method == "Page.frameNavigated") {
    const Json& frame = text::field(event.params, "frame");
    frames_[text::string_field(frame, "id")].loaded =
        text::string_field(frame, "url").starts_with("http");
    if (text::string_field(frame, "id") != target_) return;
    url_ = text::string_field(frame, frame.contains("unreachableUrl") ? "unreachableUrl" : "url") +
           text::string_field(frame, "urlFragment");
  } else if (event.method == "Page.navigatedWithinDocument" && param("frameId") == target_) {
    url_ = param("url");
  } else if (event.method == "Page.javascriptDialogOpening") {
    handle_dialog(event);
  } else if (event.method == "Page.fileChooserOpened") {
    const Json input{{"backendNodeId", text::field(event.params, "backendNodeId")}};
    file_chooser_ = DevtoolsCommand{"DOM.setFileInputFiles", input, event.session};
  } else if (event.method == "Input.dragIntercepted") {
    drag_ = text::field(event.params, "data");
  } else if (event.method == "Target.attachedToTarget") {
    if (text::string_field(text::field(event.params, "targetInfo"), "type") == "iframe") {
      enable(param("sessionId"));
    }
    post({"Runtime.runIfWaitingForDebugger", Json::object(), param("sessionId")});
  } else if (event.method == "Target.detachedFromTarget") {
    sessions_.erase(param("sessionId"));
  } else if (event.method == "Inspector.targetCrashed") {
    if (event.session == session_) {
      crashed_ = true;
    } else {
      sessions_.erase(event.session);
    }
  }
}

const Frame* Page::frame(const std::string& id) const {
  const auto found = frames_.find(id);
  return found == frames_.end() ? nullptr : &found->second;
}

void Page::note_parents(const Json& tree) {
  const Json& frame = text::field(tree, "frame");
  frames_[text::string_field(frame, "id")].parent = text::string_field(frame, "parentId");
  for (const Json& child : text::field(tree, "childFrames")) note_parents(child);
}

std::vector<Frame> Page::frames() {
  // Frames that were there before we attached to a pop-up were never announced.
  const auto is_orphan = [&](const auto& entry) {
    return entry.first != target_ && entry.second.parent.empty();
  };
  if (std::ranges::any_of(frames_, is_orphan)) {
    for (const std::string& session : std::set(sessions_)) {
      const auto reply = call({"Page.getFrameTree", Json::object(), session});
      if (reply) note_parents(text::field(*reply, "frameTree"));
    }
    std::erase_if(frames_, is_orphan);
  }
  std::vector<Frame> found;
  const auto add_children_of = [&](const std::string& parent) {
    for (const auto& [id, frame] : frames_) {
      if (frame.parent == parent && !frame.own_context.empty() && has_session(frame.session)) {
        found.push_back(frame);
      }
    }
  };
  add_children_of("");
  for (size_t next = 0; next < found.size(); ++next) add_children_of(std::string(found[next].id));
  std::ranges::stable_sort(found.begin() + (found.empty() ? 0 : 1), found.end(), {},
                           &Frame::own_context_number);
  return found;
}

void Page::await_document() {
  const os::Deadline deadline = os::Clock::now() + std::chrono::seconds(5);
  while (!closed_ && os::Clock::now() < deadline) {
    pump(deadline);
    const auto found = frames();
    const auto state = found.empty() ? std::nullopt : run(found.front(), "drawn");
    if (!state || text::flag_field(*state, "blank")) continue;
    url_ = text::string_field(*state, "url");
    if (!text::flag_field(*state, "loading")) return;
  }
}

void Page::post(DevtoolsCommand command) {
  if (command.session.empty()) command.session = session_;
  devtools_.post(command);
}

void Page::pump(os::Deadline deadline) {
  devtools_.pump(deadline);
  if (crashed_) throw TaskLost("the page has crashed");
  holds_.review();
  if (!dialog_) return;
  const Dialog dialog = *std::exchange(dialog_, {});
  const auto answer = [&](const std::optional<std::string>& reply) {
    post({"Page.handleJavaScriptDialog",
          {{"accept", reply.has_value()}, {"promptText", reply.value_or("")}}});
  };
  try {
    answer(dialog_handler_ ? dialog_handler_(dialog) : std::nullopt);
  } catch (const Failure&) {
    answer(std::nullopt);
    throw;
  }
}

std::optional<Json> Page::call(DevtoolsCommand command) {
  if (command.session.empty()) command.session = session_;
  const Devtools::Ticket ticket = devtools_.send(command);
  // Counts pumps as well as time: a person may take minutes over a dialog inside a single one.
  const os::Deadline deadline = os::Clock::now() + kPagePatience;
  for (int pumps = 0; pumps < 200 || os::Clock::now() < deadline; ++pumps) {
    pump(os::Deadline::max());
    if (auto reply = devtools_.take(ticket)) {
      if (!reply->error.empty()) return std::nullopt;
      return std::optional<Json>(std::in_place, std::move(reply->result));
    }
    if (closed_ || !has_session(command.session)) return std::nullopt;
    // A synchronous XMLHttpRequest stops its page for as long as it is held.
    if (pumps >= kPumpsUntilStalled) holds_.drop();
  }
  throw TaskLost("the page did not answer for " + std::to_string(kPagePatience.count()) + " s");
}

std::optional<Json> Page::run(const Frame& frame, std::string_view function,
                              const Json& arguments) {
  const Json params{{"expression", as_json_text(call_text(function, arguments))},
                    {"uniqueContextId", frame.own_context},
                    {"awaitPromise", true}};
  return script_result(call({"Runtime.evaluate", params, frame.session}));
}

std::string Page::run_for_handle(const Frame& frame, std::string_view function,
                                 const Json& arguments) {
  const Json params{{"expression", call_text(function, arguments)},
                    {"uniqueContextId", frame.own_context}};
  const auto reply = call({"Runtime.evaluate", params, frame.session});
  return reply ? text::string_field(text::field(*reply, "result"), "objectId") : "";
}

std::optional<Json> Page::run_on_node(const Frame& frame, const Json& node,
                                      std::string_view function, const Json& arguments) {
  const Json place{{"backendNodeId", node}, {"executionContextId", frame.own_context_number}};
  const auto handle = call({"DOM.resolveNode", place, frame.session});
  if (!handle) return std::nullopt;
  const std::string body = std::string(function) + "(this, ..." + text::dump(arguments) + ")";
  const Json params{{"functionDeclaration", "function() { return " + as_json_text(body) + "; }"},
                    {"objectId", text::field(text::field(*handle, "object"), "objectId")},
                    {"awaitPromise", true}};
  return script_result(call({"Runtime.callFunctionOn", params, frame.session}));
}

std::optional<Json> Page::run_on_owner(const Frame& child, std::string_view function,
                                       const Json& arguments) {
  if (frame(child.parent) == nullptr) return std::nullopt;
  const Frame parent = *frame(child.parent);
  const auto owner = call({"DOM.getFrameOwner", {{"frameId", child.id}}, parent.session});
  if (!owner) return std::nullopt;
  return run_on_node(parent, text::field(*owner, "backendNodeId"), function, arguments);
}

}  // namespace browser
