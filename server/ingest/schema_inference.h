#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "server/ingest/row_reader.h"
#include "server/ingest/value_shape.h"
#include "storage/schema.h"

namespace winnow {

/// Works out a new table's columns from its first rows. They keep the names in the file, in the
/// order in which they first appear.
class SchemaInference {
 public:
  /// `names` become columns even if no row follows.
  explicit SchemaInference(std::span<const std::string> names);

  /// Throws at a row that no table could take.
  void observe(RowReader& reader);

  /// Whether there was neither a name nor a row.
  bool is_blank() const { return columns_.empty() && !has_rows_; }
  /// A table that takes every row that was observed.
  TableDefinition define_table(std::string name) const;

 private:
  struct Column {
    std::string name;
    ShapeSet shapes;
    bool only_times_and_epochs = true;
    bool has_nanoseconds = false;
    uint64_t last_line = 0;  ///< Where it last had a value.

    void observe(const Field& field);
    bool holds_times_or_epochs() const { return only_times_and_epochs && !shapes.empty(); }
  };

  Column& column_for(const Field& field, uint64_t line);
  void choose_time_column(TableDefinition& table) const;

  std::vector<Column> columns_;
  std::map<std::string, size_t, std::less<>> positions_;
  bool has_rows_ = false;
};

}  // namespace winnow
