#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "server/http/exchange.h"
#include "server/http/gate.h"
#include "server/network/conversation.h"
#include "server/services.h"

namespace winnow::http {

/// One HTTP/1 connection. It takes requests in turn, each through head, body and answer.
class HttpConversation final : public Conversation {
 public:
  HttpConversation(const Services& services, const Peer& peer)
      : services_(services),
        limits_(services.engine.settings()->limits),
        counted_(services.metrics, Protocol::kHttp),
        gate_(services_, peer) {}

  Next advance(std::string_view& input, std::string& output) override;
  TimeLimit patience() const override;
  void take_leave(const Error& reason, std::string& output) override;

 private:
  Next proceed(std::string_view& input, std::string& output);
  void require_body_within_limit(uint64_t bytes) const;
  Next send(const Response& piece, std::string& output);
  Next fail(const Error& error, std::string& output);

  Services services_;
  LimitSettings limits_;
  CountedConnection counted_;
  Gate gate_;
  bool has_answered_ = false;
  // Of the request under way, if there is one.
  std::optional<MessageParser> parser_;
  std::optional<ResponseWriter> writer_;
  std::unique_ptr<Exchange> exchange_;
  uint64_t body_bytes_ = 0;
};

}  // namespace winnow::http
