#pragma once

#include <memory>
#include <optional>
#include <string>

#include "server/network/conversation.h"
#include "server/network/peer.h"
#include "server/network/tls.h"

namespace winnow {

/// Carries another conversation, in the clear until the client starts TLS: with its very first
/// byte, as on HTTPS, or where that conversation says so. The peer tells it which is the case.
class TlsConversation final : public Conversation {
 public:
  TlsConversation(std::unique_ptr<Conversation> inner, std::shared_ptr<const TlsContext> context,
                  Peer& peer)
      : inner_(std::move(inner)), context_(std::move(context)), peer_(peer) {
    peer.can_encrypt = true;
  }

  Next advance(std::string_view& input, std::string& output) override;
  TimeLimit patience() const override { return inner_->patience(); }
  void take_leave(const Error& reason, std::string& output) override;

 private:
  Next advance_encrypted(TlsStream& stream, std::string_view& input, std::string& output);

  std::unique_ptr<Conversation> inner_;
  std::shared_ptr<const TlsContext> context_;
  Peer& peer_;

  bool has_begun_ = false;
  std::optional<TlsStream> stream_;
  std::string plain_input_;
  size_t consumed_bytes_ = 0;
};

}  // namespace winnow
