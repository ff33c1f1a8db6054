#pragma once

#include "effects/programs/call.hpp"

// Programs in other languages that arrive as arguments. The small ones are read far enough to show
// that they only transform text. General code never can be, so it is only searched for plain harm.
namespace effects {

void read_sed(ProgramCall& call, const Value& script);
void read_awk(ProgramCall& call, const Value& program);
void read_jq(ProgramCall& call, const Value& filter);
// Whether a sed script keeps little or nothing of its input, so that in place it is an overwrite.
bool sed_discards_input(const Invocation& invocation, const Value& script);
bool sql_destroys(std::string_view statements);
// For PostgreSQL and MySQL: plain queries, and the commands that describe a schema.
bool sql_only_reads(std::string_view statements);
void read_sql(ProgramCall& call, const Value& statements);
void read_inline_code(ProgramCall& call, const Value& code);

}  // namespace effects
