#include "replay/lines.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <stdexcept>

#include "os/file.hpp"
#include "policy/event/event.hpp"
#include "text/strings.hpp"

namespace replay {

void for_each_line(const std::string& path, const LineReader& read) {
  const os::Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string buffer(size_t{1} << 16, '\0');
  std::string line;
  size_t number = 0;
  bool too_long = false;
  const auto finish = [&] {
    const std::string_view bare = text::trim(text::without_bom(line));
    if (++number == 1 && (line.starts_with("\xff\xfe") || line.starts_with("\xfe\xff"))) {
      throw std::runtime_error(path + ": the file is UTF-16. Save it as UTF-8.");
    }
    if (too_long || !bare.empty()) read(number, too_long ? std::nullopt : std::optional(bare));
    line.clear();
    too_long = false;
  };
  for (ssize_t count = 1; count != 0;) {
    count = file ? ::read(file.get(), buffer.data(), buffer.size()) : -1;
    if (count < 0 && errno != EINTR) throw std::runtime_error(path + ": " + os::last_error());
    for (std::string_view rest(buffer.data(), static_cast<size_t>(std::max<ssize_t>(count, 0)));
         !rest.empty();) {
      const std::string_view piece = rest.substr(0, rest.find('\n'));
      too_long = too_long || line.size() + piece.size() > policy::kMaxEventBytes;
      if (!too_long) line += piece;
      if (piece.size() < rest.size()) finish();
      rest.remove_prefix(std::min(piece.size() + 1, rest.size()));
    }
  }
  finish();
}

}  // namespace replay
