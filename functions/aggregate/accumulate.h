#pragma once

#include <memory>
#include <type_traits>
#include <vector>

#include "functions/scalar/vectorize.h"

namespace winnow {
namespace accumulate_detail {

template <typename State>
size_t heap_bytes_of(const State& state) {
  if constexpr (requires { state.heap_bytes(); }) {
    return state.heap_bytes();
  } else {
    return 0;
  }
}

template <typename State>
class StateAccumulator final : public Accumulator {
 public:
  using WriteResult = void (*)(const AggregateSetup&, State&, Vector& results, size_t row);

  StateAccumulator(AggregateSetup setup, WriteResult write)
      : setup_(std::move(setup)), write_(write) {}

  void resize(size_t group_count) override { states_.resize(group_count); }

  void add(std::span<const Vector> arguments, Rows rows,
           std::span<const uint32_t> groups) override {
    deduce(&State::add, arguments, rows, groups);
  }

  void merge(const Accumulator& other, std::span<const uint32_t> from,
             std::span<const uint32_t> to) override {
    const std::vector<State>& others = dynamic_cast<const StateAccumulator&>(other).states_;
    for (size_t index = 0; index < from.size(); ++index) {
      change(states_[to[index]], [&](State& state) { state.merge(others[from[index]]); });
    }
  }

  Vector finish(std::span<const uint32_t> groups) override {
    Vector results = Vector::flat(setup_.result_type, groups.size());
    for (size_t row = 0; row < groups.size(); ++row) {
      write_(setup_, states_[groups[row]], results, row);
    }
    return results;
  }

  size_t allocated_bytes() const override {
    return states_.capacity() * sizeof(State) + heap_bytes_;
  }

 private:
  template <typename Owner, typename... Parameters>
  void deduce(void (Owner::* /*add*/)(Parameters...), std::span<const Vector> arguments, Rows rows,
              std::span<const uint32_t> groups) {
    add_rows<std::decay_t<Parameters>...>(
        [](State& state, const auto&... values) { state.add(values...); }, arguments, rows, groups);
  }

  template <typename Owner, typename... Parameters>
  void deduce(void (Owner::* /*add*/)(const AggregateSetup&, Parameters...),
              std::span<const Vector> arguments, Rows rows, std::span<const uint32_t> groups) {
    add_rows<std::decay_t<Parameters>...>(
        [this](State& state, const auto&... values) { state.add(setup_, values...); }, arguments,
        rows, groups);
  }

  template <typename... Parameters, typename Add>
  void add_rows(Add add_values, std::span<const Vector> arguments, Rows rows,
                std::span<const uint32_t> groups) {
    with_readers<Parameters...>(arguments, [&](auto... readers) {
      const auto add_row = [&](State& state, size_t row) {
        if (!(readers.gives_null(row) || ...)) {
          add_values(state, readers[row]...);
        }
      };
      if constexpr (std::is_trivially_copyable_v<State>) {
        if (states_.size() == 1) {
          // A copy can stay in registers.
          State only = states_.front();
          for (const uint32_t row : rows) {
            add_row(only, row);
          }
          states_.front() = only;
          return;
        }
        if constexpr (sizeof...(Parameters) == 1 && (std::is_arithmetic_v<Parameters> && ...)) {
          if (arguments[0].form() == Vector::Form::kFlat && !arguments[0].may_have_nulls()) {
            return add_numbers(add_values, readers.reader.entries..., rows, groups);
          }
        }
      }
      for (const uint32_t row : rows) {
        change(states_[groups[row]], [&](State& state) { add_row(state, row); });
      }
    });
  }

  template <typename Add, typename Number>
  void add_numbers(Add add_value, const Number* values, Rows rows,
                   std::span<const uint32_t> groups) {
    if constexpr (requires { &State::try_add_all; }) {
      if (State::try_add_all(states_, values, rows, groups)) {
        return;
      }
    }
    for_each_row(rows, [&, groups, states = states_.data()](size_t row) {
      add_value(states[groups[row]], values[row]);
    });
  }

  template <typename Change>
  void change(State& state, Change apply) {
    const size_t before = heap_bytes_of(state);
    apply(state);
    heap_bytes_ += heap_bytes_of(state) - before;
  }

  AggregateSetup setup_;
  WriteResult write_;
  std::vector<State> states_;
  size_t heap_bytes_ = 0;
};

template <typename Result, typename State>
std::decay_t<State> state_of(Result (*)(State&));
template <typename Result, typename State>
std::decay_t<State> state_of(Result (*)(const AggregateSetup&, State&));

}  // namespace accumulate_detail

/// The accumulator of an aggregate that is written for one group. `Finish` makes the result from a
/// state, as a function for `vectorize` would, and may be called again. Aggregates whose states
/// have one type share all the rest of their code.
///
/// A default state is that of no rows. It has these members:
///
/// - `add`, whose parameters argument_reader.h describes.
/// - `merge(other)`, which adds the rows that another has seen, after its own.
/// - `heap_bytes()`, if it allocates.
/// - `try_add_all(states, values, rows, groups)`, static, if it has a quicker way for some batches
///   of numbers without NULLs.
///
/// `add` and `Finish` are given the `const AggregateSetup&` if it is their first parameter.
template <auto Finish>
std::unique_ptr<Accumulator> accumulate(const AggregateSetup& setup) {
  using State = decltype(accumulate_detail::state_of(Finish));
  return std::make_unique<accumulate_detail::StateAccumulator<State>>(
      setup, [](const AggregateSetup& given, State& state, Vector& results, size_t row) {
        if constexpr (std::is_invocable_v<decltype(Finish), State&>) {
          write_result(results, row, Finish(state));
        } else {
          write_result(results, row, Finish(given, state));
        }
      });
}

}  // namespace winnow
