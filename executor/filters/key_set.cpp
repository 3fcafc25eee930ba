#include "executor/filters/key_set.h"

#include "core/error.h"
#include "core/vector/few_codes.h"
#include "core/vector/keep_few.h"

namespace winnow {
namespace {

constexpr uint8_t kLacked = 0;
constexpr uint8_t kHeld = 1;
constexpr uint8_t kUnknownVerdict = 2;

/// The codes of `rows` that have no verdict, once each. It gives them kLacked for now.
Selection take_unknown_codes(const uint32_t* codes, Rows rows, uint8_t* by_code) {
  Selection unknown;
  for (const uint32_t row : rows) {
    if (by_code[codes[row]] == kUnknownVerdict) {
      by_code[codes[row]] = kLacked;
      unknown.push_back(codes[row]);
    }
  }
  return unknown;
}

}  // namespace

KeyCollector::KeyCollector(Type type, const ExecutionContext& context)
    : context_(context),
      table_(std::make_shared<GroupTable>(std::span(&type, 1), context.memory)) {}

void KeyCollector::add(const Vector& values, Rows rows) {
  context_.check_interruption();
  std::vector<uint32_t> groups(values.size());
  try {
    if (table_) {
      table_->find_or_add({&values, 1}, rows, groups);
    }
  } catch (const Error&) {
    table_.reset();
  }
}

KeySet::KeySet(std::shared_ptr<const GroupTable> table, const ExecutionContext& context)
    : table_(std::move(table)),
      keys_(table_->keys().columns.front()),
      context_(context),
      of_values_{.memory = MemoryReservation(context.memory)},
      of_entries_{.memory = MemoryReservation(context.memory)} {}

void KeySet::keep_members(const Vector& values, Selection& rows) const {
  std::vector<uint32_t> groups(values.size());
  table_->find({&values, 1}, rows, groups);
  keep_rows(rows, [&](uint32_t row) { return groups[row] != GroupTable::kAbsent; });
}

KeyTest KeySet::keep_likely(const Vector& values, Selection& rows, Verdicts& verdicts) {
  if (values.form() == Vector::Form::kDictionary) {
    keep_by_code(values, rows, verdicts);
    return KeyTest::kDictionary;
  }
  return keep_by_value(values, rows);
}

KeyTest KeySet::keep_by_value(const Vector& values, Selection& rows) {
  if (of_values_.is_settled && bitmap_) {
    bitmap_->keep(values, rows);
    return KeyTest::kBitmap;
  }
  if (of_values_.is_settled && bloom_) {
    bloom_->keep(values, rows);
    return KeyTest::kBloom;
  }
  keep_and_earn(values, rows, of_values_, [this] {
    bitmap_ = build_dense_bitmap(keys_, of_values_.memory);
    if (!bitmap_) {
      bloom_ = KeyBloom::build(keys_, of_values_.memory, context_);
    }
  });
  return KeyTest::kHashTable;
}

void KeySet::keep_by_code(const Vector& dictionary, Selection& rows, Verdicts& verdicts) {
  const size_t entry_count = dictionary.entry_count();
  const uint32_t* codes = dictionary.codes().get();
  Selection fresh;
  if (dictionary.reader<char>().entries != verdicts.entries.reader<char>().entries ||
      entry_count != verdicts.entries.size()) {
    const bool takes_all = verdicts.are_entries_defined && entry_count <= rows.size();
    verdicts.entries = dictionary.entries();
    verdicts.by_code.assign(entry_count, takes_all ? kLacked : kUnknownVerdict);
    verdicts.unknown_count = takes_all ? 0 : entry_count;
    fresh = select_all(takes_all ? entry_count : 0);
  }
  if (verdicts.unknown_count > 0) {
    fresh = take_unknown_codes(codes, rows, verdicts.by_code.data());
    verdicts.unknown_count -= fresh.size();
  }

  const bool is_all_fresh = fresh.size() == entry_count;
  keep_held_entries(verdicts.entries, fresh);
  uint8_t* const by_code = verdicts.by_code.data();
  for (const uint32_t code : fresh) {
    by_code[code] = kHeld;
  }
  const auto is_held = [=](size_t row) { return by_code[codes[row]]; };
  if (rows.size() == dictionary.size() && is_all_fresh && fresh.size() <= kFewCodes) {
    keep_few_codes(codes, fresh, rows);
  } else {
    keep_few(rows, is_held);
  }
}

// The table wants its rows in order, and a place for each. Codes may be few, and far apart.
void KeySet::keep_held_entries(const Vector& entries, Selection& codes) {
  if (of_entries_.is_settled && screen_) {
    screen_->keep(entries, codes);
  }
  if (codes.empty()) {
    return;
  }
  Selection held = select_all(codes.size());
  keep_and_earn(entries.take(codes), held, of_entries_, [this] {
    screen_ = HashScreen::build(keys_, of_entries_.memory);
    tail_screen_ = build_tail_screen(keys_, of_entries_.memory);
  });
  keep_positions(codes, std::move(held));
}

void KeySet::keep_and_earn(const Vector& values, Selection& rows, Progress& progress,
                           const std::function<void()>& summarize) const {
  const size_t tested = rows.size();
  keep_members(values, rows);
  if (progress.is_settled) {
    return;
  }
  const uint64_t rejected = tested - rows.size();
  if (const uint64_t earlier = progress.rejected.fetch_add(rejected);
      earlier < keys_.size() && earlier + rejected >= keys_.size()) {
    summarize();
    progress.is_settled = true;
  }
}

}  // namespace winnow
