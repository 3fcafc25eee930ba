#include "parser/refusals.h"

#include <algorithm>
#include <array>

#include "core/text.h"

namespace winnow {
namespace {

/// Each of the first three is words with a space on either side; an empty one matches anything.
struct Refusal {
  std::string_view commands;  ///< The statement's first token.
  std::string_view before;    ///< The token before the one at which parsing stopped.
  std::string_view stops;
  std::string_view feature;  ///< In which {0} is that token, and {1} the one before.
};

constexpr std::string_view kStart = " ^ ";
constexpr std::string_view kQueries = " SELECT EXPLAIN INSERT ";

constexpr auto kRefusals = std::to_array<Refusal>({
    {"", kStart,
     " ALTER ANALYZE CALL CHECKPOINT CLOSE CLUSTER COMMENT COPY DECLARE DELETE DISCARD DO EXECUTE "
     "FETCH GRANT LISTEN LOCK MERGE MOVE NOTIFY OPTIMIZE PREPARE REFRESH REINDEX RELEASE REVOKE "
     "SAVEPOINT TABLE TRUNCATE UNLISTEN UPDATE VACUUM VALUES WITH ",
     "{0}"},
    {"", kStart, " ( ", "a query in parentheses"},
    {"", " CREATE DROP ",
     " AGGREGATE DATABASE DOMAIN EXTENSION FUNCTION INDEX MATERIALIZED OR POLICY PROCEDURE ROLE "
     "RULE SCHEMA SEQUENCE TEMP TEMPORARY TRIGGER TYPE UNIQUE UNLOGGED USER VIEW ",
     "{1} {0}"},
    {" CREATE ", "", " AS ", "CREATE TABLE AS"},
    {" CREATE ", "", " PRIMARY FOREIGN ", "{0} KEY"},
    {" CREATE ", "",
     " CHECK COLLATE CONSTRAINT DEFAULT GENERATED INHERITS LIKE PARTITION REFERENCES UNIQUE ",
     "{0} in a table's definition"},
    {" EXPLAIN ", " EXPLAIN ANALYZE ", " ANALYSE VERBOSE DELETE UPDATE MERGE WITH ", "EXPLAIN {0}"},
    {" COMMIT ROLLBACK ", "", " AND ", "AND CHAIN"},
    {" ROLLBACK ", "", " TO ", "a savepoint"},
    {" SET ", " LOCAL ROLE TRANSACTION CHARACTERISTICS AUTHORIZATION NAMES INTERVAL ", "",
     "SET {1}"},
    {kQueries, " ( ", " SELECT WITH ", "a subquery"},
    {kQueries, " FROM ARRAY ", " ( ", "a subquery"},
    {kQueries, " DISTINCT ", " ON ", "DISTINCT ON"},
    {" INSERT ", "", " SELECT WITH ", "INSERT ... SELECT"},
    {" INSERT ", "", " AS ", "an alias in INSERT"},
    {" INSERT ", "", " DEFAULT ", "DEFAULT VALUES"},
    {" INSERT ", " ) ", " ON ", "ON CONFLICT"},
    {" INSERT ", " ) ", " RETURNING ", "RETURNING"},
    {kQueries, "", " JOIN CROSS FULL INNER LEFT NATURAL RIGHT LATERAL ", "a join"},
    {kQueries, "", " OVER WINDOW ", "a window function"},
    {kQueries, "", " [ ", "an array subscript"},
    {kQueries, " . ", " * ", "a whole row as a value"},
    {kQueries, " PG_CATALOG ", " . ", "a type's name with its schema"},
    {kQueries, " NULL TRUE FALSE ", " = <> != ", "comparing a test that is not in parentheses"},
    {kQueries, " = <> != ", " NOT ", "comparing a NOT that is not in parentheses"},
    {kQueries, " CURRENT_TIMESTAMP LOCALTIMESTAMP ", " ( ", "a precision for {1}"},
    {kQueries, "", " ROW ROWS ", "{0} after a count"},
    {"", "", " $ ", "a dollar quote with a tag"},
    {kQueries, "", " AT ", "AT TIME ZONE"},
    {kQueries, "", " WITHIN ", "WITHIN GROUP"},
    {kQueries, "", " FOR ", "a locking clause"},
    {kQueries, " BETWEEN ", " SYMMETRIC ASYMMETRIC ", "BETWEEN {0}"},
    {kQueries, " GROUPING ", " SETS ", "GROUPING SETS"},
    {kQueries, "", " COLLATE ESCAPE EXCEPT FETCH INTERSECT OVERLAPS SIMILAR TABLESAMPLE UNION ",
     "{0}"},
    {" SELECT ", "", " INTO ", "SELECT INTO"},
});

bool lists(std::string_view words, const std::string& word) {
  return words.empty() || words.find(' ' + word + ' ') != std::string_view::npos;
}

/// The token before the bracket that is still open at the end of `tokens`, or nothing.
std::string enclosing_call(std::span<const std::string_view> tokens) {
  size_t closed = 0;
  for (size_t index = tokens.size(); index-- > 1;) {
    if (tokens[index] == ")") {
      ++closed;
    } else if (tokens[index] == "(" && closed-- == 0) {
      return to_upper(tokens[index - 1]);
    }
  }
  return "";
}

}  // namespace

Error explain_parse_failure(std::span<const std::string_view> tokens) {
  if (tokens.back().empty()) {
    return Error(sqlstate::kSyntaxError, "syntax error at end of input");
  }
  const auto back = [&](size_t steps) {
    return steps < tokens.size() ? to_upper(tokens[tokens.size() - 1 - steps]) : "^";
  };
  const std::string command = to_upper(tokens.front());
  const std::string before = back(1);
  const std::string stop = back(0);

  const std::string call = enclosing_call(tokens.first(tokens.size() - 1));
  if (lists(" EXTRACT OVERLAY POSITION SUBSTRING TRIM ", call)) {
    return not_supported(call + " with keywords among its arguments");
  }
  if (stop == "ORDER" && !call.empty() && lists(kQueries, command)) {
    return not_supported("ORDER BY inside an aggregate");
  }
  if (stop == "(" && back(2) == "FROM") {
    return not_supported("a function in FROM");
  }
  for (const Refusal& refusal : kRefusals) {
    if (lists(refusal.commands, command) && lists(refusal.before, before) &&
        lists(refusal.stops, stop)) {
      return not_supported(fmt::format(fmt::runtime(refusal.feature), stop, before));
    }
  }

  if (stop == "'" || stop == "\"") {
    return Error(sqlstate::kSyntaxError, "unterminated quoted {}",
                 stop == "'" ? "string" : "identifier");
  }
  return Error(sqlstate::kSyntaxError, "syntax error at or near {}",
               quote_for_message(tokens.back()));
}

}  // namespace winnow
