#include "server/ingest/shippers/otlp_load.h"

#include <utility>

#include "core/limits.h"
#include "server/ingest/ingest.h"
#include "server/ingest/shippers/otlp_json.h"
#include "server/ingest/shippers/otlp_message.h"
#include "server/ingest/shippers/otlp_rows.h"
#include "server/session/engine.h"

namespace winnow {
namespace {

/// The body, its repaired copy, the index that simdjson makes of that, and the protobuf.
constexpr size_t kJsonCopies = 8;

std::string to_protobuf(std::string_view json, otlp::Signal signal, TableIngest& table) {
  std::string text;
  const size_t replaced_bytes = repair_text(json, Encoding::kUtf8, text);
  table.note({.replaced_characters = replaced_bytes + repair_json_escapes(text)});
  return otlp::json_to_protobuf(std::move(text), signal);
}

}  // namespace

OtlpLoad::OtlpLoad(Engine& engine, otlp::Signal signal, bool is_json, IngestOptions options)
    : engine_(engine),
      signal_(signal),
      is_json_(is_json),
      options_(std::move(options)),
      memory_(engine.memory()) {
  options_.read.keeps_bad_rows = true;
}

void OtlpLoad::write(std::string_view bytes) {
  if (body_.size() + bytes.size() > limits::kMaxOtlpBytes) {
    throw Error(sqlstate::kProgramLimitExceeded, "the request is larger than the limit of {} MiB",
                limits::kMaxOtlpBytes >> 20)
        .with_hint("Have the exporter send smaller batches.");
  }
  memory_.grow(bytes.size() * (is_json_ ? kJsonCopies : 1));
  body_ += bytes;
}

TableReport OtlpLoad::commit(UnpackingLimit& limit) {
  Ingest ingest(engine_, options_);
  ingest.note_body(body_);

  const TableDefinition definition = otlp::define_table(signal_);
  TableIngest& table = ingest.add_table(definition.name, definition);
  if (is_json_) {
    body_ = to_protobuf(body_, signal_, table);
  }

  ChunkBuilder rows([&](Chunk chunk) { table.add(as_json_rows(std::move(chunk))); });
  std::vector<TableReport::Rejection> first_rejection;
  uint64_t number = 0;
  // A table that drifts takes whatever it lacks.
  const TableSchema* columns =
      table.schema() && !table.schema()->drifts ? table.schema().get() : nullptr;
  otlp::read_records(body_, signal_, columns, [&](const otlp::Record& record) {
    limit.note_unpacked(record.row.size());
    table.note({.rejected_rows = record.fault ? 1U : 0U,
                .replaced_characters = record.replaced_characters});
    if (!record.fault) {
      const bool is_too_long = record.row.size() > limits::kMaxRowBytes;
      rows.add_row(std::string_view(record.row).substr(0, limits::kMaxRowBytes), ++number,
                   is_too_long ? Chunk::Fault::kTooLong : Chunk::Fault::kNone);
      return;
    }
    const std::string reason = fmt::format("record {}: {}", ++number, *record.fault);
    ingest.reject(definition.name, reason, record.row);
    if (first_rejection.empty()) {
      first_rejection.push_back({number, reason});
    }
  });
  rows.flush();

  TableReport report = std::move(ingest.commit().front());
  if (report.rejections.empty()) {
    report.rejections = std::move(first_rejection);
  }
  report.notices.clear();
  if (const auto unknown = is_json_ ? otlp::Message(body_).text(otlp::request::kUnknownMember) : "";
      number == 0 && !unknown.empty()) {
    report.notices.push_back(fmt::format("nothing was stored, since {} is not read on this route",
                                         quote_for_message(unknown)));
  }
  return report;
}

}  // namespace winnow
