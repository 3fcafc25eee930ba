#include "storage/merge/partition_merge.h"

#include <algorithm>
#include <chrono>

#include "storage/partition/live_row_reader.h"
#include "storage/partition/partition_cutter.h"

namespace winnow {
namespace {

/// The policy has made sure that several inputs fit one output, by their keys. The cutter only
/// estimates, and if it disagreed they would be merged and cut for ever.
PartitionOptions options_for_cutting(PartitionOptions options, const MergeJob& job) {
  if (job.inputs.size() > 1) {
    options.bloom.enabled = false;
    options.max_inner_keys = SIZE_MAX;
  }
  return options;
}

/// Streams the inputs, one after another, into the outputs. Each output is sorted by time as it is
/// written. That is stable and each input is sorted already, so the rows of one keep their order.
class Merge {
 public:
  Merge(Database& database, const MergeJob& job, const MergeContext& context,
        MergeObserver* observer)
      : database_(database),
        job_(job),
        context_(context),
        observer_(observer),
        options_(PartitionOptions::of(*context.settings, *job.schema)),
        cutter_(*job.schema, options_for_cutting(options_, job),
                context.settings->storage.max_partition_rows),
        memory_(context.memory),
        change_{job.schema->id, {}, {}, job.started} {}

  void add_input(const ListedPartition& input, const std::function<void(PartitionId)>& on_damage) {
    input_ends_.push_back((input_ends_.empty() ? 0 : input_ends_.back()) + input.live_count());
    moves_.push_back(std::make_shared<RowMove>());
    change_.inputs.push_back({input.partition, moves_.back()});

    LiveRowReader reader(input, job_.schema->columns);
    const auto read = [&] {
      try {
        return reader.next();
      } catch (const Error& error) {
        if (error.state() == sqlstate::kDataCorrupted ||
            error.state() == sqlstate::kUndefinedFile) {
          database_.require_lease(job_.lease);
          on_damage(input.id);
        }
        throw;
      }
    };
    while (const std::optional<Batch> batch = read()) {
      context_.check_interruption();
      for (const std::vector<Batch>& full : cutter_.append(*batch)) {
        write(full);
      }
      memory_.resize(cutter_.pending_bytes());
    }
    if (input.deleted) {
      moves_.back()->dropped = input.deleted->rows();
    }
  }

  change::Merge finish() {
    if (const std::vector<Batch> rest = cutter_.finish(); !rest.empty()) {
      write(rest);
    }
    WINNOW_CHECK(rows_written_ == input_ends_.back());
    return std::move(change_);
  }

 private:
  void write(std::span<const Batch> batches) {
    const ForEach for_each = [&](size_t count, const std::function<void(size_t)>& body) {
      context_.for_each(count, [&](size_t column) {
        context_.check_interruption();
        body(column);
      });
    };
    const WrittenPartition written = write_partition(database_.store(), database_.allocate_id(),
                                                     *job_.schema, batches, options_, for_each);
    change_.outputs.push_back(written.partition);
    note_destinations(written);
    if (observer_) {
      observer_->partition_written(job_.schema->name, written.filters);
    }
  }

  void note_destinations(const WrittenPartition& written) {
    std::vector<RowSet> positions(moves_.size());
    std::vector<uint32_t> least_source(moves_.size());
    for (size_t position = 0; position < written.sources.size(); ++position) {
      const uint32_t source = written.sources[position];
      const size_t input =
          std::ranges::upper_bound(input_ends_, rows_written_ + source) - input_ends_.begin();
      WINNOW_CHECK(source >= least_source[input]);
      least_source[input] = source;
      positions[input].add(position);
    }
    for (size_t input = 0; input < moves_.size(); ++input) {
      positions[input].compress();
      moves_[input]->destinations.push_back(
          {written.partition->trail(), std::move(positions[input])});
    }
    rows_written_ += written.sources.size();
  }

  Database& database_;
  const MergeJob& job_;
  const MergeContext& context_;
  MergeObserver* observer_;
  PartitionOptions options_;
  PartitionCutter cutter_;
  MemoryReservation memory_;

  std::vector<uint64_t> input_ends_;  ///< Counted in live rows, through all the inputs so far.
  std::vector<std::shared_ptr<RowMove>> moves_;
  uint64_t rows_written_ = 0;
  change::Merge change_;
};

}  // namespace

void run_merge(Database& database, const MergeJob& job, const MergeContext& context,
               MergeObserver* observer, const std::function<void(PartitionId)>& on_damage) {
  const auto start = std::chrono::steady_clock::now();
  MergeReport report{.input_partitions = job.inputs.size()};
  Merge merge(database, job, context, observer);
  try {
    for (const ListedPartition& input : job.inputs) {
      merge.add_input(input, on_damage);
      report.rows_written += input.live_count();
      report.rows_dropped += input.deleted_count();
    }
    database.commit({merge.finish()}, {}, {}, job.lease);
  } catch (const Error& error) {
    // Without the lease, its inputs and its outputs may have been removed.
    database.require_lease(error.state().code.starts_with("58") ? job.lease : 0);
    throw;
  }

  report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  if (observer) {
    observer->merge_ended(job.schema->name, report);
  }
}

}  // namespace winnow
