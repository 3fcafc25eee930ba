#include "server/postgres/cursor.h"

#include "server/network/conversation.h"
#include "server/postgres/message.h"

namespace winnow::postgres {

void Cursor::describe(std::string& out) const {
  write_row_description(portal_->columns(), formats_, out);
}

void Cursor::start_run(uint64_t row_limit) {
  if (has_ended_ && !portal_->columns()) {
    throw Error(sqlstate::kObjectNotInPrerequisiteState, "portal cannot be run again");
  }
  row_limit_ = portal_->columns() ? row_limit : 0;
  rows_in_run_ = 0;
  portal_->resume();
}

Cursor::Stop Cursor::run(const TimeZone& zone, std::string& out) {
  if (const copy::Layout* layout = portal_->copy_layout()) {
    return layout->is_from ? copy_in(*layout, out) : copy_out(*layout, zone, out);
  }
  return send_rows(zone, out);
}

Cursor::Stop Cursor::copy_in(const copy::Layout& layout, std::string& out) {
  has_ended_ = !portal_->fetch();
  if (has_ended_) {
    return Stop::kEnd;
  }
  write_copy_response(layout, out);
  return Stop::kAwaitsCopyData;
}

Cursor::Stop Cursor::copy_out(const copy::Layout& layout, const TimeZone& zone, std::string& out) {
  if (!copy_writer_) {
    copy_writer_.emplace(layout, zone);
    write_copy_response(layout, out);
    if (layout.header != copy::Header::kNone) {
      const MessageWriter message(out, kCopyData);
      copy_writer_->write_names(out);
    }
  }

  const Stop stop = send_rows(zone, out);
  if (stop == Stop::kEnd) {
    if (layout.format == copy::Format::kBinary) {
      const MessageWriter message(out, kCopyData);
      copy_writer_->write_trailer(out);
    }
    write_signal(Signal::kCopyComplete, out);
  }
  return stop;
}

Cursor::Stop Cursor::send_rows(const TimeZone& zone, std::string& out) {
  for (; row_limit_ == 0 || rows_in_run_ < row_limit_; ++rows_in_run_) {
    if (out.size() >= kOutputPieceBytes) {
      return Stop::kMustSend;
    }
    if (next_row_ == batch_.row_count) {
      std::optional<Batch> batch = portal_->fetch();
      has_ended_ = !batch;
      batch_ = std::move(batch).value_or(Batch());
      next_row_ = 0;
    }
    if (batch_.row_count == 0) {
      return has_ended_ ? Stop::kEnd : Stop::kMustSend;
    }
    if (copy_writer_) {
      const MessageWriter message(out, kCopyData);
      copy_writer_->write_row(batch_, next_row_++, out);
    } else {
      write_data_row(batch_, next_row_++, formats_, zone, out);
    }
  }
  return Stop::kRowLimit;
}

std::string Cursor::tag() const {
  const Completion& completion = portal_->completion();
  const bool sent_rows = completion.command == "SELECT" && portal_->columns();
  return sent_rows ? fmt::format("SELECT {}", rows_in_run_) : completion.tag();
}

}  // namespace winnow::postgres
