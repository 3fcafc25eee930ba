#include "executor/worker_pool.h"

#include <future>
#include <system_error>

#include <gtest/gtest.h>
#include <pthread.h>

namespace winnow {
namespace {

/// While it lives no thread can be started, since no stack can be as large.
class ThreadFamine {
 public:
  ThreadFamine() {
    pthread_getattr_default_np(&usual_);
    pthread_attr_t impossible;
    pthread_attr_init(&impossible);
    pthread_attr_setstacksize(&impossible, size_t{1} << 60);
    pthread_setattr_default_np(&impossible);
    pthread_attr_destroy(&impossible);
  }

  ~ThreadFamine() {
    pthread_setattr_default_np(&usual_);
    pthread_attr_destroy(&usual_);
  }

 private:
  pthread_attr_t usual_{};
};

TEST(WorkerPool, KeepsATaskForWhichNoThreadCanBeStarted) {
  std::promise<void> release;
  std::vector<int> order;
  {
    WorkerPool pool(1);
    pool.submit([released = release.get_future().share()] { released.wait(); });
    const ThreadFamine famine;
    EXPECT_THROW(pool.submit([] {}), std::system_error);
    pool.submit_or_defer([&] { order.push_back(1); });
    pool.submit_or_defer([&] { order.push_back(2); });
    release.set_value();
  }
  EXPECT_EQ(order, (std::vector{1, 2}));
}

}  // namespace
}  // namespace winnow
