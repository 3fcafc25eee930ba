#pragma once

#include <cstddef>
#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "core/sqlstate.h"

namespace winnow {

/// The one exception that ends a statement. It carries what PostgreSQL's clients expect.
class Error : public std::exception {
 public:
  template <typename... Arguments>
  Error(SqlState state, fmt::format_string<Arguments...> message, Arguments&&... arguments)
      : state_(state), message_(fmt::format(message, std::forward<Arguments>(arguments)...)) {}

  /// Points at a byte offset of the statement's text. The innermost position wins.
  Error&& at(size_t offset) &&;
  Error&& with_hint(std::string hint) &&;
  /// Puts "`context`: " before the message.
  Error&& within(std::string_view context) &&;
  /// Names the setting whose limit is the cause, for the metrics. It must outlive the error.
  Error&& exceeding(std::string_view setting) &&;

  SqlState state() const { return state_; }
  const std::string& message() const { return message_; }
  const std::string& hint() const { return hint_; }
  std::optional<size_t> offset() const { return offset_; }
  std::string_view exceeded_setting() const { return exceeded_setting_; }
  /// The offset as PostgreSQL reports it: in characters of `statement`, from 1.
  std::optional<size_t> position_in(std::string_view statement) const;
  const char* what() const noexcept override { return message_.c_str(); }

 private:
  SqlState state_;
  std::string message_;
  std::string hint_;
  std::optional<size_t> offset_;
  std::string_view exceeded_setting_;
};

/// The exception being handled, whatever its type, as an Error. Call it in a catch block.
Error current_error();

/// The refusal of something that PostgreSQL has and Winnow has not.
Error not_supported(std::string_view feature);

/// `text` in double quotes for a message: cut short if long, and always valid UTF-8.
std::string quote_for_message(std::string_view text);

[[noreturn]] void fail_check(const char* condition, const char* file, int line);

}  // namespace winnow

/// Marks a bug: no input may reach it. It is always on, and fails the statement, not the server.
#define WINNOW_CHECK(condition) \
  ((condition) ? void() : ::winnow::fail_check(#condition, __FILE__, __LINE__))

#define WINNOW_UNREACHABLE() ::winnow::fail_check("unreachable", __FILE__, __LINE__)
