#include "storage/encoding/block_screen.h"

#include "core/vector/few_codes.h"
#include "storage/encoding/block_tag.h"
#include "storage/encoding/packed_integers.h"
#include "storage/encoding/patterned_bytes.h"

namespace winnow {
namespace {

/// Where more than one entry in this many pass, their tails may not tell them apart.
constexpr size_t kEntriesPerPass = 8;

void keep_by_codes(const PackedIntegers& packed, size_t entry_count, Rows wanted, Selection& rows) {
  if (wanted.empty()) {
    return rows.clear();
  }
  const bool are_few = wanted.size() <= kFewCodes && has_no_gaps(rows);
  if (const uint8_t* bytes = packed.as_bytes(); bytes && are_few && entry_count <= UINT8_MAX + 1) {
    return keep_few_codes(bytes, wanted, rows);
  }
  const auto codes = std::make_unique_for_overwrite<uint32_t[]>(rows.size());
  packed.read(rows, codes.get());
  if (are_few) {
    return keep_few_codes(codes.get(), wanted, rows);
  }
  require_codes_below({codes.get(), rows.size()}, entry_count);
  std::vector<uint8_t> is_wanted(entry_count);
  for (const uint32_t code : wanted) {
    is_wanted[code] = 1;
  }
  keep_rows(rows, [&, next = codes.get()](uint32_t /*row*/) mutable { return is_wanted[*next++]; });
}

bool screen_dictionary(ByteReader reader, size_t count, const TailScreen& screen, Selection& rows) {
  const size_t entry_count = reader.varint(count);
  const PackedIntegers codes(reader, count);
  const std::optional<Selection> passed = reader.fixed<BlockTag>() == BlockTag::kPatterned
                                              ? screen_patterned(reader, entry_count, screen)
                                              : std::nullopt;
  if (!passed || passed->size() * kEntriesPerPass > entry_count) {
    return false;
  }
  keep_by_codes(codes, entry_count, *passed, rows);
  return true;
}

bool screen_integers(ByteReader reader, size_t count, const DenseBitmap& bitmap, Selection& rows) {
  const PackedIntegers values(reader, count);
  if (!bitmap.is_near(values.least(), values.spread())) {
    return false;
  }
  const auto halves = std::make_unique_for_overwrite<uint32_t[]>(rows.size());
  values.read(rows, halves.get());
  bitmap.keep_by_low_halves({halves.get(), rows.size()}, rows);
  return true;
}

}  // namespace

bool screen_block(const EncodedBlock& block, const BlockScreens& screens, Selection& rows) {
  ByteReader reader(block.bytes);
  const auto tag = reader.fixed<BlockTag>();
  if (screens.tails && tag == BlockTag::kDictionary) {
    return screen_dictionary(reader, block.row_count, *screens.tails, rows);
  }
  return screens.integers && tag == BlockTag::kPacked &&
         screen_integers(reader, block.row_count, *screens.integers, rows);
}

}  // namespace winnow
