#include "server/ingest/shippers/bulk_load.h"

#include <algorithm>
#include <array>

#include "core/limits.h"
#include "core/time/calendar.h"
#include "core/time/text_cursor.h"
#include "server/ingest/rows/unicode_decoder.h"
#include "server/json.h"

namespace winnow {
namespace {

constexpr auto kVerbs = std::to_array<std::string_view>({"index", "create", "update", "delete"});
constexpr size_t kMaxActionBytes = size_t{64} << 10;
/// Elasticsearch's own limit.
constexpr size_t kMaxIndexBytes = 255;

IngestOptions bulk_options(IngestOptions options) {
  options.read.keeps_bad_rows = true;
  options.listed_bad_rows = limits::kMaxBulkActions;
  return options;
}

Error malformed(std::string_view fault) {
  return Error(sqlstate::kBadCopyFileFormat, "{}", fault);
}

/// 2025.03.04, 2025-03-04, 20250304 or 2025.03.
bool is_date(std::string_view text) {
  TextCursor cursor(text);
  const std::string_view year = cursor.take_digits(4);
  const char mark = is_separator(cursor.peek()) ? cursor.take_count(1).front() : '\0';
  const std::string_view month = cursor.take_digits(2);
  const bool has_day = mark == '\0' || cursor.take(mark);
  const std::string_view day = has_day ? cursor.take_digits(2) : "01";
  return cursor.at_end() && (year.starts_with("19") || year.starts_with("20")) &&
         year.size() + month.size() + day.size() == 8 &&
         CivilDay{field_value(year), field_value(month), field_value(day)}.exists();
}

/// Whether the fault is the row's own, and not one that may pass.
bool is_fault_of_row(const Error& error) {
  const std::string_view code = error.state().code;
  return error.state() != sqlstate::kInsufficientPrivilege &&
         (code.starts_with("22") || code.starts_with("42") || code.starts_with("0A"));
}

}  // namespace

BulkLoad::BulkLoad(Engine& engine, std::string default_index, IngestOptions options)
    : ingest_(engine, bulk_options(std::move(options))),
      default_index_(std::move(default_index)),
      lines_(
          [this](const Chunk& chunk) {
            for (const Chunk::Row& row : chunk.rows) {
              take_line(without_byte_order_mark(chunk.text_of(row)), row);
            }
          },
          std::nullopt, true) {
  lines_.keep_returns();
}

void BulkLoad::write(std::string_view bytes) {
  ingest_.note_body(bytes);
  lines_.consume(bytes);
}

std::vector<TableReport> BulkLoad::commit() {
  lines_.finish();
  if (awaits_document_) {
    reject(malformed("no document follows the action"), action_text_);
  }
  for (auto& [name, target] : targets_) {
    target.documents.flush();
  }

  std::vector<TableReport> reports = ingest_.commit();
  for (const TableReport& report : reports) {
    for (const auto& [line, reason] : report.rejections) {
      Item& item = *std::ranges::lower_bound(items_, line, {}, &Item::line);
      item.is_rejected = true;
      item.reason = reason;
    }
  }
  return reports;
}

void BulkLoad::take_line(std::string_view text, const Chunk::Row& row) {
  if (trim(text).empty()) {
    return;
  }
  if (std::exchange(awaits_document_, false)) {
    if (!is_next_action(text, row.line)) {
      take_document(text, row);
      return;
    }
    reject(malformed("no document follows the action"), action_text_);
  }

  if (items_.size() == limits::kMaxBulkActions) {
    throw Error(sqlstate::kProgramLimitExceeded,
                "the request has more than the limit of {} actions", limits::kMaxBulkActions);
  }
  items_.push_back({.line = row.line});
  if (text != action_text_) {
    std::optional<Action> action = parse_action(text);
    action_text_ = action ? text : "";
    action_ = std::move(action).value_or(Action());
  }
  if (action_text_.empty()) {
    reject(
        malformed("the line is no action, which is an object with the one member index or create"),
        text);
    return;
  }
  items_.back().verb = action_.verb.value_or(Verb::kIndex);
  awaits_document_ = action_.verb != Verb::kDelete;
  if (!awaits_document_) {
    reject(not_supported("the action delete"), text);
  }
}

std::optional<BulkLoad::Action> BulkLoad::parse_action(std::string_view text) const {
  Json json;
  try {
    json = text.size() <= kMaxActionBytes ? Json::parse_object(text) : Json();
  } catch (const Error&) {
    return std::nullopt;
  }
  if (json.items.size() != 1 || json.items.front().kind != Json::Kind::kObject) {
    return std::nullopt;
  }
  const Json* index = json.items.front().find("_index");
  const bool has_index = index && index->kind != Json::Kind::kNull;
  Action action{.table_name =
                    std::string(without_trailing_date(has_index ? index->text : default_index_))};
  if (const auto* verb = std::ranges::find(kVerbs, json.items.front().name); verb != kVerbs.end()) {
    action.verb = static_cast<Verb>(verb - kVerbs.begin());
  }
  return action;
}

bool BulkLoad::is_next_action(std::string_view text, uint64_t line) const {
  // A document may be {"index":{}} too, so it takes more than that to be sure.
  const bool is_suspect = line > items_.back().line + 1 || !action_.verb || text == action_text_ ||
                          text.find(R"("_index")") != std::string_view::npos;
  const std::optional<Action> action = is_suspect ? parse_action(text) : std::nullopt;
  return action && action->verb;
}

void BulkLoad::take_document(std::string_view text, const Chunk::Row& row) {
  Item& item = items_.back();
  item.line = row.line;
  Target* target = nullptr;
  try {
    if (!action_.verb) {
      throw malformed(fmt::format("the action is neither index nor create: {}",
                                  quote_for_message(action_text_)));
    }
    if (action_.verb == Verb::kUpdate) {
      throw not_supported("the action update");
    }
    target = &target_for(action_.table_name);
  } catch (const Error& error) {
    if (!is_fault_of_row(error)) {
      throw;
    }
    reject(error, text);
    return;
  }
  item.table_name = target->table.table_name();
  target->documents.add_row(text, row.line, row.fault);
}

BulkLoad::Target& BulkLoad::target_for(const std::string& table_name) {
  if (const auto known = targets_.find(table_name); known != targets_.end()) {
    return known->second;
  }
  if (table_name.empty() || table_name.size() > kMaxIndexBytes) {
    throw malformed(fmt::format("the action must name an index, in 1 to {} bytes", kMaxIndexBytes));
  }
  require_valid_text(table_name);
  if (targets_.size() == limits::kMaxBulkTables) {
    throw Error(sqlstate::kProgramLimitExceeded,
                "the request names more than the limit of {} tables", limits::kMaxBulkTables);
  }
  TableIngest& table = ingest_.add_table(table_name);
  ChunkBuilder documents([&table](Chunk chunk) { table.add(as_json_rows(std::move(chunk))); });
  return targets_.emplace(table_name, Target{table, std::move(documents)}).first->second;
}

void BulkLoad::reject(const Error& error, std::string_view raw) {
  Item& item = items_.back();
  const std::string reason = at_line(item.line, error).message();
  ingest_.reject(action_.table_name, reason, raw);
  item.is_rejected = true;
  item.reason = ++reason_count_ <= TableReport::kListedReasons ? reason : "";
}

std::string_view name_of(BulkLoad::Verb verb) {
  return kVerbs[static_cast<size_t>(verb)];
}

std::string_view without_trailing_date(std::string_view index) {
  for (const size_t date_bytes : {10, 8, 7}) {
    if (index.size() > date_bytes + 1 && is_separator(index[index.size() - date_bytes - 1]) &&
        is_date(index.substr(index.size() - date_bytes))) {
      return index.substr(0, index.size() - date_bytes - 1);
    }
  }
  return index;
}

}  // namespace winnow
