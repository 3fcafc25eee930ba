#include "functions/catalog/catalog_casts.h"

#include <limits>
#include <utility>

#include "core/numeric/number.h"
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

int64_t char_to_integer(std::string_view held) {
  return int64_t{static_cast<int8_t>(decode_char(held))};
}

std::string integer_to_char(int64_t number) {
  if (!std::in_range<int8_t>(number)) {
    throw_out_of_range(kPgChar);
  }
  return parse_char(std::string(1, static_cast<char>(number)));
}

}  // namespace

Vector convert_char(const Call& call) {
  return call.result_type == kPgChar ? vectorize<integer_to_char>(call)
                                     : vectorize<char_to_integer>(call);
}

Vector convert_oid(const Call& call) {
  return vectorize<convert_one_oid>(call);
}

}  // namespace winnow
