#include "browser/server/mcp_server.hpp"

#include <deque>
#include <map>

#include "browser/failure.hpp"
#include "browser/server/signals.hpp"
#include "text/strings.hpp"

namespace browser {
namespace {

constexpr std::string_view kLatestRevision = "2025-11-25";
constexpr std::string_view kEarlierRevisions = "2025-06-18 2025-03-26 2024-11-05";
constexpr std::string_view kRevisionWithBatches = "2025-03-26";
constexpr std::chrono::milliseconds kListeningSlice{25};
constexpr std::chrono::milliseconds kSleepingSlice{500};

enum RpcError {
  kParseError = -32700,
  kInvalidRequest = -32600,
  kNoSuchMethod = -32601,
  kInvalidParams = -32602
};

// Ids and progress tokens alike.
bool is_identifier(const Json& value) {
  return value.is_string() || value.is_number_integer();
}

// A client may show the model the structured content alone, so a result with a picture has none.
Json as_tool_result(Json result) {
  const std::string picture = text::string_field(result, "screenshot");
  result.erase("screenshot");
  Json answer{{"isError", result["status"] == name_of(Status::error)}};
  answer["content"].push_back({{"type", "text"}, {"text", text::dump(result)}});
  if (picture.empty()) {
    answer["structuredContent"] = std::move(result);
  } else {
    answer["content"].push_back({{"type", "image"}, {"mimeType", "image/png"}, {"data", picture}});
  }
  return answer;
}

struct RpcRequest {
  Json id;  // Null when it could not be read.
  Json params;
  size_t batch = 0;  // From 1, when it came in one.
};

class McpServer : public Caller {
 public:
  McpServer(int input, int output, ToolRunner& runner, const Gate& gate)
      : channel_(input, output, '\n', kLongestMcpMessage), runner_(runner), gate_(gate) {}

  void run() {
    while (caught_signal() == 0 && !(channel_.closed() && waiting_.empty())) {
      if (waiting_.empty()) {
        runner_.idle();
        listen(runner_.has_spaces() ? kListeningSlice : kSleepingSlice);
      } else {
        running_ = std::move(waiting_.front());
        waiting_.pop_front();
        answer_call();
        running_ = {};
        send_finished_batches();
      }
    }
    if (channel_.overflowed()) throw Failure("an MCP message is past the limit of 8 MiB");
  }

  void report(const std::string& line) override {
    const Json& token = text::field(text::field(running_.params, "_meta"), "progressToken");
    if (!is_identifier(token)) return;
    send({{"method", "notifications/progress"},
          {"params", {{"progressToken", token}, {"progress", ++reports_}, {"message", line}}}});
  }

  void check_cancelled() override {
    while (listen({})) {
    }
    if (cancelled_ || channel_.closed() || caught_signal() != 0) throw Cancelled();
  }

  bool has_person() const override { return elicits_ && attended_; }

  bool ask_to_continue(const std::string& message,
                       const std::function<void()>& meanwhile) override {
    question_ = "question-" + std::to_string(++questions_);
    answer_.reset();
    const Json choice{
        {"type", "string"}, {"title", "Next"}, {"enum", Json::array({"Continue", "Finish"})}};
    const Json schema{{"type", "object"},
                      {"properties", {{"next", choice}}},
                      {"required", Json::array({"next"})}};
    send({{"id", question_},
          {"method", "elicitation/create"},
          {"params", {{"message", message}, {"requestedSchema", schema}}}});
    try {
      while (!answer_) {
        listen(kListeningSlice);
        check_cancelled();
        meanwhile();
      }
    } catch (const Failure&) {
      if (!answer_) {
        send({{"method", "notifications/cancelled"}, {"params", {{"requestId", question_}}}});
      }
      throw;
    }
    return text::string_field(*answer_, "action") == "accept" &&
           text::string_field(text::field(*answer_, "content"), "next") == "Continue";
  }

 private:
  void send(Json message) {
    message["jsonrpc"] = "2.0";
    channel_.send(text::dump(message));
  }

  void respond(const RpcRequest& request, Json response) {
    // For an id that is unknown, JSON-RPC has null and the latest revision has none.
    if (!request.id.is_null() || revision_ != kLatestRevision) response["id"] = request.id;
    if (request.batch == 0) return send(std::move(response));
    response["jsonrpc"] = "2.0";
    batches_[request.batch].push_back(std::move(response));
  }

  void refuse(const RpcRequest& request, RpcError code, const std::string& message) {
    respond(request, {{"error", {{"code", static_cast<int>(code)}, {"message", message}}}});
  }

  void send_finished_batches() {
    std::erase_if(batches_, [&](const auto& entry) {
      const bool finished = running_.batch != entry.first &&
                            std::ranges::count(waiting_, entry.first, &RpcRequest::batch) == 0;
      if (finished) channel_.send(text::dump(entry.second));
      return finished;
    });
  }

  bool listen(std::chrono::milliseconds patience) {
    const auto line = channel_.receive(os::Clock::now() + patience);
    if (!line || text::trim(*line).empty()) return line.has_value();
    const auto message = text::parse_json(*line);
    if (!message) {
      refuse({}, kParseError, "the line is not JSON");
    } else if (message->is_array() && !message->empty() && revision_ == kRevisionWithBatches) {
      ++last_batch_;
      for (const Json& member : *message) handle(member, last_batch_);
    } else {
      handle(*message, 0);
    }
    send_finished_batches();
    return true;
  }

  void handle(const Json& message, size_t batch) {
    const Json& id = text::field(message, "id");
    const std::string& method = text::string_field(message, "method");
    RpcRequest request{is_identifier(id) ? id : Json(), text::field(message, "params"), batch};
    if (message.contains("result") || message.contains("error")) {
      if (id == question_) answer_.emplace(text::field(message, "result"));
    } else if (method.empty()) {
      refuse(request, kInvalidRequest, "a message is one object with a method");
    } else if (!message.contains("id")) {
      if (method == "notifications/cancelled") cancel(text::field(request.params, "requestId"));
    } else if (request.id.is_null()) {
      refuse(request, kInvalidRequest, "an id is a string or an integer");
    } else if (method == "initialize") {
      respond(request, {{"result", initialize(request.params)}});
    } else if (method == "ping") {
      respond(request, {{"result", Json::object()}});
    } else if (method == "tools/list") {
      respond(request, {{"result", list_tools()}});
    } else if (method == "tools/call") {
      queue_call(std::move(request));
    } else {
      refuse(request, kNoSuchMethod, "there is no method " + text::clip(method, 100));
    }
  }

  // What is wrong within the arguments is the tool's error, which the model gets to see.
  void queue_call(RpcRequest request) {
    const std::string& name = text::string_field(request.params, "name");
    const Json& arguments = text::field(request.params, "arguments");
    if (!tool_named(name)) {
      refuse(request, kInvalidParams, "there is no tool " + text::clip(name, 100));
    } else if (!arguments.is_null() && !arguments.is_object()) {
      refuse(request, kInvalidParams, "the arguments must be an object");
    } else {
      waiting_.push_back(std::move(request));
    }
  }

  Json initialize(const Json& params) {
    // An empty capability means form mode, as it did before there were modes.
    const Json& elicitation = text::field(text::field(params, "capabilities"), "elicitation");
    elicits_ = elicitation.is_object() && (elicitation.empty() || elicitation.contains("form"));
    const std::string& wanted = text::string_field(params, "protocolVersion");
    revision_ = text::one_of(wanted, kEarlierRevisions) ? wanted : kLatestRevision;
    return {{"protocolVersion", revision_},
            {"capabilities", {{"tools", Json::object()}}},
            {"serverInfo", {{"name", "jev-autopilot"}, {"version", JEV_AUTOPILOT_VERSION}}}};
  }

  void cancel(const Json& id) {
    if (is_identifier(id) && running_.id == id) cancelled_ = true;
    std::erase_if(waiting_, [&](const RpcRequest& request) { return request.id == id; });
  }

  void answer_call() {
    cancelled_ = false;
    const Json& params = running_.params;
    ToolRequest call{tool_named(text::string_field(params, "name")).value(),
                     text::field(params, "arguments")};
    if (call.arguments.is_null()) call.arguments = Json::object();
    Json result;
    try {
      gate_(call, text::field(params, "_meta"));
      attended_ = call.permit.attended;
      result = runner_.call(call, *this);
    } catch (const Failure& refusal) {
      result = error_result(refusal.what());
    }
    if (cancelled_) return;  // A cancelled request gets no response.
    respond(running_, {{"result", as_tool_result(std::move(result))}});
  }

  DelimitedChannel channel_;
  ToolRunner& runner_;
  const Gate& gate_;
  std::string revision_{kLatestRevision};
  std::deque<RpcRequest> waiting_;
  RpcRequest running_;
  std::map<size_t, Json> batches_;  // The responses so far, which go out together.
  size_t last_batch_ = 0;
  bool cancelled_ = false;
  bool elicits_ = false;
  bool attended_ = false;
  size_t reports_ = 0;
  size_t questions_ = 0;
  std::string question_;
  std::optional<Json> answer_;
};

}  // namespace

void serve_mcp(int input, int output, ToolRunner& runner, const Gate& gate) {
  McpServer(input, output, runner, gate).run();
}

}  // namespace browser
