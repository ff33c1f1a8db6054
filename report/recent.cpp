#include "report/recent.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <stdexcept>

#include "hook/log.hpp"
#include "text/strings.hpp"

namespace report {
namespace {

// False if the line is not JSON.
bool pass_on(std::string_view line, const std::function<void(Json)>& take) {
  auto record = text::parse_json(line);
  if (!record) return false;
  if (hook::is_log_record(*record) || hook::is_incident(*record)) take(std::move(*record));
  return true;
}

}  // namespace

void LogTail::read_to_end(const std::function<void(Json)>& take) {
  std::string buffer(size_t{1} << 16, '\0');
  for (ssize_t count = 0; (count = ::read(file_.get(), buffer.data(), buffer.size())) != 0;) {
    if (count < 0) throw std::runtime_error(path_ + ": " + os::last_error());
    size_t start = 0;
    size_t end = partial_.size();
    partial_.append(buffer, 0, static_cast<size_t>(count));
    for (; (end = partial_.find('\n', end)) != std::string::npos; start = ++end) {
      const auto line = text::trim(std::string_view(partial_).substr(start, end - start));
      if (!text::without_bom(line).empty() && !pass_on(line, take)) ++damaged_;
    }
    partial_.erase(0, partial_.size() > policy::kMaxEventBytes ? partial_.size() : start);
  }
  // A last line that parses is whole, with or without its line end.
  if (pass_on(partial_, take)) partial_.clear();
}

void LogTail::drain(const std::function<void(Json)>& take) {
  struct stat named {};
  struct stat opened {};
  const bool same = file_ && stat(path_.c_str(), &named) == 0 && fstat(file_.get(), &opened) == 0 &&
                    named.st_ino == opened.st_ino &&
                    lseek(file_.get(), 0, SEEK_CUR) <= opened.st_size;
  if (file_) read_to_end(take);
  if (same) return;
  partial_.clear();
  file_ = os::Descriptor(open(path_.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file_ && errno != ENOENT) throw std::runtime_error(path_ + ": " + os::last_error());
  if (file_) read_to_end(take);
}

}  // namespace report
