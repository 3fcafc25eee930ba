#include "storage/merge/erasure.h"

#include <algorithm>
#include <thread>

#include "storage/transaction.h"

namespace winnow {
namespace {

constexpr std::chrono::milliseconds kLongestPauseOfErasure{50};

std::optional<change::AlterTable> plan_forgetting(const std::shared_ptr<const Table>& table) {
  if (!table) {
    return std::nullopt;
  }
  const auto after = std::make_shared<TableSchema>(*table->schema);
  for (ColumnSchema& column : after->columns) {
    if (column.absent_value && table->stores_everywhere(column.id)) {
      column.absent_value.reset();
    }
  }
  if (*after == *table->schema) {
    return std::nullopt;
  }
  return change::AlterTable{after->id, table->schema, after};
}

}  // namespace

bool forget_unused_defaults(Database& database, TableId table,
                            const std::function<void()>& check_interruption) {
  if (!plan_forgetting(database.snapshot()->find(table))) {
    return false;
  }
  Transaction transaction(database);
  transaction.take_turn(table, check_interruption);
  transaction.refresh();
  std::optional<change::AlterTable> change = plan_forgetting(transaction.view()->find(table));
  if (!change) {
    return false;
  }
  try {
    transaction.apply(*std::move(change));
    transaction.commit(check_interruption);
    return true;
  } catch (const Error& error) {
    // That one means that rows have landed which need the default.
    if (error.state() != sqlstate::kSerializationFailure) {
      throw;
    }
    return false;
  }
}

Erasure::Erasure(Database& database, Merger& merger,
                 const std::optional<std::vector<TableId>>& tables, MergeContext context)
    : database_(database),
      merger_(merger),
      context_(std::move(context)),
      failure_(context_.check_interruption),
      covers_all_(!tables) {
  const std::shared_ptr<const Snapshot> snapshot = database.newest();
  first_commit_ = snapshot->commit_number;
  for (const Member& member : database.members()) {
    first_renewals_[member.id] = member.renewals;
  }
  for (const auto& [name, each] : snapshot->tables) {
    if (covers_all_ || std::ranges::count(*tables, each->schema->id) > 0) {
      tables_.push_back(each->schema);
    }
  }
}

// A merge that was running may yet write copies of rows that have been deleted. It holds its inputs
// until it ends, so there is another look after each wait. One that finds no such copy in a table
// may have missed one that was retired meanwhile, so a last wait follows it.
Erasure::Awaited Erasure::advance(std::chrono::milliseconds patience) {
  if (!last_commit_) {
    rewrite();
  }
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (true) {
    database_.remove_retired();
    if (Awaited awaited = find_awaited(); !awaited.empty()) {
      if (std::chrono::steady_clock::now() >= deadline) {
        return awaited;
      }
      std::this_thread::sleep_for(pause_);
      pause_ = std::min(2 * pause_, kLongestPauseOfErasure);
    } else if (!is_last_wait_) {
      is_last_wait_ = !rewrite();
    } else {
      for (const std::shared_ptr<const TableSchema>& table : tables_) {
        forget_unused_defaults(database_, table->id, context_.check_interruption);
      }
      database_.erase_history();
      failure_.throw_if_any();
      return {};
    }
  }
}

bool Erasure::rewrite() {
  bool had_work = false;
  for (const std::shared_ptr<const TableSchema>& table : tables_) {
    const auto is_overdue = [&](const ListedPartition& listed, const TableSchema& /*now*/) {
      return (listed.deleted && listed.deleted->since().commit_number <= first_commit_) ||
             listed.partition->has_dropped_column(*table);
    };
    failure_.attempt([&] { had_work |= merger_.purge(table->id, is_overdue, context_); });
  }
  last_commit_ = database_.snapshot()->commit_number;
  return had_work;
}

Erasure::Awaited Erasure::find_awaited() const {
  Awaited awaited{database_.retired(), database_.members()};
  std::erase_if(awaited.partitions, [&](const PendingRemovals::Retired& retired) {
    // By name too, for a table that was dropped and made again.
    const auto had_it = [&](const std::shared_ptr<const TableSchema>& table) {
      return table->id == retired.table || table->name == retired.table_name;
    };
    return retired.commit_number > last_commit_ ||
           (!covers_all_ && std::ranges::none_of(tables_, had_it));
  });
  std::erase_if(awaited.servers, [&](const Member& member) {
    const auto first = first_renewals_.find(member.id);
    const bool is_silent = first != first_renewals_.end() && first->second == member.renewals;
    const auto may_need = [&](const PendingRemovals::Retired& retired) {
      return member.commit_number < retired.commit_number ||
             std::ranges::count(member.held_partitions, retired.partition) > 0;
    };
    return member.is_self || (!is_silent && member.leftovers == 0 &&
                              std::ranges::none_of(awaited.partitions, may_need));
  });
  return awaited;
}

std::map<std::string, ErasureDebt> find_erasure_debts(Database& database) {
  std::map<std::string, ErasureDebt> debts;
  const auto note = [](ErasureDebt& debt, std::optional<int64_t> time) {
    if (time) {
      debt.since = std::min(debt.since.value_or(*time), *time);
    }
  };
  const std::shared_ptr<const Snapshot> snapshot = database.snapshot();
  for (const auto& [name, table] : snapshot->tables) {
    if (table->schema->view) {
      continue;
    }
    ErasureDebt& debt = debts[name];
    for (const ListedPartition& listed : table->partitions) {
      debt.deleted_rows += listed.deleted_count();
      note(debt, first_deletion(listed, *table->schema));
    }
  }
  for (const PendingRemovals::Retired& retired : database.retired()) {
    if (retired.deleted_at) {
      const auto table = snapshot->find(retired.table);
      note(debts[table ? table->schema->name : retired.table_name], retired.deleted_at);
    }
  }
  return debts;
}

}  // namespace winnow
