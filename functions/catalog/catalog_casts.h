#pragma once

#include "functions/function.h"

/// The casts that only the catalog's types have. casts.cpp says which exist.
namespace winnow {

/// Between any two of the integers, oid, and regclass and its like, that are not both integers.
Vector convert_oid(const Call& call);

/// Between "char" and integer, in either direction. The byte is signed.
Vector convert_char(const Call& call);

}  // namespace winnow
