#include "storage/snapshot.h"

#include <algorithm>

#include "core/error.h"

namespace winnow {
namespace {

std::shared_ptr<const Table> require_table(const Snapshot& snapshot, TableId id) {
  std::shared_ptr<const Table> table = snapshot.find(id);
  if (!table) {
    throw Error(sqlstate::kSerializationFailure,
                "could not serialize access: the table was dropped meanwhile");
  }
  return table;
}

void apply_change(Snapshot& snapshot, const change::CreateTable& create) {
  const std::string& name = create.schema->name;
  if (snapshot.tables.contains(name)) {
    throw Error(sqlstate::kDuplicateTable, "relation {} already exists", quote_for_message(name));
  }
  snapshot.tables[name] = std::make_shared<Table>(Table{create.schema, {}});
}

void apply_change(Snapshot& snapshot, const change::DropTable& drop) {
  snapshot.tables.erase(require_table(snapshot, drop.table)->schema->name);
}

void apply_change(Snapshot& snapshot, const change::ClearTable& clear) {
  const auto schema = require_table(snapshot, clear.table)->schema;
  snapshot.tables[schema->name] = std::make_shared<Table>(Table{schema, {}});
}

void apply_change(Snapshot& snapshot, const change::AddPartitions& add) {
  const auto table = std::make_shared<Table>(*require_table(snapshot, add.table));
  table->partitions.append(add.partitions);
  snapshot.tables[table->schema->name] = table;
}

}  // namespace

void PartitionList::append(std::span<const std::shared_ptr<const Partition>> partitions) {
  while (!partitions.empty()) {
    auto chunk = std::make_shared<Chunk>();
    if (size_ % kChunkSize != 0) {
      *chunk = *chunks_.back();
      chunks_.pop_back();
    }
    const auto taken = partitions.first(std::min(partitions.size(), kChunkSize - chunk->size()));
    chunk->insert(chunk->end(), taken.begin(), taken.end());
    chunks_.push_back(std::move(chunk));
    size_ += taken.size();
    partitions = partitions.subspan(taken.size());
  }
}

std::shared_ptr<const Table> Snapshot::find(std::string_view name) const {
  const auto found = tables.find(name);
  return found == tables.end() ? nullptr : found->second;
}

std::shared_ptr<const Table> Snapshot::find(TableId id) const {
  const auto found =
      std::ranges::find(tables, id, [](const auto& entry) { return entry.second->schema->id; });
  return found == tables.end() ? nullptr : found->second;
}

void Snapshot::apply(const Change& change) {
  std::visit([this](const auto& step) { apply_change(*this, step); }, change);
}

}  // namespace winnow
