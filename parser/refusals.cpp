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

constexpr auto kRefusals = std::to_array<Refusal>({
    {"", kStart,
     " ANALYZE CALL CHECKPOINT CLUSTER COMMENT DO GRANT LISTEN LOCK NOTIFY REFRESH REINDEX REVOKE ",
     "{0}"},
    {"", " ALTER CREATE DROP REPLACE ",
     " AGGREGATE DATABASE DOMAIN EXTENSION FUNCTION INDEX MATERIALIZED POLICY PROCEDURE RECURSIVE "
     "ROLE RULE SCHEMA SEQUENCE SYSTEM TEMP TEMPORARY TRIGGER TYPE UNIQUE UNLOGGED USER ",
     "{1} {0}"},
    {" ALTER CREATE ", "", " PRIMARY FOREIGN ", "{0} KEY"},
    {" ALTER CREATE ", "",
     " CHECK COLLATE CONSTRAINT GENERATED INHERITS LIKE PARTITION REFERENCES UNIQUE ",
     "{0} in a table's definition"},
    {" ALTER ", "",
     " ATTACH CLUSTER COMPRESSION DETACH DISABLE ENABLE EXPRESSION FORCE IDENTITY INHERIT LOGGED "
     "OWNER REPLICA RESET SCHEMA SET STATISTICS STORAGE TABLESPACE UNLOGGED VALIDATE ",
     "{0} in ALTER TABLE"},
    {" ALTER TRUNCATE ", " ONLY ", "", "ONLY"},
    {" TRUNCATE ", "", " RESTART CONTINUE ", "{0} IDENTITY"},
    {" CREATE ", " AS ", " EXECUTE ", "CREATE TABLE AS EXECUTE"},
    {" CREATE ", "", " WITH CASCADED LOCAL ", "an option of a view"},
    {" PREPARE ", " TRANSACTION ", "", "PREPARE TRANSACTION"},
    {" EXPLAIN ", " EXPLAIN ANALYZE ", " ANALYSE VERBOSE CREATE ", "EXPLAIN {0}"},
    {" COMMIT ROLLBACK ", "", " AND ", "AND CHAIN"},
    {" SET ", " ROLE TRANSACTION AUTHORIZATION NAMES INTERVAL ", "", "SET {1}"},
    {" INSERT ", "", " AS ", "an alias in INSERT"},
    {" INSERT ", "", " ON CONFLICT ", "ON CONFLICT"},
    {"", "", " RETURNING ", "RETURNING"},
    {" WITH ", "", " INSERT UPDATE DELETE MERGE ", "{0} inside WITH"},
    {" DELETE UPDATE ", " CURRENT ", " OF ", "WHERE CURRENT OF"},
    {" UPDATE MERGE ", "", " [ ", "an assignment to a part of a column"},
    {" MERGE ", "", " OVERRIDING ", "OVERRIDING"},
    {" MERGE ", " MATCHED ", " BY ", "WHEN NOT MATCHED BY"},
    {" COPY ", " ( ", " INSERT UPDATE DELETE MERGE ", "{0} inside COPY"},
    {" COPY ", " STDIN STDOUT ", " USING DELIMITERS ", "USING DELIMITERS"},
    {" VACUUM ", "", " ( ", "a list of columns in VACUUM"},
    {" WITH ", " ) ", " SEARCH CYCLE ", "{0} in a recursive query"},
    {"", " . ", " * ", "a whole row as a value"},
    {"", " PG_CATALOG ", " . ", "a name with its schema in this place"},
    {"", " NULL TRUE FALSE ", " = <> != ", "comparing a test that is not in parentheses"},
    {"", " = <> != ", " NOT ", "comparing a NOT that is not in parentheses"},
    {"", " CURRENT_TIMESTAMP LOCALTIMESTAMP ", " ( ", "a precision for {1}"},
    {"", " ROW ROWS ", " WITH ", "WITH TIES"},
    {"", " ROW PRECEDING FOLLOWING ", " EXCLUDE ", "EXCLUDE in a frame"},
    {"", " YEAR DAY HOUR MINUTE ", " TO ", "a range of fields for an interval"},
    {"", "", " => ", "a named argument in this place"},
    {"", " [ , ", " [ ", "an array of more than one dimension"},
    {"", " ROWS ", " FROM ", "ROWS FROM"},
    {"", "", " $ ", "a dollar quote with a tag"},
    {"", " BY ", " ALL DISTINCT ", "GROUP BY {0}"},
    {"", " VARIADIC ", "", "VARIADIC"},
    {"", " INTERVAL ", " YEAR MONTH DAY HOUR MINUTE SECOND ", "a unit after the type interval"},
    {"", " IS NOT ", " NORMALIZED DOCUMENT ", "IS {0}"},
    {"", " ) NULL ", " :: ", "a cast of a test that is not in parentheses"},
    {"", " GROUPING ", " SETS ", "GROUPING SETS"},
    {" SELECT WITH EXPLAIN DECLARE ", "", " FOR ", "a locking clause"},
    {"", "", " ASYMMETRIC OVERLAPS TABLESAMPLE ", "{0}"},
    {" SELECT ", "", " INTO ", "SELECT INTO"},
});

bool lists(std::string_view words, const std::string& word) {
  return words.empty() || words.find(' ' + word + ' ') != std::string_view::npos;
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

  for (const Refusal& refusal : kRefusals) {
    if (lists(refusal.commands, command) && lists(refusal.before, before) &&
        lists(refusal.stops, stop)) {
      return not_supported(fmt::format(fmt::runtime(refusal.feature), stop, before));
    }
  }

  if (stop == ")" && before == "(" && back(2) == "BY") {
    return not_supported("an empty grouping set");
  }
  if (std::ranges::any_of(tokens, [](std::string_view token) {
        return to_upper(token).find("_TO_RECORD") != std::string::npos;
      })) {
    return not_supported("a function that returns the columns listed after it")
        .with_hint("Use jsonb_array_elements and ->>.");
  }
  if (stop == "'" || stop == "\"") {
    return Error(sqlstate::kSyntaxError, "unterminated quoted {}",
                 stop == "'" ? "string" : "identifier");
  }
  return Error(sqlstate::kSyntaxError, "syntax error at or near {}",
               quote_for_message(tokens.back()));
}

}  // namespace winnow
