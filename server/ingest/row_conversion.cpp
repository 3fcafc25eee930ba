#include "server/ingest/row_conversion.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <map>
#include <string>
#include <vector>

#include "core/text.h"
#include "core/text_form.h"
#include "core/types/modifier.h"
#include "core/vector/vector_builder.h"
#include "functions/expression/evaluator.h"
#include "server/ingest/column_names.h"
#include "server/ingest/epoch.h"
#include "server/ingest/value_shape.h"
#include "server/json_value.h"

namespace winnow {
namespace {

constexpr std::string_view kDeclareFirst =
    "The columns were inferred from the first rows. To choose them, run CREATE TABLE first.";

/// A short cut for most integers in logs: a few digits, with no sign, space or leading zero.
std::optional<int64_t> read_plain_integer(std::string_view text, Type type) {
  if (!type.is_integer() || text.empty() || text.size() > std::numeric_limits<int64_t>::digits10 ||
      (text.front() == '0' && text.size() > 1)) {
    return std::nullopt;
  }
  int64_t value = 0;
  for (const char c : text) {
    if (!is_digit(c)) {
      return std::nullopt;
    }
    value = value * 10 + (c - '0');
  }
  return fits(value, type) ? std::optional(value) : std::nullopt;
}

int64_t read_epoch(std::string_view number) {
  const std::optional<Epoch> epoch = try_parse_epoch(number);
  if (!epoch) {
    throw Error(sqlstate::kDatetimeFieldOverflow,
                "the number {} is no epoch between the years 1980 and 2100",
                quote_for_message(number));
  }
  return epoch->micros;
}

/// Whether a column's values take more than the parsing of trimmed text.
bool needs_whole_value(const ColumnSchema& column) {
  return column.modifier || column.type.is_array || column.type == kVarchar ||
         column.type == kBytea || column.type == kJsonb;
}

/// In JSON Lines a string is a string even to jsonb, and an array may be JSON's own.
Value read_field(const Field& field, Type type) {
  const TimeZone utc;
  if (type == kJsonb && field.kind == FieldKind::kString) {
    std::string quoted;
    append_json_string(field.text, quoted);
    return parse_value(quoted, type, utc);
  }
  if (type.is_array && field.kind == FieldKind::kNested) {
    return to_value(Json::parse(field.text), type, utc);
  }
  if (type.is_time() && is_json_number(trim(field.text))) {
    return Value::of(type, read_epoch(trim(field.text)));
  }
  return parse_value(field.text, type, utc);
}

Value read_whole_value(const Field& field, const ColumnSchema& column) {
  const Value value = read_field(field, column.type);
  return column.modifier ? apply_modifier(value, *column.modifier, Overlong::kRefuse) : value;
}

/// Finds the columns of fields. Rows tend to list their fields alike, so it first tries the name
/// that the previous row had in the same place.
class FieldMatcher {
 public:
  explicit FieldMatcher(const TableSchema& table) : table_(table) {}

  /// `place` counts the row's fields from 0, and none is skipped.
  std::optional<size_t> match(std::string_view name, size_t place) {
    if (place < previous_.size() && previous_[place]->first == name) [[likely]] {
      return previous_[place]->second;
    }

    auto known = columns_.find(name);
    if (known == columns_.end()) {
      const std::optional<size_t> column = find_column(table_, name);
      if (!column) {
        return std::nullopt;
      }
      known = columns_.emplace(name, *column).first;
    }
    previous_.resize(std::max(previous_.size(), place + 1));
    previous_[place] = &*known;
    return known->second;
  }

 private:
  using Columns = std::map<std::string, size_t, std::less<>>;

  const TableSchema& table_;
  Columns columns_;
  std::vector<const Columns::value_type*> previous_;
};

class BatchBuilder {
 public:
  BatchBuilder(const LoadTarget& target, size_t expected_rows)
      : target_(target),
        table_(target.table),
        derived_time_(find_derived_time(table_)),
        matcher_(table_),
        defaults_(target.defaults.size()) {
    builders_.reserve(table_.columns.size());
    for (const ColumnSchema& column : table_.columns) {
      builders_.emplace_back(column.type, expected_rows);
    }
  }

  void add_row(const std::vector<Field>& fields, uint64_t line) {
    for (size_t place = 0; place < fields.size(); ++place) {
      const Field& field = fields[place];
      const std::optional<size_t> column = matcher_.match(field.name, place);
      if (column && is_filled(*column)) {
        throw repeated_field(line, field);
      }
      try {
        if (!column) {
          throw Error(sqlstate::kUndefinedColumn, "table {} has no such column for the value {}",
                      quote_for_message(table_.name), quote_for_message(field.text));
        }
        append(*column, field);
      } catch (Error& error) {
        throw at_field(line, field.name,
                       target_.is_inferred ? std::move(error).with_hint(std::string(kDeclareFirst))
                                           : std::move(error));
      }
    }
    if (fields.size() < builders_.size()) {
      fill_missing_columns(line);
    }
    ++row_count_;
  }

  Batch finish() {
    Batch batch;
    batch.row_count = row_count_;
    for (VectorBuilder& builder : builders_) {
      batch.columns.push_back(builder.finish());
    }
    return batch;
  }

 private:
  bool is_filled(size_t column) const { return builders_[column].size() > row_count_; }

  void append(size_t column, const Field& field) {
    VectorBuilder& builder = builders_[column];
    if (field.kind == FieldKind::kNull) {
      if (table_.columns[column].not_null) {
        throw null_violation();
      }
      builder.append_null();
    } else if (builder.type() == kText) {
      builder.append(field.text);
    } else if (needs_whole_value(table_.columns[column])) {
      builder.append_value(read_whole_value(field, table_.columns[column]));
    } else if (const auto integer = read_plain_integer(field.text, builder.type())) {
      builder.append(*integer);
    } else {
      append_parsed(builder, trim(field.text));
    }
  }

  void append_parsed(VectorBuilder& builder, std::string_view text) const {
    if (builder.type().is_time() && is_json_number(text)) {
      builder.append(read_epoch(text));
      return;
    }

    parse_into(builder, text, utc_);
    if (target_.is_inferred && !is_kept_exactly(text, builder.type())) {
      throw Error(sqlstate::kInvalidTextRepresentation, "type {} would alter the value {}",
                  builder.type().name(), quote_for_message(text));
    }
  }

  void fill_missing_columns(uint64_t line) {
    for (size_t column = 0; column < builders_.size(); ++column) {
      if (is_filled(column)) {
        continue;
      }
      if (const auto epoch = column == derived_time_ ? epoch_in(column - 1) : std::nullopt) {
        builders_[column].append(epoch->micros);
        continue;
      }
      try {
        append_default(column);
      } catch (Error& error) {
        throw at_field(line, table_.columns[column].name, std::move(error));
      }
    }
  }

  void append_default(size_t column) {
    const Value* value = default_of(column);
    if (value && !value->is_null()) {
      builders_[column].append_value(*value);
    } else if (table_.columns[column].not_null) {
      throw null_violation();
    } else {
      builders_[column].append_null();
    }
  }

  /// Null if the column has none.
  const Value* default_of(size_t column) {
    if (defaults_.empty() || !target_.defaults[column]) {
      return nullptr;
    }
    const Expression& expression = *target_.defaults[column];
    std::optional<Value>& value = defaults_[column];
    if (!value || expression.is_volatile) {
      value = evaluate_constant(expression, target_.functions);
    }
    return &*value;
  }

  /// What a bigint column has in the row being added.
  std::optional<Epoch> epoch_in(size_t column) const {
    const VectorReader<int64_t> values = builders_[column].view().reader<int64_t>();
    return values.is_null(row_count_) ? std::nullopt : to_epoch(values[row_count_]);
  }

  static Error null_violation() {
    return Error(sqlstate::kNotNullViolation, "null value violates not-null constraint");
  }

  const LoadTarget& target_;
  const TableSchema& table_;
  std::optional<size_t> derived_time_;
  TimeZone utc_;
  FieldMatcher matcher_;
  std::vector<std::optional<Value>> defaults_;  ///< As last computed.
  std::vector<VectorBuilder> builders_;
  size_t row_count_ = 0;
};

}  // namespace

Batch convert_rows(RowReader& reader, const LoadTarget& target, size_t expected_rows) {
  BatchBuilder builder(target, expected_rows);
  for (std::vector<Field> fields; reader.next(fields);) {
    builder.add_row(fields, reader.line());
  }
  return builder.finish();
}

}  // namespace winnow
