#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "server/ingest/file_layout.h"
#include "server/session/engine.h"

namespace winnow {

struct IngestOptions {
  std::string table_name;
  std::optional<InputFormat> format;  ///< Detected for each file if absent.
  bool replace = false;
};

/// Turns the bytes of one or more files into rows of a table, in bounded memory and on all cores.
/// The rows land in one commit or, if the ingest is destroyed before that, not at all. One thread
/// at a time may use it, never one of Asio's: any call may wait, which is the back-pressure.
/// After a call has thrown, only destruction is left.
class Ingest {
 public:
  Ingest(Engine& engine, IngestOptions options);
  ~Ingest();

  /// The next bytes of the file, cut anywhere. A bad row throws, here or in a later call.
  void write(std::string_view bytes);
  /// Throws if the file has a bad row. What is written after this is another file, with its own
  /// header and line numbers.
  void end_file();
  /// Ends the file, and returns the number of rows once they are durable and visible.
  uint64_t commit();

 private:
  class Pipeline;

  std::unique_ptr<Pipeline> pipeline_;
};

}  // namespace winnow
