#include "storage/cluster/commit_notes.h"

#include "storage/encoding/bytes.h"
#include "storage/partition/partition.h"

namespace winnow {
namespace {

void put_rows(const RowSet& rows, std::string& out) {
  std::string bytes;
  rows.encode(bytes);
  put_string(bytes, out);
}

RowSet take_rows(ByteReader& reader) {
  std::string_view bytes = reader.string();
  return RowSet::decode(bytes);
}

}  // namespace

CommitNotes CommitNotes::of(const CommitPlan& plan, const Snapshot& last) {
  CommitNotes notes;
  for (const auto& [name, table] : plan.next->tables) {
    const auto before = table == last.find(name) ? nullptr : last.find(table->schema->id);
    if (!before) {
      continue;
    }
    const TableNote note{table->last_deletion != before->last_deletion,
                         table->clear_count != before->clear_count, table->last_required_column};
    if (note.has_lost_rows || note.was_cleared ||
        note.last_required_column != before->last_required_column) {
      notes.tables[table->schema->id] = note;
    }
  }
  for (const auto& [input, move] : plan.merged) {
    Move& noted = notes.moves[input->id()];
    noted.dropped = move->dropped;
    for (const auto& [output, rows] : move->destinations) {
      noted.destinations.emplace_back(output->id(), rows);
    }
  }
  for (const auto& [partition, vector] : plan.vectors) {
    notes.first_deletions[partition] = vector->since().commit_number;
  }
  return notes;
}

std::string CommitNotes::encode() const {
  std::string out;
  if (tables.empty() && moves.empty() && first_deletions.empty()) {
    return out;
  }
  put_varint(tables.size(), out);
  for (const auto& [table, note] : tables) {
    put_varint(table, out);
    put_varint(note.has_lost_rows ? 1 : 0, out);
    put_varint(note.was_cleared ? 1 : 0, out);
    put_varint(note.last_required_column, out);
  }
  put_varint(moves.size(), out);
  for (const auto& [input, move] : moves) {
    put_varint(input, out);
    put_rows(move.dropped, out);
    put_varint(move.destinations.size(), out);
    for (const auto& [output, rows] : move.destinations) {
      put_varint(output, out);
      put_rows(rows, out);
    }
  }
  put_varint(first_deletions.size(), out);
  for (const auto& [partition, commit_number] : first_deletions) {
    put_varint(partition, out);
    put_varint(commit_number, out);
  }
  return out;
}

CommitNotes CommitNotes::decode(std::string_view bytes) {
  ByteReader reader(bytes);
  CommitNotes notes;
  for (uint64_t left = reader.varint(); left > 0; --left) {
    TableNote& note = notes.tables[reader.varint()];
    note = {reader.varint(1) != 0, reader.varint(1) != 0, static_cast<ColumnId>(reader.varint())};
  }
  for (uint64_t left = reader.varint(); left > 0; --left) {
    Move& move = notes.moves[reader.varint()];
    move.dropped = take_rows(reader);
    for (uint64_t outputs = reader.varint(); outputs > 0; --outputs) {
      const PartitionId output = reader.varint();
      move.destinations.emplace_back(output, take_rows(reader));
    }
  }
  for (uint64_t left = reader.varint(); left > 0; --left) {
    uint64_t& commit_number = notes.first_deletions[reader.varint()];
    commit_number = reader.varint();
  }
  return notes;
}

}  // namespace winnow
