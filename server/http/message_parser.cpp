#include "server/http/message_parser.h"

#include <algorithm>
#include <limits>

#include <boost/beast/http/basic_parser.hpp>

#include "core/error.h"
#include "core/text.h"

namespace winnow::http {
namespace {

namespace beast = boost::beast;
using beast::error_code;

/// The most that is held while waiting for the end of a head, a chunk's header or a trailer. It
/// bounds the statement of a GET.
constexpr uint32_t kMaxHeadBytes = 64 << 10;

}  // namespace

std::optional<std::string_view> MessageHead::field(std::string_view name) const {
  const auto found = std::ranges::find(fields, name, &Fields::value_type::first);
  return found == fields.end() ? std::nullopt : std::optional<std::string_view>(found->second);
}

class MessageParser::Reader {
 public:
  virtual ~Reader() = default;

  /// Reads one part of the message. Returns false if it needs more input for that.
  virtual bool step(std::string_view& input) = 0;

  MessageHead head;
  std::string_view piece;
  bool has_head = false;
  bool has_ended = false;
};

template <bool IsRequest>
class MessageParser::BeastReader final : public Reader, beast::http::basic_parser<IsRequest> {
 public:
  BeastReader() {
    this->header_limit(kMaxHeadBytes);
    this->body_limit(std::numeric_limits<uint64_t>::max());
  }

  bool step(std::string_view& input) override {
    // Beast asserts, wrongly, that an empty chunked body does not arrive in parts.
    constexpr std::string_view kEmptyChunkedBody = "0\r\n\r\n";
    const bool may_be_empty = has_head && this->chunked() && !has_chunk_ && input.starts_with('0');
    if (input.size() < (may_be_empty ? kEmptyChunkedBody.size() : 1)) {
      return false;
    }
    error_code error;
    input.remove_prefix(this->put(boost::asio::const_buffer(input.data(), input.size()), error));
    if (error == beast::http::error::need_more) {
      if (input.size() <= kMaxHeadBytes) {
        return false;
      }
      error = beast::http::error::header_limit;
    }
    if (error) {
      throw Error(sqlstate::kProtocolViolation, "malformed HTTP message: {}", error.message());
    }

    if (!has_head && this->is_header_done()) {
      has_head = true;
      head.keeps_alive = this->keep_alive();
    }
    has_ended = this->is_done();
    return true;
  }

 private:
  using Text = beast::string_view;

  void on_request_impl(beast::http::verb /*verb*/, Text method, Text target, int version,
                       error_code& /*error*/) override {
    head.method = method;
    head.target = target;
    head.is_version_1_1 = version >= 11;
  }

  void on_response_impl(int status, Text /*reason*/, int /*version*/,
                        error_code& /*error*/) override {
    head.status = status;
  }

  void on_field_impl(beast::http::field /*field*/, Text name, Text value,
                     error_code& /*error*/) override {
    if (has_head) {
      return;  // A trailer.
    }
    std::string lower_name = to_lower(std::string_view(name));
    const auto earlier = std::ranges::find(head.fields, lower_name, &Fields::value_type::first);
    if (earlier == head.fields.end()) {
      head.fields.emplace_back(std::move(lower_name), value);
    } else {
      earlier->second.append(", ").append(value);
    }
  }

  size_t on_body_impl(Text body, error_code& /*error*/) override {
    piece = body;
    return body.size();
  }

  size_t on_chunk_body_impl(uint64_t /*remaining*/, Text body, error_code& error) override {
    return on_body_impl(body, error);
  }

  void on_header_impl(error_code& /*error*/) override {}
  void on_body_init_impl(const boost::optional<uint64_t>& /*length*/,
                         error_code& /*error*/) override {}
  void on_chunk_header_impl(uint64_t /*size*/, Text /*extensions*/,
                            error_code& /*error*/) override {
    has_chunk_ = true;
  }
  void on_finish_impl(error_code& /*error*/) override {}

  bool has_chunk_ = false;
};

MessageParser::MessageParser(Kind kind) {
  if (kind == Kind::kRequest) {
    reader_ = std::make_unique<BeastReader<true>>();
  } else {
    reader_ = std::make_unique<BeastReader<false>>();
  }
}

MessageParser::~MessageParser() = default;

bool MessageParser::read_head(std::string_view& input) {
  while (!reader_->has_head && reader_->step(input)) {
  }
  return reader_->has_head;
}

const MessageHead& MessageParser::head() const {
  return reader_->head;
}

std::string_view MessageParser::read_body(std::string_view& input) {
  while (reader_->piece.empty() && !reader_->has_ended && reader_->step(input)) {
  }
  return std::exchange(reader_->piece, {});
}

bool MessageParser::is_done() const {
  return reader_->has_ended;
}

}  // namespace winnow::http
