#pragma once

#include <cstddef>

/// Every fixed limit on what users send, with its reason. docs/sql.md repeats them.
namespace winnow::limits {

/// Parsing takes about 150 times a statement's size in memory.
inline constexpr size_t kMaxStatementBytes = size_t{16} << 20;

/// Each stage from the parser to the evaluator recurses once for each level of an expression.
/// A chain of ANDs or ORs is one level, however long.
inline constexpr size_t kMaxExpressionDepth = 400;

/// The same holds for each level of a plan: every join, subquery and view adds one or a few.
inline constexpr size_t kMaxPlanDepth = 600;

/// The binder recurses into a view from wherever it is used. So views within views count together,
/// each for as many levels as its own query has.
inline constexpr size_t kMaxNestedQueries = 400;

/// Choosing the order of joins takes time in the square of their number.
inline constexpr size_t kMaxJoinedTables = 256;

/// Views and subqueries are copied into a plan, so nesting them may double it at each level.
inline constexpr size_t kMaxPlanColumns = 1'000'000;

/// BETWEEN, NULLIF and their like repeat an operand, so nesting them doubles it at each level.
inline constexpr size_t kMaxRepeatedParts = 100'000;

/// The wire protocol counts parameters in 16 bits.
inline constexpr size_t kMaxParameters = 65535;

/// A suspended portal or a cursor keeps its plan and a few batches, which are not charged.
inline constexpr size_t kMaxOpenCursors = 256;

/// PostgreSQL's limits for a table and for a select list.
inline constexpr size_t kMaxTableColumns = 1600;
inline constexpr size_t kMaxResultColumns = 1664;

/// A loaded row is held whole in memory, several times over, and so is the block that it joins.
inline constexpr size_t kMaxRowBytes = size_t{16} << 20;

/// A load adds no column past this many, nor one with a longer name: logs that use ids or messages
/// as keys would have no end of them. Such fields go to _extra.
inline constexpr size_t kMaxInferredColumns = 1000;
inline constexpr size_t kMaxInferredNameBytes = 1024;

/// A field of a row takes forty bytes in memory, and may take one in the file.
inline constexpr size_t kMaxRowFields = 100'000;

/// A request may grow, as it is unpacked, to this size plus this many times its own. Logs compress
/// 5 to 50 times.
inline constexpr size_t kFreeUnpackedBytes = size_t{256} << 20;
inline constexpr size_t kMaxUnpackingRatio = 500;

/// An OTLP request is held whole in memory. Exporters send a few megabytes.
inline constexpr size_t kMaxOtlpBytes = size_t{64} << 20;

/// The answer to _bulk has an entry for each action, and each table has rows waiting in memory.
inline constexpr size_t kMaxBulkActions = 1'000'000;
inline constexpr size_t kMaxBulkTables = 1000;

/// The reader of JSON recurses once for each level of objects and arrays.
inline constexpr size_t kMaxJsonDepth = 400;

/// A regular expression is held as a tree, and is parsed by recursion on its parentheses.
inline constexpr size_t kMaxRegexBytes = size_t{256} << 10;
inline constexpr size_t kMaxRegexDepth = 100;

/// What one function may make of one batch, which is not charged to the query.
inline constexpr size_t kMaxComputedBytes = size_t{256} << 20;

/// A numeric is a 128-bit integer and a power of ten. The exponent covers every double.
inline constexpr int kMaxNumericDigits = 38;
inline constexpr int kMaxNumericScale = 1000;

}  // namespace winnow::limits
