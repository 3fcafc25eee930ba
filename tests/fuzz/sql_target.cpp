// Statements, from the parser to the text of their results.

#include "core/text.h"
#include "core/text_form.h"
#include "tests/fuzz/finding.h"
#include "tests/fuzz/sandbox.h"

namespace winnow::fuzz {
namespace {

/// The rest of a longer result is dropped, as by a client that closes its portal.
constexpr size_t kMostRowsFetched = 200;

void check_batch(const Batch& batch, const std::vector<ResultColumn>& columns,
                 const TimeZone& zone) {
  expect(batch.columns.size() == columns.size(), "a result has other columns than it said");
  std::string text;
  for (size_t index = 0; index < columns.size(); ++index) {
    const Vector& column = batch.columns[index];
    expect(column.type().physical() == columns[index].type.physical() &&
               column.size() == batch.row_count,
           "a column is not as it was described", columns[index].name);
    for (size_t row = 0; row < std::min(batch.row_count, kMostRowsFetched); ++row) {
      if (!column.is_null(row)) {
        text.clear();
        format_row(column, row, zone, text);
        expect(find_invalid_text(text) == text.npos, "a value is not valid text", text);
      }
    }
  }
}

/// Parameters are NULL.
void execute(Session& session, const PreparedStatement& statement, bool has_parameters) {
  std::vector<Value> parameters;
  if (has_parameters) {
    for (const Type type : session.describe(statement, {}).parameter_types) {
      parameters.emplace_back(type);
    }
  }
  const std::unique_ptr<Portal> portal = session.bind(statement, std::move(parameters));
  size_t row_count = 0;
  for (std::optional<Batch> batch; row_count < kMostRowsFetched && (batch = portal->fetch());) {
    if (portal->columns()) {
      check_batch(*batch, *portal->columns(), session.settings().time_zone());
    }
    row_count += batch->row_count;
  }
}

class SqlTarget final : public Target {
 public:
  explicit SqlTarget(Patience patience) : sandbox_(patience) {}

  Verdict run(const Input& input) override {
    const Verdict verdict = run_session(input);
    sandbox_.check_and_restore();
    return verdict;
  }

 private:
  Verdict run_session(const Input& input) {
    Session session(sandbox_.engine(), {.interruption = sandbox_.watch()});
    Verdict verdict = Verdict::kAccepted;
    for (std::string_view rest = input.body(); !rest.empty();) {
      const std::string sql(take_until(rest, ";\n"));
      const auto run_query = [&] {
        for (const PreparedStatement& statement : session.prepare(sql)) {
          execute(session, statement, sql.find('$') != sql.npos);
        }
        session.sync();
      };
      if (attempt(run_query) == Verdict::kRefused) {
        session.fail();
        verdict = Verdict::kRefused;
      }
    }
    return verdict;
  }

  Sandbox sandbox_;
};

}  // namespace

std::unique_ptr<Target> make_sql_target(Patience patience) {
  return std::make_unique<SqlTarget>(patience);
}

}  // namespace winnow::fuzz
