#pragma once

#include "policy/command/call.hpp"

// Programs in other languages that arrive as arguments. The small ones are read far enough to show
// that they only transform text. General code never can be, so it is only searched for plain harm.
namespace policy {

void read_sed(Call& call, const Value& script);
void read_awk(Call& call, const Value& program);
void read_jq(Call& call, const Value& filter);
// Whether a sed script keeps little or nothing of its input, so that in place it is an overwrite.
bool sed_discards_input(const Invocation& invocation, const Value& script);
bool sql_destroys(std::string_view statements);
void read_sql(Call& call, const Value& statements);
void read_inline_code(Call& call, const Value& code);

}  // namespace policy
