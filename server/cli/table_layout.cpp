#include "server/cli/table_layout.h"

#include <algorithm>
#include <vector>

#include <fmt/core.h>

#include "core/text.h"
#include "core/types/array_text.h"
#include "core/types/type.h"
#include "server/printable.h"

namespace winnow {
namespace {

struct Column {
  std::vector<std::string> cells;  ///< The first is the heading.
  size_t width = 0;
  bool is_number = false;

  void add(std::string_view text) {
    cells.push_back(printable(text));
    width = std::max(width, count_characters(cells.back()));
  }
};

std::string cell_text(const Json& value) {
  if (value.kind != Json::Kind::kArray) {
    return value.text;
  }
  ArrayElements elements;
  for (const Json& element : value.items) {
    elements.push_back(element.kind == Json::Kind::kNull ? std::nullopt
                                                         : std::optional(element.text));
  }
  std::string text;
  join_array_text(elements, text);
  return text;
}

void append_line(const std::vector<Column>& columns, size_t line, std::string& out) {
  for (const Column& column : columns) {
    const std::string& cell = column.cells[line];
    const size_t padding = column.width - count_characters(cell);
    const size_t before = column.is_number ? padding : 0;
    out.append(1 + before, ' ').append(cell);
    if (&column != &columns.back()) {
      out.append(padding - before, ' ').append(" |");
    }
  }
  out += '\n';
}

void append_rule(const std::vector<Column>& columns, std::string& out) {
  for (const Column& column : columns) {
    out.append(&column == &columns.front() ? "" : "+").append(column.width + 2, '-');
  }
  out += '\n';
}

std::string lay_out_rows(const Json& headings, const Json& rows) {
  std::vector<Column> columns(headings.items.size());
  for (size_t index = 0; index < columns.size(); ++index) {
    const Json& heading = headings.items[index];
    columns[index].is_number = Type::from_name(heading.at("type").text).value_or(kText).is_number();
    columns[index].add(heading.at("name").text);
    for (const Json& row : rows.items) {
      columns[index].add(cell_text(row.items.at(index)));
    }
  }

  const size_t row_count = rows.items.size();
  std::string out;
  append_line(columns, 0, out);
  append_rule(columns, out);
  for (size_t line = 1; line <= row_count; ++line) {
    append_line(columns, line, out);
  }
  return out + fmt::format("({} {})\n", row_count, row_count == 1 ? "row" : "rows");
}

}  // namespace

std::string lay_out_answer(const Json& answer) {
  const Json* command = answer.find("command");
  if (!command) {
    return lay_out_rows(answer.at("columns"), answer.at("rows"));
  }
  const std::string& rows = answer.at("rows_affected").text;
  return printable(rows == "0" ? command->text : command->text + " " + rows) + "\n";
}

}  // namespace winnow
