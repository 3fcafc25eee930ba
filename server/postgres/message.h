#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <string>
#include <string_view>

#include "core/error.h"

/// The framing of PostgreSQL's protocol, version 3: big-endian integers, strings that end in NUL,
/// and messages of a type byte, a 32-bit length that counts itself, and a body.
namespace winnow::postgres {

// The types of the messages that a client sends. The server's CopyData and CopyDone are the same.
inline constexpr char kQuery = 'Q';
inline constexpr char kParse = 'P';
inline constexpr char kBind = 'B';
inline constexpr char kDescribe = 'D';
inline constexpr char kExecute = 'E';
inline constexpr char kClose = 'C';
inline constexpr char kFlush = 'H';
inline constexpr char kSync = 'S';
inline constexpr char kFunctionCall = 'F';
inline constexpr char kCopyData = 'd';
inline constexpr char kCopyDone = 'c';
inline constexpr char kCopyFail = 'f';
inline constexpr char kPassword = 'p';
inline constexpr char kTerminate = 'X';

template <std::integral T>
void store_integer(T value, char* destination) {
  for (size_t index = 0; index < sizeof(T); ++index) {
    destination[index] = static_cast<char>(value >> (8 * (sizeof(T) - 1 - index)));
  }
}

template <std::integral T>
void append_integer(T value, std::string& out) {
  char bytes[sizeof(T)];
  store_integer(value, bytes);
  out.append(bytes, sizeof(T));
}

/// The length that stands for NULL.
inline constexpr int32_t kNullLength = -1;

/// Appends what `append_content()` does, after its length.
template <typename Function>
void append_with_length(std::string& out, Function append_content) {
  const size_t start = out.size();
  append_integer<int32_t>(0, out);
  append_content();
  store_integer(static_cast<int32_t>(out.size() - start - sizeof(int32_t)), &out[start]);
}

/// Takes fields from the front of bytes that a client sent. Throws if they are not there.
class MessageReader {
 public:
  explicit MessageReader(std::string_view bytes, SqlState state = sqlstate::kProtocolViolation)
      : rest_(bytes), state_(state) {}

  template <std::integral T>
  T integer() {
    uint64_t value = 0;
    for (const char byte : bytes(sizeof(T))) {
      value = value << 8 | static_cast<unsigned char>(byte);
    }
    return static_cast<T>(value);
  }

  char byte() { return bytes(1).front(); }
  std::string_view bytes(size_t count);
  std::string_view string();
  std::string_view rest() { return bytes(rest_.size()); }
  /// Throws if anything is left.
  void finish() const;

 private:
  std::string_view rest_;
  SqlState state_;
};

/// Appends one message, which is complete when the writer is destroyed. If that is by an
/// exception, the message is taken back, so that an ErrorResponse can follow.
class MessageWriter {
 public:
  MessageWriter(std::string& out, char type);
  MessageWriter(const MessageWriter&) = delete;
  MessageWriter& operator=(const MessageWriter&) = delete;
  ~MessageWriter();

  template <std::integral T>
  MessageWriter& integer(T value) {
    append_integer(value, out_);
    return *this;
  }

  MessageWriter& byte(char value) { return integer(value); }
  /// Stops at a NUL in `text`, after which the client would read the rest as other fields.
  MessageWriter& string(std::string_view text);

 private:
  std::string& out_;
  size_t start_;
  int earlier_exceptions_ = std::uncaught_exceptions();
};

}  // namespace winnow::postgres
