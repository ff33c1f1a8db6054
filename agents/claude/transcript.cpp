#include "agents/claude/transcript.hpp"

#include "agents/claude/decode.hpp"
#include "agents/claude/tools.hpp"
#include "text/strings.hpp"

namespace agents::claude {
namespace {

using Kind = policy::Event::Kind;

constexpr size_t kMostRunning = 64;
constexpr size_t kLongestLine = size_t{16} << 20;  // Parsing takes five times as much memory.

}  // namespace

policy::Event Transcript::event_of(Kind kind) const {
  return {.kind = kind, .mode = "default", .session = "audit", .cwd = cwd_, .can = {.ask = true}};
}

bool Transcript::read(std::string_view line) {
  if (line.size() > kLongestLine || !line.starts_with('{') || !line.ends_with('}')) return false;
  // Most bytes are in records of other types, which this spares the parser.
  if (!text::contains(line, "\"user\"") && !text::contains(line, "\"tool_use\"")) return true;
  auto record = text::parse_json(line);
  if (!record) return false;
  if (!text::one_of(text::string_field(*record, "type"), "user assistant") ||
      !text::field(*record, "message").is_object()) {
    return true;
  }
  if (const std::string& cwd = text::string_field(*record, "cwd"); !cwd.empty()) cwd_ = cwd;
  Json content = std::move((*record)["message"]["content"]);
  if (content.is_string()) content = Json::array({{{"type", "text"}, {"text", content}}});
  for (Json& block : content) read_block(*record, block);
  return true;
}

void Transcript::read_block(Json& record, Json& block) {
  using text::flag_field;
  using text::string_field;
  const std::string& type = string_field(block, "type");
  if (type == "tool_use" && !string_field(block, "name").empty()) {
    policy::Event call = event_of(Kind::tool_call);

    call.call_id = string_field(block, "id");
    read_tool_input(call, string_field(block, "name"), std::move(block["input"]));
    listener_(call);
    // Only what names the call waits for its result, not the contents of a file.
    call.input = {};
    call.call = {call.call.kind, call.call.tool};
    call.text = text::clip(call.text, 4096);
    if (running_.size() >= kMostRunning) running_.clear();
    const std::string id = call.call_id;
    running_.insert_or_assign(id, std::move(call));
  } else if (type == "tool_result") {
    auto call = running_.extract(string_field(block, "tool_use_id"));
    if (!call || record.contains("toolDenialKind")) return;
    policy::Event& done = call.mapped();
    done.kind = Kind::tool_done;
    done.failed = flag_field(block, "is_error");
    read_tool_result(
        done, record["toolUseResult"].is_null() ? block["content"] : record["toolUseResult"]);
    listener_(done);
  } else if (type == "text" && record["type"] == "user" && !flag_field(record, "isMeta") &&
             !flag_field(record, "isCompactSummary")) {
    const auto prompt = decode({{"hook_event_name", "UserPromptSubmit"},
                                {"session_id", "audit"},
                                {"cwd", cwd_},
                                {"prompt", string_field(block, "text")}});
    if (prompt) listener_(*prompt);
  }
}

}  // namespace agents::claude
