#pragma once

#include <optional>
#include <span>
#include <utility>

#include "core/vector/vector.h"

/// Scalar functions, aggregates and set-returning functions are written for one row. The C++ type
/// of each parameter says how its argument is read:
///
/// - A physical type. A row that has NULL there is never passed on.
/// - A class that names a physical type `Source` and is constructed from it, such as a compiled
///   pattern. For a constant argument that is done once for the batch. NULL is as above.
/// - `Omissible` of either, where some signatures end before it. NULL is as above.
/// - `std::optional` of either, which is empty for NULL.
/// - `Cell`, or `Cells` for all the rest.
namespace winnow {

/// An argument that some signatures of a function leave out. It is empty only then.
template <typename T>
struct Omissible : std::optional<T> {
  using std::optional<T>::optional;
};

/// An argument of any type, which may be NULL.
struct Cell {
  const Vector& vector;
  size_t row;

  Type type() const { return vector.type(); }
  bool is_null() const { return vector.is_null(row); }
  Value value() const { return vector.value_at(row); }
  template <typename T>
  T as() const {
    return vector.reader<T>()[row];
  }
};

/// All the remaining arguments of a variadic function.
struct Cells {
  std::span<const Vector> vectors;
  size_t row;

  size_t size() const { return vectors.size(); }
  Cell operator[](size_t index) const { return {vectors[index], row}; }
};

/// Reads the argument for a parameter of type `T`. A NULL there makes the result NULL.
template <typename T>
struct ArgumentReader {
  ArgumentReader(std::span<const Vector> arguments, size_t position)
      : reader(arguments[position].reader<T>()) {}

  bool may_give_null() const { return reader.nulls != nullptr; }
  bool gives_null(size_t row) const { return reader.is_null(row); }
  const T& operator[](size_t row) const { return reader[row]; }

  VectorReader<T> reader;
};

template <typename T>
  requires requires { typename T::Source; }
struct ArgumentReader<T> : ArgumentReader<typename T::Source> {
  using ArgumentReader<typename T::Source>::ArgumentReader;

  const T& operator[](size_t row) {
    if (const size_t entry = this->reader.entry_of(row); !prepared || entry != prepared_entry) {
      prepared.emplace(this->reader.entries[entry]);
      prepared_entry = entry;
    }
    return *prepared;
  }

  std::optional<T> prepared;
  size_t prepared_entry = 0;
};

template <typename T>
struct ArgumentReader<Omissible<T>> {
  ArgumentReader(std::span<const Vector> arguments, size_t position) {
    if (position < arguments.size()) {
      given.emplace(arguments, position);
    }
  }

  bool may_give_null() const { return given && given->may_give_null(); }
  bool gives_null(size_t row) const { return given && given->gives_null(row); }
  Omissible<T> operator[](size_t row) { return given ? Omissible<T>((*given)[row]) : std::nullopt; }

  std::optional<ArgumentReader<T>> given;
};

/// For the parameters that are given NULLs to deal with.
struct NullableReader {
  static bool may_give_null() { return false; }
  static bool gives_null(size_t /*row*/) { return false; }
};

template <typename T>
struct ArgumentReader<std::optional<T>> : NullableReader {
  ArgumentReader(std::span<const Vector> arguments, size_t position) : plain(arguments, position) {}

  std::optional<T> operator[](size_t row) {
    return plain.gives_null(row) ? std::nullopt : std::optional<T>(plain[row]);
  }

  ArgumentReader<T> plain;
};

template <>
struct ArgumentReader<Cell> : NullableReader {
  ArgumentReader(std::span<const Vector> arguments, size_t position)
      : vector(arguments[position]) {}

  Cell operator[](size_t row) const { return {vector, row}; }

  const Vector& vector;
};

template <>
struct ArgumentReader<Cells> : NullableReader {
  ArgumentReader(std::span<const Vector> arguments, size_t position)
      : vectors(arguments.subspan(position)) {}

  Cells operator[](size_t row) const { return {vectors, row}; }

  std::span<const Vector> vectors;
};

/// Calls `use` with a reader for each parameter.
template <typename... Parameters, typename Use>
auto with_readers(std::span<const Vector> arguments, Use use) {
  return [&]<size_t... Positions>(std::index_sequence<Positions...>) {
    return use(ArgumentReader<Parameters>(arguments, Positions)...);
  }(std::index_sequence_for<Parameters...>());
}

}  // namespace winnow
