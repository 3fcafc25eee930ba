#pragma once

#include <memory>
#include <optional>
#include <string>

#include "server/postgres/cursor.h"
#include "server/postgres/message.h"
#include "server/session/session.h"

namespace winnow::postgres {

/// Shared by a statement and its portals, whose errors point into it.
using SqlText = std::shared_ptr<const std::string>;

/// What a Parse message makes. `reader` is at the message's parameter types.
NamedStatement parse_statement(Session& session, SqlText sql, MessageReader& reader);

/// ParameterDescription, and RowDescription or NoData.
void describe_statement(const NamedStatement& statement, std::string& out);

/// `reader` is at a Bind message's parameter formats. Returns nothing for an empty query.
std::optional<Cursor> bind_statement(const NamedStatement& statement, Session& session,
                                     MessageReader& reader);

}  // namespace winnow::postgres
