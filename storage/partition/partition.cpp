#include "storage/partition/partition.h"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "storage/encoding/bytes.h"
#include "storage/partition/widening.h"

namespace winnow {
namespace {

void require_types_of(const TableSchema& table, const Manifest& manifest) {
  for (const ColumnSchema& column : table.columns) {
    const StoredColumn* stored = manifest.find_column(column.id);
    require_intact(!stored || stored->type == column.type || is_widening(stored->type, column.type),
                   "a column is not of the table's type");
  }
}

}  // namespace

Partition::Partition(PartitionStore& store, const PartitionRecord& record, const TableSchema* table)
    : store_(store), record_(record), paths_(record.id), filter_memory_(store.filter_memory) {
  try {
    load(table);
  } catch (const Error& error) {
    fault_ = error;
    spdlog::error("{}", error.message());
  }
}

Partition::~Partition() {
  store_.forget(id());
  if (disposable_) {
    store_.removals.remove(id());
  }
}

bool Partition::has_dropped_column(const TableSchema& schema) const {
  // What a damaged manifest holds is unknown.
  if (fault_ || !schema.columns_dropped_at) {
    return schema.columns_dropped_at.has_value();
  }
  return std::ranges::any_of(manifest_.columns, [&](const StoredColumn& column) {
    return column.id <= schema.last_column_id && !schema.position_of(column.id);
  });
}

void Partition::load(const TableSchema* table) {
  const std::string file = store_.files.read_whole(paths_.manifest);
  std::string_view rest = file;
  reading_file(paths_.manifest, [&] {
    manifest_ = Manifest::decode(rest, {record_.index_bytes, record_.data_bytes});
    require_intact(manifest_.header.partition == id() && manifest_.row_count == record_.row_count,
                   "it describes another partition");
    if (table) {
      require_types_of(*table, manifest_);
    }
  });
  load_filters(rest);
}

void Partition::load_filters(std::string_view bits) {
  for (const StoredKeys& keys : manifest_.keys) {
    auto& slot = filters_.emplace_back();
    if (!keys.filter) {
      continue;
    }
    try {
      const std::string_view bytes =
          reading_file(paths_.manifest, [&] { return take_filter_bits(bits, *keys.filter); });
      filter_memory_.grow(bytes.size());
      slot.emplace(bytes, keys.filter->shape.hash_funcs);
    } catch (const Error& error) {
      spdlog::warn("{}; partition {} will answer for column {} from its index", error.message(),
                   id(), keys.column);
    }
  }
}

void set_disposable(const std::vector<std::shared_ptr<const Partition>>& partitions,
                    bool disposable) {
  for (const auto& partition : partitions) {
    partition->set_disposable(disposable);
  }
}

std::vector<PartitionId> find_orphans(FileStore& files, const std::set<PartitionId>& live) {
  std::vector<PartitionId> orphans;
  for (const std::string& name : files.list(std::string(kPartitionsFolder))) {
    if (const auto id = parse_partition_folder(name); id && !live.contains(*id)) {
      orphans.push_back(*id);
    }
  }
  return orphans;
}

PartitionRecord record_of(const Manifest& manifest) {
  PartitionRecord record;
  record.id = manifest.header.partition;
  record.format_version = manifest.header.format_version;
  record.row_count = manifest.row_count;
  if (const StoredColumn* time = manifest.find_column(manifest.time_column.value_or(0));
      time && !time->min.is_null()) {
    record.min_time = time->min.as<int64_t>();
    record.max_time = time->max.as<int64_t>();
  }

  record.manifest_bytes = manifest.encode().size();
  record.index_bytes = FileHeader::kBytes;
  for (const StoredKeys& keys : manifest.keys) {
    record.manifest_bytes += keys.filter ? keys.filter->shape.bytes : 0;
    record.index_bytes = keys.page_offsets.back();
  }
  record.data_bytes = manifest.columns.back().offsets.back();
  return record;
}

}  // namespace winnow
