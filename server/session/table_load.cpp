#include "server/session/table_load.h"

#include "executor/table_writer.h"
#include "planner/binder/names.h"
#include "storage/transaction.h"

namespace winnow {

TableLoad::TableLoad(Engine& engine, std::string table_name, bool replace)
    : engine_(engine),
      table_name_(std::move(table_name)),
      replace_(replace),
      transaction_(std::make_unique<Transaction>(engine.database())) {
  if (const auto table = transaction_->view()->find(table_name_)) {
    if (table->schema->view) {
      throw wrong_kind(*table->schema);
    }
    schema_ = table->schema;
    writer_ = engine.make_writer(schema_, engine.memory());
  }
}

TableLoad::~TableLoad() = default;

void TableLoad::create_table(const TableDefinition& definition) {
  WINNOW_CHECK(!schema_ && definition.name == table_name_);
  schema_ = transaction_->create_table(definition, /*may_join_existing=*/true);
  writer_ = engine_.make_writer(schema_, engine_.memory());
}

void TableLoad::append(const Batch& rows) {
  WINNOW_CHECK(writer_ != nullptr);
  writer_->append(rows);
}

uint64_t TableLoad::commit() {
  if (!writer_) {
    return 0;
  }
  if (replace_) {
    transaction_->apply(change::ClearTable{schema_->id});
  }
  transaction_->apply(writer_->finish());
  transaction_->commit();
  return writer_->row_count();
}

}  // namespace winnow
