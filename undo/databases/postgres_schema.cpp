#include "undo/databases/postgres_schema.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "text/pattern.hpp"
#include "text/strings.hpp"

namespace undo {
namespace {

constexpr std::string_view kHeader = "\n--\n-- Name: ";

struct DumpEntry {
  std::string name;
  std::string type;
  std::string sql;
};

// The name that starts `sql`, as pg_dump quotes it: public."Order".
std::string_view name_at(std::string_view sql) {
  size_t end = 0;
  for (bool quoted = false; end < sql.size(); ++end) {
    quoted = quoted != (sql[end] == '"');
    if (!quoted && !text::is_word(sql[end]) && !text::contains("\".$", sql[end]) &&
        (sql[end] & 0x80) == 0)
      break;
  }
  return sql.substr(0, end);
}

std::string name_after(std::string_view sql, std::string_view words) {
  const size_t at = sql.find(words);
  return at == std::string_view::npos ? "" : std::string(name_at(sql.substr(at + words.size())));
}

// Where `sql` first speaks of the object, or of one of its columns.
size_t mention_of(std::string_view name, std::string_view sql) {
  for (size_t at = 0; !name.empty() && (at = sql.find(name, at)) != std::string_view::npos; ++at) {
    const size_t end = at + name.size();
    if ((at == 0 || !text::is_word(sql[at - 1])) && (end == sql.size() || !text::is_word(sql[end])))
      return at;
  }
  return std::string_view::npos;
}

std::vector<DumpEntry> entries_in(std::string_view dump) {
  std::vector<DumpEntry> entries;
  dump = dump.substr(0, dump.rfind("\n--\n-- PostgreSQL database dump complete"));
  for (size_t at = dump.find(kHeader); at != std::string_view::npos;) {
    const size_t start = at + kHeader.size();
    at = dump.find(kHeader, start);
    const std::string_view entry = dump.substr(start, at - start);
    const std::string_view header = entry.substr(0, entry.find('\n'));
    const size_t type = header.rfind("; Type: ");
    const size_t body = entry.find("\n--\n");
    if (type == std::string_view::npos || body == std::string_view::npos) continue;
    // Settings for the next entry stand at the end of this one.
    const std::string_view sql =
        entry.substr(body + 4, entry.find("\nSET default_table", body) - body - 4);
    entries.push_back({std::string(header.substr(0, type)),
                       std::string(header.substr(type + 8, header.find(';', type + 1) - type - 8)),
                       std::string(text::trim(sql))});
  }
  return entries;
}

// A part for an entry that makes something by itself; one with no name for any other.
Part part_made_by(const DumpEntry& entry) {
  if (!text::matches_any(
          "TABLE|VIEW|MATERIALIZED VIEW|FOREIGN "
          "TABLE|SEQUENCE|TYPE|DOMAIN|FUNCTION|PROCEDURE|AGGREGATE|SCHEMA|EXTENSION|COLLATION",
          entry.type, "|") ||
      !entry.sql.starts_with("CREATE ") || entry.sql.starts_with("CREATE OR REPLACE"))
    return {};
  std::string name =
      name_after(entry.sql, entry.type + (entry.type == "EXTENSION" ? " IF NOT EXISTS " : " "));
  if (text::one_of(entry.type, "FUNCTION PROCEDURE AGGREGATE"))
    name += entry.name.substr(std::min(entry.name.find('('), entry.name.size()));
  Part part{.name = name,
            .is_table = entry.type == "TABLE" && !text::contains(entry.sql, "\nPARTITION BY "),
            .drop = "DROP " + entry.type + " IF EXISTS " + name,
            .early = {entry.sql}};
  if (text::one_of(entry.type, "SCHEMA EXTENSION"))
    part.name = text::lower(entry.type) + ' ' + name;
  if (entry.type == "SEQUENCE") part.counters[name] = 0;
  if (entry.type == "MATERIALIZED VIEW") part.late = {"REFRESH MATERIALIZED VIEW " + name};
  return part;
}

std::string_view without_arguments(std::string_view name) {
  return name.substr(0, name.find('('));
}

bool needs(const Part& part, const Part& other, bool early_only) {
  const auto mentions = [&](std::string_view sql) {
    // A function's body is not checked until it runs.
    if (text::contains(part.name, '(')) sql = sql.substr(0, sql.find(" AS $"));
    return mention_of(without_arguments(other.name), sql) != std::string_view::npos ||
           std::ranges::any_of(other.counters, [&](const auto& counter) {
             return mention_of(counter.first, sql) != std::string_view::npos;
           });
  };
  if (part.name == other.name) return false;
  return std::ranges::any_of(part.early, mentions) ||
         (!early_only && std::ranges::any_of(part.late, mentions));
}

// Dropping a table drops its partitions.
bool is_partition_of(const Part& part, const Part& parent) {
  return std::ranges::any_of(parent.late, [&](const std::string& sql) {
    return name_after(sql, "ATTACH PARTITION ") == part.name;
  });
}

}  // namespace

std::vector<Part> parts_in_dump(std::string_view dump) {
  const std::vector<DumpEntry> entries = entries_in(dump);
  std::map<std::string, std::string> belongs_to;  // A sequence or an index, and its table.
  for (const DumpEntry& entry : entries) {
    if (entry.type != "SEQUENCE OWNED BY") continue;
    const std::string column = name_after(entry.sql, "OWNED BY ");
    belongs_to[name_after(entry.sql, "ALTER SEQUENCE ")] = column.substr(
        0, column.rfind(
               '.', column.ends_with('"') ? column.rfind('"', column.size() - 2) : column.size()));
  }
  std::vector<Part> parts;
  std::map<std::string, size_t, std::less<>> places;
  for (const DumpEntry& entry : entries) {
    // Every database has this schema, however it came by it.
    if (text::matches_any("public|SCHEMA public", entry.name, "|") &&
        text::one_of(entry.type, "SCHEMA ACL COMMENT"))
      continue;
    Part made = part_made_by(entry);
    if (const auto table = places.find(belongs_to[made.name]);
        made.exists() && table != places.end()) {
      parts[table->second].early.push_back(entry.sql);
      parts[table->second].counters.merge(made.counters);
      places[made.name] = table->second;
      continue;
    }
    if (made.exists()) {
      places[std::string(without_arguments(made.name))] = parts.size();
      parts.push_back(std::move(made));
      continue;
    }
    // Anything else goes with the first object that it names.
    size_t place = SIZE_MAX;
    for (size_t at = 0; at < entry.sql.size() && place == SIZE_MAX; ++at) {
      const std::string_view word = name_at(std::string_view(entry.sql).substr(at));
      for (const std::string& name :
           {std::string(word), std::string(word.substr(0, word.rfind('.'))),
            "schema " + std::string(word), "extension " + std::string(word)}) {
        const auto found = places.find(name);
        if (found != places.end() && place == SIZE_MAX &&
            (text::contains(name, '.') || text::matches_any("SCHEMA*|EXTENSION*", entry.name, "|")))
          place = found->second;
      }
      at += word.size();
    }
    if (entry.type == "FK CONSTRAINT" && place != SIZE_MAX) {
      const std::string table = parts[place].name;
      const std::string key = name_after(entry.sql, "ADD CONSTRAINT ");
      parts.push_back(
          {.name = ("foreign key " + key).append(" of ").append(table),
           .owner = table,
           .drop = ("ALTER TABLE " + table).append(" DROP CONSTRAINT IF EXISTS ").append(key),
           .late = {entry.sql}});
    } else if (place == SIZE_MAX) {
      parts.push_back({.name = text::lower(entry.type) + ' ' + entry.name, .late = {entry.sql}});
    } else {
      Part& whole = parts[place];
      // A comment on a foreign key can only follow the key.
      const auto key = std::ranges::find(
          parts,
          "foreign key " + name_after(entry.sql, "COMMENT ON CONSTRAINT ") + " of " + whole.name,
          &Part::name);
      (key == parts.end() ? whole : *key).late.push_back(entry.sql);
      if (const std::string sequence = name_after(entry.sql, "SEQUENCE NAME "); !sequence.empty()) {
        whole.counters[sequence] = 0;
        places[sequence] = place;
      }
      if (entry.type == "INDEX")
        places[whole.name.substr(0, whole.name.find('.') + 1) + name_after(entry.sql, "INDEX ")] =
            place;
    }
  }
  return parts;
}

std::vector<Replacement> with_dependents(std::vector<Replacement> parts, const DatabaseState& now) {
  std::set<std::string> included;
  for (const Replacement& part : parts) included.insert(part.now.name);
  for (size_t next = 0; next < parts.size(); ++next) {
    const Part going = parts[next].now;
    for (const Part& other : going.drop.empty() ? std::vector<Part>() : now.parts) {
      if ((needs(other, going, false) || is_partition_of(other, going)) &&
          included.insert(other.name).second)
        parts.push_back({other, other});
    }
  }
  // Schemas and extensions come first, and foreign keys last.
  const auto described = [](const Replacement& part) -> const Part& {
    return part.wanted.exists() ? part.wanted : part.now;
  };
  std::ranges::stable_sort(parts, {}, [&](const Replacement& part) {
    const Part& one = described(part);
    return one.name.starts_with("schema ")      ? 0
           : one.name.starts_with("extension ") ? 1
           : !one.owner.empty()                 ? 4
           : one.is_table                       ? 3
                                                : 2;
  });
  std::vector<Replacement> ordered;
  std::vector<bool> placed(parts.size());
  const std::function<void(size_t)> place = [&](size_t index) {
    if (placed[index]) return;
    placed[index] = true;
    const Part& part = described(parts[index]);
    for (size_t other = 0; other < parts.size(); ++other) {
      if (needs(part, described(parts[other]), true) ||
          is_partition_of(described(parts[other]), part))
        place(other);
    }
    ordered.push_back(parts[index]);
  };
  for (size_t index = 0; index < parts.size(); ++index) place(index);
  return ordered;
}

}  // namespace undo
