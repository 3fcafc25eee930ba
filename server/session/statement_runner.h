#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "executor/execution.h"
#include "parser/ast.h"
#include "planner/binder/bind_context.h"
#include "server/session/session.h"

namespace winnow {

/// The portal of every kind of statement. Making it plans the statement and changes nothing; the
/// first fetch is what runs it.
class StatementRunner final : public Portal {
 public:
  /// Without `values` the statement is only described, and must not be fetched.
  StatementRunner(Session& session, PreparedStatement statement,
                  std::span<const Type> declared_types,
                  std::optional<std::span<const Value>> values);
  ~StatementRunner() override;

  const std::vector<Type>& parameter_types() const { return parameter_types_; }

  const ResultColumns& columns() const override { return columns_; }
  std::optional<Batch> fetch() override;
  const Completion& completion() const override { return completion_; }

 private:
  void prepare(const ast::Query& select, BindContext& context);
  void prepare(const ast::Explain& explain, BindContext& context);
  void prepare(const ast::Insert& insert, BindContext& context);
  void prepare(const ast::CreateTable& create, BindContext& context);
  void prepare(const ast::DropTable& drop, BindContext& context);
  void prepare(const ast::Set& set, BindContext& context);
  void prepare(const ast::Show& show, BindContext& context);
  void prepare(const ast::Begin& begin, BindContext& context);
  void prepare(const ast::Commit& commit, BindContext& context);
  void prepare(const ast::Rollback& rollback, BindContext& context);
  void prepare(const ast::Deallocate& deallocate, BindContext& context);

  /// Makes this a statement that does all its work at once, and returns no rows.
  void set_command(std::string command, std::function<void()> work);
  /// The same for one that returns rows of text.
  void set_listing(std::string command, std::initializer_list<std::string> columns,
                   std::function<std::vector<std::vector<std::string>>()> list);
  void adopt_plan(Plan plan, const BindContext& context);

  void require_usable_transaction() const;
  Transaction& transaction_for_writing();
  void warn_unless_in_block();
  std::vector<SettingInForce> settings() const;
  void end(const Error* error);

  Session& session_;
  PreparedStatement statement_;
  StatementWatch watch_;
  FunctionContext functions_;
  MemoryAccount memory_;
  ExecutionContext execution_context_;

  std::vector<Type> parameter_types_;
  ResultColumns columns_;
  Completion completion_;

  Plan plan_;
  std::optional<Execution> execution_;
  std::function<std::optional<Batch>()> produce_;  ///< Empty once the statement has ended.
  bool started_ = false;
};

}  // namespace winnow
