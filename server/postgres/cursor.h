#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "server/copy/row_writer.h"
#include "server/postgres/responses.h"
#include "server/session/portal.h"

namespace winnow::postgres {

/// Sends a portal's rows as DataRow or CopyData messages, and can stop and go on between any two
/// of them.
class Cursor {
 public:
  enum class Stop : uint8_t { kMustSend, kRowLimit, kAwaitsCopyData, kEnd };

  Cursor(std::unique_ptr<Portal> portal, Formats formats)
      : portal_(std::move(portal)), formats_(std::move(formats)) {}

  void describe(std::string& out) const;
  bool returns_rows() const { return portal_->columns().has_value(); }

  /// Begins a run of at most `row_limit` rows, or of all that are left for 0. Throws for a command
  /// that has run already.
  void start_run(uint64_t row_limit);
  /// Goes on with the run. After kMustSend, call it again once `out` has been sent, and after
  /// kAwaitsCopyData once all of that has been received.
  Stop run(const TimeZone& zone, std::string& out);
  void receive(std::string_view copy_data) { portal_->receive(copy_data); }
  /// After kEnd. As in PostgreSQL, that of a SELECT counts only the last run's rows.
  std::string tag() const;

 private:
  Stop copy_in(const copy::Layout& layout, std::string& out);
  Stop copy_out(const copy::Layout& layout, const TimeZone& zone, std::string& out);
  Stop send_rows(const TimeZone& zone, std::string& out);

  std::unique_ptr<Portal> portal_;
  Formats formats_;
  std::optional<copy::RowWriter> copy_writer_;  ///< Once COPY TO has begun.
  Batch batch_;
  size_t next_row_ = 0;
  uint64_t row_limit_ = 0;
  uint64_t rows_in_run_ = 0;
  bool has_ended_ = false;
};

}  // namespace winnow::postgres
