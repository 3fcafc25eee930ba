#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "core/vector/vector_builder.h"
#include "functions/catalog/catalog_objects.h"

namespace winnow {

class CatalogRows;

/// A table of pg_catalog or information_schema, whose rows are listed whenever it is read.
struct CatalogTable {
  struct Column {
    std::string_view name;
    /// Of the column's type: what it has in the rows that give it nothing.
    Value usual;
  };

  using List = void (*)(const CatalogObjects&, CatalogRows&);

  /// `declaration` is such as "oid oid, relchecks int2=0, relacl text[]": for each column its name,
  /// its type, and any usual value other than NULL. A table with no `lister` is always empty.
  CatalogTable(std::string_view own_name, Oid own_oid, std::string_view declaration,
               List lister = nullptr);

  std::string_view name;
  Oid oid;
  std::vector<Column> columns;
  List list;
};

/// In place of the oid, for what PostgreSQL has as a view, under an oid that it does not fix.
inline constexpr Oid kAsView = kNoOid;

/// Collects the rows of a CatalogTable.
class CatalogRows {
 public:
  struct Entry {
    /// `cell` is a bool, a character, a number, a text, a Value, or an optional of one of those.
    template <typename T>
    Entry(std::string_view column_name, const T& cell)
        : column(column_name), value(to_value(cell)) {}

    std::string_view column;
    Value value;
  };

  explicit CatalogRows(const CatalogTable& table);

  /// The entries are in the order of the table's columns.
  void add(std::initializer_list<Entry> entries);
  Batch finish();

 private:
  template <typename T>
  static Value to_value(const T& cell) {
    if constexpr (requires { cell.has_value(); }) {
      return cell ? to_value(*cell) : Value();
    } else if constexpr (std::is_same_v<T, Value>) {
      return cell;
    } else if constexpr (std::is_same_v<T, bool>) {
      return Value::boolean(cell);
    } else if constexpr (std::is_same_v<T, char>) {
      return Value::text({&cell, 1});
    } else if constexpr (std::is_floating_point_v<T>) {
      return Value::of(kDouble, double{cell});
    } else if constexpr (std::is_integral_v<T>) {
      return Value::bigint(static_cast<int64_t>(cell));
    } else {
      return Value::text(cell);
    }
  }

  const CatalogTable& table_;
  std::vector<VectorBuilder> builders_;
};

/// A text[], which the catalog has as NULL if it is empty.
Value texts_or_null(std::span<const std::string> texts);

// The tables, each part in a file of its own.
std::vector<CatalogTable> relation_tables();
std::vector<CatalogTable> builtin_tables();
std::vector<CatalogTable> server_tables();
std::vector<CatalogTable> empty_catalog_tables();
std::vector<CatalogTable> information_relation_tables();
std::vector<CatalogTable> information_server_tables();
std::vector<CatalogTable> empty_information_tables();

}  // namespace winnow
