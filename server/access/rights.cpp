#include "server/access/rights.h"

#include <algorithm>

#include "core/error.h"

namespace winnow {
namespace {

bool names_table(std::string_view pattern, std::string_view table_name) {
  return pattern.ends_with('*') ? table_name.starts_with(pattern.substr(0, pattern.size() - 1))
                                : table_name == pattern;
}

std::string_view roles_with(Right right) {
  return right == Right::kRead     ? "read or admin"
         : right == Right::kInsert ? "ingest or admin"
                                   : "admin";
}

}  // namespace

// Ingest does not include read: its token sits on every machine that ships logs.
bool permits(const User& user, Right right) {
  return user.role == Role::kAdmin || right == Right::kSee ||
         right == (user.role == Role::kRead ? Right::kRead : Right::kInsert);
}

bool permits(const User& user, Right right, std::string_view table_name) {
  const auto matches = [&](const std::string& pattern) { return names_table(pattern, table_name); };
  return permits(user, right) && (!user.tables || std::ranges::any_of(*user.tables, matches));
}

void require_role(const User& user, Right right, std::string_view what) {
  if (!permits(user, right)) {
    throw Error(sqlstate::kInsufficientPrivilege, "permission denied for {}", what)
        .with_hint(fmt::format("That needs the role {}, and user {} has the role {}.",
                               roles_with(right), quote_for_message(user.name),
                               name_of(user.role)));
  }
}

void require_right(const User& user, Right right, std::string_view table_name) {
  if (permits(user, right, table_name)) {
    return;
  }
  const std::string what = "table " + quote_for_message(table_name);
  require_role(user, right, what);
  throw Error(sqlstate::kInsufficientPrivilege, "permission denied for {}", what)
      .with_hint(
          fmt::format("It is not among the tables of user {}.", quote_for_message(user.name)));
}

bool is_superuser(const User& user) {
  return user.role == Role::kAdmin && !user.tables;
}

}  // namespace winnow
