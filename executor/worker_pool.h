#pragma once

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <list>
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

  struct Worker {
    std::function<void()> task;  ///< The next to run, if any.
    std::condition_variable wake;
    std::thread thread;
  };

  /// Releases `lock`.
  void assign(std::function<void()> task, std::unique_lock<std::mutex>& lock);
  /// Submits `task` only if a processor is free for it.
  bool offer(std::function<void()> task);
  void work(Worker& worker);
  size_t busy_count() const { return workers_.size() - idle_.size(); }

  const size_t parallelism_;
  std::mutex mutex_;
  std::condition_variable all_idle_;
  // All guarded by mutex_, as are the workers' tasks.
  std::list<Worker> workers_;
  std::vector<Worker*> idle_;  ///< The last to finish is the next to start: its caches are warm.
  bool stopping_ = false;
};

}  // namespace winnow
