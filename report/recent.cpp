#include "report/recent.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <stdexcept>

#include "hook/log.hpp"

namespace report {

void LogTail::read_to_end(const std::function<void(Json)>& take) {
  std::string buffer(size_t{1} << 16, '\0');
  for (ssize_t count = 0; (count = ::read(file_.get(), buffer.data(), buffer.size())) != 0;) {
    if (count < 0) throw std::runtime_error(path_ + ": " + os::last_error());
    size_t start = 0;
    size_t end = partial_.size();
    partial_.append(buffer, 0, static_cast<size_t>(count));
    for (; (end = partial_.find('\n', end)) != std::string::npos; start = ++end) {
      auto record = text::parse_json(std::string_view(partial_).substr(start, end - start));
      if (record && hook::is_log_record(*record)) take(std::move(*record));
    }
    partial_.erase(0, partial_.size() > policy::kMaxEventBytes ? partial_.size() : start);
  }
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
