#include "storage/cluster/shared_database.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <sstream>

#include <spdlog/spdlog.h>
#include <unistd.h>

#include "core/time/timestamp.h"
#include "storage/catalog/sqlite_catalog.h"
#include "storage/cluster/pairing.h"
#include "storage/cluster/replay.h"
#include "storage/files/descriptor.h"
#include "storage/row_changes.h"
#include "storage/s3/s3_file_store.h"

namespace winnow {
namespace {

using std::chrono::milliseconds;

/// VACUUM waits for a beat or two of each server.
constexpr milliseconds kLongestBeat{500};
constexpr int kLeastBeatsPerLease = 10;

constexpr milliseconds kLongestPauseForTurn{20};
constexpr milliseconds kPauseInDoubt{100};
constexpr std::chrono::minutes kBetweenForgettings{1};
constexpr std::chrono::hours kBetweenSearchesForOrphans{1};

std::string name_of_server(const Settings& settings) {
  std::array<char, 256> host{};
  ::gethostname(host.data(), host.size() - 1);
  return fmt::format("{}:{}", host.data(), settings.pg_port);
}

/// Its outputs would have the column, and a VACUUM on another server may have looked already.
void require_no_dropped_column(const change::Merge& merge, const Snapshot& last) {
  const std::shared_ptr<const Table> table = last.find(merge.table);
  for (const std::shared_ptr<const Partition>& output : merge.outputs) {
    if (table && output->has_dropped_column(*table->schema)) {
      throw conflict("a column was dropped");
    }
  }
}

}  // namespace

std::unique_ptr<SharedDatabase> SharedDatabase::open(const Settings& settings) {
  if (std::filesystem::exists(make_folder(settings.data_dir) / kCatalogFile)) {
    spdlog::warn(
        "the data folder \"{}\" holds tables of its own, which a server of a cluster neither "
        "serves nor erases",
        settings.data_dir);
  }
  return std::make_unique<SharedDatabase>(open_s3_file_store(settings.s3, settings.data_dir),
                                          settings);
}

SharedDatabase::SharedDatabase(std::unique_ptr<FileStore> files, const Settings& settings)
    : Database(std::move(files), settings),
      lease_length_(settings.catalog.lease),
      catalog_(settings.catalog),
      roster_(catalog_.pool(), settings.catalog),
      held_(store()),
      lease_(roster_, name_of_server(settings), lease_length_, [this] { return held_.needs(); }),
      clean_up_(store().files, roster_),
      next_search_for_orphans_(Clock::now() + kBetweenSearchesForOrphans) {
  make_or_require_pair(store().files, name_of_bucket(settings.s3), catalog_, roster_);
  catalog_.verify();
  clean_up_.remove_orphans();
  turns().share(std::bind_front(&SharedDatabase::await_turn, this));

  const milliseconds beat = std::min(lease_length_ / kLeastBeatsPerLease, kLongestBeat);
  threads_.emplace_back("renew the lease", beat, [this] { lease_.renew(); });
  catch_up();
  threads_.emplace_back("follow the catalog", beat, [this] { keep_up(); });
  threads_.emplace_back("clean up the bucket", 2 * beat, [this] { clean_up(); });
}

// One question to the catalog answers all who called before it was put.
std::shared_ptr<const Snapshot> SharedDatabase::newest() {
  const uint64_t asked = ++last_asked_;
  const std::lock_guard lock(follow_mutex_);
  if (last_answered_ < asked) {
    last_answered_ = last_asked_;
    last_failure_.reset();
    try {
      catch_up();
    } catch (...) {
      last_failure_ = current_error();
    }
  }
  if (last_failure_) {
    throw Error(*last_failure_);
  }
  return snapshot();
}

void SharedDatabase::require_lease(uint64_t lease) {
  if (lease != 0) {
    lease_.require(lease);
  }
}

void SharedDatabase::catch_up() {
  for (int attempt = 0; attempt < 2; ++attempt) {
    const uint64_t lease = lease_.acquire();
    if (const std::optional<uint64_t> last = roster_.last_commit_for(lease)) {
      return follow(lease, *last);
    }
    lease_.give_up(lease);
  }
  throw lease_lost();
}

void SharedDatabase::follow(uint64_t lease, uint64_t commit_number) {
  const std::shared_ptr<const Snapshot> last = snapshot();
  if (commit_number < last->commit_number) {
    throw Error(sqlstate::kDataCorrupted, "the catalog \"{}\" has gone back from commit {} to {}",
                catalog_.name(), last->commit_number, commit_number);
  }
  // The catalog keeps its history only for those who have a lease.
  const auto if_whole = [&](auto rows) {
    if (!roster_.last_commit_for(lease)) {
      throw lease_lost();
    }
    return rows;
  };

  Replayed replayed;
  if (lease != last->lease) {
    replayed = replay_state(*last, if_whole(catalog_.load(commit_number)), store(), held_);
    replayed.next->lease = lease;
  } else if (commit_number > last->commit_number) {
    PostgresCatalog::News news = if_whole(catalog_.news(last->commit_number, commit_number));
    std::map<uint64_t, CommitNotes> notes;
    for (const auto& [number, bytes] : news.notes) {
      notes.emplace(number, CommitNotes::decode(bytes));
    }
    replayed = replay_commits(*last, std::move(news.change), notes, store(), held_);
  } else {
    return;
  }
  held_.add(replayed.next, replayed.retired);
  if (lease != last->lease) {
    held_.forget_partitions();
  }
  publish(replayed.next);
}

void SharedDatabase::commit_synced(CommitRequest request) {
  // Declared before the locks, so that files are removed after their release.
  CommitPlan plan;
  const std::lock_guard commit_lock(commit_mutex_);
  newest();  // So that little is left to read while the others wait.
  PostgresCatalog::Lock lock = catalog_.lock();
  const std::shared_ptr<const Snapshot> last = newest();
  if (request.lease != 0 && request.lease != last->lease) {
    throw lease_lost();
  }
  for (const Change& change : request.changes) {
    if (const auto* merge = std::get_if<change::Merge>(&change)) {
      require_no_dropped_column(*merge, *last);
    }
  }

  plan = plan_commit(std::move(request), *last, catalog_);
  // The files of an earlier lease may have been removed as orphans.
  for (const std::shared_ptr<const Partition>& partition : plan.added) {
    if (!lease_.has_allocated(last->lease, partition->id())) {
      throw lease_lost();
    }
  }
  plan.record.token = make_token();
  if (!plan.vectors.empty()) {
    plan.record.added_vectors =
        write_vectors(store().files, lease_.allocate_id(last->lease), plan.vectors);
  }

  const std::string notes = CommitNotes::of(plan, *last).encode();
  set_disposable(plan.added, false);
  try {
    const std::lock_guard follow_lock(follow_mutex_);
    land(std::move(lock), plan, notes);
  } catch (const Error& error) {
    if (error.state() != sqlstate::kTransactionResolutionUnknown) {
      set_disposable(plan.added, true);
      if (!plan.vectors.empty()) {
        remove_vector_file(store().files,
                           vector_file_path(plan.record.added_vectors.front().file_id));
      }
    }
    throw;
  }
}

void SharedDatabase::land(PostgresCatalog::Lock lock, const CommitPlan& plan,
                          const std::string& notes) {
  try {
    catalog_.commit(lock, plan.record, {plan.next->lease, notes, plan.removals});
  } catch (const Error& error) {
    lock.reset();
    if (error.state() != sqlstate::kTransactionResolutionUnknown) {
      throw;
    }
    if (!has_landed(plan)) {
      throw Error(sqlstate::kCannotConnectNow,
                  "the catalog failed during a commit, which did not land")
          .with_hint("Nothing was changed. Try again.");
    }
  }
  for (const auto& [partition, move] : plan.merged) {
    partition->trail()->set_move(move);
  }
  held_.add(plan.next, plan.retired);
  publish(plan.next);
}

// Without the lease, the files are either the commit's or orphans, and any server can tell which.
bool SharedDatabase::has_landed(const CommitPlan& plan) {
  for (const Clock::time_point deadline = Clock::now() + lease_length_;;) {
    try {
      return catalog_.has_landed(plan.record.number, plan.record.token);
    } catch (...) {
      const Error error = current_error();
      if (error.state() != sqlstate::kCannotConnectNow || Clock::now() > deadline) {
        lease_.give_up(plan.next->lease);
        throw Error(sqlstate::kTransactionResolutionUnknown,
                    "the outcome of commit {} is unknown: {}", plan.record.number, error.message());
      }
    }
    std::this_thread::sleep_for(kPauseInDoubt);
  }
}

uint64_t SharedDatabase::allocate_id() {
  const uint64_t lease = snapshot()->lease;
  return lease_.allocate_id(lease == lease_.id() ? lease : newest()->lease);
}

std::optional<Receipt> SharedDatabase::find_receipt(TableId table, const std::string& key_digest) {
  return catalog_.find_receipt(table, key_digest);
}

Claim SharedDatabase::await_turn(TableId table, const std::function<void()>& check_interruption) {
  const auto [id, claim] = lease_.start_claim(lease_.acquire());
  if (!roster_.try_take_turn(id, table)) {
    roster_.wait_for_turn(id, table);
    milliseconds pause{1};
    do {
      check_interruption();
      lease_.require(id.server);
      std::this_thread::sleep_for(pause);
      pause = std::min(2 * pause, kLongestPauseForTurn);
    } while (!roster_.try_take_turn(id, table));
  }
  newest();
  return claim;
}

Claim SharedDatabase::claim_merge(std::span<const ListedPartition> inputs, uint64_t lease) {
  std::vector<PartitionId> ids(inputs.size());
  std::ranges::transform(inputs, ids.begin(), &ListedPartition::id);
  const auto [id, claim] = lease_.start_claim(lease);
  const bool is_claimed = roster_.try_claim_merge(id, ids);
  newest();
  const auto was_merged = [](const ListedPartition& input) {
    return input.partition->trail()->move() != nullptr;
  };
  if (!is_claimed || std::ranges::any_of(inputs, was_merged)) {
    throw conflict("a partition was merged");
  }
  return claim;
}

std::vector<PartitionId> SharedDatabase::merging_elsewhere() {
  return roster_.merging_elsewhere(lease_.id());
}

ExportedSnapshot SharedDatabase::export_snapshot(std::shared_ptr<const Snapshot> snapshot) {
  const auto [id, claim] = lease_.start_claim(snapshot->lease);
  if (!roster_.export_snapshot(id, snapshot->commit_number)) {
    throw lease_lost();
  }
  return {fmt::format("{}-{}-{}", id.server, id.number, snapshot->commit_number),
          std::move(snapshot), claim};
}

// The exporter keeps the commit's rows and files until this server has said that it needs them. So
// it is whole if the export outlasts that.
std::shared_ptr<const Snapshot> SharedDatabase::import_snapshot(const std::string& name) {
  Roster::ClaimId id;
  uint64_t commit_number = 0;
  std::istringstream parts(name);
  (((parts >> id.server).ignore() >> id.number).ignore() >> commit_number);
  const auto is_exported = [&] { return roster_.is_exported(id, commit_number); };
  if (name != fmt::format("{}-{}-{}", id.server, id.number, commit_number) || !is_exported()) {
    return nullptr;
  }

  const std::shared_ptr<const Snapshot> last = newest();
  const std::lock_guard lock(import_mutex_);
  if (auto known = held_.find_snapshot(commit_number, last->lease)) {
    return known;
  }
  const CatalogState state = catalog_.load(commit_number);
  if (!is_exported()) {
    return nullptr;
  }
  const Replayed replayed = replay_state(*last, state, store(), held_);
  held_.add(replayed.next, replayed.added);
  lease_.renew();
  return is_exported() ? replayed.next : nullptr;
}

std::vector<Member> SharedDatabase::members() {
  std::vector<Member> all = roster_.list();
  for (Member& member : all) {
    member.is_self = member.id == lease_.id();
  }
  return all;
}

std::vector<PendingRemovals::Retired> SharedDatabase::retired() {
  std::vector<PendingRemovals::Retired> all = clean_up_.retired();
  std::ranges::move(Database::retired(), std::back_inserter(all));
  return all;
}

void SharedDatabase::remove_retired() {
  Database::remove_retired();
  lease_.renew();
  clean_up_.remove_unneeded();
  clean_up_.update_retired();
}

void SharedDatabase::forget_history() {
  const std::lock_guard commit_lock(commit_mutex_);
  catalog_.forget_history();
}

void SharedDatabase::erase_history() {
  next_erasure_ = Clock::now() + lease_length_;
  clean_up_.remove_orphans();
  forget_history();

  const std::lock_guard commit_lock(commit_mutex_);
  const PostgresCatalog::Lock lock = catalog_.lock();
  newest();
  clean_up_.update_retired();
  if (const std::optional<OldestDeletions> remaining = remaining_deletions(retired())) {
    PostgresCatalog::settle_audit(lock, *remaining, audit_kept_since());
  }
}

// One that a reader holds up must not have the bucket listed every second.
std::optional<int64_t> SharedDatabase::unerased_since() {
  return Clock::now() < next_erasure_.load() ? std::nullopt : catalog_.oldest_unerased();
}

// This server follows no further than the copy, so it still needs all the files of that commit.
Checkpoint SharedDatabase::checkpoint() {
  const int64_t time = current_time();
  const std::lock_guard lock(follow_mutex_);
  catch_up();
  CatalogImage image = catalog_.image();
  follow(snapshot()->lease, image.contents.number);
  CatalogCopy copy = copy_of(image);
  const CatalogState state{.tables = {},
                           .partitions = std::move(image.contents.added_partitions),
                           .vectors = std::move(image.contents.added_vectors)};
  return {time, std::move(copy), files_of(state), snapshot(), nullptr};
}

void SharedDatabase::keep_up() {
  turns().pass_on_idle();
  if (Clock::now() >= next_look_at_lock_) {
    next_look_at_lock_ = Clock::now() + lease_length_ / 2;
    catalog_.break_stalled_lock();
  }
  for (const std::string& name : roster_.evict()) {
    spdlog::warn("going on without the server {}, whose lease has run out", name);
    next_search_for_orphans_ = Clock::now();
  }
  newest();
}

// The oldest server does what any could.
void SharedDatabase::clean_up() {
  const std::vector<Member> all = members();
  const bool is_oldest = !all.empty() && all.front().is_self;
  if (is_oldest) {
    clean_up_.remove_unneeded();
  }
  clean_up_.update_retired();
  if (is_oldest && Clock::now() >= next_forgetting_) {
    forget_history();
    next_forgetting_ = Clock::now() + kBetweenForgettings;
  }
  if (Clock::time_point due = next_search_for_orphans_; Clock::now() >= due) {
    clean_up_.remove_orphans();
    next_search_for_orphans_.compare_exchange_strong(due,
                                                     Clock::now() + kBetweenSearchesForOrphans);
  }
}

}  // namespace winnow
