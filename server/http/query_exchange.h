#pragma once

#include <memory>
#include <string>
#include <vector>

#include "server/http/exchange.h"
#include "server/http/result_writer.h"
#include "server/json.h"
#include "server/services.h"

namespace winnow::http {

/// GET and POST /query: one statement, in a session and a transaction of its own.
///
/// The status waits for the first piece of the result, so an error in a result smaller than that
/// is an ordinary error. A later one breaks the answer off.
class QueryExchange final : public Exchange {
 public:
  QueryExchange(const Request& request, const Services& services);

  void receive(std::string_view piece) override;
  Response respond() override;

 private:
  /// Sets sql_ from the body, and returns the parameters.
  std::vector<Json> read_body();
  void open_portal();
  Response run_command();
  /// Returns false at the end of the result.
  bool write_rows(std::string& out);
  Completion commit();
  Response fail(const Error& error);

  Session session_;
  size_t max_message_bytes_;
  MemoryReservation body_memory_;
  bool has_sql_in_url_;
  bool has_json_body_;
  bool reads_errors_in_body_;  ///< The client has said so, and a late error needs no break.
  ResultFormat format_ = ResultFormat::kJson;
  std::string body_;
  std::string sql_;

  std::unique_ptr<Portal> portal_;
  std::unique_ptr<ResultWriter> writer_;
  Batch batch_;
  size_t next_row_ = 0;
  bool has_begun_ = false;  ///< A piece has gone, and the status with it.
};

}  // namespace winnow::http
