#include "server/http/uploads/ingest_exchange.h"

#include "server/http/file_frames.h"
#include "server/http/uploads/upload_exchange.h"
#include "server/ingest/file_load.h"
#include "server/json.h"
#include "server/printable.h"

namespace winnow::http {
namespace {

/// Nothing that a client asks for is ignored: it would lose or repeat rows without knowing.
IngestOptions read_options(const Request& request) {
  if (request.media_type().starts_with("multipart/")) {
    throw not_supported("a multipart body")
        .with_hint("Send the file itself, as curl's --data-binary and --upload-file do.");
  }
  IngestOptions options = ingest_options(request);
  for (const auto& [name, value] : request.target.parameters) {
    options.set(name, value);
  }
  return options;
}

void append_columns(const TableSchema& schema, std::string& out) {
  out += R"(,"columns":[)";
  for (const ColumnSchema& column : schema.columns) {
    out += out.back() == '[' ? R"({"name":)" : R"(,{"name":)";
    append_json_string(column.name, out);
    out += fmt::format(R"(,"type":"{}"}})", column.type.name());
  }
  out += ']';
  if (schema.time_column) {
    out += R"(,"time_column":)";
    append_json_string(schema.columns[schema.position_of(*schema.time_column).value()].name, out);
  }
}

/// Members with nothing to tell are left out, but for the first two.
std::string describe(const TableReport& report, bool is_dry_run) {
  const LoadCounts& counts = report.counts;
  std::string out = fmt::format(R"({{"rows":{},"rejected":{})", counts.rows, counts.rejected_rows);
  if (counts.extra_values > 0) {
    out += fmt::format(R"(,"extra_values":{})", counts.extra_values);
  }
  if (counts.replaced_characters > 0) {
    out += fmt::format(R"(,"replaced_characters":{})", counts.replaced_characters);
  }
  if (report.is_repeat) {
    out += R"(,"repeated":true)";
  }
  if (!report.rejections.empty()) {
    out += R"(,"first_rejection":)";
    append_json_string(report.rejections.front().reason, out);
  }
  if (!report.notices.empty()) {
    out += R"(,"notices":[)";
    for (const std::string& notice : report.notices) {
      out += out.back() == '[' ? "" : ",";
      append_json_string(notice, out);
    }
    out += ']';
  }
  if (is_dry_run) {
    append_columns(*report.schema, out);
  }
  return out + "}\n";
}

class IngestExchange final : public UploadExchange {
 public:
  IngestExchange(std::string table_name, const IngestOptions& options, const Request& request,
                 const Services& services)
      : UploadExchange(request, services.metrics),
        is_dry_run_(options.is_dry_run),
        load_(services.engine, std::move(table_name), options, unpacking_limit()) {
    if (request.media_type() == kFileFramesType) {
      frames_.emplace();
    }
  }

 private:
  void take(std::string_view bytes) override {
    if (!frames_) {
      load_.write(bytes);
      return;
    }
    while (const std::optional<FileFrame> frame = frames_->next(bytes)) {
      if (frame->kind == FileFrame::Kind::kName) {
        load_.begin_file(printable(frame->bytes));
      } else {
        load_.write(frame->bytes);
      }
    }
  }

  Response commit() override {
    if (frames_) {
      frames_->finish();
    }
    const TableReport report = load_.commit();
    if (!is_dry_run_) {
      metrics().ingested(report);
    }

    Response response;
    response.body = describe(report, is_dry_run_);
    return response;
  }

  bool is_dry_run_;
  FileLoad load_;
  std::optional<FileFrameReader> frames_;  ///< Absent where the body is one file.
};

}  // namespace

std::unique_ptr<Exchange> start_ingest(std::string table_name, const Request& request,
                                       const Services& services) {
  return std::make_unique<IngestExchange>(std::move(table_name), read_options(request), request,
                                          services);
}

}  // namespace winnow::http
