#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/memory.h"
#include "server/ingest/ingest_options.h"
#include "server/ingest/rows/decompressor.h"
#include "server/ingest/shippers/otlp_schema.h"
#include "server/ingest/table_report.h"

namespace winnow {

class Engine;

/// An Ingest of one OTLP request, which is held whole. Bad records are always kept.
class OtlpLoad {
 public:
  OtlpLoad(Engine& engine, otlp::Signal signal, bool is_json, IngestOptions options);

  /// The next bytes of the body. Throws 54000 past limits::kMaxOtlpBytes.
  void write(std::string_view bytes);
  /// Each row repeats its resource, and that growth counts against `limit`.
  TableReport commit(UnpackingLimit& limit);

 private:
  Engine& engine_;
  otlp::Signal signal_;
  bool is_json_;
  IngestOptions options_;
  MemoryReservation memory_;
  std::string body_;
};

}  // namespace winnow
