#include "server/postgres/query_protocol.h"

#include <algorithm>
#include <utility>

#include "core/limits.h"

namespace winnow::postgres {
namespace {

constexpr char kTypes[] = {kQuery, kParse, kBind,         kDescribe, kExecute,  kClose,
                           kFlush, kSync,  kFunctionCall, kCopyData, kCopyDone, kCopyFail};

bool is_part_of_copy(char type) {
  return type == kCopyData || type == kCopyDone || type == kCopyFail;
}

bool ends_connection(const Error& error) {
  return error.state() == sqlstate::kAdminShutdown ||
         error.state() == sqlstate::kConnectionFailure ||
         error.state() == sqlstate::kInvalidAuthorization;
}

/// What a Describe or Close message is about.
struct Target {
  bool is_statement;
  std::string_view name;
};

Target read_target(MessageReader& reader) {
  const auto kind = reader.integer<uint8_t>();
  if (kind != 'S' && kind != 'P') {
    throw Error(sqlstate::kProtocolViolation, "invalid message subtype {}", kind);
  }
  const Target target{kind == 'S', reader.string()};
  reader.finish();
  return target;
}

}  // namespace

bool QueryProtocol::accepts(char type) {
  return std::string_view(kTypes, sizeof(kTypes)).find(type) != std::string_view::npos;
}

void QueryProtocol::handle(char type, std::string_view body, std::string& out) {
  if (awaits_copy_data_) {
    handle_in_copy(type, body, out);
    return;
  }
  // A client goes on sending its data until it learns that the COPY has failed.
  if (is_part_of_copy(type) || (is_skipping_to_sync_ && type != kSync)) {
    return;
  }
  is_skipping_to_sync_ = false;
  is_ready_ = is_ready_ && type == kFlush;
  owes_ready_ = type == kQuery || type == kSync || type == kFunctionCall;
  current_sql_.reset();
  try {
    MessageReader reader(body);
    dispatch(type, reader, out);
  } catch (...) {
    report(current_error(), out);
  }
}

bool QueryProtocol::resume(std::string& out) {
  try {
    if (!running_) {
      start_next_of_script(out);
    }
    run(out);
  } catch (...) {
    report(current_error(), out);
  }
  return running_ != nullptr;
}

void QueryProtocol::announce_ready(std::string& out) {
  const SessionSettings& settings = session_.settings();
  if (std::exchange(reported_version_, settings.version()) != settings.version()) {
    const auto earlier = std::exchange(reported_settings_, settings.reported());
    for (size_t index = 0; index < reported_settings_.size(); ++index) {
      if (earlier.empty() || earlier[index].value != reported_settings_[index].value) {
        write_parameter_status(reported_settings_[index], out);
      }
    }
  }
  write_ready_for_query(session_.transaction_status(), out);
  current_sql_.reset();
  is_ready_ = true;
}

void QueryProtocol::handle_in_copy(char type, std::string_view body, std::string& out) {
  // Clients send these after an Execute without knowing that it starts a COPY.
  if (type == kFlush || type == kSync) {
    return;
  }
  // The client has lost track of the conversation, so this ends the connection.
  if (!is_part_of_copy(type)) {
    throw Error(sqlstate::kProtocolViolation, "unexpected message type {} during COPY from stdin",
                type);
  }

  try {
    if (type == kCopyData) {
      running_->receive(body);
    } else if (type == kCopyDone) {
      awaits_copy_data_ = false;
    } else {
      throw Error(sqlstate::kQueryCanceled, "COPY from stdin failed: {}",
                  quote_for_message(MessageReader(body).string()));
    }
  } catch (...) {
    report(current_error(), out);
  }
}

void QueryProtocol::dispatch(char type, MessageReader& reader, std::string& out) {
  switch (type) {
    case kQuery:
      query(reader, out);
      break;
    case kParse:
      parse(reader, out);
      break;
    case kBind:
      bind(reader, out);
      break;
    case kDescribe:
      describe(reader, out);
      break;
    case kExecute:
      execute(reader, out);
      break;
    case kClose:
      close(reader, out);
      break;
    case kSync:
      reader.finish();
      commit_unless_in_block();
      announce_ready(out);
      break;
    case kFunctionCall:
      throw not_supported("the function call protocol");
    default:
      // Output is never held back for a Flush.
      break;
  }
}

void QueryProtocol::query(MessageReader& reader, std::string& out) {
  current_sql_ = std::make_shared<const std::string>(reader.string());
  reader.finish();
  statements_.remove("");
  portals_.erase("");

  std::vector<PreparedStatement> statements = session_.prepare(*current_sql_);
  if (statements.empty()) {
    commit_unless_in_block();
    write_signal(Signal::kEmptyQuery, out);
    announce_ready(out);
  } else {
    if (statements.size() > 1) {
      session_.begin_script();
    }
    script_ = Script{std::move(statements)};
  }
}

void QueryProtocol::parse(MessageReader& reader, std::string& out) {
  const std::string_view name = reader.string();
  if (name.empty()) {
    statements_.remove("");
  }
  current_sql_ = std::make_shared<const std::string>(reader.string());
  statements_.add(name, parse_statement(session_, current_sql_, reader));
  write_signal(Signal::kParseComplete, out);
}

void QueryProtocol::bind(MessageReader& reader, std::string& out) {
  const std::string_view name = reader.string();
  const std::shared_ptr<const NamedStatement> statement = statements_.find(reader.string());
  if (name.empty()) {
    portals_.erase("");
  } else if (portals_.size() >= limits::kMaxOpenCursors) {
    throw Error(sqlstate::kProgramLimitExceeded, "a session can have at most {} open portals",
                limits::kMaxOpenCursors);
  } else if (portals_.contains(name) || session_.cursors().find(name)) {
    throw Error(sqlstate::kDuplicateCursor, "portal {} already exists", quote_for_message(name));
  }
  current_sql_ = statement->sql;
  portals_.emplace(name, OpenPortal{current_sql_, bind_statement(*statement, session_, reader),
                                    session_.next_serial()});
  write_signal(Signal::kBindComplete, out);
}

void QueryProtocol::describe(MessageReader& reader, std::string& out) {
  const Target target = read_target(reader);
  if (target.is_statement) {
    describe_statement(*statements_.find(target.name), out);
  } else if (const SqlCursor* declared = session_.cursors().find(target.name);
             declared && !portals_.contains(target.name)) {
    write_row_description(declared->columns(), {}, out);
  } else if (const OpenPortal& portal = find_portal(target.name); portal.cursor) {
    portal.cursor->describe(out);
  } else {
    write_signal(Signal::kNoData, out);
  }
}

void QueryProtocol::execute(MessageReader& reader, std::string& out) {
  const std::string_view name = reader.string();
  const auto row_limit = reader.integer<int32_t>();
  reader.finish();
  if (!portals_.contains(name) && session_.cursors().find(name)) {
    throw not_supported("an Execute message for a cursor").with_hint("Use FETCH.");
  }
  if (OpenPortal& portal = find_portal(name); portal.cursor) {
    current_sql_ = portal.sql;
    // It may have rows in hand, for which it would not ask its statement.
    if (portal.cursor->returns_rows() &&
        session_.transaction_status() == TransactionStatus::kFailed) {
      throw failed_transaction();
    }
    start(*portal.cursor, std::max(row_limit, 0));
  } else {
    write_signal(Signal::kEmptyQuery, out);
  }
}

void QueryProtocol::close(MessageReader& reader, std::string& out) {
  const Target target = read_target(reader);
  if (target.is_statement) {
    statements_.remove(target.name);
  } else {
    portals_.erase(std::string(target.name));
    session_.cursors().close(target.name);
  }
  write_signal(Signal::kCloseComplete, out);
}

void QueryProtocol::start_next_of_script(std::string& out) {
  std::unique_ptr<Portal> portal = session_.bind(script_->statements[script_->started++], {});
  const bool returns_rows = portal->columns().has_value();
  Formats formats = portal->is_binary() ? Formats{{Format::kBinary}} : Formats();
  Cursor& cursor = portals_[""].cursor.emplace(std::move(portal), std::move(formats));
  if (returns_rows) {
    cursor.describe(out);
  }
  start(cursor, 0);
}

void QueryProtocol::start(Cursor& cursor, uint64_t row_limit) {
  cursor.start_run(row_limit);
  running_ = &cursor;
}

void QueryProtocol::run(std::string& out) {
  const Cursor::Stop stop = running_->run(session_.settings().time_zone(), out);
  write_notices(out);
  awaits_copy_data_ = stop == Cursor::Stop::kAwaitsCopyData;
  if (stop == Cursor::Stop::kMustSend || awaits_copy_data_) {
    return;
  }
  const Cursor& cursor = *std::exchange(running_, nullptr);
  if (stop == Cursor::Stop::kRowLimit) {
    write_signal(Signal::kPortalSuspended, out);
    return;
  }

  const std::string tag = cursor.tag();
  close_outdated_portals();
  if (script_) {
    portals_.erase("");
  }
  if (!script_ || script_->started < script_->statements.size()) {
    write_command_complete(tag, out);
    return;
  }

  // The last CommandComplete of a Query tells the client that its changes are durable.
  script_.reset();
  commit_unless_in_block();
  write_command_complete(tag, out);
  announce_ready(out);
}

void QueryProtocol::commit_unless_in_block() {
  if (session_.transaction_status() == TransactionStatus::kIdle) {
    portals_.clear();
  }
  session_.sync();
  close_outdated_portals();
}

void QueryProtocol::close_outdated_portals() {
  if (const std::optional<uint64_t> after = session_.take_closed_serials()) {
    std::erase_if(portals_, [&](const auto& entry) { return entry.second.serial > *after; });
  }
}

void QueryProtocol::report(const Error& error, std::string& out) {
  std::erase_if(portals_, [failed = std::exchange(running_, nullptr)](const auto& entry) {
    return entry.first.empty() || (entry.second.cursor && &*entry.second.cursor == failed);
  });
  awaits_copy_data_ = false;
  script_.reset();
  session_.fail();
  close_outdated_portals();
  if (ends_connection(error)) {
    throw Error(error);
  }

  session_.engine().note_failure(error);
  write_notices(out);
  write_error(error, current_sql_ ? *current_sql_ : std::string_view(), out);
  if (owes_ready_) {
    announce_ready(out);
  } else {
    is_skipping_to_sync_ = true;
  }
}

void QueryProtocol::write_notices(std::string& out) {
  for (const Notice& notice : session_.take_notices()) {
    write_notice(notice, out);
  }
}

QueryProtocol::OpenPortal& QueryProtocol::find_portal(std::string_view name) {
  const auto found = portals_.find(name);
  if (found == portals_.end()) {
    throw Error(sqlstate::kInvalidCursorName, "portal {} does not exist", quote_for_message(name));
  }
  return found->second;
}

}  // namespace winnow::postgres
