#include "core/types/composite.h"

#include "core/error.h"
#include "core/types/array.h"
#include "core/types/jsonb.h"

namespace winnow {

int compare(Composite left, Composite right) {
  if (left.type().is_array) {
    return compare_arrays(left, right);
  }
  if (left.type() == kJsonb) {
    return compare_jsonb(Jsonb(left), Jsonb(right));
  }
  WINNOW_UNREACHABLE();
}

uint64_t hash_composite(Composite value) {
  if (value.type().is_array) {
    return hash_array(value);
  }
  if (value.type() == kJsonb) {
    return hash_jsonb(Jsonb(value));
  }
  WINNOW_UNREACHABLE();
}

}  // namespace winnow
