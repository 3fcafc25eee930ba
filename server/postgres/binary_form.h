#pragma once

#include <string>
#include <string_view>

#include "core/types/value.h"
#include "core/vector/vector.h"

/// Values of any type to and from the bytes of PostgreSQL's send and receive functions.
namespace winnow::postgres {

/// Throws 22P03 for bytes that are no value of `type`, and 22021 for text that is not UTF-8.
Value parse_binary(std::string_view bytes, Type type);

/// Wants a row that is not NULL.
void format_binary(const Vector& vector, size_t row, std::string& out);

}  // namespace winnow::postgres
