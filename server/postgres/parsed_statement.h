#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/postgres/cursor.h"
#include "server/postgres/message.h"
#include "server/session/session.h"

namespace winnow::postgres {

/// Shared by a statement and its portals, whose errors point into it.
using SqlText = std::shared_ptr<const std::string>;

/// What a Parse message makes: a statement, and what its client is promised about it.
class ParsedStatement {
 public:
  /// `reader` is at the message's parameter types.
  ParsedStatement(Session& session, SqlText sql, MessageReader& reader);

  const SqlText& sql() const { return sql_; }
  /// ParameterDescription, and RowDescription or NoData.
  void describe(std::string& out) const;

  /// `reader` is at a Bind message's parameter formats. Returns nothing for an empty query. Throws
  /// 0A000 if the tables have changed so that the result would not be as described.
  std::optional<Cursor> bind(Session& session, MessageReader& reader) const;

 private:
  std::vector<Value> read_parameters(MessageReader& reader, const TimeZone& zone) const;

  SqlText sql_;
  PreparedStatement statement_;  ///< Null for an empty query.
  Description description_;
  /// A client that declared varchar must not hear back text, though they are one type here.
  std::vector<uint32_t> parameter_oids_;
};

}  // namespace winnow::postgres
