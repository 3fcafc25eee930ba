#include "storage/catalog/catalog_rows.h"

#include "core/text_form.h"
#include "core/time/timestamp.h"
#include "storage/catalog/audit_rows.h"

namespace winnow {
namespace {

using sql::Connection;
using sql::Statement;

/// From three columns in a row.
std::optional<StoredSql> optional_sql(const Statement& row, int first) {
  if (row.is_null(first)) {
    return std::nullopt;
  }
  return StoredSql{row.text(first), row.text(first + 1), row.integer(first + 2)};
}

/// A member of something that may be absent.
template <typename Whole, typename Part>
std::optional<Part> part_of(const std::optional<Whole>& whole, Part Whole::* member) {
  return whole ? std::optional((*whole).*member) : std::nullopt;
}

Type type_in(Connection& connection, const Statement& row, int column) {
  const std::optional<Type> type = Type::from_number(row.integer(column));
  if (!type) {
    throw damaged_catalog(connection, "a column has an unknown type");
  }
  return *type;
}

std::vector<ColumnSchema> load_columns(Connection& connection, TableId table,
                                       uint64_t commit_number) {
  Statement rows(connection, R"(
    SELECT id, name, type, is_indexed, not_null, precision, scale,
           default_value, time_zone, written_at, absent_value FROM columns
    WHERE table_id = ?2 AND added <= ?1 AND (retired IS NULL OR retired > ?1) ORDER BY id)");
  std::vector<ColumnSchema> columns;
  for (rows.with(commit_number, table); rows.next();) {
    columns.push_back({.id = static_cast<ColumnId>(rows.integer(0)),
                       .name = rows.text(1),
                       .type = type_in(connection, rows, 2),
                       .indexed = rows.integer(3) != 0,
                       .not_null = rows.integer(4) != 0,
                       .default_value = optional_sql(rows, 7)});
    if (!rows.is_null(5)) {
      columns.back().modifier = {static_cast<int32_t>(rows.integer(5)),
                                 static_cast<int32_t>(rows.integer(6))};
    }
    if (!rows.is_null(10)) {
      columns.back().absent_value = parse_value(rows.text(10), columns.back().type, TimeZone());
    }
  }
  return columns;
}

std::vector<ViewDefinition::Input> load_inputs(Connection& connection, TableId view,
                                               uint64_t commit_number) {
  Statement rows(connection, R"(
    SELECT table_id, table_name, column_id, column_name, type, is_read FROM view_inputs
    WHERE view_id = ?2 AND added <= ?1 AND (retired IS NULL OR retired > ?1)
    ORDER BY table_id, column_id)");
  std::vector<ViewDefinition::Input> inputs;
  for (rows.with(commit_number, view); rows.next();) {
    inputs.push_back({static_cast<TableId>(rows.integer(0)), rows.text(1),
                      static_cast<ColumnId>(rows.integer(2)), rows.text(3),
                      type_in(connection, rows, 4), rows.integer(5) != 0});
  }
  return inputs;
}

std::vector<TableSchema> load_tables(Connection& connection, uint64_t after, uint64_t through) {
  Statement rows(connection, R"(
    SELECT id, name, time_column, false_rate_pct, last_column_id, rewrite_count,
           query, time_zone, written_at, height, retention, columns_dropped_at,
           drifts, deduplicates FROM tables
    WHERE added > ?2 AND added <= ?1 AND (retired IS NULL OR retired > ?1) ORDER BY id)");
  std::vector<TableSchema> tables;
  for (rows.with(through, after); rows.next();) {
    TableSchema& table = tables.emplace_back();
    table.id = rows.integer(0);
    table.name = rows.text(1);
    table.time_column = rows.optional_integer(2);
    table.false_rate_pct = rows.is_null(3) ? std::nullopt : std::optional(rows.real(3));
    table.last_column_id = static_cast<ColumnId>(rows.integer(4));
    table.rewrite_count = static_cast<uint32_t>(rows.integer(5));
    table.retention =
        rows.is_null(10) ? std::nullopt : std::optional(Retention::parse(rows.text(10)));
    table.columns_dropped_at = rows.optional_integer(11);
    table.drifts = rows.integer(12) != 0;
    table.deduplicates = rows.integer(13) != 0;
    table.columns = load_columns(connection, table.id, through);
    if (const std::optional<StoredSql> query = optional_sql(rows, 6)) {
      table.view = {*query, static_cast<uint32_t>(rows.integer(9)),
                    load_inputs(connection, table.id, through)};
    }
  }
  return tables;
}

std::vector<TablePartition> load_partitions(Connection& connection, uint64_t after,
                                            uint64_t through) {
  Statement rows(connection, R"(
    SELECT table_id, id, format_version, row_count, min_time, max_time,
           manifest_bytes, index_bytes, data_bytes, place FROM partitions
    WHERE added > ?2 AND added <= ?1 AND (retired IS NULL OR retired > ?1) ORDER BY place, id)");
  std::vector<TablePartition> partitions;
  for (rows.with(through, after); rows.next();) {
    auto& [table, place, record] = partitions.emplace_back();
    table = rows.integer(0);
    record.id = rows.integer(1);
    record.format_version = static_cast<uint32_t>(rows.integer(2));
    record.row_count = rows.integer(3);
    record.min_time = rows.optional_integer(4);
    record.max_time = rows.optional_integer(5);
    record.manifest_bytes = rows.integer(6);
    record.index_bytes = rows.integer(7);
    record.data_bytes = rows.integer(8);
    place = rows.integer(9);
  }
  return partitions;
}

std::vector<VectorRecord> load_vectors(Connection& connection, uint64_t after, uint64_t through) {
  Statement rows(connection, R"(
    SELECT partition_id, file_id, frame_offset, payload_bytes, checksum, row_count, deleted_at
    FROM vectors
    WHERE added > ?2 AND added <= ?1 AND (retired IS NULL OR retired > ?1) ORDER BY partition_id)");
  std::vector<VectorRecord> vectors;
  for (rows.with(through, after); rows.next();) {
    VectorRecord& vector = vectors.emplace_back();
    vector.partition = rows.integer(0);
    vector.file_id = rows.integer(1);
    vector.frame.offset = rows.integer(2);
    vector.frame.payload_bytes = static_cast<uint32_t>(rows.integer(3));
    vector.frame.checksum = static_cast<uint32_t>(rows.integer(4));
    vector.count = rows.integer(5);
    vector.deleted_at = rows.integer(6);
  }
  return vectors;
}

void add_table(Connection& connection, const TableSchema& table, uint64_t commit_number) {
  const std::optional<StoredSql> query = part_of(table.view, &ViewDefinition::query);
  const auto retention = table.retention ? std::optional(table.retention->text()) : std::nullopt;
  Statement(connection,
            "INSERT INTO tables VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)")
      .run(table.id, table.name, table.time_column, table.false_rate_pct, table.last_column_id,
           table.rewrite_count, retention, table.columns_dropped_at, table.drifts,
           table.deduplicates, part_of(query, &StoredSql::text),
           part_of(query, &StoredSql::time_zone), part_of(query, &StoredSql::written_at),
           part_of(table.view, &ViewDefinition::height), commit_number);

  Statement insert_column(
      connection, "INSERT INTO columns VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)");
  for (const ColumnSchema& column : table.columns) {
    const std::optional<StoredSql>& sql = column.default_value;
    const auto absent = column.absent_value
                            ? std::optional(format_value(*column.absent_value, TimeZone()))
                            : std::nullopt;
    insert_column.run(table.id, column.id, column.name, number_of(column.type), column.indexed,
                      column.not_null, part_of(column.modifier, &TypeModifier::precision),
                      part_of(column.modifier, &TypeModifier::scale),
                      part_of(sql, &StoredSql::text), part_of(sql, &StoredSql::time_zone),
                      part_of(sql, &StoredSql::written_at), absent, commit_number);
  }

  if (table.view) {
    Statement insert_input(connection,
                           "INSERT INTO view_inputs VALUES (?, ?, ?, ?, ?, ?, ?, ?, NULL)");
    for (const ViewDefinition::Input& input : table.view->inputs) {
      insert_input.run(table.id, input.table, input.table_name, input.column, input.column_name,
                       number_of(input.type), input.is_read, commit_number);
    }
  }
}

void retire_table(Connection& connection, TableId table, uint64_t commit_number) {
  for (const char* sql :
       {"UPDATE tables SET retired = ? WHERE id = ? AND retired IS NULL",
        "UPDATE columns SET retired = ? WHERE table_id = ? AND retired IS NULL",
        "UPDATE view_inputs SET retired = ? WHERE view_id = ? AND retired IS NULL"}) {
    Statement(connection, sql).run(commit_number, table);
  }
}

void record_partitions(Connection& connection, const CatalogCommit& commit) {
  Statement add_partition(connection,
                          "INSERT INTO partitions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)");
  for (const auto& [table, place, record] : commit.added_partitions) {
    add_partition.run(record.id, table, place, record.format_version, record.row_count,
                      record.min_time, record.max_time, record.manifest_bytes, record.index_bytes,
                      record.data_bytes, commit.number);
  }
  Statement retire(connection, "UPDATE partitions SET retired = ? WHERE id = ?");
  for (const PartitionId partition : commit.retired_partitions) {
    retire.run(commit.number, partition);
  }
}

void record_vectors(Connection& connection, const CatalogCommit& commit) {
  Statement retire(connection,
                   "UPDATE vectors SET retired = ? WHERE partition_id = ? AND retired IS NULL");
  for (const PartitionId partition : commit.retired_vectors) {
    retire.run(commit.number, partition);
  }
  Statement add(connection, "INSERT INTO vectors VALUES (?, ?, ?, ?, ?, ?, ?, ?, NULL)");
  for (const VectorRecord& vector : commit.added_vectors) {
    add.run(vector.partition, vector.file_id, vector.frame.offset, vector.frame.payload_bytes,
            vector.frame.checksum, vector.count, vector.deleted_at, commit.number);
  }
}

void record_receipts(Connection& connection, const CatalogCommit& commit) {
  for (const auto& [table, key_digest, body_digest, counts, expires_at] : commit.receipts) {
    Statement(connection, "DELETE FROM receipts WHERE table_id = ? AND key_digest = ?")
        .run(table, key_digest);
    Statement(connection, "INSERT INTO receipts VALUES (?, ?, ?, ?, ?, ?, ?, ?)")
        .run(table, key_digest, body_digest, counts.rows, counts.rejected_rows, counts.extra_values,
             counts.replaced_characters, expires_at);
  }
}

void record_changes(Connection& connection, const CatalogCommit& commit) {
  for (const TableId table : commit.retired_tables) {
    retire_table(connection, table, commit.number);
  }
  for (const TableSchema& table : commit.added_tables) {
    add_table(connection, table, commit.number);
  }
  record_partitions(connection, commit);
  record_vectors(connection, commit);
  record_receipts(connection, commit);
  record_audit_rows(connection, commit.audit);
}

/// From all the columns of its row.
Receipt receipt_in(const Statement& row) {
  const auto count = [&](int column) { return static_cast<uint64_t>(row.integer(column)); };
  return {
      count(0), row.text(1), row.text(2), {count(3), count(4), count(5), count(6)}, row.integer(7)};
}

}  // namespace

CatalogState load_rows(Connection& connection, uint64_t after, uint64_t through) {
  return {through, load_tables(connection, after, through),
          load_partitions(connection, after, through), load_vectors(connection, after, through)};
}

std::optional<Receipt> load_receipt(Connection& connection, TableId table,
                                    const std::string& key_digest) {
  Statement row(connection,
                "SELECT * FROM receipts WHERE table_id = ? AND key_digest = ? AND expires_at > ?");
  return row.with(table, key_digest, current_time()).next() ? std::optional(receipt_in(row))
                                                            : std::nullopt;
}

uint64_t load_last_commit_number(Connection& connection) {
  return Statement(connection, "SELECT max(number) FROM commits").single_integer();
}

void record_commit(Connection& connection, const CatalogCommit& commit, bool begins_run) {
  if (commit.number != load_last_commit_number(connection) + 1) {
    throw Error(sqlstate::kSerializationFailure, "the catalog has moved on from commit {}",
                commit.number - 1);
  }
  record_changes(connection, commit);
  if (begins_run) {
    Statement(connection, "INSERT INTO runs VALUES (?, ?)").run(commit.number, commit.token);
  }
}

void drop_expired_receipts(Connection& connection) {
  Statement(connection, "DELETE FROM receipts WHERE expires_at <= ?").run(current_time());
}

CatalogCopy load_lineage(Connection& connection) {
  Statement identity(connection, "SELECT database_id FROM identity");
  if (!identity.next()) {
    throw damaged_catalog(connection, "it has no identity");
  }
  CatalogCopy lineage{identity.text(0), {}, {}};
  for (Statement runs(connection, "SELECT first_commit, token FROM runs"); runs.next();) {
    lineage.runs.emplace(runs.integer(0), runs.text(1));
  }
  return lineage;
}

CatalogImage load_image(Connection& connection) {
  CatalogCopy lineage = load_lineage(connection);
  CatalogImage image{std::move(lineage.database_id), std::move(lineage.runs)};
  image.next_id = Statement(connection, "SELECT next_id FROM ids").single_integer();

  CatalogCommit& all = image.contents;
  Statement last(connection, "SELECT number, token FROM commits ORDER BY number DESC LIMIT 1");
  all.number = last.single_integer();
  all.token = last.text(1);
  all.add(load_rows(connection, 0, all.number));
  for (Statement rows(connection, "SELECT * FROM receipts ORDER BY 1, 2"); rows.next();) {
    all.receipts.push_back(receipt_in(rows));
  }
  all.audit = load_audit_rows(connection);
  return image;
}

void record_image(Connection& connection, const CatalogImage& image) {
  Statement(connection, "INSERT INTO identity VALUES (?)").run(image.database_id);
  for (const auto& [first_commit, token] : image.runs) {
    Statement(connection, "INSERT INTO runs VALUES (?, ?)").run(first_commit, token);
  }
  Statement(connection, "INSERT INTO ids VALUES (?)").run(image.next_id);
  record_changes(connection, image.contents);
}

void require_unused_ids(Connection& connection) {
  if (Statement(connection, R"(
        SELECT 1 FROM ids, (SELECT id FROM tables UNION ALL SELECT id FROM partitions
                            UNION ALL SELECT file_id FROM vectors) AS used
        WHERE id >= next_id)")
          .next()) {
    throw damaged_catalog(connection, "it would give out an id again");
  }
}

Error damaged_catalog(const Connection& connection, std::string_view fault) {
  return Error(sqlstate::kDataCorrupted, "the catalog \"{}\" is damaged: {}", connection.name(),
               fault);
}

}  // namespace winnow
