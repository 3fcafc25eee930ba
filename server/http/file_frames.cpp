#include "server/http/file_frames.h"

#include <algorithm>

#include "core/error.h"

namespace winnow::http {
namespace {

constexpr size_t kHeaderBytes = 5;
constexpr size_t kMaxNameBytes = 4096;

Error malformed() {
  return Error(sqlstate::kProtocolViolation, "the body is not valid {}", kFileFramesType);
}

std::string_view take(size_t max_bytes, std::string_view& input) {
  const std::string_view taken = input.substr(0, max_bytes);
  input.remove_prefix(taken.size());
  return taken;
}

}  // namespace

std::string frame_header(const FileFrame& frame) {
  std::string header(1, static_cast<char>(frame.kind));
  for (int shift = 24; shift >= 0; shift -= 8) {
    header += static_cast<char>(frame.bytes.size() >> shift);
  }
  return header;
}

std::optional<FileFrame> FileFrameReader::next(std::string_view& input) {
  while (data_bytes_left_ == 0) {
    if (!fill(kHeaderBytes, input)) {
      return std::nullopt;
    }
    const auto kind = static_cast<FileFrame::Kind>(pending_.front());
    size_t length = 0;
    for (size_t index = 1; index < kHeaderBytes; ++index) {
      length = length << 8 | static_cast<unsigned char>(pending_[index]);
    }

    if (kind == FileFrame::Kind::kData) {
      data_bytes_left_ = length;
      pending_.clear();
      continue;
    }
    if (kind != FileFrame::Kind::kName || length > kMaxNameBytes) {
      throw malformed();
    }
    if (!fill(kHeaderBytes + length, input)) {
      return std::nullopt;
    }
    name_ = pending_.substr(kHeaderBytes);
    pending_.clear();
    return FileFrame{kind, name_};
  }

  const std::string_view data = take(data_bytes_left_, input);
  data_bytes_left_ -= data.size();
  return data.empty() ? std::nullopt : std::optional(FileFrame{FileFrame::Kind::kData, data});
}

void FileFrameReader::finish() const {
  if (!pending_.empty() || data_bytes_left_ > 0) {
    throw malformed();
  }
}

bool FileFrameReader::fill(size_t size, std::string_view& input) {
  pending_ += take(size - std::min(size, pending_.size()), input);
  return pending_.size() >= size;
}

}  // namespace winnow::http
