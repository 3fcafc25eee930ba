#include "core/error.h"

#include <new>

#include "core/text.h"

namespace winnow {

Error&& Error::at(size_t offset) && {
  if (!offset_) {
    offset_ = offset;
  }
  return std::move(*this);
}

Error&& Error::with_hint(std::string hint) && {
  hint_ = std::move(hint);
  return std::move(*this);
}

Error&& Error::within(std::string_view context) && {
  message_ = fmt::format("{}: {}", context, message_);
  return std::move(*this);
}

Error&& Error::exceeding(std::string_view setting) && {
  exceeded_setting_ = setting;
  return std::move(*this);
}

std::optional<size_t> Error::position_in(std::string_view statement) const {
  if (!offset_) {
    return std::nullopt;
  }
  return count_characters(statement.substr(0, *offset_)) + 1;
}

Error current_error() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return Error(sqlstate::kOutOfMemory, "out of memory");
  } catch (const std::exception& exception) {
    return Error(sqlstate::kInternalError, "internal error: {}", exception.what());
  } catch (...) {
    return Error(sqlstate::kInternalError, "internal error of an unknown kind");
  }
}

Error not_supported(std::string_view feature) {
  return Error(sqlstate::kFeatureNotSupported, "{} is not supported", feature);
}

std::string quote_for_message(std::string_view text) {
  constexpr size_t kMaxQuotedBytes = 200;
  std::string quoted = "\"";
  while (!text.empty() && quoted.size() <= kMaxQuotedBytes) {
    const size_t length = valid_character_length(text);
    if (length == 0) {
      quoted += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
      text.remove_prefix(1);
    } else {
      quoted += text.substr(0, length);
      text.remove_prefix(length);
    }
  }
  return quoted + (text.empty() ? "\"" : "...\"");
}

void fail_check(const char* condition, const char* file, int line) {
  const std::string_view path = file;
  throw Error(sqlstate::kInternalError, "internal error: check failed at {}:{}: {}",
              path.substr(path.rfind('/') + 1), line, condition);
}

}  // namespace winnow
