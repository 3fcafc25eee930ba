#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "server/session/session.h"
#include "tests/support/temporary_folder.h"

namespace winnow {

/// What a statement gave.
struct Outcome {
  std::vector<std::string> rows;  ///< Cells parted by |, and NULL for a null.
  std::string tag;
  bool has_rows = false;
  FunnelCounters funnel;
  uint64_t spilled_bytes = 0;
  std::optional<Error> error;

  /// As SQL scripts write it: the rows parted by "; ", or "(none)", the tag, or "ERROR 42601".
  std::string answer() const;
};

/// Runs one statement as a protocol would. Parameters are text, of the types that are inferred.
Outcome run_statement(Session& session, std::string_view sql,
                      const std::vector<std::string>& parameters = {});

/// The defaults, but that partitions stay as they were written.
Settings settings_without_merges();

/// An engine on a folder of its own, with a session.
class TestDatabase {
 public:
  explicit TestDatabase(Settings initial = settings_without_merges());

  Settings settings;  ///< Takes effect at the next start.

  void stop();
  void start();
  void restart();

  Engine& engine() { return *engine_; }
  Session& session() { return *session_; }

  Outcome attempt(std::string_view sql, const std::vector<std::string>& parameters = {}) {
    return run_statement(*session_, sql, parameters);
  }
  /// Throws if the statement fails.
  Outcome run(std::string_view sql, const std::vector<std::string>& parameters = {});

 private:
  TemporaryFolder folder_;
  std::unique_ptr<Engine> engine_;
  std::unique_ptr<Session> session_;
};

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace winnow
