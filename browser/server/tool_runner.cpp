#include "browser/server/tool_runner.hpp"

#include "browser/failure.hpp"
#include "browser/memory/memory.hpp"
#include "text/strings.hpp"

namespace browser {

Json error_result(std::string_view info) {
  return {{"status", name_of(Status::error)}, {"info", info}};
}

ToolRunner::ToolRunner(Log log)
    : log_(std::move(log)), spaces_([this] {
        if (caller_ != nullptr) caller_->check_cancelled();
      }) {}

Json ToolRunner::dispatch(const ToolRequest& call, Caller& caller) {
  const Json& arguments = call.arguments;
  check_arguments(call.tool, arguments);
  switch (call.tool) {
    case Tool::site_recall:
      return recall(text::string_field(arguments, "url"));
    case Tool::site_learn:
      return learn(arguments, secrets_);
    case Tool::site_forget:
      return forget(text::string_field(arguments, "site"), text::string_field(arguments, "tool"));
    case Tool::browse_finish: {
      const int number = read_task(arguments, call.permit).space.value();
      if (!spaces_.contains(number)) {
        throw Failure("space " + std::to_string(number) + " is not open");
      }
      spaces_.close(number);
      return {{"closed", number}};
    }
    default:
      idle();
      caller_ = &caller;
      Json result = visit(call, spaces_, secrets_, caller, log_);
      Json record{{"tool", name_of(call.tool)}};
      for (const char* key : {"goal", "url", "info"}) {
        if (result.contains(key)) {
          record[key] = text::clip(secrets_.redact(text::string_field(result, key)), 500);
        }
      }
      for (const char* key : {"status", "requests", "tokens", "ms", "probability"}) {
        if (result.contains(key)) record[key] = result[key];
      }
      log_("BrowserTask", std::move(record));
      return result;
  }
}

Json ToolRunner::call(const ToolRequest& call, Caller& caller) {
  Json result;
  try {
    result = dispatch(call, caller);
    result.emplace("status", name_of(Status::done));
  } catch (const std::exception& failure) {
    result = error_result(failure.what());
  }
  caller_ = nullptr;
  // Its secrets are already blank, and a short one could well occur in base64.
  Json picture = result.contains("screenshot") ? std::exchange(result["screenshot"], {}) : Json();
  result = secrets_.scrub_json(result);
  if (!picture.is_null()) result["screenshot"] = std::move(picture);
  return result;
}

}  // namespace browser
