#pragma once

#include <cstdint>
#include <string_view>

#include "config/user.h"

/// The one check, which decides every statement and every route.
namespace winnow {

enum class Right : uint8_t {
  kSee,         ///< To learn that a table exists, and its columns.
  kRead,        ///< Its rows; or the server's state.
  kInsert,      ///< To add rows, by which a load may also make the table or add columns.
  kAdminister,  ///< To change or delete rows, and to make, alter or drop tables and views.
};

/// Whether the user has the right on any table at all.
bool permits(const User& user, Right right);
bool permits(const User& user, Right right, std::string_view table_name);

/// Both throw 42501 where `permits` says no. `what` names an object that is no table.
void require_role(const User& user, Right right, std::string_view what);
void require_right(const User& user, Right right, std::string_view table_name);

/// An admin who is not limited to tables, and so may also see and end others' statements.
bool is_superuser(const User& user);

}  // namespace winnow
