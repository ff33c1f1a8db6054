#include "text/pattern.hpp"

#include <algorithm>
#include <map>
#include "os/file.hpp"
#include "project/services/service.hpp"
#include "text/strings.hpp"
#include "undo/databases/client.hpp"

namespace undo {
namespace {

// The server counts statements by kind. While a statement or a transaction is under way the counts
// say nothing, since it was counted when it began.
constexpr std::string_view kMysqlStamp =
    "show global status where variable_name rlike "
    "'^(Com_(insert|update|delete|replace|load|truncate|create|alter|drop|rename|commit|"
    "xa_commit)|Uptime$|Threads_running$)'; select 'Now', unix_timestamp();"
    "select 'Creation', concat('character set ', default_character_set_name, ' collate ', "
    "default_collation_name) from information_schema.schemata where schema_name = NAME;"
    "select concat('Broken ', table_name), '' from information_schema.tables where table_schema = "
    "NAME and table_type = 'VIEW' "
    "and table_name not in (select table_name from information_schema.columns where table_schema = "
    "NAME);"
    "select 'Size', coalesce(sum(data_length), 0) from information_schema.tables where "
    "table_schema = NAME;";

// In hexadecimal, a name needs no quoting under any SQL mode.
std::string mysql_literal(std::string_view text) {
  std::string literal = "convert(x'";
  for (const char c : text)
    literal.append({"0123456789abcdef"[(c >> 4) & 15], "0123456789abcdef"[c & 15]});
  return literal + "' using utf8mb4)";
}

std::string mysql_name(std::string_view name) {
  return '`' + text::replace_all(name, "`", "``") + '`';
}

int64_t rows_in_inserts(std::string_view inserts) {
  int64_t rows = 0;
  bool in_values = false;
  for (size_t at = 0; at < inserts.size(); ++at) {
    if (inserts[at] == '\'' || inserts[at] == '`') {
      const char quote = inserts[at];
      for (++at; at < inserts.size() && inserts[at] != quote; ++at)
        at += inserts[at] == '\\' ? 1 : 0;
    } else if (inserts[at] == ';' || (inserts[at] == 'V' && inserts.substr(at, 6) == "VALUES")) {
      in_values = inserts[at] == 'V';
    } else if (inserts[at] == '(' && in_values) {
      ++rows;
    }
  }
  return rows;
}

void read_table(std::string_view definition, Part& table) {
  table.is_table = true;
  table.drop = "DROP TABLE IF EXISTS " + mysql_name(table.name) + ';';
  std::string sql(definition);
  constexpr std::string_view kCounter = " AUTO_INCREMENT=";
  if (const size_t at = sql.find(kCounter, sql.rfind("\n) ")); at != std::string::npos) {
    const size_t end = sql.find_first_not_of("0123456789", at + kCounter.size());
    table.counters[table.name] = std::strtoll(sql.c_str() + at + kCounter.size(), nullptr, 10);
    sql.erase(at, end - at);
  }
  for (const std::string_view line : text::lines(sql)) {
    if (line.starts_with("  `")) table.columns.emplace_back(line.substr(3, line.find('`', 3) - 3));
  }
  table.early = {std::move(sql)};
}

class Mysql : public Engine {
 public:
  Mysql(Store& store, const project::Service& address, os::Deadline deadline)
      : store_(store), name_(address.database), client_(store, address, deadline) {}

  // No table has a cheap version here, so once anything was written, all is read and saved.
  DatabaseState look(const DatabaseState& known, bool /*save*/) override {
    std::map<std::string, std::string> answers = status();
    const auto number = [&](const char* name) {
      return static_cast<int64_t>(text::parse_number(answers[name]).value_or(0));
    };
    DatabaseState state{known.address, known.title, answers.contains("Creation")};
    if (!state.exists) return state;

    state.creation = "CREATE DATABASE " + mysql_name(name_) + ' ' + answers["Creation"] + ";\n";
    // When the server started, which two clocks give only to a second.
    state.schema_stamp = std::to_string(number("Now") - number("Uptime"));
    const bool same_server =
        std::abs(number("Now") - number("Uptime") - std::atoll(known.schema_stamp.c_str())) <= 1;
    for (const auto& [name, count] : answers)
      state.stamp += name.starts_with("Com_") && number("Threads_running") <= 2 ? count + ' ' : "";
    if (same_server && !state.stamp.empty() && state.stamp == known.stamp && known.is_saved())
      return known;
    std::vector<std::string> arguments{"--single-transaction",
                                       "--skip-lock-tables",
                                       "--skip-add-locks",
                                       "--skip-disable-keys",
                                       "--no-tablespaces",
                                       "--routines",
                                       "--hex-blob",
                                       "--loose-set-gtid-purged=OFF",
                                       "--loose-column-statistics=0",
                                       "--loose-no-autocommit=0"};
    // A view whose table is gone would stop the dump. It counts as gone too.
    for (const auto& [name, unused] : answers) {
      if (name.starts_with("Broken "))
        arguments.push_back("--ignore-table=" + name_ + '.' + name.substr(name.find(' ') + 1));
    }
    arguments.insert(arguments.end(), {"--", name_});
    read_dump(client_.run("mariadb-dump mysqldump", arguments, "", name_), state);
    return state;
  }

  void check() override { status(); }

  // MySQL cannot roll back a change of the schema.
  bool replaces_at_once() const override { return false; }

  void replace(const DatabaseState& now, const std::vector<Replacement>& parts,
               const std::string& creation) override {
    std::string script = (now.exists ? "" : creation) + "USE " + mysql_name(name_) + ";\n" +
                         "SET foreign_key_checks = 0, sql_mode = 'NO_AUTO_VALUE_ON_ZERO', "
                         "time_zone = '+00:00', lock_wait_timeout = 20;\n";
    for (const auto& [present, wanted] : parts) script += present.drop + '\n';
    for (const auto& [present, wanted] : parts) {
      script += text::join(wanted.early, "\n") + '\n';
      if (wanted.is_table) script += saved_rows(store_, wanted) + '\n';
      for (const auto& [table, next] : wanted.counters)
        script += "ALTER TABLE " + mysql_name(table) + " AUTO_INCREMENT = " + std::to_string(next) +
                  ";\n";
    }
    for (const auto& [present, wanted] : parts) script += text::join(wanted.late, "\n") + '\n';
    mysql(script);
  }

 private:
  std::map<std::string, std::string> status() const {
    std::map<std::string, std::string> answers;
    const std::string output = mysql(text::replace_all(kMysqlStamp, "NAME", mysql_literal(name_)));
    for (const std::string_view line : text::lines(output)) {
      if (text::contains(line, '\t'))
        answers.emplace(line.substr(0, line.find('\t')), line.substr(line.find('\t') + 1));
    }
    if (std::atoll(answers["Size"].c_str()) > store_.settings().limits.max_database_bytes)
      throw too_large(store_);
    return answers;
  }

  // In binary mode the client obeys no command of its own, such as \! for the shell.
  std::string mysql(const std::string& script) const {
    return client_.run("mariadb mysql",
                       {"--batch", "--skip-column-names", "--binary-mode", "--local-infile=0",
                        "--connect-timeout=3", "--max-allowed-packet=1G"},
                       script, name_);
  }

  void read_dump(std::string_view dump, DatabaseState& state) {
    constexpr std::string_view kSection = "\n--\n-- ";
    dump = dump.substr(0, dump.rfind("/*!40103 SET TIME_ZONE=@OLD_TIME_ZONE"));
    const auto part_named = [&](const std::string& name) -> Part& {
      const auto found = std::ranges::find(state.parts, name, &Part::name);
      return found != state.parts.end() ? *found : state.parts.emplace_back(Part{name});
    };
    for (size_t at = dump.find(kSection); at != std::string_view::npos;) {
      const size_t start = at + kSection.size();
      at = dump.find(kSection, start);
      const std::string_view section = dump.substr(start, at - start);
      const std::string_view title = section.substr(0, section.find('\n'));
      const std::string_view body =
          text::trim(section.substr(std::min(title.size() + 3, section.size())));
      const std::string name = text::replace_all(
          title.substr(title.find('`') + 1, title.rfind('`') - title.find('`') - 1), "``", "`");
      if (title.starts_with("Table structure")) {
        read_table(body, part_named(name));
      } else if (title.starts_with("Dumping data")) {
        // The table's triggers follow its rows.
        const size_t triggers =
            body.starts_with("/*!50003") ? 0 : std::min(body.find("\n/*!50003"), body.size());
        const std::string_view rows = text::trim(body.substr(0, triggers));
        Part& table = part_named(name);
        table.rows = rows_in_inserts(rows);
        table.content = hex_of(table.data = stored_rows(store_, rows));
        if (triggers < body.size()) table.late = {std::string(body.substr(triggers))};
      } else if (text::contains(title, "for view")) {
        Part& view = part_named(name);
        view.drop = "DROP VIEW IF EXISTS " + mysql_name(name) + ';';
        (title.starts_with("Final") ? view.late : view.early).assign(1, std::string(body));
      } else if (title.starts_with("Dumping routines") && !body.empty()) {
        Part& routines = part_named("stored routines");
        routines.early = {std::string(body)};
        for (const std::string_view line : text::lines(body)) {
          if (text::matches_any("/[*]!50003 DROP PROCEDURE *|/[*]!50003 DROP FUNCTION *", line,
                                "|"))
            routines.drop.append(line) += '\n';
        }
      }
    }
  }

  Store& store_;
  std::string name_;
  Client client_;
};

}  // namespace

std::unique_ptr<Engine> mysql_engine(Store& store, const project::Service& address,
                                     os::Deadline deadline) {
  return std::make_unique<Mysql>(store, address, deadline);
}

}  // namespace undo
