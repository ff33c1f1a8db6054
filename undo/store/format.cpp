#include "undo/store/format.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstring>
#include <stdexcept>

#include "os/file.hpp"
#include "text/json.hpp"
#include "undo/store/objects.hpp"

namespace undo {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(History, held, packs, tips, pushed, remotes)
// A key that a stored file lacks has its default.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Repository, tree, folder, common, stamp, ignores,
                                                readable, indexed, head, refs, stashes, staged,
                                                history, branch, picked)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(RepositoryChange, before, after, foreseen, resumes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Part, name, is_table, owner, drop, early, late, columns, rows,
                                   content, version, data, counters)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DatabaseState, address, title, exists, stamp, schema_stamp,
                                   creation, parts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DatabaseChange, before, after, file, seen, obstacle)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Target, path, tree, foreseen)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Pattern, folder, names)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Scope, targets, patterns, repositories, opaque)

namespace {

// A state is stored as these fields in this order, little-endian and with no padding.
constexpr void for_each_field(auto& state, auto visit) {
  visit(state.size), visit(state.modified), visit(state.changed), visit(state.inode);
  visit(state.owner), visit(state.group), visit(state.id), visit(state.mode);
  visit(state.kind), visit(state.held), visit(state.role), visit(state.recent);
}
constexpr size_t kStateBytes = 66;
static_assert(std::endian::native == std::endian::little);

// How many bytes of differences a snapshot may have before it becomes a base itself.
constexpr size_t kLeastDrift = 32 << 10;
constexpr size_t kDriftPerEntry = 4;

// In a list of differences, this stands for an entry that the base has and the snapshot has not.
constexpr State kDropped{.held = Held::unwanted};

// Each entry is the length of the start that it shares with the path before it, the length of the
// rest, the rest, and its state.
class EntryWriter {
 public:
  void add(std::string_view path, const State& state) {
    const size_t shared = std::ranges::mismatch(path, last_).in1 - path.begin();
    const std::array lengths{static_cast<uint16_t>(shared),
                             static_cast<uint16_t>(path.size() - shared)};
    bytes.append(reinterpret_cast<const char*>(lengths.data()), sizeof lengths)
        .append(path.substr(shared));
    for_each_field(state, [&](const auto& field) {
      bytes.append(reinterpret_cast<const char*>(&field), sizeof field);
    });
    last_ = path;
  }

  std::string bytes;

 private:
  std::string_view last_;
};

template <typename Visit>
void for_each_packed(std::string_view bytes, Visit visit) {
  for (size_t last_size = 0; !bytes.empty();) {
    std::array<uint16_t, 2> lengths{};
    std::memcpy(lengths.data(), bytes.data(), std::min(sizeof lengths, bytes.size()));
    const auto [shared, rest] = lengths;
    const size_t size = sizeof lengths + rest + kStateBytes;
    if (bytes.size() < size || shared > last_size) throw std::runtime_error("damaged entries");
    visit(shared, bytes.substr(sizeof lengths, rest), bytes.data() + size - kStateBytes);
    last_size = shared + rest;
    bytes.remove_prefix(size);
  }
}

Entries unpack_entries(Store& store, std::string_view bytes) {
  size_t count = 0;
  size_t path_bytes = 0;
  for_each_packed(bytes, [&](size_t shared, std::string_view rest, const char*) {
    ++count;
    path_bytes += shared + rest.size() + 1;
  });
  char* next = const_cast<char*>(store.keep(std::string(path_bytes, '\0')).data());
  const char* last = next;
  Entries entries;
  entries.reserve(count);
  for_each_packed(bytes, [&](size_t shared, std::string_view rest, const char* state) {
    std::memcpy(next, last, shared);
    rest.copy(next + shared, rest.size());
    Entry& entry = entries.emplace_back(Entry{{next, shared + rest.size()}});
    for_each_field(entry.state, [&](auto& field) {
      std::memcpy(&field, std::exchange(state, state + sizeof field), sizeof field);
    });
    last = std::exchange(next, next + entry.path.size() + 1);
  });
  return entries;
}

std::string pack_differences(const Entries& base, const Entries& entries) {
  EntryWriter writer;
  for_each_pair(base, entries, [&](const Entry* old, const Entry* entry) {
    if (entry == nullptr) return writer.add(old->path, kDropped);
    if (old == nullptr || old->state != entry->state) writer.add(entry->path, entry->state);
  });
  return std::move(writer.bytes);
}

Json json_of(const Record& record) {
  EntryWriter befores;
  EntryWriter afters;
  std::string flags;
  for (const Change& change : record.changes) {
    befores.add(change.path, change.before);
    afters.add(change.path, change.after);
    flags += static_cast<char>((change.named ? 1 : 0) | (change.foreseen ? 2 : 0) |
                               (change.lost ? 4 : 0) | (change.doubtful ? 8 : 0));
  }
  return {{"format", kFormat},
          {"number", record.number},
          {"project", record.project},
          {"session", record.session},
          {"tool", record.tool},
          {"text", record.text},
          {"started", record.started},
          {"finished", record.finished},
          {"by_undo", record.by_undo},
          {"befores", std::move(befores.bytes)},
          {"afters", std::move(afters.bytes)},
          {"flags", std::move(flags)},
          {"repositories", record.repositories},
          {"lenders", record.lenders},
          {"databases", record.databases},
          {"keeps_afters", record.keeps_afters},
          {"reverses", record.reverses}};
}

Record record_from(Store& store, const Json& json) {
  Record record{json.at("number"), json.at("project"), json.at("session"),  json.at("tool"),
                json.at("text"),   json.at("started"), json.at("finished"), json.at("by_undo")};
  json.at("repositories").get_to(record.repositories);
  json.at("lenders").get_to(record.lenders);
  record.databases = json.value("databases", record.databases);
  record.reverses = json.value("reverses", record.reverses);
  record.keeps_afters = json.value("keeps_afters", false);
  const Entries befores = unpack_entries(store, text::string_field(json, "befores"));
  const Entries afters = unpack_entries(store, text::string_field(json, "afters"));
  for (size_t i = 0; i < befores.size(); ++i) {
    const char flags = text::string_field(json, "flags").at(i);
    record.changes.push_back({std::string(befores[i].path), befores[i].state, afters.at(i).state,
                              (flags & 1) != 0, (flags & 2) != 0, (flags & 4) != 0,
                              (flags & 8) != 0});
  }
  return record;
}

std::string packed_json(const Json& json) {
  std::string bytes;
  Json::to_msgpack(json, bytes);
  return bytes;
}

template <typename Decode>
auto decoded(const std::optional<std::string>& bytes, Decode decode)
    -> std::optional<decltype(decode(Json()))> {
  try {
    if (bytes) return decode(Json::from_msgpack(*bytes));
  } catch (const std::exception&) {
    // A damaged file holds nothing. The next count of the store removes it.
  }
  return std::nullopt;
}

}  // namespace

struct Files::Stored {
  std::string base;
  std::string differences;
  std::vector<Repository> repositories;
  NLOHMANN_DEFINE_TYPE_INTRUSIVE(Stored, base, differences, repositories)
};

std::string record_name(int64_t number) {
  return "calls/" + std::to_string(number);
}

std::string project_name(const std::string& project) {
  return "projects/" + hex_of(id_of(project));
}

std::string database_name(const Id& address) {
  return "databases/" + hex_of(address);
}

std::optional<DatabaseState> read_database_state(const Store& store, const Id& id) {
  return decoded(read_object(store, id),
                 [](const Json& json) { return json.get<DatabaseState>(); });
}

std::optional<Id> write_database_state(Store& store, const DatabaseState& state) {
  const std::string bytes = packed_json(state);
  const Id id = id_of(bytes);
  return write_object(store, id, bytes) ? std::optional(id) : std::nullopt;
}

Files::Stored Files::stored_form(const Snapshot& snapshot) const {
  static const Base kNone;
  const Base& base = snapshot.base ? *snapshot.base : kNone;
  return {base.name, pack_differences(base.entries, *snapshot.entries), snapshot.repositories};
}

Snapshot Files::snapshot_from(Stored stored) {
  Snapshot snapshot{.repositories = std::move(stored.repositories)};
  if (stored.base.empty()) {
    snapshot.entries = std::make_shared<Entries>(unpack_entries(store_, stored.differences));
    return snapshot;
  }
  std::shared_ptr<const Base>& base = bases_[stored.base];
  if (!base) {
    const os::Mapping file(store_.path_of(stored.base));
    if (file.bytes().empty()) throw std::runtime_error("no base");
    base = std::make_shared<Base>(Base{stored.base, unpack_entries(store_, file.bytes())});
  }
  snapshot.base = base;
  // An open call's snapshot is mostly also the project's newest.
  if (std::string key = stored.base + stored.differences; key != last_decoded_.first) {
    const Entries differences = unpack_entries(store_, stored.differences);
    Entries entries;
    entries.reserve(base->entries.size() + differences.size());
    auto rest = base->entries.begin();
    for (const Entry& entry : differences) {
      const auto place =
          std::ranges::lower_bound(rest, base->entries.end(), entry.path, precedes, &Entry::path);
      entries.insert(entries.end(), rest, place);
      rest = place != base->entries.end() && place->path == entry.path ? place + 1 : place;
      if (entry.state != kDropped) entries.push_back(entry);
    }
    entries.insert(entries.end(), rest, base->entries.end());
    last_decoded_ = {std::move(key), std::make_shared<Entries>(std::move(entries))};
  }
  snapshot.entries = last_decoded_.second;
  return snapshot;
}

std::optional<Record> Files::read_record(int64_t number) {
  return decoded(store_.read(record_name(number)),
                 [&](const Json& json) { return record_from(store_, json); });
}

bool Files::write_record(const Record& record) {
  return store_.write(record_name(record.number), packed_json(json_of(record)));
}

std::optional<OpenCall> Files::read_open_call(const std::string& name) {
  return decoded(store_.read(name), [&](const Json& json) {
    return OpenCall{record_from(store_, json.at("record")),
                    json.at("scope").get<Scope>(),
                    json.at("background"),
                    json.at("beside").get<std::vector<int64_t>>(),
                    snapshot_from(json.at("project").get<Stored>()),
                    snapshot_from(json.at("named").get<Stored>()),
                    json.value("databases", std::vector<Id>())};
  });
}

bool Files::write_open_call(const std::string& name, const OpenCall& call) {
  return store_.write(name, packed_json({{"record", json_of(call.record)},
                                         {"scope", call.scope},
                                         {"background", call.background},
                                         {"beside", call.beside},
                                         {"project", stored_form(call.project)},
                                         {"named", stored_form(call.named)},
                                         {"databases", call.databases}}));
}

std::optional<Snapshot> Files::read_snapshot(const std::string& name) {
  const auto bytes = store_.read(name);
  snapshots_[name] = bytes.value_or("");
  return decoded(bytes, [&](const Json& json) { return snapshot_from(json.get<Stored>()); });
}

bool Files::write_snapshot(const std::string& name, Snapshot& snapshot) {
  Stored stored = stored_form(snapshot);
  if (stored.differences.size() > kLeastDrift + kDriftPerEntry * snapshot.entries->size()) {
    const std::string bytes = pack_differences({}, *snapshot.entries);
    stored.base = "bases/" + hex_of(id_of(bytes));
    stored.differences.clear();
    if (!store_.write(stored.base, bytes)) return false;
    left_a_base_ = left_a_base_ || snapshot.base || !store_.read(name).value_or("").empty();
    snapshot.base = std::make_shared<Base>(Base{stored.base, *snapshot.entries});
  }
  std::string bytes = packed_json(stored);
  if (bytes == snapshots_[name]) return true;
  return store_.write(name, snapshots_[name] = std::move(bytes));
}

}  // namespace undo
