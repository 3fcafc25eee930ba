#include "server/network/connection.h"

#include <cerrno>
#include <utility>

#include <sys/socket.h>

#include "core/error.h"
#include "server/log.h"

namespace winnow {
namespace {

using Next = Conversation::Next;

/// How much is read while the conversation is busy with what came before.
constexpr size_t kInboxBytes = size_t{1} << 20;

/// Gives back the memory that one large message took.
void shrink_if_empty(std::string& buffer) {
  if (buffer.empty() && buffer.capacity() > 4 * kInboxBytes) {
    buffer.shrink_to_fit();
  }
}

}  // namespace

bool Connection::receive(std::string_view bytes) {
  std::unique_lock lock(mutex_);
  inbox_ += bytes;
  const bool has_room = inbox_.size() < kInboxBytes;
  wake(std::move(lock));
  return has_room;
}

void Connection::end_input() {
  std::unique_lock lock(mutex_);
  events_.input_ended = true;
  wake(std::move(lock));
}

void Connection::drain() {
  std::unique_lock lock(mutex_);
  events_.draining = true;
  wake(std::move(lock));
}

void Connection::cut() {
  std::unique_lock lock(mutex_);
  events_.cut = true;
  wake(std::move(lock));
}

void Connection::wake(std::unique_lock<std::mutex> lock) {
  has_news_ = true;
  if (!std::exchange(is_busy_, true)) {
    lock.unlock();
    submit();
  }
}

void Connection::submit() {
  pool_.submit([this] { run(); });
}

void Connection::run() {
  try {
    while (send_output() && gather_input()) {
      converse();
    }
  } catch (...) {
    log_failure(current_error());
    finish(/*lingers=*/false);
  }
}

bool Connection::send_output() {
  const int failure = try_send();
  if (failure == 0 && next_ != Next::kClose) {
    return true;
  }

  std::unique_lock lock(mutex_);
  const bool may_wait = failure == EAGAIN && !events_.cut;
  lock.unlock();
  if (may_wait) {
    link_.await_room();
  } else {
    finish(/*lingers=*/failure == 0);
  }
  return false;
}

bool Connection::gather_input() {
  std::unique_lock lock(mutex_);
  const bool is_dismissed = events_.cut || (seen_.draining && next_ == Next::kAwaitRequest);
  if (is_dismissed || (seen_.input_ended && next_ != Next::kResume)) {
    lock.unlock();
    if (is_dismissed) {
      conversation_->take_leave(output_);
      try_send();
    }
    finish(/*lingers=*/false);
    return false;
  }
  if (next_ == Next::kResume) {
    return true;
  }
  if (!std::exchange(has_news_, false)) {
    is_busy_ = false;
    return false;
  }

  if (inbox_.size() >= kInboxBytes) {
    link_.resume_reading();
  }
  if (input_.empty()) {
    input_.swap(inbox_);
  } else {
    input_ += inbox_;
    inbox_.clear();
  }
  seen_ = events_;
  return true;
}

void Connection::converse() {
  std::string_view unread = std::string_view(input_).substr(consumed_bytes_);
  next_ = conversation_->advance(unread, output_);
  consumed_bytes_ = input_.size() - unread.size();
  if (next_ != Next::kResume) {
    input_.erase(0, std::exchange(consumed_bytes_, 0));
    shrink_if_empty(input_);
  }
}

/// Returns 0 once the socket has taken all of the output, and otherwise why it has not.
int Connection::try_send() {
  while (sent_bytes_ < output_.size()) {
    const ssize_t size = ::send(socket_, &output_[sent_bytes_], output_.size() - sent_bytes_,
                                MSG_DONTWAIT | MSG_NOSIGNAL);
    if (size < 0) {
      return errno;
    }
    sent_bytes_ += size;
  }
  sent_bytes_ = 0;
  output_.clear();
  shrink_if_empty(output_);
  return 0;
}

void Connection::finish(bool lingers) {
  conversation_.reset();
  link_.release(lingers);
}

}  // namespace winnow
