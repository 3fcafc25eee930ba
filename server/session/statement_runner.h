#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "executor/execution.h"
#include "executor/spill/spill_space.h"
#include "parser/ast.h"
#include "planner/binder/bind_context.h"
#include "server/access/statement_rights.h"
#include "server/copy/layout.h"
#include "server/session/session.h"
#include "server/session/statement_control.h"

namespace winnow {

namespace copy {
class Loader;
}

class FirstFailure;

struct MergeContext;

/// The portal of every kind of statement. Making it plans the statement and changes nothing; the
/// first fetch is what runs it.
class StatementRunner final : public Portal {
 public:
  /// Without `values` the statement is only described, and must not be fetched. `cursor` is the
  /// DECLARE whose query it is, if any, and outlives it.
  StatementRunner(Session& session, PreparedStatement statement,
                  std::span<const Type> declared_types,
                  std::optional<std::span<const Value>> values,
                  const ast::Statement* cursor = nullptr);
  ~StatementRunner() override;

  const std::vector<Type>& parameter_types() const { return parameter_types_; }

  const ResultColumns& columns() const override { return columns_; }
  std::optional<Batch> fetch() override;
  void resume() override;
  bool is_binary() const override { return is_binary_; }
  const Completion& completion() const override { return completion_; }
  const copy::Layout* copy_layout() const override;
  void receive(std::string_view data) override;

 private:
  using TextRows = std::vector<std::vector<std::string>>;

  // statement_runner.cpp
  void plan(std::span<const Type> declared_types, std::optional<std::span<const Value>> values);
  void begin();
  std::optional<Batch> produce_under_lease();
  void prepare(const ast::Statement& statement, BindContext& context);
  void prepare(const ast::Query& select, BindContext& context);
  void prepare(const ast::Explain& explain, BindContext& context);
  void prepare(const ast::Execute& execute, BindContext& context);
  /// Calls `bind` with the statement that EXECUTE names, and a context that has its arguments.
  void with_prepared(const ast::Execute& execute, BindContext& context,
                     const std::function<void(const ast::Statement&, BindContext&)>& bind);

  // row_statements.cpp
  void prepare(const ast::Insert& insert, BindContext& context);
  void prepare(const ast::RowChange& change, BindContext& context);
  void prepare(const ast::Truncate& truncate, BindContext& context);
  /// Adopts its plan, and returns what carries it out and gives the number of rows.
  std::function<uint64_t()> plan_row_change(const ast::RowChange& change, BindContext& context);
  /// Keeps others from deleting the table's rows, and then takes a new view, if the mode allows.
  Transaction& transaction_in_turn(TableId table);
  std::unique_ptr<TableWriter> make_writer(const std::shared_ptr<const TableSchema>& table);
  /// Runs the plan into a writer of the table.
  std::unique_ptr<TableWriter> write_rows(const std::shared_ptr<const TableSchema>& table);
  /// Makes the writer's rows a part of the transaction, and counts them for the command's tag.
  void add_rows(const std::shared_ptr<const TableSchema>& table, TableWriter& writer);
  class RowChangeRun;

  // copy_statements.cpp
  void prepare(const ast::Copy& copy, BindContext& context);
  void prepare_copy_from(const ast::Copy& copy, BindContext& context);
  void prepare_copy_to(const ast::Copy& copy, BindContext& context);

  // upkeep_statements.cpp
  void prepare(const ast::Vacuum& vacuum, BindContext& context);
  void prepare(const ast::Optimize& optimize, BindContext& context);
  /// Checks that such a statement may run, and deletes what has expired in its tables.
  std::vector<TableId> begin_upkeep(std::span<const ast::QualifiedName> names,
                                    FirstFailure& failure);
  MergeContext make_merge_context();
  class VacuumRun;

  // schema_statements.cpp
  void prepare(const ast::CreateTable& create, BindContext& context);
  void prepare(const ast::CreateTableAs& create, BindContext& context);
  void prepare(const ast::CreateView& create, BindContext& context);
  void prepare(const ast::AlterTable& alter, BindContext& context);
  void prepare(const ast::Drop& drop, BindContext& context);
  /// Whether IF NOT EXISTS applies, in which case the client is told.
  bool is_skipped(const ast::CreateTable& create, const Snapshot& snapshot);
  void note_skipped(const Error& error);
  void drop_dependent(const TableSchema& view, Transaction& transaction);

  // session_statements.cpp
  void prepare(const ast::Set& set, BindContext& context);
  void prepare(const ast::Show& show, BindContext& context);
  void prepare(const ast::SetTransaction& modes, BindContext& context);
  void prepare(const ast::Begin& begin, BindContext& context);
  void prepare(const ast::Commit& commit, BindContext& context);
  void prepare(const ast::Rollback& rollback, BindContext& context);
  void prepare(const ast::Savepoint& savepoint, BindContext& context);
  void prepare(const ast::Release& release, BindContext& context);
  void prepare(const ast::Prepare& named, BindContext& context);
  void prepare(const ast::Deallocate& deallocate, BindContext& context);
  void prepare(const ast::Discard& discard, BindContext& context);
  void warn_unless_in_block();

  // cursor_statements.cpp
  void prepare(const ast::DeclareCursor& declare, BindContext& context);
  void prepare(const ast::Fetch& fetch, BindContext& context);
  void prepare(const ast::CloseCursor& close, BindContext& context);

  /// For a statement without parameters. The context keeps the snapshot.
  BindContext make_context(const std::shared_ptr<const Snapshot>& snapshot);
  /// Makes this a statement that does all its work at once, and returns no rows.
  void set_command(std::string command, std::function<void()> work);
  /// The same for one that returns rows of text.
  void set_listing(std::string command, std::initializer_list<std::string> columns,
                   std::function<TextRows()> list);
  /// Lists the statement as a reader of the tables that it has been bound to.
  void note_tables_read(const BindContext& context);
  void adopt_plan(Plan plan, const BindContext& context);
  void start_execution();
  /// Runs the plan on, with a place in the queue once that has taken long.
  std::optional<Batch> next_rows();
  /// For the change that the transaction has just applied.
  void add_to_audit(Transaction& transaction, std::string command, const TableSchema& table,
                    uint64_t row_count,
                    Transaction::Extent extent = Transaction::Extent::kRowsSeen) const;

  void require_usable_transaction() const;
  void require_lease() const;
  void require_writable() const;
  Transaction& transaction_for_writing();
  void end(const Error* error);
  /// Ends the statement with the exception that is being handled, and throws that as an Error.
  [[noreturn]] void end_with_current_error();

  Session& session_;
  PreparedStatement statement_;
  std::shared_ptr<const NamedStatement> executed_;  ///< What EXECUTE names.
  const ast::Statement* cursor_;
  std::string_view outline_;
  std::shared_ptr<const Settings> server_settings_;
  User user_;
  UserReadCheck read_check_{user_};
  StatementControl control_{session_, user_};
  StatementWatch watch_;
  QueryQueue::Ticket ticket_;
  FunctionContext functions_;
  MemoryAccount memory_;
  SpillSpace spill_;
  ExecutionContext execution_context_;

  std::vector<Type> parameter_types_;
  ResultColumns columns_;
  std::optional<copy::Layout> copy_layout_;
  Completion completion_;

  std::optional<Readers::Entry> as_reader_;  ///< While there is a plan that reads tables.
  uint64_t lease_ = 0;  ///< Of the snapshot that it was bound to, if that is a cluster's.
  Plan plan_;
  std::optional<Execution> execution_;
  std::unique_ptr<copy::Loader> loader_;             ///< While COPY FROM receives its data.
  std::function<std::optional<Batch>()> produce_;    ///< Empty once the statement has ended.
  std::optional<Activity::ListedStatement> listed_;  ///< From binding to the end.
  bool has_begun_ = false;
  double fetching_ms_ = 0;  ///< Which is all that counts as a cursor's time.
  bool is_binary_ = false;
  const ast::Fetch* fetch_ = nullptr;  ///< If that is the statement.
  // So that a command can be planned again.
  std::vector<Value> parameters_;
  uint64_t statements_before_ = 0;
};

}  // namespace winnow
