#include "executor/worker_pool.h"

#include <algorithm>
#include <atomic>
#include <memory>
#include <system_error>
#include <utility>

#include <pthread.h>
#include <sched.h>

// tcmalloc's, in the programs that are linked with it.
// NOLINTNEXTLINE(readability-identifier-naming): its own name.
extern "C" [[gnu::weak]] void MallocExtension_ReleaseFreeMemory();

namespace winnow {
namespace {

constexpr std::chrono::seconds kIdleLifetime{2};
/// For each core.
constexpr size_t kLastingThreads = 2;

/// The allocator hands pages back to the system only in the course of other calls, and an idle
/// server makes none.
void release_free_memory() {
  if (MallocExtension_ReleaseFreeMemory != nullptr) {
    MallocExtension_ReleaseFreeMemory();
  }
}

/// Unlike hardware_concurrency, it heeds a container's or taskset's choice of cores.
size_t usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0
             ? CPU_COUNT(&cores)
             : std::max(1U, std::thread::hardware_concurrency());
}

/// The limits on nesting are chosen for this much, whatever `ulimit -s` says. Only the part that
/// is used takes memory.
void set_stack_size_of_new_threads() {
  constexpr size_t kStackBytes = size_t{32} << 20;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
}

}  // namespace

/// One call of parallel_for. A helper may start after the call has returned, so it must join
/// before it touches the body.
class WorkerPool::Loop {
 public:
  using Body = std::function<void(size_t, size_t)>;

  Loop(size_t count, const Body& body) : count_(count), body_(body) {}

  size_t remaining() const { return count_ - std::min(count_, next_.load()); }

  /// Runs the next call, and returns whether there was one.
  bool step(size_t lane) {
    const size_t index = next_.fetch_add(1);
    if (index >= count_) {
      return false;
    }
    try {
      body_(index, lane);
    } catch (...) {
      next_.store(count_);
      const std::lock_guard lock(mutex_);
      error_ = error_ ? error_ : std::current_exception();
    }
    return true;
  }

  void help(size_t lane) {
    std::unique_lock lock(mutex_);
    ++helping_;
    lock.unlock();
    while (step(lane)) {
    }
    lock.lock();
    --helping_;
    helpers_done_.notify_one();
  }

  /// For the caller, once no call is left to start.
  void finish() {
    std::unique_lock lock(mutex_);
    helpers_done_.wait(lock, [this] { return helping_ == 0; });
    if (error_) {
      std::rethrow_exception(std::exchange(error_, nullptr));
    }
  }

 private:
  const size_t count_;
  const Body& body_;
  std::atomic<size_t> next_ = 0;
  std::mutex mutex_;
  std::condition_variable helpers_done_;
  // Both guarded by mutex_.
  size_t helping_ = 0;
  std::exception_ptr error_;
};

WorkerPool::WorkerPool(size_t parallelism, size_t per_core)
    : parallelism_(parallelism > 0 ? parallelism : per_core * usable_cores()) {
  set_stack_size_of_new_threads();
}

WorkerPool::~WorkerPool() {
  std::unique_lock lock(mutex_);
  // A task that is still running may submit another, and so add a thread.
  all_idle_.wait(lock, [this] { return busy_count() == 0; });
  stopping_ = true;
  lock.unlock();
  for (Worker& worker : workers_) {
    worker.wake->notify_one();
    worker.thread.join();
  }
  if (last_retired_.joinable()) {
    last_retired_.join();
  }
}

void WorkerPool::submit(std::function<void()> task) {
  std::unique_lock lock(mutex_);
  assign(std::move(task), lock);
}

void WorkerPool::submit_or_defer(const std::function<void()>& task) {
  std::unique_lock lock(mutex_);
  try {
    assign(task, lock);
  } catch (const std::system_error&) {
    deferred_.push_back(task);
  }
}

bool WorkerPool::offer(std::function<void()> task) {
  std::unique_lock lock(mutex_);
  if (busy_count() >= parallelism_ + resting_) {
    return false;
  }
  assign(std::move(task), lock);
  return true;
}

void WorkerPool::assign(std::function<void()> task, std::unique_lock<std::mutex>& lock) {
  if (idle_.empty()) {
    // In an order that changes nothing if the thread cannot be started.
    idle_.reserve(workers_.size() + 1);
    std::list<Worker> added(1);
    added.front().thread = std::thread([this, &worker = added.front()] { work(worker); });
    idle_.push_back(&added.front());
    workers_.splice(workers_.end(), added);
  }
  Worker& worker = *idle_.back();
  idle_.pop_back();
  worker.task = std::move(task);
  const std::shared_ptr<std::condition_variable> wake = worker.wake;
  lock.unlock();
  wake->notify_one();
}

void WorkerPool::work(Worker& worker) {
  std::unique_lock lock(mutex_);
  while (true) {
    while (!worker.wake->wait_for(lock, kIdleLifetime, [&] { return stopping_ || worker.task; })) {
      if (workers_.size() > kLastingThreads * parallelism_) {
        return retire(worker, lock);
      }
      // A statement that is running would only fault the pages in again.
      if (busy_count() <= resting_) {
        lock.unlock();
        release_free_memory();
        lock.lock();
      }
    }
    if (stopping_) {
      return;
    }
    std::function<void()> task = std::exchange(worker.task, nullptr);
    lock.unlock();
    task();
    task = nullptr;

    lock.lock();
    if (!deferred_.empty()) {
      worker.task = std::move(deferred_.front());
      deferred_.pop_front();
      continue;
    }
    idle_.push_back(&worker);
    if (busy_count() == 0) {
      all_idle_.notify_all();
    }
  }
}

void WorkerPool::retire(Worker& worker, std::unique_lock<std::mutex>& lock) {
  std::thread earlier = std::exchange(last_retired_, std::move(worker.thread));
  std::erase(idle_, &worker);
  workers_.remove_if([gone = &worker](const Worker& each) { return &each == gone; });
  lock.unlock();
  if (earlier.joinable()) {
    earlier.join();
  }
}

void WorkerPool::parallel_for(size_t count, const std::function<void(size_t, size_t)>& body,
                              bool is_small) {
  if (is_small || count <= 1) {
    for (size_t index = 0; index < count; ++index) {
      body(index, 0);
    }
    return;
  }

  const auto loop = std::make_shared<Loop>(count, body);
  size_t lanes = 1;
  try {
    do {
      // A processor may come free at any time, so help is sought before every call.
      while (lanes < std::min(parallelism_, loop->remaining()) &&
             offer([loop, lanes] { loop->help(lanes); })) {
        ++lanes;
      }
    } while (loop->step(0));
  } catch (const std::exception&) {
    // No thread could be started. Those that have been still refer to the body.
    loop->help(0);
  }
  loop->finish();
}

}  // namespace winnow
