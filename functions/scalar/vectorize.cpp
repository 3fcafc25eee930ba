#include "functions/scalar/vectorize.h"

namespace winnow {

void write_bytes(Vector& result, size_t row, std::string_view bytes) {
  if (result.type().physical() == Physical::kComposite) {
    result.set(row, Composite(bytes));
  } else {
    result.set(row, bytes);
  }
  if (result.heap().allocated_bytes() > limits::kMaxComputedBytes) {
    throw Error(sqlstate::kOutOfMemory, "a function made more than {} bytes of text from one batch",
                limits::kMaxComputedBytes);
  }
}

void write_value(Vector& result, size_t row, const Value& value) {
  if (!value.is_null() && value.type().physical() >= Physical::kBytes) {
    write_bytes(result, row, value.as<std::string_view>());
  } else {
    result.set_value(row, value);
  }
}

void require_value_fits(size_t size_bytes) {
  if (size_bytes > limits::kMaxRowBytes) {
    throw Error(sqlstate::kProgramLimitExceeded, "a value may be at most {} bytes long",
                limits::kMaxRowBytes);
  }
}

}  // namespace winnow
