#pragma once

#include <optional>

#include "server/network/conversation.h"
#include "server/postgres/authentication.h"
#include "server/postgres/query_protocol.h"
#include "server/postgres/startup.h"
#include "server/services.h"

namespace winnow::postgres {

/// One connection in PostgreSQL's protocol. It cuts the input into messages, answers those of
/// start-up, and hands the rest to a QueryProtocol.
class PostgresConversation final : public Conversation {
 public:
  PostgresConversation(const Services& services, const Peer& peer)
      : services_(services),
        peer_(peer),
        limits_(services.engine.settings()->limits),
        counted_(services.metrics, Protocol::kPostgres),
        message_memory_(services.engine.memory()) {}

  Next advance(std::string_view& input, std::string& output) override;
  TimeLimit patience() const override;
  void take_leave(const Error& reason, std::string& output) override;

 private:
  Next start_up(std::string_view& input, std::string& output);
  Next answer_request_for_encryption(uint32_t code, std::string& output);
  void begin_login(uint32_t version, MessageReader& reader, std::string& output);
  Next authenticate(std::string_view& input, std::string& output);
  void open_session(std::string& output);
  Next serve(std::string_view& input, std::string& output);

  Services services_;
  const Peer& peer_;
  LimitSettings limits_;
  CountedConnection counted_;

  int requests_for_encryption_ = 0;
  Startup startup_;
  std::optional<Authentication> authentication_;  ///< Never on a server without users.

  // All absent until start-up has ended.
  std::optional<Seats::Seat> seat_;
  std::optional<Session> session_;
  std::optional<QueryProtocol> queries_;

  MemoryReservation message_memory_;  ///< For the part of a message that has arrived, if any.
};

}  // namespace winnow::postgres
