#include "server/network/network.h"

#include <cerrno>
#include <future>
#include <list>
#include <unordered_set>
#include <utility>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/posix/basic_stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <poll.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include "core/error.h"
#include "server/network/connection.h"

namespace winnow {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;
using Executor = asio::io_context::executor_type;
using Socket = asio::basic_stream_socket<tcp, Executor>;
using Acceptor = asio::basic_socket_acceptor<tcp, Executor>;
using Watch = asio::posix::basic_stream_descriptor<Executor>;

constexpr size_t kLingerReadBytes = size_t{64} << 10;
/// How long a client may be silent, after the last answer, before its socket is closed.
constexpr std::chrono::seconds kLinger{2};
/// And how long it may go on sending.
constexpr std::chrono::seconds kLongestLinger{30};
/// How often all connections are looked over, which is cheaper than a timer for each request.
constexpr std::chrono::milliseconds kBetweenRounds{100};
/// The pause after a failed accept, which usually means that descriptors have run out.
constexpr std::chrono::milliseconds kAcceptRetryDelay{100};

bool has_hung_up(int socket) {
  pollfd request{socket, POLLRDHUP, 0};
  return ::poll(&request, 1, 0) > 0;
}

/// An IPv4 client of a port that takes both families is given its own address.
std::string address_of(const Socket& socket) {
  error_code ignored;
  const asio::ip::address address = socket.remote_endpoint(ignored).address();
  return address.is_v6() && address.to_v6().is_v4_mapped()
             ? asio::ip::make_address_v4(asio::ip::v4_mapped, address.to_v6()).to_string()
             : address.to_string();
}

/// The socket of a Connection. Only the network's thread uses its members; the task's calls are
/// posted there. They may hold a plain pointer, since nothing is freed before release().
///
/// Asio knows of the socket only during a wait. Otherwise every request would wake its thread.
class TcpConnection final : public Connection::Link,
                            public std::enable_shared_from_this<TcpConnection> {
 public:
  using CloseHandler = std::function<void(const std::shared_ptr<TcpConnection>&)>;
  using Need = Connection::Need;

  TcpConnection(Socket socket, std::unique_ptr<Peer> peer, Network::Welcome welcome,
                WorkerPool& pool, CloseHandler on_close)
      : executor_(socket.get_executor()),
        socket_(socket.native_handle()),
        watch_(executor_),
        linger_timer_(executor_),
        on_close_(std::move(on_close)),
        peer_(std::move(peer)),
        connection_(*this, socket_, *peer_, std::move(welcome.conversation), welcome.send_timeout,
                    pool) {
    socket.release();
  }

  void drain() {
    connection_.drain();
    end_watch();
  }

  void cut() { cut_for(terminated_by_administrator()); }

  void supervise(Connection::Clock::time_point now) {
    if (is_cut_ || linger_end_) {
      return;
    }
    if (!awaits_input_ && has_hung_up(socket_)) {
      connection_.note_hang_up(now);
    }
    if (const std::optional<Error> reason = connection_.supervise(now)) {
      cut_for(*reason);
    }
  }

  void await(Need need) override {
    asio::post(executor_, [this, need] {
      if (connection_.has_news()) {
        return connection_.resume();
      }
      awaits_input_ = need == Need::kInput;
      // Whatever ends the wait, the task's next try will tell.
      watch(awaits_input_ ? Watch::wait_read : Watch::wait_write, [this] {
        awaits_input_ = false;
        connection_.resume();
      });
    });
  }

  void release(bool lingers) override {
    asio::post(executor_, [this, lingers] {
      if (lingers && !is_cut_ && ::shutdown(socket_, SHUT_WR) == 0) {
        linger_end_ = Connection::Clock::now() + kLongestLinger;
        linger();
      } else {
        close();
      }
    });
  }

 private:
  /// Calls `then` once, when the socket is ready or at end_watch.
  template <typename Then>
  void watch(Watch::wait_type readiness, Then then) {
    if (error_code error; watch_.assign(socket_, error)) {
      cut_for(
          Error(sqlstate::kConnectionFailure, "cannot wait for the client: {}", error.message()));
      return asio::post(executor_, then);
    }
    watch_.async_wait(readiness, [this, then](error_code /*error*/) {
      watch_.release();
      then();
    });
  }

  void end_watch() {
    error_code ignored;
    std::ignore = watch_.cancel(ignored);
  }

  void cut_for(const Error& reason) {
    is_cut_ = true;
    connection_.cut(reason);
    end_watch();
  }

  /// Closing a socket with unread input resets it, and the client may then lose the answer that
  /// tells it why. So what it still sends is read and dropped.
  void linger() {
    linger_timer_.expires_after(kLinger);
    linger_timer_.async_wait([self = shared_from_this()](error_code error) {
      if (!error) {
        self->cut();
      }
    });
    watch(Watch::wait_read, [this] {
      const ssize_t size = ::recv(socket_, nullptr, kLingerReadBytes, MSG_DONTWAIT | MSG_TRUNC);
      const bool is_open = size > 0 || (size < 0 && errno == EAGAIN);
      is_open && !is_cut_ && Connection::Clock::now() < linger_end_ ? linger() : close();
    });
  }

  /// Never during a watch.
  void close() {
    ::close(socket_);
    linger_timer_.cancel();
    on_close_(shared_from_this());
  }

  const Executor executor_;
  const int socket_;
  Watch watch_;
  asio::steady_timer linger_timer_;
  CloseHandler on_close_;
  std::unique_ptr<Peer> peer_;
  Connection connection_;
  bool awaits_input_ = false;
  std::optional<Connection::Clock::time_point> linger_end_;  ///< Once it lingers.
  bool is_cut_ = false;
};

}  // namespace

class Network::Loop {
 public:
  explicit Loop(WorkerPool& pool) : pool_(pool) {}

  // NOLINTNEXTLINE(bugprone-exception-escape): a loop that cannot be stopped cannot be destroyed.
  ~Loop() {
    if (finished_.valid()) {
      stop(&TcpConnection::cut);
      finished_.wait();
    }
  }

  std::string listen(const std::string& address, uint16_t port, ConversationFactory factory) {
    try {
      const tcp::endpoint endpoint(
          asio::ip::make_address(address == "localhost" ? "127.0.0.1" : address), port);
      listeners_.push_back({Acceptor(context_.get_executor(), endpoint),
                            asio::steady_timer(context_), std::move(factory)});
    } catch (const boost::system::system_error& error) {
      throw Error(sqlstate::kIoError, "cannot listen on port {} of {}: {}", port, address,
                  error.code().message());
    }
    accept(listeners_.back());

    const tcp::endpoint bound = listeners_.back().acceptor.local_endpoint();
    const std::string host = bound.address().to_string();
    return fmt::format("{}:{}", bound.address().is_v6() ? "[" + host + "]" : host, bound.port());
  }

  void start() {
    make_round();
    // An exception here leaves connections in no known state, so it ends the process.
    // NOLINTNEXTLINE(bugprone-exception-escape): for that reason.
    finished_ = std::async(std::launch::async, [this]() noexcept { context_.run(); });
  }

  bool drain(std::chrono::milliseconds timeout) {
    stop(&TcpConnection::drain);
    return finished_.wait_for(timeout) == std::future_status::ready;
  }

 private:
  struct Listener {
    Acceptor acceptor;
    asio::steady_timer retry_timer;
    ConversationFactory factory;
    size_t open_count = 0;
  };

  void make_round() {
    const auto now = Connection::Clock::now();
    for (const auto& connection : connections_) {
      connection->supervise(now);
    }
    round_timer_.expires_after(kBetweenRounds);
    round_timer_.async_wait([this](error_code /*error*/) {
      if (work_.owns_work()) {
        make_round();
      }
    });
  }

  void accept(Listener& listener) {
    listener.acceptor.async_accept([this, &listener](error_code error, Socket socket) {
      if (is_stopping_) {
        return;
      }
      if (error) {
        spdlog::warn("cannot accept a connection: {}", error.message());
        listener.retry_timer.expires_after(kAcceptRetryDelay);
        listener.retry_timer.async_wait([this, &listener](error_code) { accept(listener); });
        return;
      }
      adopt(std::move(socket), listener);
      accept(listener);
    });
  }

  void adopt(Socket socket, Listener& listener) {
    auto peer = std::make_unique<Peer>(Peer{address_of(socket)});
    Welcome welcome = listener.factory(*peer, listener.open_count);
    if (!welcome.conversation) {
      return;
    }

    // These fail only on a socket that is broken already, which the first read will find.
    error_code ignored;
    std::ignore = socket.set_option(tcp::no_delay(true), ignored);
    std::ignore = socket.set_option(Socket::keep_alive(true), ignored);

    const auto forget = [this, &listener](const std::shared_ptr<TcpConnection>& closed) {
      --listener.open_count;
      connections_.erase(closed);
      end_if_stopped();
    };
    const auto connection = std::make_shared<TcpConnection>(std::move(socket), std::move(peer),
                                                            std::move(welcome), pool_, forget);
    ++listener.open_count;
    connections_.insert(connection);
    connection->await(Connection::Need::kInput);
  }

  void stop(void (TcpConnection::*end)()) {
    asio::post(context_, [this, end] {
      is_stopping_ = true;
      for (Listener& listener : listeners_) {
        listener.acceptor.close();
      }
      for (const auto& connection : connections_) {
        (*connection.*end)();
      }
      end_if_stopped();
    });
  }

  void end_if_stopped() {
    if (is_stopping_ && connections_.empty()) {
      work_.reset();
      round_timer_.cancel();
    }
  }

  WorkerPool& pool_;
  asio::io_context context_{1};
  /// Keeps the loop alive while the only work is a task's.
  asio::executor_work_guard<Executor> work_{context_.get_executor()};
  asio::steady_timer round_timer_{context_};
  std::list<Listener> listeners_;
  std::unordered_set<std::shared_ptr<TcpConnection>> connections_;
  bool is_stopping_ = false;
  std::future<void> finished_;
};

Network::Network(WorkerPool& pool) : loop_(std::make_unique<Loop>(pool)) {}

Network::~Network() = default;

std::string Network::listen(const std::string& address, uint16_t port,
                            ConversationFactory factory) {
  return loop_->listen(address, port, std::move(factory));
}

void Network::start() {
  loop_->start();
}

bool Network::drain(std::chrono::milliseconds timeout) {
  return loop_->drain(timeout);
}

}  // namespace winnow
