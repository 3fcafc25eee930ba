#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace winnow::http {

using Fields = std::vector<std::pair<std::string, std::string>>;

/// What comes before the body of a request or a response.
struct MessageHead {
  std::string method;  ///< Of a request.
  std::string target;  ///< Of a request.
  int status = 0;      ///< Of a response.
  bool is_version_1_1 = true;
  bool keeps_alive = false;
  Fields fields;  ///< Names are in lower case, and the values of a repeated one are joined.

  std::optional<std::string_view> field(std::string_view name) const;
};

/// Reads one HTTP/1 message from bytes that arrive in pieces. Each call takes what it can use from
/// the front of `input`; the next must begin with the rest. Throws 08P01 for what is not HTTP.
class MessageParser {
 public:
  enum class Kind : uint8_t { kRequest, kResponse };

  explicit MessageParser(Kind kind);
  ~MessageParser();

  /// Returns whether the head is complete.
  bool read_head(std::string_view& input);
  const MessageHead& head() const;

  /// The next piece of the body, as a part of `input`. Empty if more is needed, or at the end.
  std::string_view read_body(std::string_view& input);
  bool is_done() const;

 private:
  class Reader;
  template <bool IsRequest>
  class BeastReader;

  std::unique_ptr<Reader> reader_;
};

}  // namespace winnow::http
