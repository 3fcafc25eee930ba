#pragma once

#include <optional>
#include <vector>

#include "executor/operators/operators.h"
#include "executor/spill/spilled_rows.h"

namespace winnow {

struct SpilledInput {
  SpilledRows rows;
  std::vector<Variable> columns;

  Input read(const ExecutionContext& context) const { return {rows.read(context), columns}; }
};

/// Joins any two inputs on disk: it holds a chunk of the right at a time, and passes all the left
/// by each. What a left row gives alone depends on all the chunks, so for that it keeps a byte for
/// each, and makes one more pass.
class ChunkedJoin {
 public:
  ChunkedJoin(const plan::Join& join, SpilledInput left, SpilledInput right,
              const ExecutionContext& context);

  /// Each must have ended, and be gone, before the next is asked for.
  std::optional<Pipeline> next_pass();

 private:
  /// In the order in which they override one another.
  enum class Match : uint8_t { kNone, kMaybe, kFound };

  // These three are given the left's columns with one more, which counts its rows.
  Batch note_pairs(Batch pairs);
  Batch note_marks(const Batch& marked);
  Batch conclude(Batch left) const;

  const plan::Join& join_;
  plan::Join step_;  ///< With one chunk.
  SpilledInput left_;
  SpilledInput right_;  ///< What remains of it.
  const ExecutionContext& context_;

  bool has_begun_ = false;
  bool has_last_pass_ = false;
  MemoryReservation memory_;
  std::vector<Match> matches_;  ///< In a pass, only one thread meets any left row.
};

}  // namespace winnow
