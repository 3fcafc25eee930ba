#include "executor/rows/repeats.h"

#include <algorithm>

namespace winnow {
namespace {

/// The table of classes is cleared for each batch, so it may be only this much larger than that.
constexpr size_t kClassesPerRow = 4;
constexpr size_t kFewestRows = 16;
constexpr size_t kMostRuns = 32;

/// Numbers rows by their keys, one key after another, as the digits of a number.
class Numbering {
 public:
  explicit Numbering(Rows rows) : rows_(rows), numbers_(rows.size()) {}

  bool try_add(const Vector& key) {
    if (key.form() == Vector::Form::kConstant) {
      return true;
    }
    if (key.form() == Vector::Form::kDictionary) {
      return try_add_digit(key.entry_count(),
                           [codes = key.codes().get()](size_t row) { return codes[row]; });
    }
    if (key.type().physical() == Physical::kBool) {
      return try_add_digit(3, [values = key.reader<bool>()](size_t row) {
        return values.is_null(row) ? 2 : static_cast<int>(values.entries[row]);
      });
    }
    return key.type().physical() == Physical::kInt64 && !key.may_have_nulls() &&
           try_add_integers(key.reader<int64_t>().entries);
  }

  Repeats finish() && {
    constexpr uint32_t kUnseen = UINT32_MAX;
    std::vector<uint32_t> first_with(count_, kUnseen);
    Selection firsts;
    for (size_t index = 0; index < rows_.size(); ++index) {
      uint32_t& first = first_with[numbers_[index]];
      if (first == kUnseen) {
        first = rows_[index];
        firsts.push_back(first);
      }
      numbers_[index] = first;
    }
    return {std::move(firsts), std::move(numbers_)};
  }

 private:
  bool fits(size_t radix) const { return radix <= kClassesPerRow * rows_.size() / count_; }

  template <typename Digit>
  bool try_add_digit(size_t radix, Digit digit_of) {
    if (!fits(radix)) {
      return false;
    }
    uint32_t* number = numbers_.data();
    for_each_row(rows_, [&, weight = static_cast<uint32_t>(count_)](size_t row) {
      *number++ += weight * static_cast<uint32_t>(digit_of(row));
    });
    count_ *= radix;
    return true;
  }

  bool try_add_integers(const int64_t* values) {
    int64_t least = values[rows_.front()];
    int64_t most = least;
    int64_t last = least;
    size_t runs = 1;
    for_each_row(rows_, [&](size_t row) {
      least = std::min(least, values[row]);
      most = std::max(most, values[row]);
      runs += static_cast<size_t>(values[row] != last);
      last = values[row];
    });

    const uint64_t span = static_cast<uint64_t>(most) - static_cast<uint64_t>(least);
    if (runs <= kMostRuns && runs <= span) {
      return try_add_digit(runs,
                           [values, run = 0, previous = values[rows_.front()]](size_t row) mutable {
                             run += static_cast<int>(values[row] != previous);
                             previous = values[row];
                             return run;
                           });
    }
    return span < UINT32_MAX &&
           try_add_digit(span + 1, [values, least](size_t row) { return values[row] - least; });
  }

  Rows rows_;
  std::vector<uint32_t> numbers_;
  size_t count_ = 1;  ///< They are all below this.
};

}  // namespace

std::optional<Repeats> find_repeats(std::span<const Vector> keys, Rows rows) {
  if (rows.size() < kFewestRows) {
    return std::nullopt;
  }
  Numbering numbering(rows);
  for (const Vector& key : keys) {
    if (!numbering.try_add(key)) {
      return std::nullopt;
    }
  }
  return std::move(numbering).finish();
}

}  // namespace winnow
