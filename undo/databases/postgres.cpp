#include <algorithm>
#include <set>

#include "os/file.hpp"
#include "project/services/service.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"
#include "undo/databases/client.hpp"
#include "undo/databases/postgres_schema.hpp"

namespace undo {
namespace {

constexpr int kMostPasses = 4;
constexpr std::string_view kMark = "\\.";  // No line of COPY's text can start so.

// Rows must read the same in every session, and a table that is locked is not waited for.
constexpr std::string_view kSessionSettings = R"(\set ON_ERROR_STOP on
set standard_conforming_strings = on \; set search_path = '' \; set row_security = off \; set timezone = 'UTC' \;
set datestyle = 'ISO' \; set intervalstyle = 'postgres' \; set extra_float_digits = 3 \; set statement_timeout = 0 \;
set client_min_messages = error \; set synchronize_seqscans = off \; set jit = off;
)";

// Any commit that wrote something, in any database of the server, changes the snapshot.
constexpr std::string_view kStamp =
    R"(begin isolation level repeatable read read only \; set local lock_timeout = '2s' \;
select stamp, stamp = :'known_stamp' as same from concat_ws(' ', txid_current_snapshot(), extract(epoch from pg_postmaster_start_time()),
  (select oid from pg_database where datname = current_database())) stamp \gset
\if :same
\quit
\endif
)";

constexpr std::string_view kSizeCheck =
    R"(select coalesce(sum(pg_table_size(oid)), 0) > :limit as large from pg_class
  where relkind = 'r' and relnamespace::regnamespace::text !~ '^(pg_|information_schema)' \gset
\if :large
select '\.{"large": true}';
\quit
\endif
)";

// A table's version changes with any row's transaction, and with whatever changes how rows read.
constexpr std::string_view kSurvey = R"(select '\.' || json_build_object('stamp', :'stamp',
  'creation', (select format('create database %I template template0 encoding %L lc_collate %L lc_ctype %L owner %I', datname,
    pg_encoding_to_char(encoding), datcollate, datctype, pg_get_userbyid(datdba)) from pg_database where datname = current_database()),
  'counters', (select json_object_agg(format('%I.%I', schemaname, sequencename), last_value) from pg_sequences),
  'schema', (select concat(count(*), ' ', sum(hashtext(xmin::text))) from (CATALOGS) rows));
select format($$select '\.' || json_build_object('table', %L, 'columns', %L::json, 'rows', count, 'version', version, 'copied', %s,
    'content', case when version <> %L then (select count || ' ' || coalesce(sum(hashtextextended(row(t.*)::text, 0)), 0) from only %s t) end)
    from (select count(*), %L || VERSION_OF_ROWS as version from only %s) counted$$,
    name, columns, copied::text, coalesce(:'known'::json ->> name, ''), name, shape, name),
  case when copied then format('copy %s to stdout', name) end
from (select name, :save and not :'saved'::jsonb ? name as copied,
    (select coalesce(json_agg(attname order by attnum), '[]') from pg_attribute where attrelid = c.oid and attnum > 0 and not attisdropped) as columns,
    md5(concat(relfilenode, (select sum(hashtext(xmin::text)) from pg_attribute where attrelid = c.oid), (select sum(hashtext(xmin::text)) from pg_enum))) as shape
  from pg_class c join pg_namespace n on n.oid = relnamespace, format('%I.%I', nspname, relname) name
  where relkind = 'r' and nspname !~ '^(pg_|information_schema)'
    and not exists (select from pg_depend where classid = 'pg_class'::regclass and objid = c.oid and deptype = 'e')) tables \gexec
)";
constexpr std::string_view kVersionOfRows = "concat(' ', count(*), ' ', sum(hashtext(xmin::text)))";
constexpr std::string_view kCatalogs =
    "class attribute attrdef constraint index proc type enum trigger rewrite policy namespace "
    "description sequence extension";

std::string sql_literal(std::string_view text) {
  return '\'' + text::replace_all(text, "'", "''") + '\'';
}

std::string psql_variable(const std::string& name, std::string_view value) {
  return "select " + sql_literal(value) + " as \"" + name + "\" \\gset\n";
}

// Text from the database goes to the server as it is. psql must not read it, or it would obey a
// backslash in it, such as \! for the shell.
std::string psql_statement(std::string_view sql) {
  return "select " + sql_literal(sql) + " \\gexec\n";
}

class Postgres : public Engine {
 public:
  Postgres(Store& store, const project::Service& address, os::Deadline deadline)
      : store_(store), name_(address.database), client_(store, address, deadline) {}

  DatabaseState look(const DatabaseState& known, bool save) override {
    DatabaseState state = known;
    std::set<std::string> copied;
    // A table is only known to need saving once it has been looked at. The next pass then copies
    // every such table again, so that all rows are from one moment.
    for (int pass = 0; pass < kMostPasses; ++pass) {
      state = survey(state, save, copied);
      if (!save || state.is_saved()) return state;
    }
    throw DatabaseError("it changes too quickly", true);
  }

  void check() override {
    try {
      const std::string limit =
          psql_variable("limit", std::to_string(store_.settings().limits.max_database_bytes));
      if (text::contains(psql(limit + std::string(kSizeCheck), name_), "large"))
        throw too_large(store_);
      client_.run("pg_dump", {"--version"}, "", name_);
    } catch (const DatabaseError&) {
      if (!is_missing()) throw;
    }
  }

  void replace(const DatabaseState& now, const std::vector<Replacement>& chosen,
               const std::string& creation) override {
    if (!now.exists) psql(psql_statement(creation), "postgres");
    const std::vector<Replacement> parts = with_dependents(chosen, now);
    std::string script =
        "\\o /dev/null\nbegin;\nset local lock_timeout = '20s';\nset local check_function_bodies = "
        "off;\n"
        "select 'create schema public' where to_regnamespace('public') is null \\gexec\n";
    for (const auto& [present, wanted] : parts) {
      if (!present.is_table) continue;
      script += psql_statement("lock table " + present.name);
      script += psql_statement(
          "do " + sql_literal("begin if (select " + std::string(kVersionOfRows) + " from only " +
                              present.name + ") <> " +
                              sql_literal(present.version.substr(present.version.find(' '))) +
                              " then raise " + sql_literal(kOvertaken) + "; end if; end"));
    }
    for (auto part = parts.rbegin(); part != parts.rend(); ++part) {
      if (!part->now.drop.empty()) script += psql_statement(part->now.drop);
    }
    for (const Replacement& part : parts) {
      for (const std::string& sql : part.wanted.early) script += psql_statement(sql);
    }
    for (const Replacement& part : parts) {
      if (part.wanted.is_table)
        script += "copy " + part.wanted.name + " from stdin;\n" + saved_rows(store_, part.wanted) +
                  "\\.\n";
    }
    for (const auto& [present, wanted] : parts) {
      for (const std::string& sql : wanted.late) script += psql_statement(sql);
      for (const auto& [sequence, value] : wanted.counters) {
        if (value != 0)
          script +=
              "select setval(" + sql_literal(sequence) + ", " + std::to_string(value) + ");\n";
      }
    }
    psql(script + "commit;\n", name_);
  }

 private:
  std::string psql(const std::string& script, const std::string& database) const {
    return client_.run("psql", {"-XqAtw"}, std::string(kSessionSettings) + script, database);
  }

  bool is_missing() const {
    try {
      return text::trim(
                 psql("select count(*) from pg_database where datname = " + sql_literal(name_),
                      "postgres"))
          .ends_with('0');
    } catch (const DatabaseError&) {
      return false;
    }
  }

  std::string survey_script(const DatabaseState& known, bool save,
                            std::set<std::string>& copied) const {
    Json versions = Json::object();
    Json saved = Json::array();
    for (const Part& part : known.parts) {
      if (!part.is_table) continue;
      versions[part.name] = part.version;
      if (part.data == Id{}) copied.insert(part.name);
      if (!copied.contains(part.name)) saved.push_back(part.name);
    }
    std::vector<std::string> catalogs;
    for (const std::string_view name : text::split(kCatalogs))
      catalogs.push_back("select xmin from pg_" + std::string(name));
    const std::string survey =
        text::replace_all(kSurvey, "CATALOGS", text::join(catalogs, " union all "));
    return "\\set known_stamp '" + (save && !known.is_saved() ? "" : known.stamp) + "'\n" +
           std::string(kStamp) + psql_variable("known", text::dump(versions)) +
           psql_variable("saved", text::dump(saved)) +
           psql_variable("save", save ? "true" : "false") +
           psql_variable("limit", std::to_string(store_.settings().limits.max_database_bytes)) +
           std::string(kSizeCheck) + text::replace_all(survey, "VERSION_OF_ROWS", kVersionOfRows);
  }

  DatabaseState survey(const DatabaseState& known, bool save, std::set<std::string>& copied) {
    DatabaseState state{known.address, known.title};
    std::string output;
    try {
      output = '\n' + psql(survey_script(known, save, copied), name_);
    } catch (const DatabaseError& error) {
      if (error.late || !text::contains(error.what(), name_) || !is_missing()) throw;
      state.exists = false;
      return state;
    }
    const std::string mark = '\n' + std::string(kMark);
    if (!text::contains(output, mark)) return known;
    for (size_t at = output.find(mark); at != std::string::npos;) {
      const size_t end = output.find('\n', at + 1);
      const Json found = text::parse_json(std::string_view(output).substr(at + mark.size(),
                                                                          end - at - mark.size()))
                             .value_or(Json());
      at = output.find(mark, end);
      if (found.contains("large")) throw too_large(store_);
      if (found.contains("stamp")) read_schema(found, known, state);
      const auto table =
          std::ranges::find(state.parts, text::string_field(found, "table"), &Part::name);
      if (table == state.parts.end()) continue;
      const Part old = known.part_named(table->name);
      table->columns = text::strings_field(found, "columns");
      table->rows = text::integer_field(found, "rows");
      table->version = text::string_field(found, "version");
      table->content =
          table->version == old.version ? old.content : text::string_field(found, "content");
      table->data =
          table->content == old.content && table->columns == old.columns ? old.data : Id{};
      if (text::flag_field(found, "copied"))
        table->data = stored_rows(store_, std::string_view(output).substr(end + 1, at - end));
    }
    return state;
  }

  void read_schema(const Json& found, const DatabaseState& known, DatabaseState& state) const {
    state.stamp = text::string_field(found, "stamp");
    state.creation = text::string_field(found, "creation");
    state.schema_stamp = text::string_field(found, "schema");
    state.parts =
        state.schema_stamp == known.schema_stamp
            ? known.parts
            : parts_in_dump(client_.run(
                  "pg_dump", {"--schema-only", "--no-password", "--lock-wait-timeout=2000"}, "",
                  name_));
    for (Part& part : state.parts) {
      for (auto& [sequence, value] : part.counters) {
        const Json& last = text::field(text::field(found, "counters"), sequence);
        value = last.is_number() ? last.get<int64_t>() : 0;
      }
    }
  }

  Store& store_;
  std::string name_;
  Client client_;
};

}  // namespace

std::unique_ptr<Engine> postgres_engine(Store& store, const project::Service& address,
                                        os::Deadline deadline) {
  return std::make_unique<Postgres>(store, address, deadline);
}

}  // namespace undo
