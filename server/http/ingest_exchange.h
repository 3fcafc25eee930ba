#pragma once

#include <optional>
#include <string>

#include "server/http/exchange.h"
#include "server/http/file_frames.h"
#include "server/ingest/ingest.h"
#include "server/services.h"

namespace winnow::http {

/// POST /ingest/TABLE: the body goes into the table as it arrives, and is committed at its end.
class IngestExchange final : public Exchange {
 public:
  IngestExchange(const std::string& table_name, const Request& request, const Services& services);

  void receive(std::string_view piece) override;
  Response respond() override;

 private:
  void receive_frame(const FileFrame& frame);
  /// Rethrows the exception being handled, with the name of the file if it has one.
  [[noreturn]] void rethrow_with_file_name() const;

  Metrics& metrics_;
  std::string table_name_;
  Ingest ingest_;
  std::optional<FileFrameReader> frames_;  ///< Absent where the body is one file.
  std::optional<std::string> file_name_;
};

}  // namespace winnow::http
