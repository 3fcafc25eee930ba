#include "core/types/composite.h"

#include "core/error.h"
#include "core/types/array.h"

namespace winnow {

int compare(Composite left, Composite right) {
  if (left.type().is_array) {
    return compare_arrays(left, right);
  }
  WINNOW_UNREACHABLE();
}

uint64_t hash_composite(Composite value) {
  if (value.type().is_array) {
    return hash_array(value);
  }
  WINNOW_UNREACHABLE();
}

}  // namespace winnow
