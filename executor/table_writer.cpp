#include "executor/table_writer.h"

#include <utility>

namespace winnow {
namespace {

/// Up to this size, a partition's cost is that of its files and their syncs.
constexpr size_t kFewRows = 512;
constexpr size_t kFewBytes = size_t{1} << 20;

size_t count_rows(std::span<const Batch> batches) {
  size_t count = 0;
  for (const Batch& batch : batches) {
    count += batch.row_count;
  }
  return count;
}

void require_values(const TableSchema& schema, const Batch& rows) {
  for (size_t position = 0; position < schema.columns.size(); ++position) {
    const Vector& values = rows.columns[position];
    const bool must_check = schema.columns[position].not_null && values.may_have_nulls();
    for (size_t row = 0; must_check && row < rows.row_count; ++row) {
      if (values.is_null(row)) {
        throw Error(sqlstate::kNotNullViolation,
                    "null value in column {} of relation {} violates not-null constraint",
                    quote_for_message(schema.columns[position].name),
                    quote_for_message(schema.name));
      }
    }
  }
}

}  // namespace

TableWriter::TableWriter(Database& database, std::shared_ptr<const TableSchema> schema,
                         const Settings& settings, WorkerPool& pool, MemoryAccount& memory,
                         OnWritten on_written, std::function<void()> check_interruption)
    : database_(database),
      schema_(std::move(schema)),
      options_(PartitionOptions::of(settings, *schema_)),
      pool_(pool),
      memory_(memory),
      on_written_(std::move(on_written)),
      check_interruption_(std::move(check_interruption)),
      cutter_(*schema_, options_, settings.storage.max_partition_rows),
      cutter_memory_(memory),
      written_{schema_->id, {}, schema_} {}

TableWriter::~TableWriter() {
  while (!writes_.empty()) {
    try {
      collect_oldest();
    } catch (...) {  // NOLINT(bugprone-empty-catch): the rows are being abandoned anyway.
    }
  }
}

void TableWriter::append(const Batch& rows) {
  require_values(*schema_, rows);
  row_count_ += rows.row_count;
  std::vector<std::vector<Batch>> full = cutter_.append(rows);
  cutter_memory_.resize(cutter_.pending_bytes());
  for (std::vector<Batch>& batches : full) {
    start_write(std::move(batches));
  }
}

change::AddPartitions TableWriter::finish() {
  const std::vector<Batch> rest = cutter_.finish();
  const auto last =
      rest.empty() ? std::nullopt : std::optional(write(database_.allocate_id(), rest));
  while (!writes_.empty()) {
    collect_oldest();
  }
  if (last) {
    collect(*last);
  }
  return std::move(written_);
}

std::optional<std::vector<Batch>> TableWriter::take_if_few() {
  const bool are_few = writes_.empty() && written_.partitions.empty() && row_count_ <= kFewRows &&
                       cutter_.pending_bytes() <= kFewBytes;
  return are_few ? std::optional(cutter_.finish()) : std::nullopt;
}

WrittenPartition TableWriter::write(PartitionId id, std::span<const Batch> batches) const {
  const bool is_small = batches.size() == 1 || count_rows(batches) <= kFewRows;
  const ForEach for_each = [&](size_t count, const std::function<void(size_t)>& body) {
    pool_.parallel_for(
        count,
        [&](size_t index, size_t /*lane*/) {
          check_interruption_();
          body(index);
        },
        is_small);
  };
  const uint64_t lease = database_.snapshot()->lease;
  try {
    return write_partition(database_.store(), id, *schema_, batches, options_, for_each);
  } catch (const Error& error) {
    // Without the lease, its files may have been removed as orphans.
    database_.require_lease(error.state().code.starts_with("58") ? lease : 0);
    throw;
  }
}

void TableWriter::start_write(std::vector<Batch> batches) {
  size_t bytes = 0;
  for (const Batch& batch : batches) {
    bytes += batch.flat_bytes();
  }
  while (!writes_.empty() && (writes_.size() >= pool_.parallelism() ||
                              writing_bytes_ + bytes > PartitionCutter::kMaxBytes)) {
    collect_oldest();
  }

  MemoryReservation memory(memory_);
  memory.resize(bytes);
  const auto promise = std::make_shared<std::promise<WrittenPartition>>();
  std::future<WrittenPartition> result = promise->get_future();
  pool_.submit([this, promise, id = database_.allocate_id(), rows = std::move(batches)]() mutable {
    try {
      promise->set_value(write(id, std::exchange(rows, {})));
    } catch (...) {
      promise->set_exception(std::current_exception());
    }
  });
  writes_.push_back({std::move(memory), std::move(result)});
  writing_bytes_ += bytes;
}

void TableWriter::collect_oldest() {
  Write oldest = std::move(writes_.front());
  writes_.pop_front();
  writing_bytes_ -= oldest.memory.bytes();
  collect(oldest.result.get());
}

void TableWriter::collect(const WrittenPartition& written) {
  written_.partitions.push_back(written.partition);
  on_written_(written.filters);
}

}  // namespace winnow
