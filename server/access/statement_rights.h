#pragma once

#include "config/user.h"
#include "parser/ast.h"
#include "planner/binder/bind_context.h"

namespace winnow {

/// Throws 42501 unless the user may do that to the tables which the statement changes. It looks at
/// names alone, so a refusal tells nothing of what exists.
void authorize(const ast::Statement& statement, const User& user);

/// For the tables that a statement reads, which only the binder knows.
class UserReadCheck final : public ReadCheck {
 public:
  explicit UserReadCheck(const User& user) : user_(user) {}

  bool may_read(std::string_view table_name) const override;
  void require_readable(std::string_view table_name) const override;

 private:
  const User& user_;
};

}  // namespace winnow
