#include "server/ingest/table_ingest.h"

#include "server/session/engine.h"

namespace winnow {

TableIngest::TableIngest(Engine& engine, std::string table_name,
                         std::optional<TableDefinition> definition, const IngestOptions& options)
    : engine_(engine),
      options_(options),
      request_{std::move(table_name), std::move(definition)},
      surveys_(engine.pool(), [this](const Survey& survey) { request_.survey.add(survey); }) {
  const std::shared_ptr<const Snapshot> snapshot = engine.database().newest();
  if (const std::shared_ptr<const Table> table = snapshot->find(request_.table_name)) {
    schema_ = table->schema;
  }
  if (schema_ && !schema_->drifts) {
    landing_ =
        std::make_unique<TableLanding>(engine, design_table(request_, *snapshot, options), options);
  } else {
    spool_.emplace(engine);
  }
}

void TableIngest::add(const SharedChunk& chunk) {
  if (!spool_) {
    landing_->add(chunk);
    return;
  }
  if (schema_ || !request_.definition) {
    surveys_.add([chunk, options = options_.read] { return Survey::of(*chunk, options); });
  }
  spool_->add(chunk);
}

void TableIngest::drain() {
  spool_ ? surveys_.drain() : landing_->drain();
}

std::shared_ptr<const TableSchema> TableIngest::find_target(const Snapshot& snapshot) const {
  const auto table = spool_ ? snapshot.find(table_name()) : snapshot.find(schema_->id);
  return table ? table->schema : nullptr;
}

std::optional<TableId> TableIngest::find_contested(const Snapshot& snapshot) const {
  const std::shared_ptr<const TableSchema> target = find_target(snapshot);
  const bool is_contested =
      target &&
      (options_.replace || (spool_ && design_table(request_, snapshot, options_).alters()));
  return is_contested ? std::optional(target->id) : std::nullopt;
}

TableLanding* TableIngest::land() {
  if (!spool_) {
    return landing_.get();
  }
  landing_.reset();
  const TableDesign design = design_table(request_, *engine_.database().snapshot(), options_);
  landing_ = std::make_unique<TableLanding>(engine_, design, options_);
  spool_->replay([&](const SharedChunk& chunk) {
    landing_->add(chunk);
    return !landing_->lacks_extra_column();
  });
  landing_->drain();
  request_.needs_extra_column = request_.needs_extra_column || landing_->lacks_extra_column();
  return landing_->lacks_extra_column() ? nullptr : landing_.get();
}

}  // namespace winnow
