#include "browser/mcp_server.hpp"

#include <deque>

#include "browser/failure.hpp"
#include "browser/signals.hpp"
#include "text/strings.hpp"

namespace browser {
namespace {

constexpr std::string_view kLatestRevision = "2025-11-25";
constexpr std::string_view kEarlierRevisions = "2025-06-18 2025-03-26 2024-11-05";
constexpr std::chrono::milliseconds kListeningSlice{25};
constexpr std::chrono::milliseconds kSleepingSlice{500};

enum RpcError {
  kParseError = -32700,
  kInvalidRequest = -32600,
  kNoSuchMethod = -32601,
  kInvalidParams = -32602
};

class McpServer : public Caller {
 public:
  McpServer(int input, int output, Workspace& workspace, const Gate& gate)
      : channel_(input, output, '\n', kLongestMcpMessage), workspace_(workspace), gate_(gate) {}

  void run() {
    while (caught_signal() == 0 && !(channel_.closed() && waiting_.empty())) {
      if (waiting_.empty()) {
        workspace_.idle();
        listen(workspace_.has_spaces() ? kListeningSlice : kSleepingSlice);
      } else {
        running_ = std::move(waiting_.front());
        waiting_.pop_front();
        answer_call();
        running_ = Json();
      }
    }
    if (channel_.overflowed()) throw Failure("an MCP message is past the limit of 8 MiB");
  }

  void report(const std::string& line) override {
    const Json& token = text::field(text::field(running_["params"], "_meta"), "progressToken");
    if (token.is_null()) return;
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
      if (!answer_)
        send({{"method", "notifications/cancelled"}, {"params", {{"requestId", question_}}}});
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

  void refuse(const Json& id, RpcError code, const std::string& message) {
    send({{"id", id}, {"error", {{"code", static_cast<int>(code)}, {"message", message}}}});
  }

  bool listen(std::chrono::milliseconds patience) {
    const auto line = channel_.receive(os::Clock::now() + patience);
    if (!line || text::trim(*line).empty()) return line.has_value();
    if (auto message = text::parse_json(*line)) {
      handle(std::move(*message));
    } else {
      refuse(nullptr, kParseError, "the line is not JSON");
    }
    return true;
  }

  void handle(Json message) {
    const Json id = text::field(message, "id");
    const std::string method = text::string_field(message, "method");
    const Json& params = text::field(message, "params");
    if (message.contains("result") || message.contains("error")) {
      if (id == question_) answer_.emplace(text::field(message, "result"));
    } else if (method.empty()) {
      refuse(id, kInvalidRequest, "a message is one object with a method");
    } else if (id.is_null()) {
      if (method == "notifications/cancelled") cancel(text::field(params, "requestId"));
    } else if (method == "initialize") {
      send({{"id", id}, {"result", initialize(params)}});
    } else if (method == "ping" || method == "tools/list") {
      send({{"id", id}, {"result", method == "ping" ? Json::object() : list_tools()}});
    } else if (method != "tools/call") {
      refuse(id, kNoSuchMethod, "there is no method " + text::clip(method, 100));
    } else if (const std::string& name = text::string_field(params, "name"); !tool_named(name)) {
      refuse(id, kInvalidParams, "there is no tool " + text::clip(name, 100));
    } else {
      waiting_.push_back(std::move(message));
    }
  }

  Json initialize(const Json& params) {
    // An empty capability means form mode, as it did before there were modes.
    const Json& elicitation = text::field(text::field(params, "capabilities"), "elicitation");
    elicits_ = elicitation.is_object() && (elicitation.empty() || elicitation.contains("form"));
    const std::string& wanted = text::string_field(params, "protocolVersion");
    return {{"protocolVersion", text::one_of(wanted, kEarlierRevisions) ? wanted : kLatestRevision},
            {"capabilities", {{"tools", Json::object()}}},
            {"serverInfo", {{"name", "jev-autopilot"}, {"version", JEV_AUTOPILOT_VERSION}}}};
  }

  void cancel(const Json& id) {
    if (running_.is_object() && running_["id"] == id) cancelled_ = true;
    std::erase_if(waiting_, [&](const Json& request) { return request["id"] == id; });
  }

  void answer_call() {
    cancelled_ = false;
    const Json& params = running_["params"];
    Call call{tool_named(text::string_field(params, "name")).value(),
              text::field(params, "arguments")};
    if (call.arguments.is_null()) call.arguments = Json::object();
    Json result;
    try {
      gate_(call, text::field(params, "_meta"));
      attended_ = call.permit.attended;
      result = workspace_.call(call, *this);
    } catch (const Failure& refusal) {
      result = error_result(refusal.what());
    }
    if (cancelled_) return;  // A cancelled request gets no response.
    const Json content{{"type", "text"}, {"text", text::dump(result)}};
    send({{"id", running_["id"]},
          {"result",
           {{"content", Json::array({content})},
            {"structuredContent", result},
            {"isError", result["status"] == name_of(Status::error)}}}});
  }

  DelimitedChannel channel_;
  Workspace& workspace_;
  const Gate& gate_;
  std::deque<Json> waiting_;
  Json running_;
  bool cancelled_ = false;
  bool elicits_ = false;
  bool attended_ = false;
  size_t reports_ = 0;
  size_t questions_ = 0;
  std::string question_;
  std::optional<Json> answer_;
};

}  // namespace

void serve_mcp(int input, int output, Workspace& workspace, const Gate& gate) {
  McpServer(input, output, workspace, gate).run();
}

}  // namespace browser
