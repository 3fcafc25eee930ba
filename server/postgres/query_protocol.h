#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/postgres/parsed_statement.h"
#include "server/session/session.h"

namespace winnow::postgres {

/// The simple and extended query protocols: all that a connection does after start-up.
///
/// An error in a statement is answered here. Only one that must end the connection is thrown.
class QueryProtocol {
 public:
  /// `session` outlives it.
  explicit QueryProtocol(Session& session)
      : session_(session), statements_(session.named_statements()) {
    session.allow_copy();
    close_outdated_portals();
  }
  QueryProtocol(const QueryProtocol&) = delete;
  QueryProtocol& operator=(const QueryProtocol&) = delete;

  /// Whether a client may send a message of this type.
  static bool accepts(char type);

  /// Not while is_running().
  void handle(char type, std::string_view body, std::string& out);
  /// Whether a Query or Execute has more to send. Call resume until it has not.
  bool is_running() const {
    return !awaits_copy_data_ && (running_ != nullptr || script_.has_value());
  }
  /// Returns whether `out` must be sent before the next call.
  bool resume(std::string& out);

  bool awaits_copy_data() const { return awaits_copy_data_; }
  /// Whether nothing has come since the last ReadyForQuery.
  bool is_ready() const { return is_ready_; }
  /// ParameterStatus for each setting that has changed, then ReadyForQuery.
  void announce_ready(std::string& out);

 private:
  struct OpenPortal {
    SqlText sql;
    std::optional<Cursor> cursor;  ///< Absent for an empty query.
    uint64_t serial = UINT64_MAX;
  };

  /// The statements of a Query message.
  struct Script {
    std::vector<PreparedStatement> statements;
    size_t started = 0;
  };

  void handle_in_copy(char type, std::string_view body, std::string& out);
  void dispatch(char type, MessageReader& reader, std::string& out);
  void query(MessageReader& reader, std::string& out);
  void parse(MessageReader& reader, std::string& out);
  void bind(MessageReader& reader, std::string& out);
  void describe(MessageReader& reader, std::string& out);
  void execute(MessageReader& reader, std::string& out);
  void close(MessageReader& reader, std::string& out);

  void start_next_of_script(std::string& out);
  void start(Cursor& cursor, uint64_t row_limit);
  void run(std::string& out);
  /// Outside a transaction block, closes the portals and commits.
  void commit_unless_in_block();
  /// Those whose transaction has ended, or gone back to before them.
  void close_outdated_portals();
  void report(const Error& error, std::string& out);
  void write_notices(std::string& out);

  OpenPortal& find_portal(std::string_view name);

  Session& session_;
  NamedStatements& statements_;
  /// The unnamed one is under the empty name.
  std::map<std::string, OpenPortal, std::less<>> portals_;

  std::optional<Script> script_;
  Cursor* running_ = nullptr;      ///< In portals_.
  bool awaits_copy_data_ = false;  ///< For running_, which goes on after CopyDone.
  SqlText current_sql_;            ///< What the offset of an error would refer to.

  /// The last message was one that ReadyForQuery answers, whether it fails or not.
  bool owes_ready_ = false;
  bool is_skipping_to_sync_ = false;
  bool is_ready_ = false;

  std::vector<SettingInForce> reported_settings_;
  std::optional<uint64_t> reported_version_;
};

}  // namespace winnow::postgres
