#include <algorithm>

#include "core/types/number.h"
#include "planner/binder/binder.h"
#include "planner/binder/names.h"
#include "planner/binder/type_names.h"

namespace winnow {
namespace {

void apply_option(const ast::Option& option, TableDefinition& table) {
  const std::string& name = option.name.text;
  if (name == "time_column") {
    table.time_column = option.value;
  } else if (name == "false_rate_pct") {
    table.false_rate_pct = try_parse_double(option.value);
    if (!table.false_rate_pct) {
      throw Error(sqlstate::kInvalidParameterValue, "false_rate_pct must be a number, and is {}",
                  quote_for_message(option.value))
          .at(option.name.offset);
    }
  } else if (name == "retention") {
    throw not_supported("the option retention").at(option.name.offset);
  } else {
    throw Error(sqlstate::kInvalidParameterValue, "unrecognized parameter {}",
                quote_for_message(name))
        .at(option.name.offset)
        .with_hint("A table's options are time_column and false_rate_pct.");
  }
}

}  // namespace

TableDefinition bind_create_table(const ast::CreateTable& create) {
  TableDefinition table;
  table.name = table_name_of(create.name);
  for (const ast::ColumnDefinition& column : create.columns) {
    const auto [type, modifier] = resolve_type(column.type);
    table.columns.push_back(
        {column.name.text, type, column.not_indexed, column.not_null, modifier});
  }
  for (const ast::Option& option : create.options) {
    const auto is_same = [&](const ast::Option& other) {
      return other.name.text == option.name.text;
    };
    if (std::ranges::count_if(create.options, is_same) > 1) {
      throw Error(sqlstate::kInvalidParameterValue, "parameter {} specified more than once",
                  quote_for_message(option.name.text));
    }
    apply_option(option, table);
  }
  return table;
}

}  // namespace winnow
