#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace winnow {

enum class Role : uint8_t { kRead, kIngest, kAdmin };

constexpr std::string_view name_of(Role role) {
  return role == Role::kRead ? "read" : role == Role::kIngest ? "ingest" : "admin";
}

/// Who someone is, without the secrets that prove it. server/access/rights.h says what they may do.
struct User {
  std::string name;
  Role role = Role::kAdmin;
  /// The tables and views that the role is limited to. A final `*` stands for any ending.
  std::optional<std::vector<std::string>> tables = std::nullopt;
};

}  // namespace winnow
