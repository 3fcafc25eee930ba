#include "server/network/tls_conversation.h"

#include <utility>

#include <spdlog/spdlog.h>

namespace winnow {
namespace {

/// The type of a record of TLS's handshake. No request of either protocol begins with it.
constexpr char kHandshakeRecord = 0x16;

}  // namespace

Conversation::Next TlsConversation::advance(std::string_view& input, std::string& output) {
  if (!input.empty() && !std::exchange(has_begun_, true) && input.front() == kHandshakeRecord) {
    stream_.emplace(*context_);
  }
  if (stream_) {
    try {
      return advance_encrypted(*stream_, input, output);
    } catch (const Error& error) {
      spdlog::info("closing a connection from {}: {}", peer_.address, error.message());
      return Next::kClose;
    }
  }

  const Next next = inner_->advance(input, output);
  if (next != Next::kStartTls) {
    return next;
  }
  // Input that has arrived already goes to the handshake too, so none can pass for encrypted.
  stream_.emplace(*context_);
  return Next::kResume;
}

Conversation::Next TlsConversation::advance_encrypted(TlsStream& stream, std::string_view& input,
                                                      std::string& output) {
  stream.receive(std::exchange(input, {}), plain_input_, output);
  if (!peer_.is_encrypted) {
    if (!stream.is_established()) {
      return Next::kAwaitRequest;
    }
    peer_.is_encrypted = true;
    peer_.certificate_hash = stream.certificate_hash();
  }

  std::string_view unread = std::string_view(plain_input_).substr(consumed_bytes_);
  std::string plain_output;
  const Next next = inner_->advance(unread, plain_output);
  consumed_bytes_ = plain_input_.size() - unread.size();
  if (next != Next::kResume) {
    drop_consumed(plain_input_, std::exchange(consumed_bytes_, 0));
  }

  stream.send(plain_output, output);
  if (next == Next::kClose) {
    stream.close(output);
  }
  return next;
}

void TlsConversation::take_leave(const Error& reason, std::string& output) {
  std::string plain_output;
  inner_->take_leave(reason, stream_ ? plain_output : output);
  if (peer_.is_encrypted) {
    stream_->send(plain_output, output);
    stream_->close(output);
  }
}

}  // namespace winnow
