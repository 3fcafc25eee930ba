#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/types/object_id.h"
#include "functions/function.h"

/// What the catalog knows of a database, for its tables and its functions alike.
namespace winnow {

/// An object that every database has. Where PostgreSQL has it too, the oid is the same.
struct FixedObject {
  Oid oid;
  std::string_view name;
};

namespace fixed {

inline constexpr FixedObject kPgCatalog{11, "pg_catalog"};
inline constexpr FixedObject kPublic{2200, "public"};
inline constexpr FixedObject kInformationSchema{13000, "information_schema"};
inline constexpr FixedObject kSystem{14000, "system"};
inline constexpr std::array kSchemas = {kPgCatalog, kPublic, kInformationSchema, kSystem};
/// Where a name without a schema is sought.
inline constexpr std::array kSearchPath = {kPgCatalog, kPublic};

inline constexpr FixedObject kDatabase{5, "winnow"};
/// The role that owns everything.
inline constexpr FixedObject kOwner{10, "winnow"};
inline constexpr FixedObject kEncoding{6, "UTF8"};
inline constexpr FixedObject kTablespace{1663, "pg_default"};
inline constexpr FixedObject kAccessMethod{2, "winnow"};
inline constexpr FixedObject kLanguage{12, "internal"};

inline constexpr FixedObject kDefaultCollation{100, "default"};
inline constexpr FixedObject kCCollation{950, "C"};
inline constexpr std::array kCollations = {kDefaultCollation, kCCollation,
                                           FixedObject{951, "POSIX"}};

}  // namespace fixed

// The other oids, which lie above those that PostgreSQL fixes. The views of a schema follow it.
inline constexpr Oid kFirstFunctionOid = 7000;
inline constexpr Oid kFirstOperatorOid = 9000;
inline constexpr Oid kFirstCastOid = 10'000;
inline constexpr Oid kFirstCatalogViewOid = 12'000;
/// To which a table's id is added.
inline constexpr Oid kFirstTableOid = 16'384;
/// From here to the greatest integer are those that are made from a name.
inline constexpr Oid kFirstHashedOid = 1 << 30;

struct CatalogRole {
  Oid oid = kNoOid;
  std::string name;
  bool is_superuser = false;
  bool can_log_in = false;
  bool may_create_tables = false;
};

/// A table or a view.
struct CatalogRelation {
  struct Column {
    uint32_t number = 0;  ///< Never that of a column that was dropped.
    std::string name;
    Type type;
    std::optional<TypeModifier> modifier = std::nullopt;
    bool not_null = false;
    std::optional<std::string> default_text = std::nullopt;
  };

  /// What one role may do to it.
  struct Grant {
    Oid role = kNoOid;
    bool may_read = false;
    bool may_insert = false;
    bool may_change = false;
  };

  /// A table that a view names, and the columns of it that the view reads.
  struct Input {
    Oid relation = kNoOid;
    std::vector<uint32_t> columns = {};
  };

  struct Size {
    uint64_t rows = 0;
    uint64_t deleted_rows = 0;
    uint64_t data_bytes = 0;
    uint64_t manifest_bytes = 0;
    uint64_t index_bytes = 0;

    uint64_t total_bytes() const { return data_bytes + manifest_bytes + index_bytes; }
  };

  Oid oid = kNoOid;
  FixedObject schema;
  std::string name;
  bool is_view = false;
  std::vector<Column> columns = {};
  /// As pg_get_viewdef gives it. The server's own views have none.
  std::optional<std::string> definition = std::nullopt;
  std::vector<Input> inputs = {};
  std::vector<std::string> options = {};  ///< As name=value.
  Size size = {};
  bool is_read_by_all = false;
  /// Only a superuser is given those of the other roles that are not superusers.
  std::vector<Grant> grants = {};

  /// Whether it is one of the users' tables, and so has rows on the disk.
  bool is_stored() const { return !is_view && schema.oid == fixed::kPublic.oid; }
  /// Throws 42703 if there is none.
  const Column& require_column(std::string_view column_name) const;
  /// Null if there is none.
  const Column* find_column(int64_t number) const;
  Grant grant_to(Oid role) const;
};

/// A database as one user sees it at one commit. It holds no snapshot, and so keeps no files on the
/// disk. Immutable once shared.
struct CatalogObjects {
  uint64_t commit_number = 0;
  std::vector<std::shared_ptr<const CatalogRelation>> relations;  ///< In the order of their oids.
  std::vector<CatalogRole> roles;
  Oid current_role = kNoOid;
  /// Reads a type as a cast would, and throws as it would.
  Type (*read_type)(std::string_view text) = nullptr;

  // Each gives null if there is none.
  const CatalogRelation* find_relation(int64_t oid) const;
  /// Without a schema it follows the search path.
  const CatalogRelation* find_relation(std::optional<std::string_view> schema,
                                       std::string_view name) const;
  const CatalogRole* find_role(int64_t oid) const;

  /// Whether its name alone finds it.
  bool is_visible(const CatalogRelation& relation) const;
};

/// For a function that the table marks as reading the catalog, or a cast to regclass or its like.
const CatalogObjects& catalog_of(const FunctionContext& context);

}  // namespace winnow
