#pragma once

#include <memory>
#include <vector>

#include "functions/function.h"

namespace winnow {

/// The accumulator of an aggregate that is written for one group, and ignores NULLs.
///
/// A default `State` is that of no rows. It has `Input`, the physical type of the argument;
/// `add(input)`; `merge(state)`; and `result()`, which is an optional physical value.
template <typename State>
class StateAccumulator final : public Accumulator {
 public:
  explicit StateAccumulator(Type result_type) : result_type_(result_type) {}

  static std::unique_ptr<Accumulator> make(const AggregateSetup& setup) {
    return std::make_unique<StateAccumulator>(setup.result_type);
  }

  void resize(size_t group_count) override { states_.resize(group_count); }

  void add(std::span<const Vector> arguments, Rows rows,
           std::span<const uint32_t> groups) override {
    const auto inputs = arguments.front().reader<typename State::Input>();
    for (const uint32_t row : rows) {
      if (!inputs.is_null(row)) {
        states_[groups[row]].add(inputs[row]);
      }
    }
  }

  void merge(const Accumulator& other, std::span<const uint32_t> from,
             std::span<const uint32_t> to) override {
    const std::vector<State>& others = dynamic_cast<const StateAccumulator&>(other).states_;
    for (size_t index = 0; index < from.size(); ++index) {
      states_[to[index]].merge(others[from[index]]);
    }
  }

  Vector finish(std::span<const uint32_t> groups) override {
    Vector results = Vector::flat(result_type_, groups.size());
    for (size_t row = 0; row < groups.size(); ++row) {
      if (const auto result = states_[groups[row]].result()) {
        results.set(row, *result);
      } else {
        results.set_null(row);
      }
    }
    return results;
  }

  size_t allocated_bytes() const override { return states_.capacity() * sizeof(State); }

 private:
  Type result_type_;
  std::vector<State> states_;
};

}  // namespace winnow
