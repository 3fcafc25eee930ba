#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace winnow {

/// The threads that do all work but the network's. Thread-safe.
///
/// A task may block, on the disk or on another task, and must not wait behind a long scan, so the
/// pool adds a thread when none is idle. What keeps the processors from being oversubscribed is
/// that a task gets help with its loops only while fewer tasks than `parallelism` are running.
class WorkerPool {
 public:
  /// 0 for one a core.
  explicit WorkerPool(size_t parallelism);
  /// Waits for the tasks that were submitted.
  ~WorkerPool();

  size_t parallelism() const { return parallelism_; }

  /// `task` must not throw.
  void submit(std::function<void()> task);

  /// Calls `body(index, lane)` for each index below `count`, in ascending order of starting, on the
  /// calling thread and on idle ones. Calls that overlap have different lanes, all below
  /// parallelism(). After a call throws no more start, and the first exception is rethrown.
  /// Work that `is_small` stays on the calling thread, since waking another would take longer.
  void parallel_for(size_t count, const std::function<void(size_t index, size_t lane)>& body,
                    bool is_small = false);

 private:
  class Loop;

  /// Releases `lock`.
  void enqueue(std::function<void()> task, std::unique_lock<std::mutex>& lock);
  /// Submits `task` only if a processor is free for it.
  bool offer(std::function<void()> task);
  void work();

  const size_t parallelism_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::condition_variable idle_;
  // All guarded by mutex_.
  std::deque<std::function<void()>> queue_;
  std::vector<std::thread> threads_;
  size_t running_ = 0;
  bool stopping_ = false;
};

}  // namespace winnow
