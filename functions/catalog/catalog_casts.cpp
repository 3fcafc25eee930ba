#include "functions/catalog/catalog_casts.h"

#include <limits>

#include "functions/catalog/object_names.h"
#include "functions/scalar/vectorize.h"

namespace winnow {
namespace {

/// An integer has the same 32 bits as its oid, and a bigint the same value.
Oid oid_in(Cell value) {
  if (value.type().is_reference()) {
    return ObjectReference::decode(value.as<std::string_view>()).oid;
  }
  const auto number = value.as<int64_t>();
  if (value.type() == kBigInt && (number < 0 || number > std::numeric_limits<Oid>::max())) {
    throw Error(sqlstate::kNumericValueOutOfRange, "OID out of range");
  }
  return static_cast<Oid>(number);
}

Value convert_one_oid(const Call& call, Cell value) {
  const Type to = call.result_type;
  if (value.is_null()) {
    return Value(to);
  }
  const Oid oid = oid_in(value);
  if (to.is_reference()) {
    return make_reference(to, oid, catalog_of(call.context));
  }
  return Value::of(to, to == kInteger ? int64_t{static_cast<int32_t>(oid)} : int64_t{oid});
}

}  // namespace

Vector convert_oid(const Call& call) {
  return vectorize<convert_one_oid>(call);
}

}  // namespace winnow
