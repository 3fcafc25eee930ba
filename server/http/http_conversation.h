#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "server/http/exchange.h"
#include "server/network/conversation.h"
#include "server/services.h"

namespace winnow::http {

/// One HTTP/1 connection. It takes requests in turn, each through head, body and answer.
class HttpConversation final : public Conversation {
 public:
  explicit HttpConversation(const Services& services)
      : services_(services), counted_(services.metrics, Protocol::kHttp) {}

  Next advance(std::string_view& input, std::string& output) override;
  void take_leave(std::string& output) override;

 private:
  Next proceed(std::string_view& input, std::string& output);
  Next send(const Response& piece, std::string& output);
  Next fail(const Error& error, std::string& output);

  Services services_;
  CountedConnection counted_;
  // Of the request under way, if there is one.
  std::optional<MessageParser> parser_;
  std::optional<ResponseWriter> writer_;
  std::unique_ptr<Exchange> exchange_;
};

}  // namespace winnow::http
