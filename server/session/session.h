#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/error.h"
#include "executor/interruption.h"
#include "server/session/engine.h"
#include "server/session/portal.h"
#include "server/session/session_settings.h"
#include "server/session/sql_cursor.h"
#include "server/session/transaction_block.h"

namespace winnow {

namespace ast {
struct Statement;
}

/// A parsed statement. Offsets in its errors refer to the whole text that it was prepared from. It
/// must not outlive its session.
using PreparedStatement = std::shared_ptr<const ast::Statement>;

struct Description {
  std::vector<Type> parameter_types;
  ResultColumns columns;
};

/// Drivers know this 0A000, and prepare the statement again.
inline constexpr std::string_view kStalePlanMessage = "cached plan must not change result type";

/// What PREPARE, or the protocol's Parse, keeps under a name.
struct NamedStatement {
  std::shared_ptr<const std::string> sql;  ///< What offsets refer to. Null for PREPARE.
  PreparedStatement statement;             ///< Null for an empty query.
  Description description;
  /// A client hears back the types that it declared, even where two are one type here.
  std::vector<uint32_t> parameter_oids;

  /// Throws 0A000 if the tables have changed so that the result would not be as described.
  void require_columns(const ResultColumns& columns) const;
};

/// A session's prepared statements. The protocol's unnamed one has the empty name.
class NamedStatements {
 public:
  /// Throws 42P05 if the name is taken.
  void add(std::string_view name, NamedStatement statement);
  /// Throws 26000 if there is none.
  std::shared_ptr<const NamedStatement> find(std::string_view name) const;
  void remove(std::string_view name) { statements_.erase(std::string(name)); }
  const auto& all() const { return statements_; }
  /// But for the unnamed one.
  void remove_all() { statements_.erase(statements_.upper_bound(""), statements_.end()); }

 private:
  std::map<std::string, std::shared_ptr<const NamedStatement>, std::less<>> statements_;
};

/// A message that does not end the statement.
struct Notice {
  std::string_view severity;  ///< "NOTICE" or "WARNING".
  SqlState state;
  std::string message;
};

/// One client's conversation with the engine; both protocols sit on it. One thread at a time may
/// use it, and never one of Asio's, since any call (the destructor too) may wait for the disk.
///
/// Outside BEGIN and COMMIT, the statements between one sync and the next form a transaction.
/// So the caller's loop is: prepare, bind, fetch to the end, sync, and only then acknowledge. If
/// anything throws on the way, in the session or in the caller, it calls fail.
class Session {
 public:
  /// Throws 28000 if the settings do not admit the client.
  explicit Session(Engine& engine, Client client = {});

  /// The statements in `sql`: none if it is empty.
  std::vector<PreparedStatement> prepare(std::string_view sql);
  /// Types that are kUnknown in `declared_types`, or lie past its end, are inferred.
  Description describe(const PreparedStatement& statement, std::span<const Type> declared_types);
  /// `parameters` have the types that describe gave. The statement is planned against the tables
  /// as they are now, so the portal's columns may differ from an earlier description.
  std::unique_ptr<Portal> bind(const PreparedStatement& statement, std::vector<Value> parameters);

  /// Outside a transaction block, commits what the statements since the last sync did.
  void sync();
  /// Rolls that back instead or, inside a block, leaves the block failed.
  void fail();
  TransactionStatus transaction_status() const { return block_.status(); }

  /// Whether a transaction block or a cursor is open.
  bool has_open_work() const {
    return block_.status() != TransactionStatus::kIdle || !cursors_.all().empty();
  }

  // A portal must not outlive the work that it was bound against. It takes a serial number when it
  // is made, and must be closed once take_closed_serials gives a lower one.
  uint64_t next_serial() { return block_.next_serial(); }
  std::optional<uint64_t> take_closed_serials() {
    return std::exchange(closed_after_, std::nullopt);
  }

  /// Until the next sync or fail, the statements are several that came as one text.
  void begin_script() { is_in_script_ = true; }

  /// Makes every statement that would write fail with 25006.
  void forbid_writes() { writes_forbidden_ = true; }
  /// For a protocol that can carry the data of COPY, which otherwise fails with 0A000.
  void allow_copy() { copy_allowed_ = true; }

  /// Any thread may use it to end the running statement.
  Interruption& interruption() { return *client_.interruption; }
  SessionKey key() const { return listed_.key(); }
  Engine& engine() { return engine_; }

  SessionSettings& settings() { return block_.settings(); }
  const SessionSettings& settings() const { return block_.settings(); }
  /// As SET does, or RESET without a value.
  void change_setting(std::string_view name, std::optional<std::string_view> value, bool is_local);
  /// The session's or the server's.
  std::optional<SettingInForce> find_setting(std::string_view name) const;
  std::vector<SettingInForce> list_settings() const;

  /// Unless client_min_messages holds it back.
  void notify(Notice notice);
  std::vector<Notice> take_notices() { return std::exchange(notices_, {}); }

  NamedStatements& named_statements() { return named_statements_; }
  SqlCursors& cursors() { return cursors_; }

 private:
  friend class StatementControl;
  friend class StatementRunner;

  Reader as_reader(uint64_t commit_number, std::optional<std::vector<TableId>> tables);
  /// Drops the transaction's snapshot if it can, and otherwise lists the session as its reader.
  void let_go();

  /// Counts a statement that fails before it has a portal to report it.
  template <typename Step>
  auto reporting_errors(std::string_view outline, Step step);
  /// Tells the observer and the history. `error` is null unless the statement failed.
  void note_ended(std::string_view outline, int64_t started_at, const Completion& completion,
                  const Error* error, const Settings& server);
  void commit(const StatementWatch& watch);
  /// After the block has gone back to a savepoint, or to its start.
  void close_undone_cursors();
  /// Brings the session into line with a reload that has changed its user.
  void follow(const User& user);
  void publish_state();

  Engine& engine_;
  Client client_;
  Activity::ListedSession listed_;
  MemoryAccount syntax_memory_;  ///< Of the statements that have been parsed, and are still held.
  std::optional<Readers::Entry> as_reader_;  ///< Outlasts the snapshot that it stands for.
  TransactionBlock block_;
  User last_user_;
  std::optional<uint64_t> closed_after_;
  uint64_t statements_started_ = 0;
  bool is_in_script_ = false;
  bool writes_forbidden_ = false;
  bool copy_allowed_ = false;
  std::vector<Notice> notices_;
  NamedStatements named_statements_;
  SqlCursors cursors_;  ///< Last, since their statements use the rest as they end.
};

}  // namespace winnow
