#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/vector/vector.h"
#include "executor/statistics.h"
#include "server/catalog/result_column.h"

namespace winnow {

namespace copy {
struct Layout;
}

/// How a statement ended.
struct Completion {
  std::string command;           ///< "SELECT", "INSERT", "CREATE TABLE", "SET", "BEGIN"...
  std::optional<uint64_t> rows;  ///< Returned by a SELECT, or affected; absent for the others.
  Statistics statistics;

  /// PostgreSQL's command tag, such as "INSERT 0 2".
  std::string tag() const;
};

/// A statement with its parameters, ready to run. It does its work inside fetch, so a result
/// streams at its reader's pace and holds no thread in between. It must not outlive its session,
/// and like it is used by one thread at a time.
class Portal {
 public:
  virtual ~Portal() = default;

  virtual const ResultColumns& columns() const = 0;
  /// The next rows; or nothing at the end, and ever after. May block, and may throw. Only a
  /// statement without columns gives an empty batch, so that its notices can be sent while it
  /// waits.
  virtual std::optional<Batch> fetch() = 0;
  /// For a client that asks for rows, at first or again. statement_timeout then counts anew.
  virtual void resume() = 0;

  /// Whether a simple query sends its rows in binary, as a BINARY cursor asks.
  virtual bool is_binary() const = 0;

  /// Once fetch has returned nothing.
  virtual const Completion& completion() const = 0;

  /// Null unless the statement is a COPY, which has no columns. COPY TO gives its rows to fetch all
  /// the same. COPY FROM is fetched twice: before its data is received, and after all of it.
  virtual const copy::Layout* copy_layout() const = 0;
  /// Takes the next piece of COPY FROM's data, which may be cut anywhere. May block, and may throw.
  virtual void receive(std::string_view data) = 0;
};

}  // namespace winnow
