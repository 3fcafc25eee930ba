#include "storage/cluster/replay.h"

#include <algorithm>
#include <set>

#include "storage/cluster/side_by_side.h"

namespace winnow {
namespace {

/// Any other fault is the store's, and may be gone at the next try.
void require_only_damage(const std::optional<Error>& fault) {
  if (fault && fault->state() != sqlstate::kDataCorrupted &&
      fault->state() != sqlstate::kUndefinedFile &&
      fault->state() != sqlstate::kFeatureNotSupported) {
    throw Error(*fault);
  }
}

CatalogCommit find_difference(const Snapshot& last, const CatalogState& state) {
  CatalogCommit change;
  change.number = state.commit_number;
  change.added_tables = state.tables;
  std::map<PartitionId, uint64_t> deleted_counts;
  for (const auto& [name, table] : last.tables) {
    if (std::erase(change.added_tables, *table->schema) == 0) {
      change.retired_tables.push_back(table->schema->id);
    }
    for (const ListedPartition& listed : table->partitions) {
      deleted_counts[listed.id] = listed.deleted_count();
    }
  }

  // A vector only ever grows, so its count tells whether it has changed.
  std::set<PartitionId> with_vectors;
  for (const VectorRecord& vector : state.vectors) {
    with_vectors.insert(vector.partition);
    const auto known = deleted_counts.find(vector.partition);
    if (known == deleted_counts.end() || known->second != vector.count) {
      change.added_vectors.push_back(vector);
    }
  }
  for (const TablePartition& partition : state.partitions) {
    if (const auto known = deleted_counts.extract(partition.record.id); !known) {
      change.added_partitions.push_back(partition);
    } else if (known.mapped() > 0 && !with_vectors.contains(known.key())) {
      change.retired_vectors.push_back(known.key());
    }
  }
  for (const auto& [id, count] : deleted_counts) {
    change.retired_partitions.push_back(id);
  }
  return change;
}

class Replay {
 public:
  Replay(const Snapshot& last, const CatalogCommit& change, PartitionStore& store,
         const HeldSnapshots& held)
      : change_(change),
        store_(store),
        retired_(change.retired_partitions.begin(), change.retired_partitions.end()) {
    for (const auto& [name, table] : last.tables) {
      tables_[table->schema->id] = table;
    }
    for (const TableSchema& schema : change.added_tables) {
      edit(schema.id).schema = std::make_shared<TableSchema>(schema);
    }
    open_partitions(held);
    read_new_vectors();
    for (const auto& [id, table] : tables_) {
      change_partitions(id);
    }
    for (const TableId id : change.retired_tables) {
      if (std::ranges::count(change.added_tables, id, &TableSchema::id) == 0) {
        tables_.erase(id);
      }
    }
    result_.next = std::make_shared<Snapshot>(Snapshot{change.number, last.lease, {}});
  }

  /// Null if there is no such table any more.
  Table* find(TableId id) { return tables_.contains(id) ? &edit(id) : nullptr; }

  Replayed finish() && {
    for (const auto& [id, table] : tables_) {
      result_.next->tables[table->schema->name] = table;
    }
    return std::move(result_);
  }

 private:
  /// The table's own copy in the new snapshot.
  Table& edit(TableId id) {
    std::shared_ptr<Table>& copy = copies_[id];
    if (!copy) {
      std::shared_ptr<const Table>& table = tables_[id];
      table = copy = table ? std::make_shared<Table>(*table) : std::make_shared<Table>();
    }
    return *copy;
  }

  // Newest first, since those should have the memory for filters if it runs out.
  void open_partitions(const HeldSnapshots& held) {
    const std::vector<TablePartition>& added = change_.added_partitions;
    result_.added.resize(added.size());
    side_by_side(added.size(), [&](size_t from_end) {
      const size_t index = added.size() - 1 - from_end;
      const auto& [table, place, record] = added[index];
      std::shared_ptr<const Partition>& partition = result_.added[index];
      partition = held.find_partition(record.id);
      if (!partition) {
        partition = std::make_shared<Partition>(store_, record, tables_.at(table)->schema.get());
      }
      require_only_damage(partition->fault());
    });
  }

  void read_new_vectors() {
    for (const PartitionId partition : change_.retired_vectors) {
      vectors_[partition] = nullptr;
    }
    const std::vector<CatalogState> files = group_vectors_by_file();
    std::vector<DeletionVectors> found(files.size());
    side_by_side(files.size(),
                 [&](size_t file) { found[file] = read_vectors(store_.files, files[file]); });
    for (const DeletionVectors& of_file : found) {
      for (const auto& [partition, vector] : of_file) {
        require_only_damage(vector->fault());
        vectors_[partition] = vector;
      }
    }
  }

  /// Each with the records of its partitions.
  std::vector<CatalogState> group_vectors_by_file() const {
    std::vector<CatalogState> files;
    std::map<uint64_t, size_t> by_file;
    std::map<PartitionId, size_t> by_partition;
    for (const VectorRecord& vector : change_.added_vectors) {
      const size_t file = by_file.emplace(vector.file_id, files.size()).first->second;
      files.resize(by_file.size());
      files[file].vectors.push_back(vector);
      by_partition[vector.partition] = file;
    }
    const auto add = [&](const PartitionRecord& record) {
      if (const auto found = by_partition.find(record.id); found != by_partition.end()) {
        files[found->second].partitions.push_back({.record = record});
      }
    };
    for (const TablePartition& added : change_.added_partitions) {
      add(added.record);
    }
    for (auto table = tables_.begin(); !files.empty() && table != tables_.end(); ++table) {
      for (const ListedPartition& listed : table->second->partitions) {
        add(listed.partition->record());
      }
    }
    return files;
  }

  /// In the order of their places.
  std::vector<ListedPartition> list_added(TableId table) const {
    std::vector<ListedPartition> added;
    for (size_t index = 0; index < result_.added.size(); ++index) {
      if (const auto& [its_table, place, record] = change_.added_partitions[index];
          its_table == table) {
        const auto vector = vectors_.find(record.id);
        added.push_back({result_.added[index], vector == vectors_.end() ? nullptr : vector->second,
                         record.id, place});
      }
    }
    return added;
  }

  void change_partitions(TableId id) {
    const std::vector<ListedPartition> added = list_added(id);
    const PartitionList& partitions = tables_.at(id)->partitions;
    const bool only_appends = retired_.empty() && vectors_.empty() &&
                              (added.empty() || partitions.size() == 0 ||
                               added.front().place >= partitions[partitions.size() - 1].place);
    auto next = added.begin();
    PartitionList::Replacements replacements;
    for (size_t position = 0; !only_appends && position < partitions.size(); ++position) {
      ListedPartition listed = partitions[position];
      const bool is_retired = retired_.contains(listed.id);
      // A merge's outputs have the place of its first input.
      for (; next != added.end() && next->place < listed.place + (is_retired ? 1 : 0); ++next) {
        replacements[listed.id].push_back(*next);
      }
      const auto vector = vectors_.find(listed.id);
      if (is_retired) {
        replacements.try_emplace(listed.id);
        result_.retired.push_back(listed.partition);
      } else if (vector != vectors_.end() || replacements.contains(listed.id)) {
        listed.deleted = vector == vectors_.end() ? listed.deleted : vector->second;
        replacements[listed.id].push_back(listed);
      }
    }

    if (!replacements.empty()) {
      edit(id).partitions.replace(replacements);
    }
    if (!added.empty()) {
      Table& table = edit(id);
      table.partitions.append({next, added.end()});
      table.next_place = std::max(table.next_place, added.back().place + 1);
    }
  }

  const CatalogCommit& change_;
  PartitionStore& store_;
  const std::set<PartitionId> retired_;
  std::map<TableId, std::shared_ptr<const Table>> tables_;
  std::map<TableId, std::shared_ptr<Table>> copies_;
  DeletionVectors vectors_;  ///< Those that change. One that goes is null.
  Replayed result_;
};

/// A partition that came and went among these commits was never opened, and has only its trail.
void lay_trails(const std::map<uint64_t, CommitNotes>& notes, const Replayed& replayed) {
  std::map<PartitionId, std::shared_ptr<const RowTrail>> trails;
  for (const auto* partitions : {&replayed.added, &replayed.retired}) {
    for (const std::shared_ptr<const Partition>& partition : *partitions) {
      trails[partition->id()] = partition->trail();
    }
  }
  const auto trail_of = [&](PartitionId id) {
    std::shared_ptr<const RowTrail>& trail = trails[id];
    return trail = trail ? trail : std::make_shared<RowTrail>(id);
  };
  for (const auto& [number, of_commit] : notes) {
    for (const auto& [input, noted] : of_commit.moves) {
      const auto move = std::make_shared<RowMove>(RowMove{noted.dropped, {}});
      for (const auto& [output, rows] : noted.destinations) {
        move->destinations.push_back({trail_of(output), rows});
      }
      trail_of(input)->set_move(move);
    }
  }
}

}  // namespace

Replayed replay_commits(const Snapshot& last, CatalogCommit change,
                        const std::map<uint64_t, CommitNotes>& notes, PartitionStore& store,
                        const HeldSnapshots& held) {
  std::map<PartitionId, uint64_t> first_deletions;
  for (const auto& [number, of_commit] : notes) {
    first_deletions.insert(of_commit.first_deletions.begin(), of_commit.first_deletions.end());
  }
  for (VectorRecord& vector : change.added_vectors) {
    vector.deleted_in = first_deletions[vector.partition];
  }

  Replay replay(last, change, store, held);
  for (const auto& [number, of_commit] : notes) {
    for (const auto& [id, note] : of_commit.tables) {
      if (Table* table = replay.find(id)) {
        table->last_deletion = note.has_lost_rows ? number : table->last_deletion;
        table->clear_count += note.was_cleared ? 1 : 0;
        table->last_required_column =
            std::max(table->last_required_column, note.last_required_column);
      }
    }
  }
  Replayed replayed = std::move(replay).finish();
  lay_trails(notes, replayed);
  return replayed;
}

Replayed replay_state(const Snapshot& last, const CatalogState& state, PartitionStore& store,
                      const HeldSnapshots& held) {
  const CatalogCommit change = find_difference(last, state);
  Replay replay(last, change, store, held);
  for (const auto& [name, before] : last.tables) {
    if (Table* table =
            state.commit_number == last.commit_number ? nullptr : replay.find(before->schema->id)) {
      table->last_deletion = state.commit_number;
      ++table->clear_count;
      if (table->schema != before->schema) {
        table->last_required_column = table->schema->last_column_id;
      }
    }
  }
  return std::move(replay).finish();
}

}  // namespace winnow
