#include "agents/translated/patch.hpp"

#include "text/strings.hpp"

namespace agents {

void read_patch(effects::ToolCall& call, std::string_view patch) {
  call = {.kind = effects::ToolCall::Kind::edit, .tool = call.tool};
  for (const std::string_view whole : text::lines(patch)) {
    // The clients take a header with blanks around it, so a line of context may be one too.
    const std::string_view line = text::trim(whole);
    if (!line.starts_with("*** ")) continue;
    const size_t colon = line.find(':');
    const std::string_view header = line.substr(4, colon - 4);
    std::string path(colon == std::string_view::npos ? "" : text::trim(line.substr(colon + 1)));
    if (path.starts_with('~')) path.insert(0, "./");  // No shell expands it.
    if (path.find_first_of({"\0\x01\x02\x03", 4}) != std::string::npos) {
      call.unreadable = "a path in the patch is not plain text";
    } else if (header == "Add File") {
      call.operands.push_back({effects::Operand::Use::overwrite, path});
    } else if (header == "Update File") {
      call.operands.push_back({effects::Operand::Use::edit, path});
    } else if (header == "Delete File") {
      call.operands.push_back({effects::Operand::Use::remove, path});
    } else if (header == "Move to" && !call.operands.empty()) {
      call.operands.push_back({effects::Operand::Use::move, call.operands.back().text, path});
    } else if (!path.empty() && whole.starts_with('*')) {
      call.unreadable = "the patch has an unknown header: " + text::clip(header, 40);
    }
  }
  if (call.operands.empty()) call.unreadable = "the patch names no file";
}

}  // namespace agents
