#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace winnow {

/// The threads that do all work but the network's. Thread-safe.
///
/// A task may block, on the disk or on another task, and must not wait behind a long scan, so the
/// pool adds a thread when none is idle. What keeps the processors from being oversubscribed is
/// that a task gets help with its loops only while fewer tasks than `parallelism` are running.
/// The threads that a burst has added end once they have been idle for a while.
class WorkerPool {
 public:
  /// 0 for `per_core` a core.
  explicit WorkerPool(size_t parallelism, size_t per_core = 1);
  /// Waits for the tasks that were submitted.
  ~WorkerPool();

  size_t parallelism() const { return parallelism_; }

  /// `task` must not throw.
  void submit(std::function<void()> task);
  /// For a task that no other waits for. Where the system allows no more threads, submit throws,
  /// and this keeps the task until one is free.
  void submit_or_defer(const std::function<void()>& task);

  /// Calls `body(index, lane)` for each index below `count`, in ascending order of starting, on the
  /// calling thread and on idle ones. Calls that overlap have different lanes, all below
  /// parallelism(). After a call throws no more start, and the first exception is rethrown.
  /// Work that `is_small` stays on the calling thread, since waking another would take longer.
  void parallel_for(size_t count, const std::function<void(size_t index, size_t lane)>& body,
                    bool is_small = false);

  /// For as long as it lives, its task is asleep, and its processor is free to help others.
  class Rest {
   public:
    explicit Rest(WorkerPool& pool) : pool_(pool) { ++pool_.resting_; }
    Rest(const Rest&) = delete;
    Rest& operator=(const Rest&) = delete;
    ~Rest() { --pool_.resting_; }

   private:
    WorkerPool& pool_;
  };

 private:
  class Loop;

  struct Worker {
    std::function<void()> task;  ///< The next to run, if any.
    /// Shared with whoever is about to notify it, since the worker may end before that is done.
    std::shared_ptr<std::condition_variable> wake = std::make_shared<std::condition_variable>();
    std::thread thread;
  };

  /// Releases `lock`.
  void assign(std::function<void()> task, std::unique_lock<std::mutex>& lock);
  /// Submits `task` only if a processor is free for it.
  bool offer(std::function<void()> task);
  void work(Worker& worker);
  /// Takes the calling worker out of the pool, and releases `lock`.
  void retire(Worker& worker, std::unique_lock<std::mutex>& lock);
  size_t busy_count() const { return workers_.size() - idle_.size(); }

  const size_t parallelism_;
  std::atomic<size_t> resting_ = 0;
  std::mutex mutex_;
  std::condition_variable all_idle_;
  // All guarded by mutex_, as are the workers' tasks.
  std::list<Worker> workers_;
  std::vector<Worker*> idle_;  ///< The last to finish is the next to start: its caches are warm.
  std::deque<std::function<void()>> deferred_;
  std::thread last_retired_;  ///< Joined by the next to retire.
  bool stopping_ = false;
};

}  // namespace winnow
