#include "server/http/result_writer.h"

#include <array>
#include <cmath>
#include <iterator>
#include <utility>

#include "core/text_form.h"
#include "server/http/response.h"
#include "server/json.h"

namespace winnow::http {
namespace {

constexpr auto kStatistics =
    std::to_array<std::pair<std::string_view, uint64_t FunnelCounters::*>>({
        {"partitions_total", &FunnelCounters::partitions_total},
        {"partitions_pruned_by_range", &FunnelCounters::partitions_pruned_by_range},
        {"partitions_pruned_by_bloom", &FunnelCounters::partitions_pruned_by_bloom},
        {"partitions_pruned_by_index", &FunnelCounters::partitions_pruned_by_index},
        {"partitions_not_needed", &FunnelCounters::partitions_not_needed},
        {"partitions_read", &FunnelCounters::partitions_read},
        {"blocks_read", &FunnelCounters::blocks_read},
        {"rows_read", &FunnelCounters::rows_read},
        {"rows_pruned_by_runtime_filter", &FunnelCounters::rows_pruned_by_runtime_filter},
        {"index_bytes_read", &FunnelCounters::index_bytes_read},
        {"data_bytes_read", &FunnelCounters::data_bytes_read},
    });

/// Calls `append(index)` for each index below `count`, with `separator` between the calls.
template <typename Function>
void append_separated(size_t count, char separator, std::string& out, Function append) {
  for (size_t index = 0; index < count; ++index) {
    if (index > 0) {
      out += separator;
    }
    append(index);
  }
}

/// The last members of an answer's object, and its end.
void append_summary(const Statistics& statistics, std::span<const Notice> notices,
                    std::string& out) {
  const auto sink = std::back_inserter(out);
  if (!notices.empty()) {
    out += R"(,"notices":[)";
    append_separated(notices.size(), ',', out, [&](size_t index) {
      fmt::format_to(sink, R"({{"severity":"{}","code":"{}","message":)", notices[index].severity,
                     notices[index].state.code);
      append_json_string(notices[index].message, out);
      out += '}';
    });
    out += ']';
  }

  out += R"(,"statistics":{)";
  const FunnelCounters total = statistics.total();
  for (const auto& [name, count] : kStatistics) {
    fmt::format_to(sink, R"("{}":{},)", name, total.*count);
  }
  fmt::format_to(sink, R"("spilled_bytes":{},"elapsed_ms":{:.3f})", statistics.spilled_bytes,
                 statistics.elapsed_ms);
  out += "}}\n";
}

/// Whether the value's text form is JSON as it stands.
bool is_own_json(const Vector& vector, size_t row) {
  const Type type = vector.type();
  return type.is_float() ? std::isfinite(vector.reader<double>()[row])
                         : type.is_number() || type == kJsonb || type == kPgJson || type == kOid;
}

void append_json(const Vector& vector, size_t row, const TimeZone& zone, std::string& out) {
  const Type type = vector.type();
  if (vector.is_null(row)) {
    out += "null";
  } else if (type.is_array) {
    const std::vector<Value> elements = vector.value_at(row).elements();
    out += '[';
    append_separated(elements.size(), ',', out, [&](size_t index) {
      append_json(Vector::constant(elements[index], 1), 0, zone, out);
    });
    out += ']';
  } else if (type.is_string() || type == kUnknown) {
    append_json_string(vector.reader<std::string_view>()[row], out);
  } else if (is_own_json(vector, row)) {
    format_row(vector, row, zone, out);
  } else if (type == kBytea || !type.is_storable()) {
    append_json_string(format_value(vector.value_at(row), zone), out);
  } else if (type == kBoolean) {
    out += vector.reader<bool>()[row] ? "true" : "false";
  } else {
    // Times, intervals, addresses, uuids and the names of NaN and infinity have nothing to escape.
    out += '"';
    format_row(vector, row, zone, out);
    out += '"';
  }
}

class JsonWriter final : public ResultWriter {
 public:
  explicit JsonWriter(TimeZone zone) : zone_(std::move(zone)) {}

  std::string_view content_type() const override { return kJsonType; }

  void begin(std::span<const ResultColumn> columns, std::string& out) override {
    out += R"({"columns":[)";
    append_separated(columns.size(), ',', out, [&](size_t index) {
      out += R"({"name":)";
      append_json_string(columns[index].name, out);
      append_json_string(columns[index].type.name(), out += R"(,"type":)");
      out += '}';
    });
    out += R"(],"rows":[)";
  }

  void write_row(const Batch& batch, size_t row, std::string& out) override {
    out += std::exchange(has_rows_, true) ? ",[" : "[";
    append_separated(batch.columns.size(), ',', out,
                     [&](size_t index) { append_json(batch.columns[index], row, zone_, out); });
    out += ']';
  }

  void end(const Completion& completion, std::span<const Notice> notices,
           std::string& out) override {
    out += ']';
    append_summary(completion.statistics, notices, out);
  }

  void break_off(const Error& error, std::string_view sql, std::string& out) override {
    out += "],";
    append_error_member(error, sql, out);
    out += "}\n";
  }

 private:
  TimeZone zone_;
  bool has_rows_ = false;
};

class JsonLinesWriter final : public ResultWriter {
 public:
  explicit JsonLinesWriter(TimeZone zone) : zone_(std::move(zone)) {}

  std::string_view content_type() const override { return "application/x-ndjson"; }

  void begin(std::span<const ResultColumn> columns, std::string& /*out*/) override {
    for (const ResultColumn& column : columns) {
      append_json_string(column.name, keys_.emplace_back());
      keys_.back() += ':';
    }
  }

  void write_row(const Batch& batch, size_t row, std::string& out) override {
    out += '{';
    append_separated(keys_.size(), ',', out, [&](size_t index) {
      out += keys_[index];
      append_json(batch.columns[index], row, zone_, out);
    });
    out += "}\n";
  }

 private:
  TimeZone zone_;
  std::vector<std::string> keys_;
};

/// An empty text is quoted, to tell it from NULL.
void append_csv_field(std::string_view text, std::string& out) {
  if (!text.empty() && text.find_first_of(",\"\r\n") == std::string_view::npos) {
    out += text;
    return;
  }
  out += '"';
  for (const char c : text) {
    out.append(c == '"' ? 2 : 1, c);
  }
  out += '"';
}

void append_tsv_field(std::string_view text, std::string& out) {
  constexpr std::string_view kEscaped = "\\\t\n\r";
  constexpr std::string_view kEscapes = "\\tnr";
  for (const char c : text) {
    if (const size_t index = kEscaped.find(c); index != std::string_view::npos) {
      out += {'\\', kEscapes[index]};
    } else {
      out += c;
    }
  }
}

struct Dialect {
  std::string_view content_type;
  char separator;
  std::string_view null_text;
  void (*append_field)(std::string_view, std::string&);
};

// The two that PostgreSQL's COPY writes.
constexpr Dialect kCsv{"text/csv; charset=utf-8", ',', "", append_csv_field};
constexpr Dialect kTsv{"text/tab-separated-values; charset=utf-8", '\t', "\\N", append_tsv_field};

class DelimitedWriter final : public ResultWriter {
 public:
  DelimitedWriter(const Dialect& dialect, TimeZone zone)
      : dialect_(dialect), zone_(std::move(zone)) {}

  std::string_view content_type() const override { return dialect_.content_type; }

  void begin(std::span<const ResultColumn> columns, std::string& out) override {
    append_separated(columns.size(), dialect_.separator, out,
                     [&](size_t index) { dialect_.append_field(columns[index].name, out); });
    out += '\n';
  }

  void write_row(const Batch& batch, size_t row, std::string& out) override {
    append_separated(batch.columns.size(), dialect_.separator, out, [&](size_t index) {
      if (batch.columns[index].is_null(row)) {
        out += dialect_.null_text;
        return;
      }
      field_.clear();
      format_row(batch.columns[index], row, zone_, field_);
      dialect_.append_field(field_, out);
    });
    out += '\n';
  }

 private:
  Dialect dialect_;
  TimeZone zone_;
  std::string field_;
};

}  // namespace

ResultFormat parse_result_format(std::string_view name) {
  constexpr auto kNames = std::to_array<std::string_view>({"json", "ndjson", "csv", "tsv"});
  for (size_t index = 0; index < kNames.size(); ++index) {
    if (kNames[index] == name) {
      return static_cast<ResultFormat>(index);
    }
  }
  throw Error(sqlstate::kInvalidParameterValue, "format must be json, ndjson, csv or tsv, not {}",
              quote_for_message(name));
}

std::unique_ptr<ResultWriter> ResultWriter::make(ResultFormat format, const TimeZone& zone) {
  switch (format) {
    case ResultFormat::kJson:
      return std::make_unique<JsonWriter>(zone);
    case ResultFormat::kJsonLines:
      return std::make_unique<JsonLinesWriter>(zone);
    case ResultFormat::kCsv:
      return std::make_unique<DelimitedWriter>(kCsv, zone);
    case ResultFormat::kTsv:
      return std::make_unique<DelimitedWriter>(kTsv, zone);
  }
  WINNOW_UNREACHABLE();
}

void ResultWriter::end(const Completion& /*completion*/, std::span<const Notice> /*notices*/,
                       std::string& /*out*/) {}

void ResultWriter::break_off(const Error& error, std::string_view sql, std::string& out) {
  out += error_response(error, sql).body;
}

std::string command_answer(const Completion& completion, std::span<const Notice> notices) {
  std::string out = R"({"command":)";
  append_json_string(completion.command, out);
  out += fmt::format(R"(,"rows_affected":{})", completion.rows.value_or(0));
  append_summary(completion.statistics, notices, out);
  return out;
}

}  // namespace winnow::http
