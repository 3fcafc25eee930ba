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
  static std::unique_ptr<Accumulator> make() { return std::make_unique<StateAccumulator>(); }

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

  void merge(const Accumulator& other, std::span<const uint32_t> groups) override {
    const std::vector<State>& others = dynamic_cast<const StateAccumulator&>(other).states_;
    for (size_t group = 0; group < others.size(); ++group) {
      states_[groups[group]].merge(others[group]);
    }
  }

  Vector finish(Rows groups, Type result_type) const override {
    Vector results = Vector::flat(result_type, groups.size());
    for (size_t row = 0; row < groups.size(); ++row) {
      if (const auto result = states_[groups[row]].result()) {
        results.set(row, *result);
      } else {
        results.set_null(row);
      }
    }
    return results;
  }

  size_t bytes_per_group() const override { return sizeof(State); }

 private:
  std::vector<State> states_;
};

}  // namespace winnow
