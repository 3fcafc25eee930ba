#include "storage/files/open_files.h"

#include <algorithm>
#include <utility>

#include <fcntl.h>
#include <sys/resource.h>

namespace winnow {
namespace {

size_t descriptor_limit() {
  rlimit limit{};
  return ::getrlimit(RLIMIT_NOFILE, &limit) == 0 ? limit.rlim_cur : SIZE_MAX;
}

}  // namespace

OpenFiles::OpenFiles(std::filesystem::path root, size_t most)
    : root_(std::move(root)), most_(std::min(most, descriptor_limit() / 2)) {}

std::shared_ptr<const Descriptor> OpenFiles::open(const std::string& path) {
  std::unique_lock lock(mutex_);
  if (const auto found = entries_.find(path); found != entries_.end()) {
    found->second.was_used = true;
    return found->second.descriptor;
  }
  lock.unlock();
  auto descriptor = std::make_shared<const Descriptor>(root_ / path, O_RDONLY);

  lock.lock();
  if (!entries_.contains(path)) {
    queue_.push_back(path);
    entries_.emplace(path, Entry{descriptor});
  }
  while (entries_.size() > most_) {
    take_turn();
  }
  return descriptor;
}

void OpenFiles::close_under(std::string_view prefix) {
  const std::lock_guard lock(mutex_);
  std::erase_if(queue_, [&](const std::string& path) {
    return path.starts_with(prefix) && entries_.erase(path) > 0;
  });
}

void OpenFiles::take_turn() {
  const auto oldest = entries_.find(queue_.front());
  if (oldest != entries_.end() && std::exchange(oldest->second.was_used, false)) {
    queue_.push_back(oldest->first);
  } else {
    entries_.erase(queue_.front());
  }
  queue_.pop_front();
}

}  // namespace winnow
