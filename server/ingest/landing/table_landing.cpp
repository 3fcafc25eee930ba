#include "server/ingest/landing/table_landing.h"

#include "core/time/timestamp.h"
#include "executor/table_writer.h"
#include "planner/binder/binder.h"
#include "server/session/engine.h"
#include "storage/row_changes.h"

namespace winnow {
namespace {

std::shared_ptr<const TableSchema> schema_of(const TableDesign& design, Engine& engine,
                                             bool is_dry_run) {
  if (design.before && !design.alters()) {
    return design.before;
  }
  auto schema = std::make_shared<TableSchema>(design.after);
  if (!design.before && !is_dry_run) {
    schema->id = engine.database().allocate_id();
    schema->retention =
        schema->time_column ? engine.settings()->ingest_default_retention : std::nullopt;
  }
  return schema;
}

/// A load is one transaction in UTC, so now() is the same for all its rows.
LoadTarget target_of(const TableDesign& design, const IngestOptions& options) {
  LoadTarget target{design.after, design.rules, options.read.keeps_bad_rows};
  target.functions.transaction_start = target.functions.statement_start = current_time();
  target.functions.user_name = options.user.name;
  target.defaults = bind_defaults(design.after, target.functions);
  return target;
}

}  // namespace

TableLanding::TableLanding(Engine& engine, const TableDesign& design, const IngestOptions& options)
    : options_(options),
      before_(design.before),
      after_(schema_of(design, engine, options.is_dry_run)),
      target_(std::make_shared<const LoadTarget>(target_of(design, options))),
      writer_(options.is_dry_run ? nullptr : engine.make_writer(after_, engine.memory())),
      report_{.schema = after_, .notices = design.notices},
      rejects_(engine),
      conversions_(engine.pool(), [this](ConvertedChunk chunk) { consume(std::move(chunk)); }) {}

TableLanding::~TableLanding() = default;

void TableLanding::add(const SharedChunk& chunk) {
  conversions_.add([chunk, target = target_] { return convert_rows(*chunk, *target); });
}

void TableLanding::consume(ConvertedChunk converted) {
  lacks_extra_column_ = lacks_extra_column_ || converted.lacks_extra_column;
  if (lacks_extra_column_) {
    return;
  }
  if (writer_ && converted.rows.row_count > 0) {
    writer_->append(converted.rows);
  }
  report_.counts += converted.counts;

  for (auto& [line, reason, raw] : converted.bad_rows) {
    if (writer_) {
      rejects_.add(after_->name, reason, raw);
    }
    if (const size_t listed = report_.rejections.size(); listed < options_.listed_bad_rows) {
      report_.rejections.push_back(
          {line, listed < TableReport::kListedReasons ? std::move(reason) : ""});
    }
  }
}

std::optional<LooseRows> TableLanding::take_if_few() {
  const bool only_adds = writer_ && before_ == after_ && !options_.replace;
  std::optional<std::vector<Batch>> few = only_adds ? writer_->take_if_few() : std::nullopt;
  if (!few) {
    return std::nullopt;
  }
  writer_.reset();
  return LooseRows{after_, *std::move(few)};
}

void TableLanding::append_changes(std::vector<Change>& changes) {
  if (writer_) {
    written_ = std::exchange(writer_, nullptr)->finish();
  }
  if (!written_) {
    throw conflict("the table was altered");
  }
  // Bad rows alone tell no columns.
  if (!before_ && report_.counts.rows == 0 && options_.read.keeps_bad_rows) {
    return;
  }

  if (!before_) {
    changes.emplace_back(change::CreateTable{after_});
  } else if (options_.replace) {
    changes.emplace_back(change::ClearTable{after_->id});
  }
  if (before_ && before_ != after_) {
    changes.emplace_back(change::AlterTable{after_->id, before_, after_});
  }
  changes.emplace_back(*written_);
}

}  // namespace winnow
