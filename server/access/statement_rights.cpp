#include "server/access/statement_rights.h"

#include <concepts>

#include "server/access/rights.h"

namespace winnow {
namespace {

template <typename Kind, typename... Kinds>
concept OneOf = (std::same_as<Kind, Kinds> || ...);

/// It has no case for "any other", so a new kind of statement does not compile until it is decided.
class Authorizer {
 public:
  explicit Authorizer(const User& user) : user_(user) {}

  /// These change only the session. What a query among them reads is checked as it is bound, and a
  /// prepared statement is authorized again when it is executed.
  void operator()(
      const OneOf<ast::Query, ast::Set, ast::Show, ast::SetTransaction, ast::Begin, ast::Commit,
                  ast::Rollback, ast::Savepoint, ast::Release, ast::Prepare, ast::Execute,
                  ast::Deallocate, ast::Discard, ast::DeclareCursor, ast::Fetch,
                  ast::CloseCursor> auto& /*statement*/) const {}

  void operator()(const ast::Explain& explain) const { std::visit(*this, explain.subject); }
  void operator()(const ast::Insert& insert) const { require(Right::kInsert, insert.table); }

  void operator()(const ast::Copy& copy) const {
    if (!copy.query) {
      require(copy.is_from ? Right::kInsert : Right::kRead, copy.table);
    }
  }

  void operator()(const ast::RowChange& change) const { require(Right::kAdminister, change.table); }
  void operator()(const ast::CreateTableAs& create) const { (*this)(create.table); }

  void operator()(const OneOf<ast::CreateTable, ast::CreateView> auto& create) const {
    require(Right::kAdminister, create.name);
  }

  void operator()(const ast::AlterTable& alter) const {
    require(Right::kAdminister, alter.name);
    for (const ast::Alteration& alteration : alter.alterations) {
      if (alteration.kind == ast::Alteration::Kind::kRenameTable) {
        require(Right::kAdminister, {alteration.new_name});
      }
    }
  }

  void operator()(
      const OneOf<ast::Truncate, ast::Drop, ast::Vacuum, ast::Optimize> auto& statement) const {
    for (const ast::QualifiedName& name : statement.names) {
      require(Right::kAdminister, name);
    }
    require_role(user_, Right::kAdminister, "the upkeep of tables");
  }

 private:
  void require(Right right, const ast::QualifiedName& name) const {
    require_right(user_, right, name.back().text);
  }

  const User& user_;
};

}  // namespace

void authorize(const ast::Statement& statement, const User& user) {
  std::visit(Authorizer(user), statement.body);
}

bool UserReadCheck::may_read(std::string_view table_name) const {
  return permits(user_, Right::kRead, table_name);
}

void UserReadCheck::require_readable(std::string_view table_name) const {
  require_right(user_, Right::kRead, table_name);
}

}  // namespace winnow
