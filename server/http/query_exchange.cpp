#include "server/http/query_exchange.h"

#include <utility>

#include "core/limits.h"
#include "server/http/json_parameters.h"
#include "server/network/conversation.h"

namespace winnow::http {

QueryExchange::QueryExchange(const Request& request, const Services& services)
    : session_(services.engine, request.client),
      max_message_bytes_(services.engine.settings()->limits.max_message_bytes),
      body_memory_(services.engine.memory()),
      has_sql_in_url_(request.head.method == "GET"),
      has_json_body_(request.media_type() == kJsonType),
      reads_errors_in_body_(request.head.field("prefer") == "error-in-body") {
  for (const auto& [name, value] : request.target.parameters) {
    if (name == "format") {
      format_ = parse_result_format(value);
    } else if (name != "sql") {
      session_.settings().set_default(name, value);
    } else if (has_sql_in_url_) {
      sql_ = value;
    } else {
      throw Error(sqlstate::kInvalidParameterValue, "POST takes its SQL in the body, not the URL");
    }
  }
  if (has_sql_in_url_) {
    session_.forbid_writes();
  }
}

void QueryExchange::receive(std::string_view piece) {
  if (has_sql_in_url_) {
    throw Error(sqlstate::kInvalidParameterValue, "GET takes its SQL in ?sql=, not in a body");
  }
  if (body_.size() + piece.size() > limits::kMaxStatementBytes) {
    throw Error(sqlstate::kProgramLimitExceeded, "the body of a query can have at most {} bytes",
                limits::kMaxStatementBytes);
  }
  if (body_.size() + piece.size() > max_message_bytes_) {
    throw Error(sqlstate::kProgramLimitExceeded,
                "the body of the query is larger than max_message_bytes, which is {} bytes",
                max_message_bytes_)
        .exceeding("max_message_bytes");
  }
  body_memory_.grow(piece.size());
  body_ += piece;
}

Response QueryExchange::respond() {
  try {
    Response piece;
    if (!has_begun_) {
      open_portal();
      if (!portal_->columns()) {
        return run_command();
      }
      writer_ = ResultWriter::make(format_, session_.settings().time_zone());
      piece.content_type = writer_->content_type();
      writer_->begin(*portal_->columns(), piece.body);
    }

    if (write_rows(piece.body)) {
      piece.ending = Response::Ending::kContinued;
    } else {
      const Completion completion = commit();
      writer_->end(completion, session_.take_notices(), piece.body);
    }
    has_begun_ = true;
    return piece;
  } catch (...) {
    return fail(current_error());
  }
}

std::vector<Json> QueryExchange::read_body() {
  if (!has_json_body_) {
    sql_ = std::move(body_);
    return {};
  }
  std::vector<Json> parameters;
  for (Json& member : Json::parse_object(body_).items) {
    if (member.name == "sql" && member.kind == Json::Kind::kString) {
      sql_ = std::move(member.text);
    } else if (member.name == "params" &&
               (member.kind == Json::Kind::kArray || member.kind == Json::Kind::kNull)) {
      parameters = std::move(member.items);
    } else {
      throw Error(sqlstate::kInvalidParameterValue, "invalid member {} in the request",
                  quote_for_message(member.name))
          .with_hint(R"(It has a string "sql", and may have an array "params".)");
    }
  }
  return parameters;
}

void QueryExchange::open_portal() {
  const std::vector<Json> parameters = has_sql_in_url_ ? std::vector<Json>() : read_body();
  const std::vector<PreparedStatement> statements = session_.prepare(sql_);
  if (statements.size() != 1) {
    throw Error(sqlstate::kSyntaxError, "a request must have one statement, not {}",
                statements.size());
  }
  const PreparedStatement& statement = statements.front();
  portal_ = session_.bind(statement, bind_json_parameters(session_, statement, parameters));
}

Response QueryExchange::run_command() {
  while (portal_->fetch()) {
    // Its notices must wait for the answer.
  }
  const Completion completion = commit();
  Response response;
  response.body = command_answer(completion, session_.take_notices());
  return response;
}

bool QueryExchange::write_rows(std::string& out) {
  while (out.size() < kOutputPieceBytes) {
    if (next_row_ == batch_.row_count) {
      batch_ = portal_->fetch().value_or(Batch());
      next_row_ = 0;
    }
    if (batch_.row_count == 0) {
      return false;
    }
    writer_->write_row(batch_, next_row_++, out);
  }
  return true;
}

Completion QueryExchange::commit() {
  if (session_.transaction_status() != TransactionStatus::kIdle) {
    throw not_supported("a transaction block over HTTP")
        .with_hint("Each request is its own transaction. Use the PostgreSQL port for longer ones.");
  }
  Completion completion = portal_->completion();
  portal_.reset();
  session_.sync();
  return completion;
}

Response QueryExchange::fail(const Error& error) {
  session_.engine().note_failure(error);
  portal_.reset();
  session_.fail();
  if (!has_begun_) {
    return error_response(error, sql_);
  }
  Response piece;
  piece.ending = reads_errors_in_body_ ? Response::Ending::kComplete : Response::Ending::kBrokenOff;
  writer_->break_off(error, sql_, piece.body);
  return piece;
}

}  // namespace winnow::http
