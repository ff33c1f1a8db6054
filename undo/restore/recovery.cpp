#include "undo/restore/recovery.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "os/file.hpp"
#include "os/path.hpp"
#include "text/strings.hpp"
#include "undo/restore/files.hpp"
#include "undo/restore/refs.hpp"
#include "undo/store/objects.hpp"

namespace undo {
namespace {

// Git answers while it reads, so a request must fit in the smallest socket buffer.
constexpr size_t kBlobsAtOnce = 100;

// Git may prefer a damaged pack or cache to a sound pack. Under another name it is not read, and
// nothing is lost.
void set_aside_damage(const os::Git& git, const std::string& objects) {
  const auto check = [&](const std::string& name, std::vector<std::string> command) {
    const std::string path = os::join_path(objects, name);
    if (state_of(path).exists() && !git.run(std::move(command)))
      ::rename(path.c_str(), (path + ".damaged").c_str());
  };
  const std::string packs = os::join_path(objects, "pack");
  for (const std::string& name :
       os::list_directory(packs, SIZE_MAX).value_or(std::vector<std::string>())) {
    if (name.ends_with(".idx")) check("pack/" + name, {"verify-pack", os::join_path(packs, name)});
  }
  check("pack/multi-pack-index", {"multi-pack-index", "verify"});
  check("info/commit-graph", {"commit-graph", "verify"});
  check("info/commit-graphs", {"commit-graph", "verify"});
}

}  // namespace

std::vector<std::string> remotes_needed(const std::vector<Repository>& lenders) {
  std::set<std::string> addresses;
  for (const Repository& lender : lenders) {
    if (state_of(os::join_path(lender.common, "objects")).exists()) continue;
    for (const std::string_view address : text::split(lender.history.remotes, "\n"))
      addresses.emplace(address);
  }
  return {addresses.begin(), addresses.end()};
}

Recovery::Scratch& Recovery::scratch_for(const Repository& lender) {
  const auto [found, is_new] = scratches_.try_emplace(lender.common);
  Scratch& scratch = found->second;
  if (is_new) {
    scratch.repository.folder = store_.scratch_folder();
    const bool has_long_ids = lender.history.tips.find('\n') == 64;
    patient_git(store_, scratch.repository)
        .run({"init", "--quiet", "--bare",
              "--template=", has_long_ids ? "--object-format=sha256" : "--object-format=sha1"});
  }
  // A shallow clone's oldest commits have parents that it never had.
  if (const auto shallow = os::read_file(os::join_path(lender.common, "shallow"), SIZE_MAX / 2))
    os::replace_file(os::join_path(scratch.repository.folder, "shallow"), *shallow);
  // Git refuses a pack if it can see a damaged copy of an object in it.
  const std::string alternates =
      os::join_path(scratch.repository.folder, "objects/info/alternates");
  ::unlink(alternates.c_str());
  for (const Id& id : lender.history.packs) {
    if (std::ranges::count(scratch.packs, id) > 0) continue;
    scratch.packs.push_back(id);
    if (auto pack = read_object(store_, id))
      patient_git(store_, scratch.repository).run({"index-pack", "--stdin"}, *std::move(pack));
  }
  if (const std::string objects = os::join_path(lender.common, "objects");
      state_of(objects).exists())
    os::replace_file(alternates, objects + '\n');
  return scratch;
}

void Recovery::fetch(Scratch& scratch, const Repository& lender) {
  if (!may_fetch_ || std::exchange(scratch.fetched, true)) return;
  for (const std::string_view address : text::split(lender.history.remotes, "\n"))
    patient_git(store_, scratch.repository)
        .run_online({"-c", "fetch.unpackLimit=1", "fetch", "--quiet", "--no-auto-gc", "--",
                     std::string(address), "+refs/heads/*:refs/fetched/*",
                     "+refs/tags/*:refs/tags/*"});
}

void Recovery::copy_blobs(const Repository& source, std::set<Id>& ids) {
  const std::vector<Id> wanted(ids.begin(), ids.end());
  for (size_t first = 0; first < wanted.size(); first += kBlobsAtOnce) {
    std::string request;
    for (size_t i = first; i < std::min(first + kBlobsAtOnce, wanted.size()); ++i)
      request += hex_of(wanted[i]) + '\n';
    const auto answer =
        patient_git(store_, source).run({"cat-file", "--batch"}, request, SIZE_MAX / 2);
    if (!answer) return;
    // Each is "OBJECT blob SIZE", a line break, the bytes and a line break; or "OBJECT missing".
    for (std::string_view rest = *answer; !text::trim(rest).empty();) {
      const auto header = text::split(text::take_piece(rest, "\n"));
      if (header.size() != 3) continue;
      const std::string_view bytes = rest.substr(1, std::stoull(std::string(header[2])));
      rest.remove_prefix(1 + bytes.size());
      if (const Id id = id_of(bytes); write_object(store_, id, bytes)) ids.erase(id);
    }
  }
}

void Recovery::gather(std::set<Id> ids, const std::vector<Repository>& lenders) {
  std::erase_if(ids, [&](const Id& id) { return has_object(store_, id, 0); });
  for (const Repository& lender : lenders) copy_blobs(lender, ids);
  for (const Repository& lender : lenders) {
    if (!ids.empty()) copy_blobs(scratch_for(lender).repository, ids);
  }
  for (const Repository& lender : lenders) {
    if (ids.empty() || lender.history.remotes.empty()) continue;
    fetch(scratch_for(lender), lender);
    copy_blobs(scratch_for(lender).repository, ids);
  }
}

bool Recovery::supply(const Repository& repository) {
  const os::Git git = patient_git(store_, repository);
  const std::string tips = tips_of(repository);
  if (has_sound_objects(git, repository)) return true;
  Scratch& scratch = scratch_for(repository);
  const auto is_whole = [&] {
    return repository.history.pushed.empty() ||
           patient_git(store_, scratch.repository)
               .run({"rev-list", "--objects", "--quiet", "--stdin"}, tips);
  };
  if (!is_whole()) fetch(scratch, repository);

  const std::string from = os::join_path(scratch.repository.folder, "objects/pack");
  auto names = os::list_directory(from, SIZE_MAX).value_or(std::vector<std::string>());
  // Git takes a pack for present once its index is.
  std::stable_partition(names.begin(), names.end(),
                        [](const auto& name) { return !name.ends_with(".idx"); });
  bool copied = true;
  for (const std::string& name : names) {
    const std::string path = os::join_path(repository.common, "objects/pack/" + name);
    const os::Mapping pack(os::join_path(from, name));
    if (name.ends_with(".keep") || os::Mapping(path).bytes() == pack.bytes()) continue;
    copied = copied && make_folders(os::parent_of(path)) &&
             put_content(path, pack.bytes(), state_of(os::join_path(from, name)));
  }
  if (!copied || repository.history.held != Held::stored || !is_whole()) return false;
  // What is damaged goes only now that a pack has it whole.
  if (repository.history.pushed.empty())
    set_aside_damage(git, os::join_path(repository.common, "objects"));
  git.run({"prune-packed", "--quiet"});
  return has_sound_objects(git, repository);
}

}  // namespace undo
