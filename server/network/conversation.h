#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace winnow {

/// A long answer is sent in pieces of about this size, and the next is made only once the socket
/// has taken the last. That bounds the memory that a slow reader holds.
inline constexpr size_t kOutputPieceBytes = size_t{64} << 10;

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
    kClose,
  };

  virtual ~Conversation() = default;

  /// Takes what it can use from the front of `input`, and appends to `output`. The next call sees
  /// the rest of the input again. An exception closes the connection.
  virtual Next advance(std::string_view& input, std::string& output) = 0;

  /// The last words to a client that is cut off because the server is stopping.
  virtual void take_leave(std::string& output) = 0;
};

}  // namespace winnow
