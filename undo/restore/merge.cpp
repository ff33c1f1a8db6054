#include "undo/restore/merge.hpp"

#include "os/file.hpp"
#include "os/git.hpp"
#include "undo/restore/recovery.hpp"
#include "undo/restore/refs.hpp"
#include "undo/store/objects.hpp"

namespace undo {

std::optional<State> with_edit(Store& store, const State& onto, const State& from, const State& to,
                               const std::vector<Repository>& lenders, OnConflict conflict) {
  if (onto.kind != Kind::file || from.kind != Kind::file || to.kind != Kind::file)
    return std::nullopt;
  Recovery(store, false).gather({onto.id, from.id, to.id}, lenders);
  const std::string folder = store.scratch_folder();
  for (const auto& [name, state] : {std::pair{"/onto", &onto}, {"/from", &from}, {"/to", &to}}) {
    const auto bytes = read_object(store, state->id);
    if (!bytes || !os::replace_file(folder + name, *bytes)) return std::nullopt;
  }
  std::vector<std::string> command{"merge-file", "--stdout", "onto", "from", "to"};
  if (conflict == OnConflict::take_the_edit) command.emplace_back("--theirs");
  const auto bytes = os::Git(store.project(), {"-C", folder, "--git-dir=/nonexistent"},
                             os::Clock::now() + std::chrono::minutes(1))
                         .run(std::move(command));
  if (!bytes) return std::nullopt;
  State merged{.size = static_cast<int64_t>(bytes->size()),
               .modified = time_now(),
               .owner = onto.owner,
               .group = onto.group,
               .id = id_of(*bytes),
               .mode = from.mode == to.mode ? onto.mode : to.mode,
               .kind = Kind::file};
  return write_object(store, merged.id, *bytes) ? std::optional(merged) : std::nullopt;
}

}  // namespace undo
