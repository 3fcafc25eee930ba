#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "server/session/session.h"

namespace winnow::http {

enum class ResultFormat : uint8_t { kJson, kJsonLines, kCsv, kTsv };

/// From "json", "ndjson", "csv" or "tsv". Throws 22023 for any other name.
ResultFormat parse_result_format(std::string_view name);

/// Writes one result in one format. Every call appends to `out`.
class ResultWriter {
 public:
  static std::unique_ptr<ResultWriter> make(ResultFormat format, const TimeZone& zone);

  virtual ~ResultWriter() = default;

  virtual std::string_view content_type() const = 0;
  virtual void begin(std::span<const ResultColumn> columns, std::string& out) = 0;
  virtual void write_row(const Batch& batch, size_t row, std::string& out) = 0;
  virtual void end(const Completion& completion, std::span<const Notice> notices, std::string& out);
  /// Takes the place of end. Unless the format has a place for it, the error is a line of JSON.
  virtual void break_off(const Error& error, std::string_view sql, std::string& out);
};

/// The answer to a statement that returns no rows, which is JSON in every format.
std::string command_answer(const Completion& completion, std::span<const Notice> notices);

}  // namespace winnow::http
