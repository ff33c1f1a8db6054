// gzip and its kin, and zip: each writes a file whose name it works out for itself.
#include <array>

#include "effects/programs/call.hpp"
#include "os/path.hpp"
#include "text/strings.hpp"

namespace effects {
namespace {

struct Format {
  std::string_view packer;
  std::string_view unpacker;
  std::string_view suffix;
  std::string_view tar_suffix;  // Short for ".tar" and the suffix.
};

constexpr auto kFormats = std::to_array<Format>({{"gzip", "gunzip", ".gz", ".tgz"},
                                                 {"bzip2", "bunzip2", ".bz2", ".tbz2"},
                                                 {"xz", "unxz", ".xz", ".txz"},
                                                 {"zstd", "unzstd", ".zst", ".tzst"}});

// Empty if the name does not say.
std::string unpacked_name(const std::string& name, const Format& format) {
  if (name.ends_with(format.suffix)) return name.substr(0, name.size() - format.suffix.size());
  if (!name.ends_with(format.tar_suffix)) return "";
  return name.substr(0, name.size() - format.tar_suffix.size()) + ".tar";
}

void convert(ProgramCall& call, const Value& file, const Format& format) {
  const Invocation& invocation = call.invocation;
  const Value from = call.path(file);
  const bool unpacks = invocation.program == format.unpacker || invocation.has("-d");
  const Value to = from.with_text(unpacks ? unpacked_name(from.text, format)
                                          : from.text + std::string(format.suffix));
  if (to.text.empty()) {
    // Every suffix that they know has a z. Only bzip2 goes on without one.
    if (from.known() && call.files().exists(call.real_path(file)) && format.packer != "bzip2" &&
        !text::contains_any(os::base_name(from.text), "z Z"))
      return;
    call.drift().disturb(Disturbance::contents);
    call.plan().opaque(Cause::unlisted_changes, shown(invocation.title()));
    return call.will().write(from, Writing::edit);
  }
  if (call.is_directory(file)) return;
  // None of them writes over a file without -f, which the pack does not list.
  if (invocation.has("-k") || format.packer == "zstd")
    return call.will().write(to, Writing::create, unknown_value(call.taint));
  call.will().move(from, to);
  call.will().fill(to, unknown_value());
}

void add_to_zip(ProgramCall& call) {
  if (call.invocation.operands.empty() || call.invocation.operands[0].text == "-") return;
  Value archive = call.path(call.invocation.operands[0]);
  if (text::contains(os::base_name(archive.text), ".") || !archive.known())
    call.will().write_over(archive, Writing::edit, unknown_value(call.taint));
  if (text::contains(os::base_name(archive.text), ".") && archive.known()) return;
  archive.text += ".zip";
  call.will().write_over(archive, Writing::edit, unknown_value(call.taint));
}

}  // namespace

void handle_compress(ProgramCall& call) {
  const Invocation& invocation = call.invocation;
  if (invocation.program == "zip") return add_to_zip(call);
  if (invocation.surely_has("-c -l -t") && !invocation.has("-d")) return;
  if (invocation.surely_has("-c")) return;
  for (const Format& format : kFormats) {
    if (invocation.program != format.packer && invocation.program != format.unpacker) continue;
    for (const Value& file : invocation.operands) {
      if (!is_input(file)) convert(call, file, format);
    }
  }
}

}  // namespace effects
