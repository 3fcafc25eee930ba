#include "server/http/http_conversation.h"

#include <algorithm>

#include "core/numeric/number.h"
#include "core/text.h"
#include "server/http/routes.h"
#include "server/http/uploads/bulk_exchange.h"

namespace winnow::http {
namespace {

/// Under any other coding, neither the body's content nor its end would be known.
void require_known_framing(const MessageHead& head) {
  const auto coding = head.field("transfer-encoding");
  if (coding && !equals_ignoring_case(*coding, "chunked")) {
    throw not_supported("Transfer-Encoding " + quote_for_message(*coding));
  }
}

bool expects_continue(const MessageHead& head) {
  return head.is_version_1_1 &&
         equals_ignoring_case(head.field("expect").value_or(""), "100-continue");
}

}  // namespace

Conversation::Next HttpConversation::advance(std::string_view& input, std::string& output) {
  try {
    return proceed(input, output);
  } catch (...) {
    return fail(current_error(), output);
  }
}

TimeLimit HttpConversation::patience() const {
  // Between the requests of a client that has logged in, it waits as long as within a body, so that
  // a pool's connections stay open.
  const bool awaits_head = parser_ ? !exchange_ : !gate_.is_seated();
  return awaits_head ? TimeLimit{limits_.login_timeout, "login_timeout"}
                     : TimeLimit{limits_.receive_timeout, "receive_timeout"};
}

void HttpConversation::take_leave(const Error& reason, std::string& output) {
  if (parser_) {
    fail(reason, output);
  } else if (!has_answered_ || reason.exceeded_setting() == "send_timeout") {
    services_.engine.note_failure(reason);
  }
}

Conversation::Next HttpConversation::proceed(std::string_view& input, std::string& output) {
  if (!parser_) {
    // Some clients send a line break after a body.
    input.remove_prefix(std::min(input.find_first_not_of("\r\n"), input.size()));
    if (input.empty()) {
      return Next::kAwaitRequest;
    }
    parser_.emplace(MessageParser::Kind::kRequest);
  }

  if (!exchange_) {
    if (!parser_->read_head(input)) {
      return Next::kAwaitInput;
    }
    require_known_framing(parser_->head());
    writer_.emplace(parser_->head());
    Routing routing = route(parser_->head(), gate_, services_);
    if (const auto* response = std::get_if<Response>(&routing)) {
      return send(*response, output);
    }
    exchange_ = std::get<std::unique_ptr<Exchange>>(std::move(routing));
    body_bytes_ = 0;
    require_body_within_limit(
        try_parse_integer(parser_->head().field("content-length").value_or("")).value_or(0));
    if (expects_continue(parser_->head()) && !parser_->is_done()) {
      output += "HTTP/1.1 100 Continue\r\n\r\n";
    }
  }

  for (auto piece = parser_->read_body(input); !piece.empty(); piece = parser_->read_body(input)) {
    require_body_within_limit(body_bytes_ += piece.size());
    exchange_->receive(piece);
  }
  return parser_->is_done() ? send(exchange_->respond(), output) : Next::kAwaitInput;
}

void HttpConversation::require_body_within_limit(uint64_t bytes) const {
  if (limits_.max_body_bytes > 0 && bytes > limits_.max_body_bytes) {
    throw Error(sqlstate::kProgramLimitExceeded,
                "the body is larger than max_body_bytes, which is {} bytes", limits_.max_body_bytes)
        .with_hint("Nothing was written. Send it in several requests.")
        .exceeding("max_body_bytes");
  }
}

Conversation::Next HttpConversation::send(const Response& piece, std::string& output) {
  if (!parser_->is_done()) {
    writer_->close_afterwards();
  }
  writer_->write(piece, output);
  if (piece.ending == Response::Ending::kContinued) {
    return Next::kResume;
  }

  const bool keeps_alive = writer_->keeps_alive();
  has_answered_ = true;
  exchange_.reset();
  writer_.reset();
  parser_.reset();
  return keeps_alive ? Next::kResume : Next::kClose;
}

Conversation::Next HttpConversation::fail(const Error& error, std::string& output) {
  services_.engine.note_failure(error);
  if (!parser_ || (writer_ && writer_->has_begun())) {
    return Next::kClose;
  }
  if (!writer_) {
    writer_.emplace(parser_->head()).close_afterwards();
  }
  Response refusal = exchange_ ? exchange_->refuse(error) : error_response(error);
  if (would_drop_batch(parser_->head(), refusal.status)) {
    refusal.ending = Response::Ending::kBrokenOff;
  }
  return send(refusal, output);
}

}  // namespace winnow::http
