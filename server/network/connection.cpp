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

/// A client that only shuts its side for writing looks the same as one that has gone. It still gets
/// an answer that takes less than this.
constexpr std::chrono::milliseconds kGraceAfterHangUp{300};

}  // namespace

Connection::Connection(Link& link, int socket, const Peer& peer,
                       std::unique_ptr<Conversation> conversation,
                       std::chrono::milliseconds send_timeout, WorkerPool& pool)
    : link_(link),
      socket_(socket),
      interruption_(*peer.interruption),
      send_limit_{send_timeout, "send_timeout"},
      pool_(pool),
      conversation_(std::move(conversation)) {
  set_deadline(conversation_->patience());
}

bool Connection::receive(std::string_view bytes) {
  std::unique_lock lock(mutex_);
  inbox_ += bytes;
  const bool has_room = inbox_.size() < kInboxBytes;
  wake(std::move(lock));
  return has_room;
}

void Connection::end_input() {
  note_hang_up(Clock::now());
  std::unique_lock lock(mutex_);
  events_.input_ended = true;
  wake(std::move(lock));
}

void Connection::resume_sending() {
  {
    const std::lock_guard lock(mutex_);
    deadline_.reset();
  }
  submit();
}

void Connection::drain() {
  std::unique_lock lock(mutex_);
  events_.draining = true;
  wake(std::move(lock));
}

void Connection::cut(const Error& reason) {
  std::unique_lock lock(mutex_);
  events_.cut = events_.cut.value_or(reason);
  wake(std::move(lock));
}

void Connection::note_hang_up(Clock::time_point now) {
  hung_up_at_ = hung_up_at_.value_or(now);
}

std::optional<Error> Connection::supervise(Clock::time_point now) {
  if (interruption_.is_shut_down()) {
    return terminated_by_administrator();
  }
  if (hung_up_at_ && now - *hung_up_at_ >= kGraceAfterHangUp) {
    interruption_.abandon();
  }
  const std::lock_guard lock(mutex_);
  return deadline_ && now >= deadline_->time ? std::optional(deadline_->limit.expired())
                                             : std::nullopt;
}

void Connection::wake(std::unique_lock<std::mutex> lock) {
  has_news_ = true;
  if (!std::exchange(is_busy_, true)) {
    deadline_.reset();
    lock.unlock();
    submit();
  }
}

void Connection::submit() {
  pool_.submit_or_defer([this] { run(); });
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
  const std::optional<Error> cut = events_.cut;
  const bool may_wait = failure == EAGAIN && !cut;
  if (may_wait) {
    set_deadline(send_limit_);
  }
  lock.unlock();
  if (may_wait) {
    link_.await_room();
  } else if (cut && next_ != Next::kClose) {
    dismiss(*cut);
  } else {
    finish(/*lingers=*/failure == 0);
  }
  return false;
}

bool Connection::gather_input() {
  std::unique_lock lock(mutex_);
  if (events_.cut || (seen_.draining && next_ == Next::kAwaitRequest)) {
    const Error reason = events_.cut.value_or(terminated_by_administrator());
    lock.unlock();
    dismiss(reason);
    return false;
  }
  if (seen_.input_ended && next_ != Next::kResume) {
    lock.unlock();
    finish(/*lingers=*/false);
    return false;
  }
  if (next_ == Next::kResume) {
    return true;
  }
  if (!std::exchange(has_news_, false)) {
    set_deadline(conversation_->patience());
    is_busy_ = false;
    return false;
  }

  if (inbox_.size() >= kInboxBytes) {
    link_.resume_reading();
  }
  bytes_while_waiting_ += inbox_.size();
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
    drop_consumed(input_, std::exchange(consumed_bytes_, 0));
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
    waiting_since_.reset();
  }
  drop_consumed(output_, std::exchange(sent_bytes_, 0));
  return 0;
}

void Connection::set_deadline(const TimeLimit& limit) {
  if (!waiting_since_ || waiting_under_ != limit.setting ||
      bytes_while_waiting_ >= kOutputPieceBytes) {
    waiting_since_ = Clock::now();
    waiting_under_ = limit.setting;
    bytes_while_waiting_ = 0;
  }
  if (limit.time.count() > 0) {
    deadline_ = {*waiting_since_ + limit.time, limit};
  }
}

void Connection::dismiss(const Error& reason) {
  conversation_->take_leave(reason, output_);
  try_send();
  finish(/*lingers=*/false);
}

void Connection::finish(bool lingers) {
  conversation_.reset();
  link_.release(lingers);
}

}  // namespace winnow
