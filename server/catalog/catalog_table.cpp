#include "server/catalog/catalog_table.h"

#include "core/error.h"
#include "core/text.h"
#include "core/text_form.h"
#include "core/types/array.h"

namespace winnow {
namespace {

/// Takes from `rest` what comes before the first `separator`, or all of it.
std::string_view take_until(char separator, std::string_view& rest) {
  const std::string_view taken = rest.substr(0, rest.find(separator));
  rest.remove_prefix(std::min(taken.size() + 1, rest.size()));
  return taken;
}

Type read_column_type(std::string_view text) {
  const bool is_array = text.ends_with("[]");
  const std::string_view name = take_until('[', text);
  std::optional<Type> type = name == kPgChar.short_name() ? kPgChar : Type::from_catalog_name(name);
  type = type ? type : Type::from_name(name);
  WINNOW_CHECK(type.has_value());
  return {type->id, is_array};
}

CatalogTable::Column read_column(std::string_view text) {
  const bool has_usual = text.find('=') != std::string_view::npos;
  const std::string_view name = take_until(' ', text);
  const Type type = read_column_type(take_until('=', text));
  return {name, has_usual ? parse_value(text, type, TimeZone()) : Value(type)};
}

}  // namespace

CatalogTable::CatalogTable(std::string_view own_name, Oid own_oid, std::string_view declaration,
                           List lister)
    : name(own_name), oid(own_oid), list(lister) {
  while (!declaration.empty()) {
    columns.push_back(read_column(trim(take_until(',', declaration))));
  }
}

CatalogRows::CatalogRows(const CatalogTable& table) : table_(table) {
  builders_.reserve(table.columns.size());
  for (const CatalogTable::Column& column : table.columns) {
    builders_.emplace_back(column.usual.type());
  }
}

void CatalogRows::add(std::initializer_list<Entry> entries) {
  const Entry* next = entries.begin();
  for (size_t index = 0; index < builders_.size(); ++index) {
    const CatalogTable::Column& column = table_.columns[index];
    const bool is_given = next != entries.end() && next->column == column.name;
    builders_[index].append_value(is_given ? next++->value : column.usual);
  }
  WINNOW_CHECK(next == entries.end());
}

Batch CatalogRows::finish() {
  Batch rows{.columns = {}, .row_count = builders_.front().size()};
  for (VectorBuilder& builder : builders_) {
    rows.columns.push_back(builder.finish());
  }
  return rows;
}

Value texts_or_null(std::span<const std::string> texts) {
  ArrayWriter array(kText);
  for (const std::string& text : texts) {
    array.add(text);
  }
  return texts.empty() ? Value(kText.array()) : Value::of(kText.array(), array.view().bytes());
}

}  // namespace winnow
