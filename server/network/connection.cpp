#include "server/network/connection.h"

#include <array>
#include <cerrno>
#include <utility>

#include <poll.h>
#include <sys/socket.h>

#include "core/error.h"
#include "server/log.h"

namespace winnow {
namespace {

using Next = Conversation::Next;

/// The most that is read before the conversation has a turn.
constexpr size_t kMostBytesAtOnce = size_t{1} << 20;
constexpr size_t kReceiveBytes = size_t{64} << 10;

/// How long a task waits for its client's next bytes.
constexpr int kStayMs = 2;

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
  begin_wait(conversation_->patience());
}

void Connection::resume() {
  end_wait();
  pool_.submit_or_defer([this] { run(); });
}

void Connection::drain() {
  const std::lock_guard lock(mutex_);
  events_.draining = true;
  has_news_ = true;
}

void Connection::cut(const Error& reason) {
  const std::lock_guard lock(mutex_);
  events_.cut = events_.cut.value_or(reason);
  has_news_ = true;
}

bool Connection::has_news() const {
  const std::lock_guard lock(mutex_);
  return has_news_;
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

  if (failure == EAGAIN) {
    begin_wait(send_limit_);
  }
  const std::optional<Error> cut = take_news().cut;
  if (failure == EAGAIN && !cut) {
    link_.await(Need::kRoom);
  } else if (cut && next_ != Next::kClose) {
    dismiss(*cut);
  } else {
    finish(/*lingers=*/failure == 0);
  }
  return false;
}

bool Connection::gather_input() {
  const Events events = take_news();
  if (events.cut || (is_draining_ && next_ == Next::kAwaitRequest)) {
    dismiss(events.cut.value_or(terminated_by_administrator()));
    return false;
  }
  if (next_ == Next::kResume) {
    return true;
  }
  if (has_input_ended_) {
    finish(/*lingers=*/false);
    return false;
  }

  // A request that has arrived by now is still answered.
  is_draining_ = events.draining;
  begin_wait(conversation_->patience());
  if (try_receive()) {
    end_wait();
    return true;
  }
  if (is_draining_ && next_ == Next::kAwaitRequest) {
    dismiss(terminated_by_administrator());
  } else {
    link_.await(Need::kInput);
  }
  return false;
}

bool Connection::try_receive() {
  {
    const WorkerPool::Rest rest(pool_);
    if (pollfd request{socket_, POLLIN, 0}; ::poll(&request, 1, kStayMs) <= 0) {
      return false;
    }
  }
  std::array<char, kReceiveBytes> buffer;  // NOLINT(*-member-init): it is only written to.
  size_t received = 0;
  ssize_t size = 0;
  do {
    size = ::recv(socket_, buffer.data(), buffer.size(), MSG_DONTWAIT);
    has_input_ended_ = size == 0 || (size < 0 && errno != EAGAIN);
    if (size > 0) {
      input_.append(buffer.data(), size);
      received += size;
    }
  } while (size == std::ssize(buffer) && received < kMostBytesAtOnce);
  bytes_while_waiting_ += received;
  return received > 0 || has_input_ended_;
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

Connection::Events Connection::take_news() {
  const std::lock_guard lock(mutex_);
  has_news_ = false;
  return events_;
}

void Connection::begin_wait(const TimeLimit& limit) {
  if (!waiting_since_ || waiting_under_ != limit.setting ||
      bytes_while_waiting_ >= kOutputPieceBytes) {
    waiting_since_ = Clock::now();
    waiting_under_ = limit.setting;
    bytes_while_waiting_ = 0;
  }
  const std::lock_guard lock(mutex_);
  if (limit.time.count() > 0) {
    deadline_ = {*waiting_since_ + limit.time, limit};
  }
}

void Connection::end_wait() {
  const std::lock_guard lock(mutex_);
  deadline_.reset();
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
