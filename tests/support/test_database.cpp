#include "tests/support/test_database.h"

#include <fstream>
#include <sstream>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "core/text_form.h"

namespace winnow {
namespace {

void append_rows(const Batch& batch, const TimeZone& zone, std::vector<std::string>& rows) {
  for (size_t row = 0; row < batch.row_count; ++row) {
    std::string& line = rows.emplace_back();
    for (const Vector& column : batch.columns) {
      line += &column == batch.columns.data() ? "" : "|";
      if (column.is_null(row)) {
        line += "NULL";
      } else {
        format_row(column, row, zone, line);
      }
    }
  }
}

std::vector<Value> read_parameters(Session& session, const PreparedStatement& statement,
                                   const std::vector<std::string>& texts) {
  const Description description = session.describe(statement, {});
  std::vector<Value> values;
  values.reserve(texts.size());
  for (size_t index = 0; index < texts.size(); ++index) {
    values.push_back(parse_value(texts[index], description.parameter_types.at(index),
                                 session.settings().time_zone()));
  }
  return values;
}

}  // namespace

std::string Outcome::answer() const {
  if (error) {
    return fmt::format("ERROR {}", error->state().code);
  }
  if (!has_rows) {
    return tag;
  }
  return rows.empty() ? "(none)" : fmt::to_string(fmt::join(rows, "; "));
}

Outcome run_statement(Session& session, std::string_view sql,
                      const std::vector<std::string>& parameters) {
  Outcome outcome;
  try {
    const PreparedStatement statement = session.prepare(sql).at(0);
    const auto portal = session.bind(
        statement, parameters.empty() ? std::vector<Value>()
                                      : read_parameters(session, statement, parameters));
    while (const std::optional<Batch> batch = portal->fetch()) {
      append_rows(*batch, session.settings().time_zone(), outcome.rows);
    }
    outcome.has_rows = portal->columns().has_value();
    outcome.tag = portal->completion().tag();
    outcome.funnel = portal->completion().statistics.total();
    outcome.spilled_bytes = portal->completion().statistics.spilled_bytes;
    session.sync();
  } catch (const Error& error) {
    session.fail();
    outcome.error = error;
  }
  return outcome;
}

Settings settings_without_merges() {
  Settings settings;
  settings.merge.enabled = false;
  return settings;
}

TestDatabase::TestDatabase(Settings initial) : settings(std::move(initial)) {
  spdlog::set_level(spdlog::level::off);
  settings.data_dir = folder_.path();
  start();
}

void TestDatabase::stop() {
  session_.reset();
  engine_.reset();
}

void TestDatabase::start() {
  engine_ = std::make_unique<Engine>(settings, nullptr);
  session_ = std::make_unique<Session>(*engine_);
}

void TestDatabase::restart() {
  stop();
  start();
}

Outcome TestDatabase::run(std::string_view sql, const std::vector<std::string>& parameters) {
  Outcome outcome = attempt(sql, parameters);
  if (outcome.error) {
    throw Error(*outcome.error).within(sql.substr(0, 2000));
  }
  return outcome;
}

std::string read_file(const std::filesystem::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
}

}  // namespace winnow
