#include "undo/store/objects.hpp"

#include <sha1.h>
#define ZLIB_CONST
#include <zlib.h>

#include <unistd.h>
#include <algorithm>
#include <cerrno>
#include <climits>

namespace undo {
namespace {

// Compressing more than this would use up a hook's time, and large files seldom shrink.
constexpr size_t kMostCompressed = 4 << 20;

std::string blob_header(size_t size) {
  return "blob " + std::to_string(size) + '\0';
}

const uint8_t* as_bytes(std::string_view text) {
  return reinterpret_cast<const uint8_t*>(text.data());
}

std::string deflated(std::string_view header, std::string_view bytes) {
  z_stream stream{};
  deflateInit(&stream, bytes.size() > kMostCompressed ? Z_NO_COMPRESSION : Z_BEST_SPEED);
  std::string packed(deflateBound(&stream, header.size() + bytes.size()), '\0');
  stream.next_out = reinterpret_cast<uint8_t*>(packed.data());
  stream.avail_out = packed.size();
  for (const auto& [part, flush] : {std::pair(header, Z_NO_FLUSH), std::pair(bytes, Z_FINISH)}) {
    stream.next_in = as_bytes(part);
    stream.avail_in = part.size();
    deflate(&stream, flush);
  }
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

// As much of it as can be read.
std::string inflated(std::string_view packed) {
  z_stream stream{};
  inflateInit(&stream);
  stream.next_in = as_bytes(packed);
  stream.avail_in = packed.size();
  std::string bytes;
  for (int status = Z_OK; status == Z_OK; status = inflate(&stream, Z_NO_FLUSH)) {
    bytes.resize(stream.total_out + std::max<size_t>(packed.size(), 1 << 16));
    stream.next_out = reinterpret_cast<uint8_t*>(bytes.data()) + stream.total_out;
    stream.avail_out = bytes.size() - stream.total_out;
  }
  bytes.resize(stream.total_out);
  inflateEnd(&stream);
  return bytes;
}

}  // namespace

Id id_of(std::string_view bytes) {
  const std::string header = blob_header(bytes.size());
  SHA1_CTX context;
  SHA1Init(&context);
  SHA1Update(&context, as_bytes(header), header.size());
  SHA1Update(&context, as_bytes(bytes), bytes.size());
  Id id{};
  SHA1Final(id.data(), &context);
  return id;
}

std::string object_name(const Id& id) {
  return "objects/" + hex_of(id).insert(2, 1, '/');
}

bool has_object(const Store& store, const Id& id, Time sound_before) {
  const std::string path = store.path_of(object_name(id));
  const State file = state_of(path);
  if (file.size == 0) return false;
  if (file.changed < sound_before || read_object(store, id)) return true;
  ::unlink(path.c_str());
  return false;
}

bool write_object(Store& store, const Id& id, std::string_view bytes) {
  if (has_object(store, id, 0)) return true;
  if (bytes.size() > INT_MAX) {  // zlib counts in 32 bits.
    errno = EFBIG;
    return false;
  }
  return store.write(object_name(id), deflated(blob_header(bytes.size()), bytes));
}

std::optional<std::string> read_object(const Store& store, const Id& id) {
  const auto packed = store.read(object_name(id));
  if (!packed) return std::nullopt;
  std::string bytes = inflated(*packed);
  bytes.erase(0, bytes.find('\0') + 1);
  if (id_of(bytes) != id) return std::nullopt;
  return bytes;
}

Held cause_of_failed_write() {
  return errno == EFBIG ? Held::too_large : Held::disk_full;
}

}  // namespace undo
