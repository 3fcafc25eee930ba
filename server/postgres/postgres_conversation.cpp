#include "server/postgres/postgres_conversation.h"

namespace winnow::postgres {
namespace {

/// PostgreSQL's own limit.
constexpr size_t kMaxStartupBytes = 10'000;
constexpr char kNoEncryption = 'N';
constexpr char kEncryption = 'S';

/// Takes a length and the body that it covers, if they have arrived, after `skipped_bytes`.
std::optional<std::string_view> take_body(std::string_view& input, size_t skipped_bytes,
                                          size_t max_bytes, std::string_view setting = {}) {
  const size_t header_bytes = skipped_bytes + sizeof(uint32_t);
  if (input.size() < header_bytes) {
    return std::nullopt;
  }
  const auto length = MessageReader(input.substr(skipped_bytes)).integer<uint32_t>();
  if (length < sizeof(uint32_t) || length > max_bytes) {
    throw Error(sqlstate::kProtocolViolation, "invalid message length {}: {} is {} bytes", length,
                setting.empty() ? "the limit" : setting, max_bytes)
        .exceeding(length > max_bytes ? setting : "");
  }
  if (input.size() < skipped_bytes + length) {
    return std::nullopt;
  }
  const std::string_view body = input.substr(header_bytes, length - sizeof(uint32_t));
  input.remove_prefix(skipped_bytes + length);
  return body;
}

}  // namespace

Conversation::Next PostgresConversation::advance(std::string_view& input, std::string& output) {
  try {
    if (!queries_) {
      return authentication_ ? authenticate(input, output) : start_up(input, output);
    }
    const Next next = serve(input, output);
    message_memory_.resize(next == Next::kAwaitInput ? input.size() : 0);
    return next;
  } catch (...) {
    take_leave(current_error(), output);
    return Next::kClose;
  }
}

TimeLimit PostgresConversation::patience() const {
  if (!queries_) {
    return {limits_.login_timeout, "login_timeout"};
  }
  if (message_memory_.bytes() > 0 || queries_->awaits_copy_data()) {
    return {limits_.receive_timeout, "receive_timeout"};
  }
  // Until a Sync comes, there is a transaction too.
  if (!queries_->is_ready() || session_->has_open_work()) {
    return {session_->settings().values().idle_in_transaction_session_timeout,
            "idle_in_transaction_session_timeout", sqlstate::kIdleInTransactionTimeout};
  }
  return {};
}

void PostgresConversation::take_leave(const Error& reason, std::string& output) {
  services_.engine.note_failure(reason);
  write_fatal_error(reason, output);
}

Conversation::Next PostgresConversation::start_up(std::string_view& input, std::string& output) {
  const std::optional<std::string_view> body = take_body(input, 0, kMaxStartupBytes);
  if (!body) {
    return Next::kAwaitRequest;
  }

  MessageReader reader(*body);
  const auto code = reader.integer<uint32_t>();
  if (code == kCancelRequestCode) {
    services_.engine.activity().cancel({reader.integer<int32_t>(), reader.integer<int32_t>()});
    return Next::kClose;
  }
  if (code == kSslRequestCode || code == kGssRequestCode) {
    return answer_request_for_encryption(code, output);
  }
  begin_login(code, reader, output);
  return Next::kResume;
}

Conversation::Next PostgresConversation::answer_request_for_encryption(uint32_t code,
                                                                       std::string& output) {
  // A client tries GSSAPI and then TLS. More would let it stay for ever without logging in.
  if (peer_.is_encrypted || ++requests_for_encryption_ > 2) {
    throw Error(sqlstate::kProtocolViolation, "encryption has been negotiated already");
  }
  const bool agrees = code == kSslRequestCode && peer_.can_encrypt;
  output += agrees ? kEncryption : kNoEncryption;
  return agrees ? Next::kStartTls : Next::kResume;
}

void PostgresConversation::begin_login(uint32_t version, MessageReader& reader,
                                       std::string& output) {
  if (version >> 16 != kProtocolVersion >> 16) {
    throw not_supported(fmt::format("frontend protocol {}.{}", version >> 16, version & 0xFFFF));
  }
  const std::shared_ptr<const Settings> settings = services_.engine.settings();
  require_encryption(peer_, settings->tls);
  startup_ = Startup::parse(reader);
  if (version != kProtocolVersion || !startup_.protocol_options.empty()) {
    write_protocol_negotiation(startup_.protocol_options, output);
  }

  if (settings->users.empty()) {
    open_session(output);
  } else {
    authentication_.emplace(find_password_verifier(settings->users, startup_.user), peer_, output);
  }
}

Conversation::Next PostgresConversation::authenticate(std::string_view& input,
                                                      std::string& output) {
  if (input.starts_with(kTerminate)) {
    return Next::kClose;
  }
  if (!input.empty() && !input.starts_with(kPassword)) {
    throw Error(sqlstate::kProtocolViolation, "expected SASL response, got message type {}",
                static_cast<unsigned char>(input.front()));
  }
  const std::optional<std::string_view> body = take_body(input, 1, kMaxStartupBytes);
  if (!body) {
    return Next::kAwaitRequest;
  }

  const Authentication::Outcome outcome = authentication_->advance(*body, output);
  if (outcome == Authentication::Outcome::kRefused) {
    log_failed_login(services_.engine.settings()->users, startup_.user, peer_.address);
    throw Error(sqlstate::kInvalidPassword, "password authentication failed for user {}",
                quote_for_message(startup_.user));
  }
  if (outcome == Authentication::Outcome::kAccepted) {
    open_session(output);
  }
  return Next::kResume;
}

void PostgresConversation::open_session(std::string& output) {
  write_authentication_ok(output);
  seat_.emplace(services_.seats, Protocol::kPostgres, startup_.user,
                services_.engine.settings()->limits);
  const Login login{startup_.user, /*is_verified=*/authentication_.has_value()};
  Session& session = session_.emplace(
      services_.engine, Client{login, Protocol::kPostgres, peer_.address, peer_.interruption});
  for (const auto& [name, value] : startup_.settings) {
    session.settings().set_default(name, value);
  }
  session.sync();
  write_backend_key(session.key(), output);
  queries_.emplace(session).announce_ready(output);
}

Conversation::Next PostgresConversation::serve(std::string_view& input, std::string& output) {
  while (output.size() < kOutputPieceBytes) {
    if (queries_->is_running()) {
      if (queries_->resume(output)) {
        break;
      }
      continue;
    }
    if (input.empty()) {
      return queries_->is_ready() ? Next::kAwaitRequest : Next::kAwaitInput;
    }
    // An answer that the client may be waiting for does not wait behind its next request.
    if (queries_->is_ready() && !output.empty()) {
      break;
    }

    const char type = input.front();
    if (type != kTerminate && !QueryProtocol::accepts(type)) {
      throw Error(sqlstate::kProtocolViolation, "invalid frontend message type {}",
                  static_cast<unsigned char>(type));
    }
    const std::optional<std::string_view> body =
        take_body(input, 1, limits_.max_message_bytes, "max_message_bytes");
    if (!body) {
      return Next::kAwaitInput;
    }
    if (type == kTerminate) {
      return Next::kClose;
    }
    queries_->handle(type, *body, output);
    if (type == kFlush) {
      break;
    }
  }
  return Next::kResume;
}

}  // namespace winnow::postgres
