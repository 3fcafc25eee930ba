#include "server/postgres/message.h"

namespace winnow::postgres {

std::string_view MessageReader::bytes(size_t count) {
  if (count > rest_.size()) {
    throw Error(state_, "insufficient data left in message");
  }
  const std::string_view taken = rest_.substr(0, count);
  rest_.remove_prefix(count);
  return taken;
}

std::string_view MessageReader::string() {
  const size_t length = rest_.find('\0');
  if (length == std::string_view::npos) {
    throw Error(state_, "invalid string in message");
  }
  return bytes(length + 1).substr(0, length);
}

void MessageReader::finish() const {
  if (!rest_.empty()) {
    throw Error(state_, "unexpected data at the end of message");
  }
}

MessageWriter::MessageWriter(std::string& out, char type) : out_(out), start_(out.size()) {
  const char header[] = {type, 0, 0, 0, 0};
  out_.append(header, sizeof(header));
}

MessageWriter::~MessageWriter() {
  if (std::uncaught_exceptions() > earlier_exceptions_) {
    out_.resize(start_);
  } else {
    store_integer(static_cast<int32_t>(out_.size() - start_ - 1), &out_[start_ + 1]);
  }
}

MessageWriter& MessageWriter::string(std::string_view text) {
  out_ += text.substr(0, text.find('\0'));
  return byte('\0');
}

}  // namespace winnow::postgres
