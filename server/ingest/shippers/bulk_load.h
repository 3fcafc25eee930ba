#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/ingest/ingest.h"
#include "server/ingest/rows/line_cutter.h"

namespace winnow {

/// An Ingest of a body in the form of Elasticsearch's _bulk: a line that names an action and its
/// index, then a line with the document, and so on. Bad rows are always kept.
class BulkLoad {
 public:
  enum class Verb : uint8_t { kIndex, kCreate, kUpdate, kDelete };

  /// What became of one action.
  struct Item {
    Verb verb = Verb::kIndex;
    std::string_view table_name = {};  ///< Valid for as long as the load.
    uint64_t line = 0;                 ///< Of its document.
    bool is_rejected = false;
    std::string reason = {};  ///< Only the first of many have one.
  };

  /// `default_index` is for the actions that name none, and may be empty.
  BulkLoad(Engine& engine, std::string default_index, IngestOptions options);

  /// The next bytes of the body, cut anywhere.
  void write(std::string_view bytes);
  std::vector<TableReport> commit();
  /// In the order of the actions. Whole after the commit.
  const std::vector<Item>& items() const { return items_; }

 private:
  struct Action {
    std::optional<Verb> verb = {};  ///< Nothing if it is misspelt.
    std::string table_name;
  };

  struct Target {
    TableIngest& table;
    ChunkBuilder documents;
  };

  void take_line(std::string_view text, const Chunk::Row& row);
  std::optional<Action> parse_action(std::string_view text) const;
  /// Of a line that comes where a document should.
  bool is_next_action(std::string_view text, uint64_t line) const;
  void take_document(std::string_view text, const Chunk::Row& row);
  Target& target_for(const std::string& table_name);
  /// The last item.
  void reject(const Error& error, std::string_view raw);

  Ingest ingest_;
  std::string default_index_;
  LineCutter lines_;
  std::map<std::string, Target, std::less<>> targets_;

  /// Most actions repeat the one before them.
  std::string action_text_;
  Action action_;
  bool awaits_document_ = false;
  std::vector<Item> items_;
  size_t reason_count_ = 0;
};

std::string_view name_of(BulkLoad::Verb verb);

/// "logs" for "logs-2025.03.04": partitions do what an index for each day is for.
std::string_view without_trailing_date(std::string_view index);

}  // namespace winnow
