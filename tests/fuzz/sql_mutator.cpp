#include "tests/fuzz/sql_mutator.h"

#include <algorithm>
#include <random>
#include <vector>

#include <fmt/format.h>

#include "core/text.h"
#include "functions/function_table.h"
#include "tests/fuzz/input.h"

namespace winnow::fuzz {
namespace {

/// A type's column in tables.sql or else NULL, and literals at the edges of it, parted by bars.
struct Samples {
  Type type;
  std::string_view column;
  std::string_view literals;
};

constexpr auto kSamples = std::to_array<Samples>({
    {kBoolean, "ok", "t|f"},
    {kSmallInt, "s", "0|1|-1|32767|-32768"},
    {kInteger, "i", "0|1|2|-1|-2|38|64|1000|-1000|65536|2147483647|-2147483648"},
    {kBigInt, "n", "0|1|-1|3|4294967296|9223372036854775807|-9223372036854775808"},
    {kNumeric, "d",
     "0|0.5|-1|1.000|1e-1000|1e1000|1e19|-1e37|99999999999999999999999999999999999999|"
     "0.99999999999999999999999999999999999999"},
    {kDouble, "f", "0|-0|0.5|1|-1|5e-324|1e15|9.3e18|1.7e308|-1.7e308|NaN|Infinity|-Infinity"},
    {kReal, "r", "0|1.5|1e-45|3.4e38|NaN|-Infinity"},
    {kText, "id",
     "|a|4711|é😀| |,|%|_%a\\|(a*)+\\1|[^a-z]{2,}|\\&|g|%s %2$-5I %*L|year|week|epoch|"
     "microseconds|millennium|julian|Europe/Paris|UTC+15|hex|base64|escape|UTF8|"
     "YYYY-MM-DD HH24:MI:SS.US TZH|IYYY IW ID J CC RM DDD|FM999G990D00S|9.9EEEE|RN 9V9 PR|"
     "2026-01-01 00:00:00|99999999999"},
    {kVarchar, "v", "|a"},
    {kBytea, "b", "|a|\\xff00|\\x000000010000000100000001ffffffffffffffff"},
    {kUuid, "u", "00000000-0000-4000-8000-00000000abcd"},
    {kInet, "ip", "10.0.0.1|0.0.0.0/0|255.255.255.255|::|ffff:ffff::ffff/127|::ffff:1.2.3.4"},
    {kCidr, "net", "10/8|0/0|::/0|ffff::/128"},
    {kTimestamp, "at", "2026-03-29 02:30|0001-01-01|4714-11-24 BC|294000-12-31 23:59:59|infinity"},
    {kTimestampTz, "ts", "2026-01-01Z|4714-11-24 00:00Z BC|294000-12-31 23:59:59Z|-infinity"},
    {kDate, "day", "2024-02-29|0001-12-31 BC|4714-11-24 BC|5874897-12-31|infinity|-infinity"},
    {kInterval, "took",
     "0|1 us|-1 day|1 mon -30 days|2147483647 mons|-2147483648 mons|-2147483648 days|"
     "9223372036854775807 us|-9223372036854775808 us"},
    {kJsonb, "doc", R"(null|"a"|1e400|-0.0|[]|{}|[1,[2,{"a":null}]]|{"a":{"b":[1]},"":"\n"})"},
    {kPgName, "NULL", "|t|winnow|public"},
    {kPgChar, "NULL", "|r|é|\\377"},
    {kOid, "NULL", "0|10|23|1007|1259|2200|16385|4294967295|-1"},
    {kOidVector, "NULL", "|23 25"},
    {kRegClass, "NULL", "t|public.w|pg_class|-|1259"},
    {kRegType, "NULL", "int[]|numeric(5,2)|0"},
    {kRegProc, "NULL", "now|1"},
    {kText.array(), "tags", "{}|{a}|{a,b}|{NULL}|{a,0}|{-1}|{-2147483648}"},
    {kInteger.array(), "ns", "{}|{1}|{3,NULL,1}|{-2147483648}"},
});

/// Queries around an expression on `t`, and expressions around another.
constexpr auto kQueryShapes = std::to_array<std::string_view>({
    "SELECT {0}",
    "SELECT {0} FROM t",
    "SELECT {0} FROM t WHERE n < 3 AND n > 0",
    "SELECT {0} FROM t GROUP BY 1 ORDER BY 1 DESC",
    "SELECT id FROM t WHERE {0} = {1}",
    "SELECT * FROM t JOIN (SELECT {0} AS k FROM t) x ON k = {1}",
    "SET TimeZone = 'America/St_Johns';\nSELECT {0} FROM t",
    "BEGIN;\nCREATE TABLE c AS SELECT {0} AS k FROM t;\nSELECT * FROM c WHERE k >= {1}",
});
constexpr auto kExpressionShapes = std::to_array<std::string_view>({
    "(SELECT {0})",
    "(SELECT {0} FROM logs x WHERE x.n = t.n)",
    "(SELECT max({0}) FROM w)",
    "(SELECT k FROM (SELECT {0} AS k UNION SELECT {1}) x ORDER BY 1 LIMIT 1)",
    "ARRAY(SELECT {0} FROM logs)",
    "(ARRAY[{0}, {1}])[1]",
    "coalesce({0}, {1})",
    "nullif({0}, {1})",
    "greatest({0}, {1})",
    "CASE WHEN {0} IN (SELECT {1} FROM logs) THEN {0} END",
    "CASE WHEN EXISTS (SELECT FROM w WHERE {0} < {1}) THEN {1} ELSE {0} END",
});
constexpr auto kFrames = std::to_array<std::string_view>({
    "",
    "PARTITION BY ok ORDER BY n",
    "ORDER BY i ROWS BETWEEN {0} PRECEDING AND {0} FOLLOWING",
    "ORDER BY n DESC RANGE BETWEEN {0} FOLLOWING AND UNBOUNDED FOLLOWING",
    "ORDER BY id GROUPS {0} PRECEDING",
});

bool is_word_byte(char c) {
  return is_letter(c) || is_digit(c) || c == '_' || c == '.';
}

/// What may well be an expression: a string, a number, a column, a call, or a part in parentheses.
std::vector<std::string_view> find_operands(std::string_view sql) {
  std::vector<std::string_view> operands;
  std::vector<size_t> open;
  for (size_t start = 0, end = 0; start < sql.size(); start = std::max(end, start + 1)) {
    end = std::find_if_not(sql.begin() + start, sql.end(), is_word_byte) - sql.begin();
    const std::string_view word = sql.substr(start, end - start);
    if (sql.substr(end).starts_with('(')) {
      open.push_back(start);
      ++end;
    } else if (sql[start] == ')' && !open.empty()) {
      operands.push_back(sql.substr(open.back(), start + 1 - open.back()));
      open.pop_back();
    } else if (sql[start] == '\'') {
      end = std::min(sql.find('\'', start + 1), sql.size() - 1) + 1;
      operands.push_back(sql.substr(start, end - start));
    } else if (is_digit(sql[start]) || std::ranges::count(kSamples, word, &Samples::column) > 0) {
      operands.push_back(word);
    }
  }
  return operands;
}

class SqlMutator {
 public:
  explicit SqlMutator(uint32_t seed) : random_(seed) {}

  std::string mutate(std::string_view sql) {
    if (one_in(4)) {
      return calls_on_literals(pick(functions()));
    }
    const std::vector<std::string_view> operands = find_operands(sql);
    if (operands.empty() || one_in(3)) {
      const Function& function = pick(functions());
      const Type element = pick(kSamples).type.element();
      return fill(pick(kQueryShapes), call(function, element, 1),
                  expression(settle(function.result, element), 0));
    }
    const std::string_view old = pick(operands);
    return std::string(sql).replace(old.data() - sql.data(), old.size(),
                                    one_in(4) ? std::string(pick(operands)) : replacement(old));
  }

 private:
  /// Many a fault takes one pair of extremes, and these are the cheapest statements to try it with.
  std::string calls_on_literals(const Function& function) {
    constexpr size_t kCalls = 12;
    has_table_ = false;
    std::string script;
    for (size_t count = 0; count < kCalls; ++count) {
      script += fmt::format("SELECT {};\n", call(function, pick(kSamples).type.element(), 0));
    }
    return script;
  }

  std::string replacement(std::string_view old) {
    if (one_in(4)) {
      return fill(pick(kExpressionShapes), old, one_in(2) ? old : "NULL");
    }
    const auto* const column = std::ranges::find(kSamples, old, &Samples::column);
    if (column != kSamples.end()) {
      return expression(column->type, 2);
    }
    if (old.starts_with('\'') && one_in(2)) {
      return literal(one_in(2) ? kText : pick(kSamples).type);
    }
    return expression(is_digit(old.front()) ? kInteger : pick(kSamples).type, 1);
  }

  std::string expression(Type type, int depth) {
    if (depth > 0 && one_in(2)) {
      return one_in(4) ? conversion(type, depth - 1) : call_giving(type, depth - 1);
    }
    const auto* const samples = std::ranges::find(kSamples, type, &Samples::type);
    if (samples == kSamples.end()) {
      return fill("ARRAY[{0}, {1}]", expression(type.element(), 0), expression(type.element(), 0));
    }
    if (has_table_ && one_in(4)) {
      return std::string(samples->column);
    }
    return fill("{0}::{1}", one_in(20) ? "NULL" : literal(type), type.name());
  }

  std::string conversion(Type type, int depth) {
    if (one_in(2)) {
      return fill(pick(kExpressionShapes), expression(type, depth), expression(type, depth));
    }
    return fill("({0})::{1}", expression(pick(kSamples).type, depth), type.name());
  }

  std::string literal(Type type) {
    std::vector<std::string_view> literals;
    for (auto rest = std::ranges::find(kSamples, type, &Samples::type)->literals; !rest.empty();) {
      literals.push_back(take_until(rest, "|"));
    }
    return fmt::format("'{}'", pick(literals));
  }

  std::string call_giving(Type type, int depth) {
    std::vector<const Function*> candidates;
    for (const Function& function : functions()) {
      if (function.kernel && settle(function.result, type.element()) == type) {
        candidates.push_back(&function);
      }
    }
    return candidates.empty() ? expression(type, 0)
                              : call(*pick(candidates), type.element(), depth);
  }

  std::string call(const Function& function, Type element, int depth) {
    std::vector<std::string> arguments;
    arguments.reserve(function.parameters.size() + 1);
    for (const Type parameter : function.parameters) {
      arguments.push_back(expression(settle(parameter, element), depth));
    }
    if (function.is_variadic && one_in(2)) {
      arguments.push_back(expression(settle(function.parameters.back(), element), depth));
    }
    if (is_operator(function.name)) {
      return fmt::format("({} {} {})", arguments.size() > 1 ? arguments.front() : "", function.name,
                         arguments.back());
    }

    std::string suffix;
    if (function.is_ordered_set) {
      suffix = fmt::format(" WITHIN GROUP (ORDER BY {})", arguments.back());
      arguments.pop_back();
    } else if (function.is_window() || (function.is_aggregate() && one_in(2))) {
      suffix = fmt::format(" OVER ({})", fill(pick(kFrames), expression(kBigInt, 0), ""));
    }
    return fmt::format("\"{}\"({}){}", function.name, fmt::join(arguments, ", "), suffix);
  }

  /// A type that has samples, or an array of one, in place of any other.
  Type settle(Type type, Type element) {
    if (type.id == TypeId::kAnyElement) {
      return type.is_array ? element.array() : element;
    }
    const bool has_samples = std::ranges::count(kSamples, type.element(), &Samples::type) > 0;
    return has_samples ? type : pick(kSamples).type;
  }

  static const std::vector<Function>& functions() {
    static const std::vector<Function> all = list_functions();
    return all;
  }

  static std::string fill(std::string_view shape, std::string_view first, std::string_view second) {
    return fmt::format(fmt::runtime(shape), first, second);
  }

  template <typename Choices>
  const typename Choices::value_type& pick(const Choices& choices) {
    return choices[random_() % choices.size()];
  }
  bool one_in(size_t count) { return random_() % count == 0; }

  std::mt19937 random_;
  bool has_table_ = true;
};

}  // namespace

std::string mutate_sql(std::string_view sql, uint32_t seed) {
  return SqlMutator(seed).mutate(sql);
}

}  // namespace winnow::fuzz
