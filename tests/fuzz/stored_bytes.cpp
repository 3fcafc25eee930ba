#include "tests/fuzz/stored_bytes.h"

#include <algorithm>
#include <numeric>

#include "core/keys/inner_keys.h"
#include "core/spark/bloom_filter.h"
#include "core/text.h"
#include "core/text_form.h"
#include "storage/deletes/delta_format.h"
#include "storage/encoding/block_codec.h"
#include "storage/encoding/value_check.h"
#include "tests/fuzz/finding.h"
#include "tests/fuzz/forged_partition.h"

namespace winnow::fuzz {
namespace {

/// Puts a value to the uses that a query might, and gives its text.
std::string use_value(const Vector& values, size_t row) {
  if (values.is_null(row)) {
    return "NULL";
  }
  std::string text;
  format_row(values, row, TimeZone(), text);
  expect(find_invalid_text(text) == text.npos, "a value is not valid text", text);
  with_physical(values.type(), [&]<typename T>() {
    const T& value = values.reader<T>()[row];
    expect(is_equal(value, value), "a value is not itself", text);
    hash_value(value);
  });
  if (values.type() == kJsonb) {
    std::vector<KeyHash> keys;
    InnerKeyReader().append_keys(values, row, keys);
  }
  return text;
}

void check_rows(const RowSet& rows) {
  constexpr size_t kMostMembers = 64;
  const uint64_t count = rows.size();
  for (uint64_t rank = 0; rank < count; rank += count / kMostMembers + 1) {
    const uint64_t position = rows.at_rank(rank);
    std::array<uint64_t, 2> mask{};
    const uint64_t first = position - std::min<uint64_t>(position, 3);
    rows.fill_mask(first, std::min<uint64_t>(100, UINT64_MAX - first), mask);
    expect(rows.contains(position) && rows.count_below(position) == rank &&
               (position == UINT64_MAX || (mask[0] >> (position - first) & 1) == 1),
           "a deletion vector disagrees with itself");
  }

  std::string file(1, delta::kVersion);
  delta::append_frame(rows, file);
  const Verdict again = attempt([&] {
    const RowSet copy = delta::read_frames(file).at(0).rows;
    expect(copy.size() == count && rows.without(copy).empty(), "a deletion vector has changed");
  });
  expect(again == Verdict::kAccepted, "a deletion vector cannot be read back");
}

}  // namespace

void read_block(const Input& input) {
  constexpr size_t kMostRows = 300;
  const std::vector<char> bytes(input.body().begin(), input.body().end());
  const EncodedBlock block{{bytes.data(), bytes.size()},
                           nullptr,
                           Type::from_number(input.number("type", UINT8_MAX)).value_or(kText),
                           std::max<size_t>(input.number("rows", kMostRows), 1)};
  Selection some = select_all(block.row_count);
  keep_rows(some, [stride = input.number("stride", kMostRows) + 2](uint32_t row) {
    return row % stride == 0;
  });

  // Each of these may pass where another fails, since each reads only what it needs.
  attempt([&] { decode_templates(block); });
  if (DecodedParts decoded; block.type == kJsonb) {
    const std::vector<std::string> path = {"db", "rows"};
    attempt([&] { require_well_formed(decode_member(block, some, path, decoded)); });
  }
  const Vector few = decode_block(block, some);
  const Vector all = decode_block(block, select_all(block.row_count));
  require_well_formed(few);
  require_well_formed(all);
  for (size_t index = 0; index < some.size(); ++index) {
    expect(use_value(few, index) == use_value(all, some[index]),
           "a row differs with the rows that are read beside it");
  }
}

void read_manifest_body(const Input& input) {
  const FileHeader header{input.has("v3") ? kFormatWithoutFilters : kFormatWithFilters, 1};
  const std::string file = seal_manifest(header, input.body());
  std::string_view rest = file;
  constexpr uint64_t kFileBytes = 1 << 16;
  const Manifest manifest = Manifest::decode(rest, {kFileBytes, kFileBytes});

  record_of(manifest);
  for (const StoredColumn& column : manifest.columns) {
    expect(manifest.find_column(column.id) == &column, "a manifest cannot find its column");
    for (const Value* bound : {&column.min, &column.max}) {
      if (!bound->is_null()) {
        format_value(*bound, TimeZone());
      }
    }
  }
}

void read_deletion_vector(const Input& input) {
  if (!input.has("raw")) {
    check_rows(delta::read_payload(input.body()));
    return;
  }
  for (const delta::FramedRows& frame : delta::read_frames(input.body())) {
    check_rows(frame.rows);
  }
}

void read_spark_filter(const Input& input) {
  const std::vector<char> bytes(input.body().begin(), input.body().end());
  const spark::BloomView view({bytes.data(), bytes.size()});
  std::array<int64_t, 19> storage{};
  std::iota(storage.begin(), storage.end(), -3);
  const std::span<const int64_t> items = storage;
  expect(view.probe(items) == view.probe(items, /*avx2=*/false), "the kernels disagree");

  spark::BloomFilter grown(view.shape());
  grown.merge(view);
  grown.put(items);
  expect(grown.view().probe(items).size() == items.size(), "a filter has lost an item");
}

}  // namespace winnow::fuzz
