#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "server/network/conversation.h"
#include "server/postgres/query_protocol.h"
#include "server/services.h"

namespace winnow::postgres {

/// One connection in PostgreSQL's protocol. It cuts the input into messages, answers those of
/// start-up, and hands the rest to a QueryProtocol.
class PostgresConversation final : public Conversation {
 public:
  explicit PostgresConversation(const Services& services)
      : services_(services), counted_(services.metrics, Protocol::kPostgres) {}

  Next advance(std::string_view& input, std::string& output) override;
  void take_leave(std::string& output) override;

 private:
  Next start_up(std::string_view& input, std::string& output);
  void open_session(uint32_t version, MessageReader& reader, std::string& output);
  Next serve(std::string_view& input, std::string& output);

  Services services_;
  CountedConnection counted_;
  // Both absent until start-up has ended.
  std::optional<RegisteredSession> session_;
  std::optional<QueryProtocol> queries_;
};

}  // namespace winnow::postgres
