#pragma once

#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/ingest/landing/request_identity.h"
#include "server/ingest/table_ingest.h"

namespace winnow {

/// One request that brings rows for any number of tables, in bounded memory and on all cores. They
/// land in one commit, with their rejects and receipts; or, if the ingest is destroyed before that,
/// not at all. One thread at a time may use it, never one of Asio's: any call may wait, which is
/// the back-pressure.
class Ingest {
 public:
  Ingest(Engine& engine, IngestOptions options);

  const IngestOptions& options() const { return options_; }

  /// Once for each table. See TableIngest for `definition`. Throws 42501 if the user lacks the
  /// right.
  TableIngest& add_table(std::string name,
                         std::optional<TableDefinition> definition = std::nullopt);
  /// For a bad row that never reaches a table.
  void reject(std::string_view table_name, std::string_view reason, std::string_view raw);
  /// The request's body, by which a retry is known.
  void note_body(std::string_view bytes) { identity_.add_to_body(bytes); }

  /// Returns once the rows are durable and visible, with a report for each table in their order.
  /// Throws 23505 if the request's key was used for another body.
  std::vector<TableReport> commit();

 private:
  class Attempt;

  Engine& engine_;
  IngestOptions options_;
  RequestIdentity identity_;
  RejectLog rejects_;
  std::list<TableIngest> tables_;
};

}  // namespace winnow
