#include "agents/other_tools.hpp"

#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace agents {
namespace {

using effects::ToolCall;
using Use = effects::Operand::Use;

constexpr size_t kMostResultBytes = size_t{2} << 20;

bool matches_folded(std::string_view patterns, std::string_view text) {
  return text::matches_any(patterns, text, " ", text::Case::folded);
}

bool is_sql_field(const std::string& tool, const std::string& key) {
  return text::one_of(key, "sql statement") ||
         (key == "query" && !text::contains(tool, "search") &&
          matches_folded("mcp__*sql* mcp__*postgres*__*query mcp__*__apply_migration", tool));
}

void add_path(ToolCall& call, std::string_view path) {
  const auto add = [&](Use use) { call.operands.push_back({use, std::string(text::trim(path))}); };
  const std::string name = text::lower(call.tool.substr(call.tool.rfind("__") + 1));
  if (text::contains_any(name, "delete remove unlink trash")) return add(Use::remove);
  if (!text::contains_any(name,
                          "write edit create move rename copy append save update patch replace"))
    return add(Use::read);
  add(Use::overwrite);
  if (text::contains_any(name, "move rename copy")) add(Use::may_change);
  // With these verbs, the file may as well be the source.
  if (text::contains_any(name, "move rename copy update patch replace")) add(Use::may_read);
}

void add_operands(ToolCall& call, const Json& value, const std::string& key) {
  if (value.is_structured()) {
    for (const auto& [name, item] : value.items())
      add_operands(call, item, value.is_array() ? key : name);
  }
  if (!value.is_string()) return;
  const auto& text = value.get_ref<const std::string&>();
  if (is_sql_field(call.tool, key)) call.operands.push_back({Use::query, text});
  if (text.empty() || text.size() > 4096 || text::contains(text, "\n")) return;
  if (text.starts_with("file://")) {
    add_path(call, text.substr(7));
  } else if (matches_folded("http://* https://* ws://* wss://*", text)) {
    const bool sends = text::contains(text, "?") && call.kind != ToolCall::Kind::fetch;
    call.operands.push_back({sends ? Use::send : Use::fetch, text});
  } else if (matches_folded("*path* *file* source destination dir directory", key)) {
    add_path(call, text);
  }
}

void gather_text(const Json& value, std::string_view skipped_keys, std::string& all) {
  if (value.is_string() && all.size() < kMostResultBytes)
    all.append(value.get_ref<const std::string&>(), 0, kMostResultBytes).push_back('\n');
  if (!value.is_structured()) return;
  for (const auto& [key, item] : value.items()) {
    if (!text::one_of(key, skipped_keys)) gather_text(item, skipped_keys, all);
  }
}

}  // namespace

void guess_operands(ToolCall& call, const Json& arguments) {
  add_operands(call, arguments, "");
}

std::string text_in(const Json& result, std::string_view skipped_keys) {
  std::string all;
  gather_text(result, skipped_keys, all);
  return all;
}

}  // namespace agents
