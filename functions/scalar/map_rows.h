#pragma once

#include <optional>
#include <string_view>
#include <utility>

#include "functions/scalar/vectorize.h"

/// Like vectorize, for functions that keep something from one row to the next.
namespace winnow {

/// Calls `function` with the arguments of each row that has no NULL among them.
template <typename... Parameters, typename RowFunction>
Vector map_rows(const Call& call, RowFunction function) {
  return vectorize_detail::apply<Parameters...>(call, std::move(function),
                                                std::index_sequence_for<Parameters...>());
}

/// What `prepare` makes of a text argument such as a unit, a zone or a pattern. It is made again
/// only when the text changes, so a constant is read once for each batch.
template <typename Prepare>
class Prepared {
 public:
  explicit Prepared(Prepare prepare) : prepare_(std::move(prepare)) {}

  /// The bytes of `text` must outlive this.
  auto& operator()(std::string_view text) {
    const bool is_same =
        (text.data() == text_.data() && text.size() == text_.size()) || text == text_;
    if (!prepared_ || !is_same) [[unlikely]] {
      prepared_.emplace(prepare_(text));
      text_ = text;
    }
    return *prepared_;
  }

 private:
  Prepare prepare_;
  std::string_view text_;
  std::optional<std::invoke_result_t<Prepare, std::string_view>> prepared_;
};

}  // namespace winnow
