// The lists in which the catalog holds parameters and keys. An oidvector counts from 0.

#include "core/types/array.h"
#include "core/types/object_id.h"
#include "functions/scalar/vectorize.h"
#include "functions/set/generate.h"
#include "functions/topics.h"

namespace winnow {
namespace {

std::optional<int64_t> oid_at(ArrayView vector, int64_t index) {
  for (const ArrayElement element : vector) {
    if (index-- == 0) {
      return element.as<int64_t>();
    }
  }
  return std::nullopt;
}

// Unlike an array, it has its one dimension even if it is empty.

std::optional<int64_t> vector_length(ArrayView vector, int64_t dimension) {
  return dimension == 1 ? std::optional<int64_t>(vector.size()) : std::nullopt;
}

std::optional<int64_t> vector_lower(ArrayView /*vector*/, int64_t dimension) {
  return dimension == 1 ? std::optional(0) : std::nullopt;
}

std::optional<int64_t> vector_upper(ArrayView vector, int64_t dimension) {
  return dimension == 1 ? std::optional(static_cast<int64_t>(vector.size()) - 1) : std::nullopt;
}

NextRow vector_elements(ArrayView vector) {
  return [next = vector.begin()](std::span<VectorBuilder> columns) mutable {
    if (next == ArrayView::end()) {
      return false;
    }
    columns[0].append((*next).as<int64_t>());
    ++next;
    return true;
  };
}

NextRow expand_array(ArrayView array) {
  return [next = array.begin(), position = int64_t{0}](std::span<VectorBuilder> columns) mutable {
    if (next == ArrayView::end()) {
      return false;
    }
    columns[0].append_value((*next).to_value(columns[0].type()));
    columns[1].append(++position);
    ++next;
    return true;
  };
}

std::optional<int64_t> make_record(std::optional<int64_t> element,
                                   std::optional<int64_t> position) {
  if (!position) {
    return std::nullopt;
  }
  if (!element) {
    throw not_supported("a record that holds a NULL");
  }
  return NumberedElement{static_cast<int16_t>(*element), static_cast<int32_t>(*position)}.encode();
}

int64_t record_element(int64_t record) {
  return NumberedElement::decode(record).element;
}

int64_t record_position(int64_t record) {
  return NumberedElement::decode(record).position;
}

}  // namespace

void add_key_functions(FunctionList& table) {
  table.define("[]", "").scalar({kOidVector, kInteger}, kOid, vectorize<oid_at>);
  table.define("array_lower", "").scalar({kOidVector, kInteger}, kInteger, vectorize<vector_lower>);
  table.define("array_upper", "").scalar({kOidVector, kInteger}, kInteger, vectorize<vector_upper>);
  table.define("array_length", "")
      .scalar({kOidVector, kInteger}, kInteger, vectorize<vector_length>);
  table.define("unnest", "").row_set({kOidVector}, kOid, generate<vector_elements>);

  table.define("_pg_expandarray", "Each element with its position. In `information_schema`.")
      .row_set({kAnyArray}, kAnyElement, generate<expand_array>)
      .with_columns({{"x", kAnyElement}, {"n", kInteger}});
  table.define("()", "").scalar({kSmallInt, kInteger}, kRecord, vectorize<make_record>);
  table.define(".x", "").scalar({kRecord}, kSmallInt, vectorize<record_element>);
  table.define(".n", "").scalar({kRecord}, kInteger, vectorize<record_position>);
}

}  // namespace winnow
