#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/error.h"

namespace winnow {

/// A long answer is sent in pieces of about this size, and the next is made only once the socket
/// has taken the last. That bounds the memory that a slow reader holds.
inline constexpr size_t kOutputPieceBytes = size_t{64} << 10;

/// Takes `count` bytes off the front of `buffer`, and gives back the memory of a large message.
void drop_consumed(std::string& buffer, size_t count);

/// How long a client may keep the server waiting.
struct TimeLimit {
  std::chrono::milliseconds time{0};  ///< 0 for ever.
  std::string_view setting = {};      ///< A literal.
  SqlState state = sqlstate::kConnectionFailure;

  Error expired() const;
};

/// The server's side of one connection, as a state machine on bytes: it knows no socket. It is made
/// on the network's thread, so its constructor must not wait. Everything else, the destructor too,
/// runs on the worker pool, one call at a time.
class Conversation {
 public:
  /// What is to happen once the output has been sent.
  enum class Next : uint8_t {
    kAwaitRequest,  ///< Nothing is under way, so a server that is stopping may close now.
    kAwaitInput,    ///< The client is part of the way through something.
    kResume,        ///< There is more to do without more input.
    kStartTls,      ///< What follows, in both directions, is TLS. Only if the peer can encrypt.
    kClose,
  };

  virtual ~Conversation() = default;

  /// Takes what it can use from the front of `input`, and appends to `output`. The next call sees
  /// the rest of the input again. An exception closes the connection.
  virtual Next advance(std::string_view& input, std::string& output) = 0;

  /// For the input that it now awaits. The time runs from the last output, from the last change of
  /// limit, or from the last kOutputPieceBytes of input. The first call is on the network's thread.
  virtual TimeLimit patience() const = 0;

  /// The last words to a client that is cut off.
  virtual void take_leave(const Error& reason, std::string& output) = 0;
};

}  // namespace winnow
